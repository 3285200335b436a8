#include "support/experiments.hpp"

TEST_CASE("measures of success count failed runs only in the expected running time") {
    ga::cell runs = make_cell("", {0, 0, 3, 5});
    runs.runs[0].solved_at = 10;
    runs.runs[1].solved_at = 30;
    const ga::measures result = ga::measure({.name = "", .target = 0}, runs);
    CHECK(result.success_rate == 0.5);
    CHECK(result.evaluations_to_solution == 20);
    CHECK(result.expected_running_time == 120);
    CHECK(std::array{result.best_ever, result.best.mean, result.worst_ever} ==
          std::array{0.0, 2.0, 5.0});
    CHECK(ga::measure({.name = "", .target = 0}, make_cell("", {1})).expected_running_time ==
          infinity);
    CHECK(std::isnan(ga::measure({""}, runs).success_rate));
}

TEST_CASE("scale-up fits the exponent of a power law") {
    ga::experiment_results results;
    for (const std::uint64_t size : {2U, 4U, 10U}) {
        ga::cell solved = make_cell("GA", {0});
        solved.runs[0].solved_at = 3 * size * size;
        results.problems.push_back({{.name = "f", .target = 0, .size = size}, "", {solved}});
    }
    CHECK(ga::scale_up(results, "f", "GA").exponent == Approx(2));
    CHECK(ga::report::scale_up_figures(results).size() == 1);
}

TEST_CASE("there is a winner only if the corrected test supports it") {
    // Four runs against four are at best p = 2 / 70, which three pairs correct to over 0.05.
    ga::problem_results results{
        {"f"}, "f", {make_cell("a", {5, 6, 7, 8}), make_cell("b", {1, 2, 3, 4})}};
    CHECK(judge(results).sentence ==
          "On f, b is significantly better than a (corrected p = 0.029).");
    results.problem.aim = ga::goal::maximize;
    CHECK(judge(results).leader == 0);
    results.cells.push_back(make_cell("c", {-1, -2, -3, -4}));
    CHECK_FALSE(judge(results).has_winner());
    CHECK(judge(results).p[1] == Approx(6.0 / 70));
    CHECK_FALSE(ga::report::quality_table(results, judge(results)).html().contains("winner"));
}

TEST_CASE("runs that reach the target are ranked by solved_at") {
    ga::problem_results results{
        {"f"}, "f", {make_cell("slow", {-1, -1, -1, -1, -1}), make_cell("quick", {0, 0, 0, 0, 0})}};
    for (std::size_t i = 0; i < 5; ++i) {
        results.cells[0].runs[i].solved_at = 50 + i;
        results.cells[1].runs[i].solved_at = 10 + i;
    }
    CHECK(judge(results).has_winner());
    CHECK(judge(results).leader == 1);
}

TEST_CASE("error thresholds enclose the rates that lose the consensus") {
    const auto make_ga_without_elites = [](const ga::bits& space, double p_m) {
        return make_ga(space, p_m).population(50).elites(0);
    };
    const auto [lower, upper] = ga::find_error_thresholds(make_one_max(16), make_ga_without_elites,
                                                          {.runs = 3, .generations = 200});
    REQUIRE(lower);
    REQUIRE(upper);
    CHECK(*lower > 0.01);
    CHECK(*lower < 0.45);
    CHECK(*upper > 0.55);
    CHECK_REFUSED("runs of equal length",
                  ga::find_error_thresholds(make_one_max(16), make_ga, {.evaluations = 9}));
}

TEST_CASE("the overview shows what differs between equal medians") {
    ga::experiment_results results;
    const auto get_overview = [&] { return ga::report::overview_table(results).markdown(); };
    results.problems.push_back(
        {{.name = "f"}, "f", {make_cell("A", {1, 1, 1, 1}), make_cell("B", {1, 1, 1, 2})}});
    results.problems.push_back(
        {{.name = "g"}, "g", {make_cell("A", {1, 2, 3}), make_cell("B", {4, 5, 6})}});
    CHECK(get_overview().starts_with("| median best fitness | A | B |\n"));
    CHECK(get_overview().ends_with("| f | 1 (100%) | 1 (75%) |\n| g | 2 | 5 |\n"));

    ga::problem_results& problem = results.problems[1];
    problem.problem.optimum = 0;
    problem.problem.target = 6;
    for (ga::cell& cell_results : problem.cells) {
        for (ga::run_row& run : cell_results.runs) {
            run.solved_at = static_cast<std::uint64_t>(10 * run.best);
        }
    }
    CHECK(get_overview().ends_with(
        "| g: distance from the optimum | 2 (20 evaluations) | 5 (50 evaluations) |\n"));
    problem.cells[1].runs[2].solved_at = 0;
    CHECK(get_overview().ends_with("| 2 (100%) | 5 (66.7%) |\n"));
}
