#include "support/fronts.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/problems/multi_objective.hpp>

#include <numbers>

namespace {

/// Its front is an arc of the unit circle, on which x[0], x[1] and x[2] are on the unit sphere.
objective_values evaluate_on_sphere(std::span<const double> x) {
    return objective_values{std::vector{x[0] + x[3] * x[3], x[1] + x[3] * x[3]}}
        .equal(x[0] * x[0] + x[1] * x[1] + x[2] * x[2], 1)
        .equal(x[3], x[4] * x[4] - x[0] * x[0])
        .at_most(x[0], 0);
}

ga::point_list list_negative_arc() {
    ga::point_list arc(200);
    for (std::size_t i = 0; i < arc.size(); ++i) {
        const double angle = std::numbers::pi / 2 * static_cast<double>(i) / 199;
        arc[i] = {-std::cos(angle), -std::sin(angle)};
    }
    return arc;
}

/// Adds normal noise to each objective of a problem whose front is f[0] + f[1] = 1.
struct noisy_line {
    objective_values operator()(std::span<const double> x, ga::rng& random) const {
        return objective_values{std::vector{x[0] + x[1] + 0.1 * random.normal(),
                                            1 - x[0] + x[1] + 0.1 * random.normal()}};
    }
};

}  // namespace

TEST_CASE("the multi-objective default converges and spreads with eight objectives") {
    const ga::problems::dtlz2<8> problem{12};
    const auto result = ga::minimize(ga::default_front_recipe(problem.domain()),
                                     erase_problem(problem), {.seed = 1, .evaluations = 6000});
    CHECK(result.method == "adaptive niching");
    CHECK(result.front.size() == 100);
    const ga::point_list true_front = draw_sphere_points(8, 300);
    const ga::point_list lattice = project_on_sphere(ga::make_simplex_lattice(8, 3));
    CHECK(ga::igd(ga::points_of(result), true_front) < ga::igd(lattice, true_front));
}

TEST_CASE("the multi-objective default spreads over inverted and degenerate fronts") {
    const bool is_degenerate = GENERATE(false, true);
    const objective_function problem = [&](std::span<const double> x) {
        const double distance = (x[2] - 0.3) * (x[2] - 0.3);
        const double fraction = is_degenerate ? 0.5 : x[1];
        return objective_values{std::vector{1 - x[0] * fraction + distance,
                                            1 - x[0] * (1 - fraction) + distance, x[0] + distance}};
    };
    const auto place_on_front = [&](ga::point_list points) {
        for (std::vector<double>& point : points) {
            const double sum = point[0] + point[1];
            point = problem(std::vector{sum, sum > 0 ? point[0] / sum : 0, 0.3}).value;
        }
        return points;
    };
    const ga::point_list true_front = place_on_front(ga::make_simplex_lattice(3, 50));
    ga::point_list even_points = ga::make_simplex_lattice(3, is_degenerate ? 27 : 6);
    std::erase_if(even_points, [&](const auto& point) { return is_degenerate && point[1] > 0; });
    const auto result = ga::minimize(ga::default_front_recipe(ga::reals{3, 0, 1}).population(28),
                                     problem, {.seed = 1, .evaluations = 3000});
    CHECK(ga::igd(ga::points_of(result), true_front) <
          1.15 * ga::igd(place_on_front(even_points), true_front));
}

TEST_CASE("the multi-objective default satisfies equalities, also asynchronously") {
    const ga::run_options options =
        GENERATE(ga::run_options{.seed = 1, .evaluations = 6000},
                 ga::run_options{.seed = 1, .evaluations = 6000, .threads = 2, .max_pending = 16});
    const auto result = ga::minimize(ga::default_front_recipe(ga::reals{5, -2, 2}).population(40),
                                     objective_function{evaluate_on_sphere}, options);
    REQUIRE(result.feasible);
    CHECK(ga::igd(ga::points_of(result), list_negative_arc()) < 0.03);
}

TEST_CASE("the multi-objective default resumes exactly") {
    const auto recipe = ga::default_front_recipe(ga::reals{5, -2, 2}).population(20);
    const objective_function problem = evaluate_on_sphere;
    ga::engine run{recipe, ga::goals{ga::goal::minimize}, 1};
    ga::run(run, problem, {.evaluations = 333});
    ga::archive output;
    serialize(output, run);
    ga::engine resumed{recipe, ga::goals{ga::goal::minimize}, 1};
    ga::archive input{output.written()};
    serialize(input, resumed);
    CHECK(fmt::format("{}", ga::run(resumed, problem, {.evaluations = 800})) ==
          fmt::format("{}", ga::run(run, problem, {.evaluations = 800})));
}

