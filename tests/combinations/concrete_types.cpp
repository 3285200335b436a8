// The combinations that `any_recipe` cannot stand for: several objectives, and decorators around
// the algorithms' own types.
#include "support/real_problems.hpp"

#include <antiphase/islands.hpp>

#include <array>

TEST_CASE("decorators nest around the algorithms' own types") {
    const ga::reals space{3, -4, 5};
    const auto check = [](const auto& recipe, double limit) {
        CHECK(ga::minimize(recipe, shifted_sphere, {.seed = 1, .evaluations = 4000}).fitness <
              limit);
    };
    const auto simple = ga::simple_ga(space).population(20).elites(2);
    check(ga::with_restarts(ga::cached(simple), 20, 2), 0.01);
    check(ga::reevaluate_survivors(ga::cached(simple)), 0.01);
    check(ga::islands(3, ga::default_recipe(space)), 1e-10);
    check(ga::portfolio(5, ga::differential_evolution(space), ga::cma_es(space)), 1e-4);
}

TEST_CASE("NSGA-II runs under the decorators, by batches and asynchronously") {
    const auto objectives = [](std::span<const double> x) {
        return std::array{x[0] * x[0] + x[1] * x[1], (x[0] - 2) * (x[0] - 2) + x[1] * x[1]};
    };
    const auto nsga2 = ga::nsga2(ga::reals{2, -4, 5}).population(16);
    const auto recipe =
        ga::reevaluate_survivors(ga::cached(ga::islands(2, ga::reuse_unchanged(nsga2))));
    for (const auto max_pending : {std::optional<ga::count>{}, std::optional<ga::count>{40}}) {
        const auto result =
            ga::minimize(recipe, ga::guarded{objectives, ga::on_failure::worst},
                         {.seed = 1, .evaluations = 3000, .max_pending = max_pending});
        CHECK(result.evaluations == 3000);
        CHECK(result.front.size() >= 12);
        for (const auto& [genome, values] : result.front) {
            CHECK(std::ranges::equal(values, objectives(genome)));
            CHECK(std::abs(genome[1]) < 0.6);
        }
    }
}

TEST_CASE("reuse_unchanged evaluates the whole initial population of differential evolution") {
    const auto recipe = ga::differential_evolution(ga::reals{2, -4, 5}).start_from({{0, 0}});
    const auto sphere = [](std::span<const double> x) { return x[0] * x[0] + x[1] * x[1]; };
    const auto result =
        ga::minimize(ga::reuse_unchanged(recipe), sphere, {.seed = 1, .generations = 0});
    CHECK(result.evaluations == recipe.population());
    CHECK(result.fitness == 0);
}
