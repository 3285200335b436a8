#include "support/experiments.hpp"

#include <set>

TEST_CASE("an experiment gives the same rows on any number of threads, and each can be replayed") {
    const auto run = [](int threads) {
        return ga::experiment{{.runs = 7, .evaluations = 205, .threads = threads}}
            .add(make_one_max(70), make_rate_grid({0.01, 0.95}))
            .run();
    };
    const ga::experiment_results results = run(1);
    CHECK(to_csv(results) == to_csv(run(3)));
    std::set<std::uint64_t> seeds;
    for (const ga::run_row& row : results["OneMax"]["p_m=0.95"].runs) {
        const auto replay = ga::maximize(make_ga(ga::bits{70}, 0.95), make_one_max(70).fitness(),
                                         {.seed = row.seed, .evaluations = 205});
        CHECK(replay.fitness == row.best);
        CHECK(row.evaluations == 205);
        CHECK(row.curve.empty());
        seeds.insert(row.seed);
    }
    CHECK(seeds.size() == 7);
}

TEST_CASE("a row agrees with a log of all evaluations") {
    std::vector<double> fitness_values;
    const auto recording_fitness = [&](ga::bit_view genome) {
        return fitness_values.emplace_back(genome.count());
    };
    const bit_problem problem{"recorded", ga::bits{20}, recording_fitness, ga::goal::maximize};
    const ga::run_row row = ga::experiment{{.runs = 1, .evaluations = 5000, .curves = true}}
                                .add(problem.target(19), make_rate_grid({0.05}))
                                .run()
                                .problems[0]
                                .cells[0]
                                .runs[0];
    std::vector<double> bests(fitness_values.size());
    std::partial_sum(fitness_values.begin(), fitness_values.end(), bests.begin(), std::ranges::max);
    CHECK(row.evaluations == fitness_values.size());
    CHECK(row.online == Approx(ga::stats::sample{fitness_values}.mean()));
    CHECK(row.offline == Approx(ga::stats::sample{bests}.mean()));
    REQUIRE(row.solved_at > 1);
    CHECK(bests[row.solved_at - 1] >= 19);
    CHECK(bests[row.solved_at - 2] < 19);
    for (const auto& [evaluations, best] : row.curve) {
        CHECK(bests[evaluations - 1] == best);
    }
    CHECK(row.curve.back().best == row.best);
}

TEST_CASE("a grid has every combination, and steps are rounded to decimals") {
    std::vector<std::string> names;
    ga::grid{[](int, int n, const std::string& word) { return fmt::format("{}{}", n, word); },
             ga::axis{"n", {1, 2}}, ga::axis<std::string>{"word", {"x", "y"}}}
        .each(0, [&](const ga::configuration_label& label, const std::string& recipe) {
            names.push_back(label.name + " " + recipe);
        });
    CHECK(names == std::vector<std::string>{"n=1, word=x 1x", "n=1, word=y 1y", "n=2, word=x 2x",
                                            "n=2, word=y 2y"});
    CHECK(ga::steps(0, 0.3, 0.1) == std::vector{0.0, 0.1, 0.2, 0.3});
    CHECK(ga::steps(0, 1, 0.01)[57] == 0.57);
    CHECK_REFUSED("the step of a range is 0", ga::steps(0, 1, 0));
}

TEST_CASE("an invalid experiment is rejected before any run") {
    CHECK_REFUSED("no budget", ga::experiment{{.runs = 3}});
    CHECK_REFUSED("runs is 0", ga::experiment{{.runs = 0, .generations = 1}});
    ga::experiment plan{{.generations = 1}};
    CHECK_REFUSED("1.5", plan.add(make_one_max(8), make_rate_grid({1.5})));
    CHECK_REFUSED("two configurations named p_m=0.1",
                  plan.add(make_one_max(8), make_rate_grid({0.1, 0.1})));
    CHECK_REFUSED("two different problems",
                  plan.add(make_one_max(8).target(8), make_rate_grid({0.2})));
}

TEST_CASE("an exception from a run reaches the caller") {
    const bit_problem throwing_problem{
        "broken", ga::bits{8}, [](ga::bit_view) -> double { throw std::range_error{"no licence"}; },
        ga::goal::maximize};
    CHECK(get_exception_message<std::range_error>([&] {
              return ga::experiment{{.generations = 1}}
                  .add(throwing_problem, make_rate_grid({0.1}))
                  .run();
          }) == "no licence");
}