TEST_CASE("the multi-objective default opens a version 1 checkpoint of the earlier default") {
    // It has ZDT1 with 3 variables after 250 evaluations, which is within a generation.
    const ga::problems::zdt1 problem{3};
    ga::engine run{ga::default_front_recipe(problem.domain()), ga::goals{ga::goal::minimize}, 9};
    ga::load(run, STORED_FILES "/version-1/default-objectives.checkpoint");
    const auto stored = run.result();
    CHECK((stored.evaluations == 250 && stored.seed == 1));
    const auto result = ga::run(run, erase_problem(problem), {.evaluations = 1000});
    CHECK(result.evaluations == 1000);
    CHECK(ga::igd_plus(ga::points_of(result), ga::points_of(stored)) < 0.01);
    CHECK(ga::hypervolume(result, {1.1, 1.1}) > ga::hypervolume(stored, {1.1, 1.1}));
}

TEST_CASE("the multi-objective default evaluates each genome of a small space once") {
    const int value_count = GENERATE(6, 25);
    std::set<std::pair<int, int>> evaluated;
    const auto result = ga::minimize(ga::integers{2, 1, value_count},
                                     [&](std::span<const int> x) {
                                         evaluated.emplace(x[0], x[1]);
                                         return std::pair{x[0] + x[1], x[1] - x[0]};
                                     },
                                     {.seed = 1, .evaluations = 2000});
    CHECK(std::ssize(evaluated) == value_count * value_count);
    CHECK(result.evaluations == evaluated.size());
    CHECK(std::ssize(result.archive) == value_count);
}

TEST_CASE("with noise, the multi-objective default returns means and not lucky samples") {
    const ga::run_options options =
        GENERATE(ga::run_options{.seed = 1, .evaluations = 5000},
                 ga::run_options{.seed = 1, .evaluations = 5000, .threads = 2, .max_pending = 8});
    const auto result = ga::minimize(ga::default_front_recipe(ga::reals{2, 0, 1}).population(20),
                                     noisy_line{}, options);
    REQUIRE(result.front.size() >= 10);
    double bias = 0;
    double distance = 0;
    for (const auto& [x, objectives] : result.front) {
        bias += objectives[0] + objectives[1] - (1 + 2 * x[1]);
        distance += x[1];
    }
    // The sum of one sample has a standard deviation of 0.14.
    CHECK(std::abs(bias) / static_cast<double>(result.front.size()) < 0.02);
    CHECK(distance / static_cast<double>(result.front.size()) < 0.03);
}

TEST_CASE("with 300 evaluations, the multi-objective default nearly reaches the front of ZDT1") {
    // The greatest hypervolume is 0.877. A shift moves the optimum from the bounds to a kink.
    const double shift = GENERATE(0.0, 0.37);
    const ga::problems::zdt1 base{6};
    const objective_function problem = [&](std::span<const double> x) {
        std::vector<double> moved(x.begin(), x.end());
        for (double& value : std::span{moved}.subspan(1)) {
            value = std::abs(value - shift);
        }
        return erase_problem(base)(moved);
    };
    const auto result = ga::minimize(ga::default_front_recipe(base.domain()), problem,
                                     {.seed = 1, .evaluations = 300});
    CHECK(result.method == "surrogate search");
    CHECK(ga::hypervolume(result, {1.1, 1.1}) > 0.85);
}

TEST_CASE("the surrogate phase resumes exactly with pending candidates, and hands over to the GA") {
    const ga::problems::zdt1 base{2};
    const objective_function problem = erase_problem(base);
    const auto recipe = ga::default_front_recipe(base.domain()).population(20);
    const ga::goals direction{ga::goal::minimize};
    ga::engine run{recipe, direction, 1, {.evaluations = 60}};
    ga::engine resumed = run;
    const ga::run_options options{.evaluations = 60, .max_pending = 5};
    for (int i = 0; i < 30; ++i) {
        const auto candidate = run.ask_candidate().value();
        if (i % 10 != 9) {
            run.tell_candidate(candidate.id, problem(candidate.genome));
        }
    }
    ga::detail::restore(resumed, ga::detail::serialize_to_bytes(run));
    const auto result = ga::run(run, problem, options);
    CHECK(fmt::format("{}", ga::run(resumed, problem, options)) == fmt::format("{}", result));

    const auto continued = ga::run(run, problem, {.evaluations = 4000});
    CHECK((result.method == "surrogate search" && continued.method == "adaptive niching"));
    CHECK(ga::hypervolume(continued, {1.1, 1.1}) > 0.84);
}
