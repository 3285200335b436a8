#include "support/real_problems.hpp"

#include <antiphase/problems.hpp>

TEST_CASE("differential evolution solves Rastrigin's function") {
    const ga::problems::rastrigin problem{5};
    CHECK(compute_median(3, [&](int seed) {
              return ga::minimize(ga::differential_evolution(ga::reals{5, -3, 7}), problem,
                                  {.seed = seed, .evaluations = 30'000, .target = 1e-8})
                  .fitness;
          }) <= 1e-8);
}

TEST_CASE("the population of differential evolution shrinks linearly in the evaluations") {
    const auto recipe = ga::differential_evolution(ga::reals{5, -4, 5});
    ga::minimize(recipe, shifted_sphere, {.seed = 1, .evaluations = 2000}, [](const auto& run) {
        const double expected = 90 - 86 * static_cast<double>(run.evaluations()) / 2000;
        REQUIRE(static_cast<double>(run.population().size()) == Approx(expected).margin(0.51));
    });
    ga::minimize(recipe.population(20).final_population(20), shifted_sphere,
                 {.seed = 1, .evaluations = 500},
                 [](const auto& run) { REQUIRE(run.population().size() == 20); });
}

TEST_CASE("a fixed crossover rate of differential evolution changes that fraction of the genes") {
    for (const double rate : {0.0, 0.3, 1.0}) {
        ga::engine run{ga::differential_evolution(ga::reals{50, -4, 5})
                           .population(200)
                           .crossover_rate(rate)
                           .scale_factor(0.5),
                       ga::goal::minimize, 1};
        run.tell(std::vector<double>(200, 1));
        const auto trials = run.ask();
        double changed_count = 0;
        for (std::size_t k = 0; k < trials.size(); ++k) {
            for (std::size_t i = 0; i < 50; ++i) {
                changed_count += trials[k][i] != run.population()[k][i] ? 1 : 0;
            }
        }
        // One gene of each trial always changes.
        CHECK(changed_count / static_cast<double>(trials.size()) ==
              Approx(1 + 49 * rate).margin(rate == 0.3 ? 1.1 : 0));
    }
    CHECK_REFUSED("population is 3,", ga::differential_evolution(ga::reals{1, 0, 1}).population(3));
}

TEST_CASE("the success history stores Lehmer means, and locks a crossover rate of zero") {
    ga::detail::success_history history;
    for (int generation = 0; generation < 6; ++generation) {
        history.add_success({0.2, 0}, 1);
        history.add_success({0.4, 0}, 2);
        history.finish_generation();
    }
    ga::rng random{1};
    // The mean is (0.04 + 2 * 0.16) / (0.2 + 2 * 0.4) = 0.36. Redrawing negative values of the
    // Cauchy distribution moves the median to 0.3736.
    CHECK(compute_median(20'001, [&](int) { return history.draw(random).scale_factor; }) ==
          Approx(0.3736).margin(0.005));
    CHECK(history.draw(random).crossover_rate == 0);
}
