#include "support/real_problems.hpp"

#include <antiphase/problems.hpp>

#include <cmath>
#include <limits>

namespace {

/// Returns how many of `seed_count` runs reach `target` with a feasible genome.
int count_successes(const ga::reals& space, const constrained_function& cost, double target,
                    int evaluations, int seed_count) {
    int success_count = 0;
    for (int seed = 1; seed <= seed_count; ++seed) {
        const auto result =
            ga::minimize(space, cost, {.seed = seed, .evaluations = evaluations, .target = target});
        success_count += result.feasible && result.fitness <= target ? 1 : 0;
    }
    return success_count;
}

double compute_valley(std::span<const double> x) { return ga::problems::rosenbrock{x.size()}(x); }

}  // namespace

TEST_CASE("the default refines a warm start at its own scale") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const auto refine = [](const ga::reals& space, const std::vector<double>& start,
                           const real_function& cost, int evaluations, double target) {
        return ga::minimize(ga::default_recipe(space).start_from({start}), cost,
                            {.seed = 1, .evaluations = evaluations, .target = target})
            .fitness;
    };
    const auto is_near = [](std::span<const double> x) {
        return std::ranges::all_of(x, [](double value) { return std::abs(value - 1) <= 0.5; });
    };
    CHECK(refine(
              {10, -10, 10}, std::vector(10, 1.2),
              [&](auto x) { return is_near(x) ? shifted_sphere(x) : nan; }, 200, 1e-6) <= 1e-6);
    // Rounding leaves no gradient.
    CHECK(refine(
              {5, -100, 100}, std::vector(5, 1.2),
              [&](auto x) { return is_near(x) ? std::ceil(shifted_sphere(x) * 500) : nan; }, 1000,
              1) == 1);
    std::vector<double> start(20);
    for (std::size_t i = 0; i < start.size(); ++i) {
        start[i] = 1 + 0.01 * std::sin(static_cast<double>(7 * i + 1));
    }
    CHECK(refine({20, -5, 10}, start, compute_valley, 2000, 1e-5) <= 1e-5);
}

TEST_CASE("fixed variables change nothing in a numeric run") {
    std::vector<ga::interval> bounds(43, {2, 2});
    bounds[0] = bounds[17] = bounds[42] = {-5, 10};
    const real_function padded = [](std::span<const double> x) {
        REQUIRE(x[1] + x[41] == 4);
        return compute_valley(std::array{x[0], x[17], x[42]});
    };
    const ga::run_options options{.seed = 3, .evaluations = 300};
    const auto check_equal = [&](auto make_recipe) {
        CHECK(
            ga::minimize(make_recipe(ga::reals{bounds}), padded, options).fitness ==
            ga::minimize(make_recipe(ga::reals{3, -5, 10}), real_function{compute_valley}, options)
                .fitness);
    };
    check_equal([](const ga::reals& space) { return space; });
    check_equal([](const ga::reals& space) { return ga::cma_es(space); });
    check_equal([](const ga::reals& space) { return ga::differential_evolution(space); });
}

TEST_CASE("the default solves an equality constraint, at any scale") {
    for (const double scale : {1e-6, 1.0, 1e6}) {
        const auto on_circle = [scale](std::span<const double> x) {
            return ga::constrained{x[0] + x[1]}.equal(scale * (x[0] * x[0] + x[1] * x[1]), scale,
                                                      1e-4 * scale);
        };
        CHECK(count_successes({2, -2, 2}, on_circle, -1.414, 2000, 11) == 11);
    }
}

