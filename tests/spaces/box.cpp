#include "support/random_genomes.hpp"

#include <antiphase/problems.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <climits>

TEST_CASE("reals and integers are sampled uniformly and independently within their bounds") {
    std::vector<double> counts(5 * 10);
    for_each_random_genome(ga::reals{{-1, 4}, {100, 110}}, [&](auto x) {
        ++counts.at(static_cast<std::size_t>(10 * std::floor(x[0] + 1) + std::floor(x[1] - 100)));
    });
    CHECK(compute_uniform_z(counts) < critical_z);

    counts.assign(5 * 2, 0);
    for_each_random_genome(ga::integers{{-2, 2}, {INT_MIN, INT_MAX}}, [&](auto x) {
        const int bin_index = 2 * (x[0] + 2) + (x[1] < 0 ? 1 : 0);
        ++counts.at(static_cast<std::size_t>(bin_index));
    });
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("box rejects invalid bounds") {
    CHECK_REFUSED("variables is 0", ga::reals(0, 0, 1));
    CHECK_REFUSED("variables is -3", ga::integers(-3, 0, 1));
    CHECK_REFUSED("variable 1 are [2, 1]", ga::reals{{0, 1}, {2, 1}});
    CHECK_REFUSED("variable 0 are [nan, 1]", ga::reals(1, not_a_number, 1));
    CHECK_REFUSED("variable 0 are [0, inf]", ga::reals(1, 0, infinity));
    CHECK_REFUSED("must be integers", ga::integers(1, 0, 2.5));
    CHECK_REFUSED("high <= 2147483647", ga::integers(1, 0, 3e9));
}

TEST_CASE("a start gene that is NaN or out of bounds is rejected") {
    const auto recipe = ga::simple_ga(ga::reals{2, 0, 1});
    CHECK_REFUSED("variable 1 of a given genome is nan", recipe.start_from({{0, not_a_number}}));
    CHECK_REFUSED("is 1.5, but must be in [0, 1]", recipe.start_from({{1.5, 0}}));
    CHECK_REFUSED("has 3 variables, but must have 2", recipe.start_from({{0, 0, 0}}));
}

TEST_CASE("every evaluated real is finite and within its bounds") {
    const char* const crossover = GENERATE("sbx", "sbx:0", "blend:5", "arithmetic", "uniform");
    const char* const mutation = GENERATE("gaussian:1", "gaussian:1000", "polynomial:0", "reset");
    const ga::reals space{{0, 1}, {0.3, 0.3}, {0.1, 0.7}, {-1e300, 1e300}, {-1e-310, 0}};
    const auto recipe = ga::simple_ga(space)
                            .population(15)
                            .crossover(ga::crossovers<ga::reals>().parse(crossover), 1)
                            .mutation(ga::mutations<ga::reals>(0.5).parse(mutation));
    const auto reward_extremes = [&](std::span<const double> x) {
        space.check(x);
        return std::abs(x[0] - 0.5) + x[2];
    };
    CHECK_NOTHROW(ga::maximize(recipe, reward_extremes, {.seed = 1, .generations = 50}));
}

TEST_CASE("the default operators for reals converge on Rosenbrock's function") {
    const ga::problems::rosenbrock problem{2};
    const std::uint64_t seed = GENERATE(1U, 2U, 3U);
    const auto result =
        ga::minimize(ga::simple_ga(problem.domain()), problem, {.seed = seed, .generations = 1000});
    CHECK(result.fitness < 0.01);
    CHECK(problem(result.best) == result.fitness);
    CHECK(result.reason == ga::stop_reason::generations);
}

TEST_CASE("box distances are normalised by the variable ranges") {
    const std::vector<double> first_genome{0, 5, 0};
    const std::vector<double> second_genome{4, 5, 1};
    CHECK(ga::reals{{0, 4}, {5, 5}, {0, 2}}.distance(first_genome, second_genome) ==
          Approx(std::sqrt(1.25 / 3)));
    CHECK(ga::integers(4, 0, 9).distance(std::array{1, 2, 3, 4}, std::array{1, 2, 9, 4}) == 0.25);
}
