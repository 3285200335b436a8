#include "formats/knapsacks.hpp"
#include "lab/lab_runner.hpp"

namespace {

/// Checks that the reported solution has the reported profit, and returns the profit.
double solve_and_verify_profit(const std::string& path, int index, int evaluations) {
    const nlohmann::json result = solve_as_json(
        path, fmt::format("--seed 1 --index {} --evaluations {}", index, evaluations));
    lab::text_reader text = lab::text_reader::open(path);
    const lab::knapsack_file file = lab::read_knapsack(text, lab::detect_format(text), index);
    std::string solution_bits;
    for (const int value : result["solution"]) {
        solution_bits += std::to_string(value);
    }
    CHECK(result["best"] == file.problem(ga::bit_string{solution_bits}));
    return result["best"];
}

}  // namespace

TEST_CASE("lab solve optimizes a knapsack and ignores the solution in the file") {
    const auto [text, best, solution] = GENERATE(table<std::string, double, std::string>({
        {"3 10\n7 6\n5 5\n5 5\n1 0 0\n", 10, "[0,1,1]"},
        {"n 3\nc 10\nz 7\n1,7,6,1\n2,5,5,0\n3,5,5,0\n", 10, "[0,1,1]"},
        {"2 0\n7 1\n5 0\n", 5, "[0,1]"},
        {"1 0\n7 1\n", 0, "[0]"},
        {"1\n3 2 99\n0.1 0.2 0.25\n0.1 0.2 0.1\n1 1 2\n0.3 2\n", 0.3, "[1,1,0]"},
    }));
    const temporary_file file{text};
    for (const std::string flags : {"", "--crossover one-point --mutation bit-flip --p-m 0.95"}) {
        const nlohmann::json result =
            solve_as_json(file.get_path(), "--seed 1 --generations 5 " + flags);
        CHECK(result["best"] == best);
        CHECK(result["solution"].dump() == solution);
    }
}

TEST_CASE("lab solve applies the flags for a knapsack, and rejects inapplicable ones") {
    const temporary_file file{"2 1\n7 1\n5 1\n"};
    const std::string flags = "--seed 1 --population 10 --generations 3";
    CHECK(solve_as_json(file.get_path(), flags)["evaluations"] == 40);
    CHECK(solve_as_json(file.get_path(), flags + " --elites 2")["evaluations"] == 34);
    CHECK(get_solve_error(file.get_path(), "--svg unused")
              .starts_with("antiphase: --svg draws the tour"));
    CHECK(get_solve_error(file.get_path(), "--mutation or-opt")
              .starts_with("antiphase: mutation is"));
    CHECK(get_solve_error(file.get_path(), "--index 1").starts_with("antiphase: --index is 1"));
}

TEST_CASE("on published knapsacks, a short run ends near the best known profit") {
    NEEDS_DATA();
    const std::string directory = get_data_directory() + "knapsack/";
    for (const auto& row : read_data_table("knapsack/optima.csv")) {
        INFO(row[0]);
        const double profit = solve_and_verify_profit(directory + row[0], 0, 2000);
        CHECK(profit <= std::stod(row[1]));
        CHECK(profit >= 0.995 * std::stod(row[1]));
    }
    for (const auto& row : read_data_table("knapsack/chu_beasley_ga.csv")) {
        if (row[4] == "15") {
            INFO(row[0]);
            const double profit = solve_and_verify_profit(directory + row[3], 15, 20'000);
            CHECK(profit <= std::stod(row[2]));
            CHECK(profit >= 0.99 * std::stod(row[1]));
        }
    }
}