// The problems are from Liang et al., "Problem definitions and evaluation criteria for the CEC 2006
// special session on constrained real-parameter optimization".
TEST_CASE("the default solves the constrained problems g01, g05 and g13") {
    const auto g01 = [](std::span<const double> x) {
        ga::constrained result{0.0};
        for (std::size_t i = 0; i < 13; ++i) {
            result.value += i < 4 ? 5 * x[i] * (1 - x[i]) : -x[i];
        }
        for (std::size_t i = 0; i < 3; ++i) {
            const std::size_t j = (i + 1) % 3;
            result.at_most(2 * x[i] + 2 * x[j] + x[9 + i] + x[9 + j], 10)
                .at_most(x[9 + i], 8 * x[i])
                .at_most(x[9 + i], 2 * x[3 + 2 * i] + x[4 + 2 * i]);
        }
        return result;
    };
    std::vector<ga::interval> bounds(13, {0, 1});
    bounds[9] = bounds[10] = bounds[11] = {0, 100};
    CHECK(count_successes(ga::reals{bounds}, g01, -14.9999, 20'000, 3) == 3);

    const auto g05 = [](std::span<const double> x) {
        const auto sum = [](double a, double b) {
            return 1000 * (std::sin(a - 0.25) + std::sin(b - 0.25));
        };
        return ga::constrained{3 * x[0] + 1e-6 * std::pow(x[0], 3) + 2 * x[1] +
                               2e-6 / 3 * std::pow(x[1], 3)}
            .at_most(x[2] - x[3], 0.55)
            .at_most(x[3] - x[2], 0.55)
            .equal(sum(-x[2], -x[3]) + 894.8, x[0])
            .equal(sum(x[2], x[2] - x[3]) + 894.8, x[1])
            .equal(sum(x[3], x[3] - x[2]) + 1294.8, 0);
    };
    CHECK(count_successes({{0, 1200}, {0, 1200}, {-0.55, 0.55}, {-0.55, 0.55}}, g05, 5126.4968,
                          20'000, 25) >= 22);

    const auto g13 = [](std::span<const double> x) {
        return ga::constrained{std::exp(x[0] * x[1] * x[2] * x[3] * x[4])}
            .equal(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3] + x[4] * x[4], 10)
            .equal(x[1] * x[2], 5 * x[3] * x[4])
            .equal(std::pow(x[0], 3) + std::pow(x[1], 3), -1);
    };
    CHECK(count_successes({{-2.3, 2.3}, {-2.3, 2.3}, {-3.2, 3.2}, {-3.2, 3.2}, {-3.2, 3.2}}, g13,
                          0.05404, 20'000, 5) == 5);
}

TEST_CASE("the default copes with a varying number of constraints, and with very many") {
    const auto returns_early = [](std::span<const double> x) {
        return x[0] > 0.5 ? ga::constrained{0.0, x[0] - 0.5}
                          : ga::constrained{shifted_sphere(x)}.at_most(x[1], 0).at_most(x[2], 3);
    };
    CHECK(count_successes({3, -4, 4}, returns_early, 1.251, 4000, 2) == 2);
    const auto has_many = [](std::span<const double> x) {
        ga::constrained result{shifted_sphere(x)};
        for (std::size_t k = 0; k <= ga::constraint_values::max_size; ++k) {
            result.at_most(x[0], k);
        }
        return result;
    };
    CHECK(count_successes({2, -4, 4}, has_many, 1.001, 4000, 2) == 2);
}

TEST_CASE("the default for integers follows a valley, and solves a hundred variables") {
    using integer_function = std::function<double(std::span<const int>)>;
    const integer_function valley = [](std::span<const int> x) {
        return 1000 * std::pow(x[0] - x[1], 2) + std::pow(x[0] + x[1] - 600, 2);
    };
    for (int seed = 1; seed <= 11; ++seed) {
        CHECK(ga::minimize(ga::integers{2, 0, 1000}, valley,
                           {.seed = seed, .evaluations = 2000, .target = 0})
                  .fitness == 0);
    }
    const integer_function distance = [](std::span<const int> x) {
        int sum = 0;
        int maximum = 0;
        for (int i = 0; const int value : x) {
            const int difference = std::abs(value - i++ % 17);
            sum += difference;
            maximum = std::max(maximum, difference);
        }
        return sum + maximum;
    };
    CHECK(ga::minimize(ga::integers{100, -50, 50}, distance,
                       {.seed = 1, .evaluations = 30'000, .target = 0})
              .fitness == 0);
}

TEST_CASE("under noise the default resolves differences far below the noise") {
    const auto measure = [](std::span<const double> x, ga::rng& random) {
        return shifted_sphere(x) + random.normal();
    };
    CHECK(compute_median(3, [&](int seed) {
              return shifted_sphere(
                  ga::minimize(ga::reals{5, -5, 5}, measure, {.seed = seed, .evaluations = 20'000})
                      .best);
          }) < 0.1);
}

TEST_CASE("the default continues a descent whose candidates were cancelled") {
    ga::engine run{ga::default_recipe(ga::reals{3, -5, 10}), ga::goal::minimize, 1};
    for (int i = 0; i < 2000 && !(run.best_fitness() < 1e-8); ++i) {
        const auto candidate = run.ask_candidate();
        REQUIRE(candidate);
        if (i % 5 == 4) {
            run.cancel_candidate(candidate->id);
        } else {
            run.tell_candidate(candidate->id, compute_valley(candidate->genome));
        }
    }
    CHECK((run.best_fitness() < 1e-8 && run.result().method == "quasi-Newton (SQP)"));
}

TEST_CASE("an exhausted space earns the default no further model fits") {
    const ga::detail::numeric_domain domain{ga::integers{1, 0, 11}};
    ga::detail::numeric_portfolio portfolio{domain, {}};
    ga::step_context step{ga::rng{1}, 1, 12, ga::goal::minimize, {.evaluations = 300}};
    ga::detail::numeric_context context{domain, step, step.random, 0, true};
    for (int i = 0; i < 2000; ++i) {
        ga::detail::numeric_trial trial;
        REQUIRE(portfolio.propose(context, trial));
        trial.cost = abs(trial.x[0] - 5);
        trial.rank = ga::detail::to_grade(trial.cost);
        trial.has_cost = true;
        portfolio.observe(context, trial);
    }
    CHECK(portfolio.get_model().get_fit_count() <= 40);
    CHECK(portfolio.get_model().get_points().size() == 12);
}
