#include "formats/dimacs.hpp"
#include "lab/lab_runner.hpp"

#include <fmt/ranges.h>

TEST_CASE("lab solve finds the unique satisfying assignment") {
    const temporary_file file{"p cnf 3 3\n1 0\n-1 -2 0\n2 3 0\n"};
    const nlohmann::json result = solve_as_json(file.get_path(), "--seed 5");
    CHECK(result["best"] == 3);
    CHECK(result["solution"].dump() == "[1,0,1]");
    CHECK(result["seed"] == 5);
    CHECK(result["reason"] == "target");
}

TEST_CASE("lab solve takes its operators and limits from flags") {
    const temporary_file file{"p cnf 90 2\n1 0\n-1 0\n"};
    const std::string flags =
        "--seed 1 --population 10 --elites 2 --selection tournament:5 --crossover one-point --p-cx "
        "0.2 --p-m 0.95 --generations 3";
    CHECK(solve_as_json(file.get_path(), flags)["evaluations"] == 34);
    CHECK(solve_as_json(file.get_path(), "--seconds 0.01")["reason"] == "time");
}

TEST_CASE("lab solve writes errors only to standard error") {
    const temporary_file file{"p cnf 1 1\n1 0\n"};
    const auto get_error = [](const std::string& arguments) {
        const lab_output output = run_lab("solve --json " + arguments);
        CHECK_FALSE(output.succeeded);
        CHECK(output.out.empty());
        return output.err;
    };
    CHECK(get_error(file.get_path() + " --p-m 2") ==
          "antiphase: bit_flip rate is 2, but must be in [0, 1]\n");
    CHECK(get_error(file.get_path() + " --selection best")
              .starts_with("antiphase: selection is 'best'"));
    CHECK(get_error(file.get_path() + ".absent")
              .ends_with("cannot be read: No such file or directory\n"));
}

TEST_CASE("on SATLIB files, the reported solution has the reported value, near the optimum") {
    NEEDS_DATA();
    const std::string path =
        get_data_directory() + "sat/" + GENERATE("uf50-01.cnf", "uf100-02.cnf", "uf250-03.cnf");
    const nlohmann::json result = solve_as_json(path, "--seed 1 --evaluations 300000");
    lab::text_reader text = lab::text_reader::open(path);
    const auto formula = lab::read_dimacs(text);
    const auto solution = result["solution"].get<std::vector<int>>();
    CHECK(result["best"] == formula(ga::bit_string{fmt::format("{}", fmt::join(solution, ""))}));
    CHECK(result["best"] >= 0.985 * static_cast<double>(formula.clauses()));
}

TEST_CASE("lab solve maximizes the satisfied weight subject to the hard clauses") {
    const auto [content, best, cost, violated, solution] =
        GENERATE(table<std::string, int, int, int, std::string>({
            {"2 1 0\n3 -1 0\n", 3, 2, 0, "[0]"},
            {"2 1 0\n3 -1 0\nh 1 0\n", 2, 3, 0, "[1]"},
            {"h 1 0\nh -1 0\n3 1 0\n", -1, 0, 1, "[1]"},
        }));
    const auto result =
        solve_as_json(temporary_file{content}.get_path(), "--seed 1 --evaluations 200");
    CHECK(result["best"] == best);
    CHECK(result["cost"] == cost);
    CHECK(result["violated_hard_clauses"] == violated);
    CHECK(result["solution"].dump() == solution);
}
