#include "formats/tsplib.hpp"
#include "lab/lab_runner.hpp"

#include <algorithm>

namespace {

/// Checks that the reported solution is a tour of the reported length, and returns the length.
double solve_and_verify_length(const std::string& path, const std::string& flags) {
    const nlohmann::json result = solve_as_json(path, flags);
    lab::text_reader text = lab::text_reader::open(path);
    const lab::tsplib_file file = lab::read_tsplib(text);
    std::vector<std::uint32_t> tour;
    for (const std::int64_t number : result["solution"]) {
        tour.push_back(static_cast<std::uint32_t>(
            std::find(file.city_numbers.begin(), file.city_numbers.end(), number) -
            file.city_numbers.begin()));
    }
    file.problem.domain().check(tour);
    CHECK(result["best"] == file.problem(tour));
    return file.problem(tour);
}

/// Cities numbered 10, 20, ..., assigned cyclically to `point_count` points of a two-row grid.
std::string make_grid_instance(int city_count, int point_count,
                               const std::string& name = "ladder") {
    std::string text =
        fmt::format("NAME: {}\nDIMENSION: {}\nEDGE_WEIGHT_TYPE: MAN_2D\nNODE_COORD_SECTION\n", name,
                    city_count);
    for (int i = 0; i < city_count; ++i) {
        text += fmt::format("{} {} {}\n", 10 * (i + 1), i % point_count / 2, i % point_count % 2);
    }
    return text;
}

}  // namespace

TEST_CASE("lab solve finds the shortest tour of small instances and with duplicate coordinates") {
    const auto [city_count, point_count, length] = GENERATE(table<int, int, int>(
        {{1, 1, 0}, {2, 2, 2}, {3, 3, 4}, {4, 4, 4}, {30, 10, 10}, {300, 1, 0}, {900, 20, 20}}));
    const temporary_file file{make_grid_instance(city_count, point_count)};
    CHECK(solve_and_verify_length(file.get_path(), "--seed 1 --generations 10") == length);
}

TEST_CASE("lab solve runs the Simple GA on tours when a flag sets it") {
    const temporary_file file{make_grid_instance(12, 12)};
    const std::string flags = "--seed 1 --population 10 --elites 2 --generations 3 ";
    const std::string operators =
        GENERATE("--selection rank --crossover cycle --p-cx 0.5 --mutation swap --p-m 0.9",
                 "--crossover edge-assembly:5 --mutation or-opt:3");
    const nlohmann::json result = solve_as_json(file.get_path(), flags + operators);
    CHECK(result["evaluations"] == 34);
    CHECK(solve_and_verify_length(file.get_path(), flags + operators) == result["best"]);
}

TEST_CASE("lab solve rejects flags that do not apply to a tour") {
    const temporary_file file{make_grid_instance(4, 4)};
    CHECK(get_solve_error(file.get_path(), "--index 0")
              .starts_with("antiphase: --index selects a problem"));
    CHECK(get_solve_error(file.get_path(), "--crossover uniform")
              .starts_with("antiphase: crossover is"));
    CHECK(get_solve_error(file.get_path(), "--mutation bit-flip")
              .starts_with("antiphase: mutation is"));
    CHECK(get_solve_error(file.get_path(), "--seconds -1").starts_with("antiphase: time is -1,"));
}

TEST_CASE("lab solve writes the SVG only on success, and never over the input file") {
    const temporary_file svg_file{"old"};
    const std::string svg = "--generations 1 --svg " + svg_file.get_path();
    const auto svg_contains = [&](const std::string& part) {
        return svg_file.get_text().find(part) != std::string::npos;
    };
    const temporary_file file{make_grid_instance(4, 4, "<b>&\x01\xE9 \xC3\xA9")};
    get_solve_error(file.get_path(), svg + " --population 0");
    CHECK(svg_file.get_text() == "old");

    solve_as_json(file.get_path(), svg);
    CHECK(svg_contains("<title>&lt;b&gt;&amp; \\xe9 \xC3\xA9: 4 cities, length 4</title>"));
    CHECK(svg_contains("points=\"50.00,950.00 "));

    const temporary_file matrix{
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
        "EDGE_WEIGHT_SECTION\n1 2 3\n"};
    solve_as_json(matrix.get_path(), svg);
    CHECK(svg_contains("3 cities, length 6 (no coordinates"));

    const std::string input = file.get_text();
    CHECK(get_solve_error(file.get_path(), "--svg " + file.get_path()).find("input file") !=
          std::string::npos);
    CHECK(file.get_text() == input);
    // The invalid population would be reported first if the path were validated after the run
    // began.
    CHECK(get_solve_error(file.get_path(),
                          "--population 0 --svg " + svg_file.get_path() + "/tour.svg")
              .ends_with("cannot be written: Not a directory\n"));
}

TEST_CASE("on TSPLIB files, a short run ends within 1% of the optimum") {
    NEEDS_DATA();
    for (const auto& row : read_data_table("tsp/optima.csv")) {
        INFO(row[0]);
        const double length =
            solve_and_verify_length(get_data_directory() + "tsp/" + row[0] + ".tsp",
                                    "--seed 1 --population 12 --evaluations 1500");
        CHECK(length >= std::stod(row[1]));
        CHECK(length <= 1.01 * std::stod(row[1]));
    }
}