TEST_CASE("a multi-objective run is scored by the hypervolume of its front") {
    const std::size_t objective_count = GENERATE(2U, 5U);
    const auto objectives = [=](ga::bit_view g) {
        std::vector values{static_cast<double>(g.count()), 4.0 - static_cast<double>(g.count())};
        values.resize(objective_count, 4);
        return values;
    };
    const ga::configuration method{"NSGA-II", [](const ga::bits& s) { return ga::nsga2(s); }};
    const auto results = ga::experiment{{.runs = 2, .generations = 5, .curves = true}}
                             .add(ga::test_problem{"line", ga::bits{4}, objectives,
                                                   std::vector(objective_count, 5.0)},
                                  method)
                             .run();
    CHECK(results["line"]["NSGA-II"].bests() == std::vector{15.0, 15.0});
    const ga::report::figure plot = ga::report::figures_of(results["line"])[0];
    CHECK(plot.kind == "fronts");
    const auto line_count =
        std::ranges::distance(plot.svg | std::views::split(std::string_view{"<polyline"})) - 1;
    CHECK(line_count == (objective_count > 3 ? 5 : 0));
}

TEST_CASE("a front with infinite objectives is scored and reported") {
    const auto objectives = [](ga::bit_view genome) {
        const auto count = static_cast<double>(genome.count());
        return std::array{count, count == 0 ? infinity : 4 - count};
    };
    const ga::configuration method{"NSGA-II", [](const ga::bits& s) { return ga::nsga2(s); }};
    ga::experiment plan{{.runs = 2, .generations = 5, .curves = true}};
    const auto add_problem = [&](const char* name, std::vector<double> reference) {
        return &plan.add(ga::test_problem{name, ga::bits{4}, objectives, reference}, method);
    };
    CHECK_REFUSED("reference point is inf", add_problem("unbounded", {5, infinity}));
    const ga::experiment_results results = add_problem("line", {5, 5})->run();
    CHECK(results["line"]["NSGA-II"].bests() == std::vector{14.0, 14.0});
    CHECK(results["line"]["NSGA-II"].runs[0].front[0] == std::vector{0.0, infinity});
    const std::string svg = ga::report::figures_of(results["line"])[0].svg;
    CHECK_FALSE(svg.contains("nan"));
    CHECK_FALSE(svg.contains("inf"));
}

TEST_CASE("the verdict warns if a generation limit gives unequal evaluation counts") {
    const auto format_results = [](const ga::experiment_options& options) {
        const ga::grid sizes{
            [](const ga::bits& space, int size) { return make_ga(space, 0.1).population(size); },
            ga::axis{"population", {10, 40}}};
        return to_string(ga::experiment{options}.add(make_one_max(20), sizes).run());
    };
    CHECK(format_results({.runs = 2, .generations = 5}).contains("budgets are unequal"));
    CHECK_FALSE(format_results({.runs = 2, .evaluations = 200}).contains("budgets are unequal"));
}

TEST_CASE("a type-erased recipe gives the same run as the recipe itself") {
    const auto recipe = make_ga(ga::bits{70}, 0.02);
    const ga::run_options options{.seed = 3, .generations = 30};
    CHECK(to_string(ga::maximize(ga::any_recipe<ga::bits>{recipe}, make_one_max(70).fitness(),
                                 options)) == to_string(ga::maximize(recipe, ones, options)));
}

TEST_CASE("a high rate is recommended only where it beats all three others") {
    const auto test_high_rate = [](const bit_problem& problem) {
        return ga::try_high_rate(problem, {.runs = 15, .evaluations = 600},
                                 [](const ga::bits& space) { return make_ga(space, 0); });
    };
    CHECK(test_high_rate(make_one_max(100)).sentence.starts_with("No: the low rate"));

    const std::vector<double> good{1, 2, 3, 4, 5, 6, 7, 8};
    const std::vector<double> bad{11, 12, 13, 14, 15, 16, 17, 18};
    const auto assess = [&](const auto& low, const auto& control, const auto& random_search) {
        const ga::problem_results problem{{"synthetic"},
                                          "synthetic",
                                          {make_cell("", low), make_cell("", control),
                                           make_cell("", random_search), make_cell("", good)}};
        return ga::detail::assess_high_rate({{problem}, {}});
    };
    CHECK(assess(bad, bad, bad).recommended);
    CHECK(assess(bad, good, bad).sentence.starts_with("Not for its own sake"));
    CHECK(assess(bad, bad, good).sentence.contains("random search"));
    CHECK_FALSE(assess(bad, bad, good).recommended);
    CHECK_FALSE(assess(good, bad, bad).recommended);
}
