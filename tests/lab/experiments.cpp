#include "lab/lab_runner.hpp"

TEST_CASE("lab compare runs a problem file and a built-in problem, and resumes from stored runs") {
    const temporary_directory directory;
    const temporary_file formula{"p cnf 3 2\n1 -2 0\n2 3 0\n"};
    const std::string command = fmt::format(
        "compare onemax:60 {} --config p_m=0.01 --config random-search --runs 9 --evaluations 1500 "
        "--out {}",
        formula.get_path(), directory.path.string());
    const lab_output first = run_lab(command);
    INFO(first.err);
    CHECK(first.out.contains("p_m=0.01 is significantly better than random"));
    CHECK(read_file(directory / "report.html").contains("<svg"));
    const std::string stored_runs = read_file(directory / "runs.log");
    CHECK(nlohmann::json::parse(run_lab(command + " --json").out).size() == 36);
    CHECK(read_file(directory / "runs.log") == stored_runs);
}

TEST_CASE("lab compare runs cma-es and differential-evolution on real-valued problems only") {
    const temporary_directory directory;
    const auto run_compare = [&](const std::string& arguments) {
        return run_lab(fmt::format("compare {} --runs 1 --evaluations 3000 --json --out '{}'",
                                   arguments, directory.path.string()));
    };
    std::vector<double> best_values;
    for (const std::string name : {"cma-es", "differential-evolution"}) {
        const lab_output output = run_compare("sphere:3 --coding real --config " + name);
        INFO(output.err);
        best_values.push_back(nlohmann::json::parse(output.out).at(0).at("best"));
        CHECK(best_values.back() < 1e-4);
        const lab_output first_generation =
            run_compare("sphere:3 --coding real --population 137 --generations 0 --config " + name);
        CHECK(nlohmann::json::parse(first_generation.out).at(0).at("evaluations") == 137);
        for (const char* const problem : {"onemax", "sphere:3"}) {
            CHECK(
                run_compare(fmt::format("{} --config {}", problem, name)).err ==
                "antiphase: --config " + name +
                    " needs a real-valued problem, which is a numerical one with --coding real\n");
        }
    }
    CHECK(best_values[0] != best_values[1]);
    // Without --config, only the five algorithms that apply to every problem run.
    CHECK(nlohmann::json::parse(run_compare("onemax:8").out).size() == 5);
}

TEST_CASE("lab sweep plots a heat map of two settings, and names an invalid setting") {
    const temporary_directory directory;
    const std::string command =
        "sweep rastrigin --runs 2 --evaluations 200 --out " + directory.path.string();
    const lab_output output = run_lab(command + " --vary p_m=0:1:0.5 --vary elites=0,2 --json");
    CHECK(nlohmann::json::parse(output.out).back()["settings"] ==
          nlohmann::json{{"p_m", 1}, {"elites", 2}});
    CHECK(std::filesystem::exists(directory / "plots/problem-1-heat-map-1-2.svg"));
    CHECK(run_lab(command + " --vary p_m=0,2").err.contains("is 2"));
    CHECK(run_lab(command + " --vary colour=0,2").err.contains("colour"));
}

TEST_CASE("lab study replaces only the CSV file that it wrote") {
    const temporary_directory directory;
    const std::string command = "study neuroevolution --runs 1 --out " + directory.path.string();
    write_file(directory / "runs.csv", "runner,distance\n");
    CHECK(run_lab(command).err.contains("runs.csv is not a generated file"));
    CHECK(read_file(directory / "runs.csv") == "runner,distance\n");

    std::filesystem::remove(directory / "runs.csv");
    CHECK(run_lab(command).out.contains("12 reused"));

    // Without a manifest, an outdated table of the same study is replaced.
    const std::string table = read_file(directory / "runs.csv");
    write_file(directory / "runs.csv", table.substr(0, table.find('\n') + 1));
    std::filesystem::remove(directory / ".antiphase-report");
    CHECK(run_lab(command).succeeded);
    CHECK(read_file(directory / "runs.csv") == table);
}
