#include "support/testing.hpp"

#include <antiphase/lanewise.hpp>
#include <antiphase/problems.hpp>

namespace problems = ga::problems;

TEST_CASE("each numerical function attains its published optimum, and no search result is lower") {
    const auto check_problem = [](const auto& problem, const std::vector<double>& solution) {
        CHECK(problem(solution) == Approx(problem.optimum()).margin(1e-9).epsilon(1e-9));
        // An odd population leaves the last vector partially filled.
        const auto recipe = ga::simple_ga(ga::gray_coded(problem.domain(), 24)).population(61);
        const ga::lanewise vectorized_problem{problem};
        double max_error = 0;
        const auto result = ga::minimize(
            recipe, vectorized_problem, {.seed = 1, .generations = 50}, [&](const auto& run) {
                const auto population = run.population();
                for (std::size_t i = 0; i < population.size(); ++i) {
                    const double scalar = problem(population[i]);
                    max_error = std::max(max_error, std::abs(run.scores().fitness(i) - scalar) /
                                                        (1 + std::abs(scalar)));
                }
            });
        CHECK(max_error < 1e-11);
        CHECK(vectorized_problem(result.best) == result.fitness);
        CHECK(result.fitness >= problem.optimum() - 1e-9);
    };
    check_problem(problems::dejong1{}, {0, 0, 0});
    check_problem(problems::dejong2{3}, {1, 1, 1});
    check_problem(problems::dejong3{}, std::vector(5, -5.1));
    check_problem(problems::quartic{}, std::vector(30, 0.0));
    check_problem(problems::dejong5{}, {-31.97833, -31.97833});
    check_problem(problems::rastrigin{4}, {0, 0, 0, 0});
    check_problem(problems::schwefel{3}, std::vector(3, 420.968746));
    check_problem(problems::michalewicz{}, {2.20290552, 1.57079633});
    check_problem(problems::six_hump_camel{}, {0.08984201, -0.7126564});
}

TEST_CASE("numerical functions match their formulas") {
    const std::vector x{0.5, -2.0};
    CHECK(problems::sphere{2}(x) == 4.25);
    CHECK(problems::rosenbrock{}(x) == 100 * 2.25 * 2.25 + 0.25);
    CHECK(problems::step{2}(x) == -2);
    CHECK(problems::quartic{2}(x) == 0.0625 + 32);
    CHECK(problems::rastrigin{}(x) == Approx(24.25));
    CHECK(problems::foxholes{}(std::vector{0.0, -32.0}) ==
          Approx(1 / (0.002 + 1. / 3)).epsilon(1e-5));
    CHECK(problems::michalewicz{5}.optimum() == Approx(-4.687658).epsilon(1e-6));
    CHECK(problems::michalewicz{10}.optimum() == Approx(-9.66015).epsilon(1e-6));
}

TEST_CASE("lanewise passes each variable of each genome, at any length") {
    const std::size_t length = GENERATE(1U, 2U, 3U, 7U, 8U, 9U, 19U);
    const std::size_t variable_index = GENERATE_COPY(range(std::size_t{0}, length));
    const ga::reals space{length, 0, 1};
    auto genomes = space.make_store(11);
    ga::rng random{1};
    space.randomize(ga::genome_range{genomes}, random);
    const ga::lanewise select_variable{[&](auto x) { return x[variable_index]; }};
    std::vector<double> scores(genomes.size());
    select_variable.worker()(ga::genome_range{std::as_const(genomes)}, scores);
    CHECK(std::ranges::equal(scores, ga::genome_range{genomes}, {}, {},
                             [&](auto genome) { return genome[variable_index]; }));
}
