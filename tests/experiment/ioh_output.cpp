#include "support/experiments.hpp"
#include "support/scratch.hpp"

namespace {

ga::problem_results make_problem_results(const std::string& name,
                                         ga::goal direction = ga::goal::minimize) {
    return {{.name = name, .aim = direction, .size = 7}, name, {make_cell("GA", {3, 4})}};
}

std::vector<std::filesystem::path> find_index_files(const std::filesystem::path& directory) {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{directory}) {
        if (entry.path().extension() == ".json") {
            paths.push_back(entry.path());
        }
    }
    return paths;
}

nlohmann::json read_only_index(const std::filesystem::path& directory) {
    const auto paths = find_index_files(directory);
    REQUIRE(paths.size() == 1);
    return nlohmann::json::parse(read_file(paths[0]));
}

const std::string expected_data =
    "evaluations raw_y\n1 99\n50 3\n100 3\nevaluations raw_y\n1 99\n50 4\n100 4\n";

}  // namespace

TEST_CASE("an IOHanalyzer index describes each run, and its data file has the improvements") {
    const temporary_directory directory;
    ga::write_ioh({{make_problem_results("f")}, {}}, directory.path);
    const nlohmann::json index = read_only_index(directory.path);
    CHECK(index["algorithm"]["name"] == "GA");
    CHECK(index["precision"] == "%.17g");
    CHECK(index["scenarios"][0]["dimension"] == 7);
    CHECK(index["scenarios"][0]["runs"][1]["best"]["y"] == 4);
    CHECK(read_file(find_index_files(directory.path)[0].parent_path() /
                    index["scenarios"][0]["path"].get<std::string>()) == expected_data);
    CHECK_REFUSED("needs curves", (ga::write_ioh({}, directory.path), 0));
}

TEST_CASE("a function id depends only on the name, and each goal has its own tree") {
    const temporary_directory directory;
    const auto sphere = make_problem_results("sphere");
    const auto make_one_max = make_problem_results("OneMax", ga::goal::maximize);
    ga::write_ioh({{sphere}, {}}, directory / "a");
    ga::write_ioh({{make_one_max}, {}}, directory / "b");
    ga::write_ioh({{make_one_max, sphere}, {}}, directory / "both");
    CHECK(read_only_index(directory / "a")["function_id"] !=
          read_only_index(directory / "b")["function_id"]);
    CHECK(read_only_index(directory / "both/minimize") == read_only_index(directory / "a"));
    CHECK(read_only_index(directory / "both/maximize") == read_only_index(directory / "b"));
}

TEST_CASE("write_ioh removes its stale files and never replaces a modified one") {
    const temporary_directory directory;
    ga::write_ioh({{make_problem_results("g", ga::goal::maximize)}, {}}, directory.path);
    ga::write_ioh({{make_problem_results("f")}, {}}, directory.path);
    CHECK_FALSE(exists(directory / "maximize"));
    const std::filesystem::path index_path = find_index_files(directory.path).at(0);
    write_file(index_path, "edited");
    CHECK(get_exception_message<std::runtime_error>([&] {
              ga::write_ioh({{make_problem_results("f")}, {}}, directory.path);
          }).contains("was modified"));
    CHECK(read_file(index_path) == "edited");
}

TEST_CASE("write_ioh removes its files of the layout without a manifest, and keeps others") {
    const temporary_directory directory;
    const std::filesystem::path subdirectory = directory / "configuration_1";
    create_directories(subdirectory / "data_f1");
    write_file(subdirectory / "data_f1/IOHprofiler_f1_DIM7.dat", expected_data);
    write_file(subdirectory / "IOHprofiler_f1.json",
               R"({"algorithm":{"name":"GA","info":"antiphase"},"scenarios":[{"dimension":7,)"
               R"("path":"data_f1/IOHprofiler_f1_DIM7.dat","runs":[{"evals":100,"best":{"y":3.0}},)"
               R"({"evals":100,"best":{"y":4.0}}]}]})"
               "\n");
    write_file(subdirectory / "IOHprofiler_f2.json", "{}");
    ga::write_ioh({{make_problem_results("f")}, {}}, directory.path);
    CHECK(read_only_index(subdirectory).empty());
    CHECK_FALSE(exists(subdirectory / "data_f1"));
}
