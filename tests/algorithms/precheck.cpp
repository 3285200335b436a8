#include "support/real_problems.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <vector>

TEST_CASE("a precheck keeps the genomes that fail it from being evaluated or counted") {
    const auto compute_excess = [](std::span<const double> x) { return x[0] + x[1] - 1; };
    std::uint64_t call_count = 0;
    const real_function cost = [&](std::span<const double> x) {
        REQUIRE(compute_excess(x) <= 0);
        ++call_count;
        return shifted_sphere(x);
    };
    const auto recipe = ga::with_precheck(ga::reals{3, -4, 4}, compute_excess);
    for (const std::optional<ga::count> max_pending : {std::optional<ga::count>{}, {4}}) {
        call_count = 0;
        const auto result =
            ga::minimize(recipe, cost, {.seed = 1, .evaluations = 400, .max_pending = max_pending});
        CHECK((result.evaluations == 400 && call_count == 400));
        CHECK(result.fitness == Approx(0.5).margin(1e-3));
    }
}

TEST_CASE("a precheck on a space runs the default for noise if the function is noisy") {
    const ga::bits space{20};
    const auto is_allowed = [](ga::bit_view genome) { return genome.count() <= 15; };
    const auto sample = [](ga::bit_view genome, ga::rng& noise) {
        return static_cast<double>(genome.count()) + noise.normal();
    };
    const ga::run_options options{.seed = 1, .evaluations = 2000};
    CHECK(ga::maximize(ga::with_precheck(space, is_allowed), sample, options).method ==
          ga::maximize(space, sample, options).method);
}

TEST_CASE("a precheck on a space evaluates neither an observation nor a rejected genome") {
    const auto is_allowed = [](std::span<const int> x) { return x[0] != 4; };
    std::vector<int> evaluated;
    const auto record = [&](std::span<const int> x) {
        evaluated.push_back(x[0]);
        return 0.0;
    };
    const auto result =
        ga::minimize(ga::with_observations(ga::with_precheck(ga::integers{1, 0, 5}, is_allowed),
                                           {{{0}, 5.0}, {{2}, -1.0}}),
                     record, {.seed = 1, .evaluations = 50});
    std::ranges::sort(evaluated);
    CHECK((evaluated == std::vector{1, 3, 5}));
    CHECK(result.best[0] == 2);
}

TEST_CASE("a precheck on a function with plateaus evaluates no genome twice") {
    const auto check = [](std::span<const int> x) {
        return ga::constrained{0.0}.at_most(x[0] + x[1], 40);
    };
    std::multiset<std::pair<int, int>> evaluated;
    const auto record = [&](std::span<const int> x) {
        evaluated.emplace(x[0], x[1]);
        return x[0] > 27 ? 0.0 : 1.0;
    };
    const auto result = ga::minimize(ga::with_precheck(ga::integers{2, 0, 30}, check), record,
                                     {.seed = 1, .evaluations = 500});
    CHECK((result.fitness == 0 && result.evaluations == 500));
    CHECK(std::ranges::adjacent_find(evaluated) == evaluated.end());
}

TEST_CASE("under a precheck, an incremental update gets the fitness of its own parent") {
    using view = std::span<const int>;
    const auto evaluate = [](view x) {
        return ga::constrained{1.0 * x[0] + 10.0 * x[1] + 100.0 * x[2]}.require(
            (x[0] + 3 * x[1] + 7 * x[2]) % 11 == 0);
    };
    std::size_t update_count = 0;
    const auto update = [&](view parent, const ga::constrained<double>& parent_fitness, view child,
                            std::span<const std::uint32_t> /*changed_indices*/) {
        CHECK(parent_fitness.value == evaluate(parent).value);
        ++update_count;
        return evaluate(child);
    };
    ga::minimize(ga::with_precheck(ga::differential_evolution(ga::integers{3, 0, 9}),
                                   [](view x) { return (x[0] + x[1]) % 2 == 0; }),
                 ga::incremental_fitness{evaluate, update}, {.seed = 1, .evaluations = 2000});
    CHECK(update_count > 0);
}

TEST_CASE("each individual has the constraint value of its own precheck, also after a restart") {
    const auto check = [](std::span<const int> x) {
        return ga::constrained{0.0}.at_most(x[0] + x[1], 40);
    };
    const auto algorithm = ga::differential_evolution(ga::integers{3, 0, 9}).population(8);
    ga::engine run{ga::with_precheck(ga::with_restarts(algorithm, 3), check), ga::goal::minimize,
                   1};
    for (int step = 0; step < 40; ++step) {
        run.tell(std::vector<double>(run.ask().size(), 1.0));
        const auto members = run.get_core().get_population();
        for (std::size_t i = 0; i < members.size; ++i) {
            const std::span<const int> x = members.get_genomes()[i];
            const ga::detail::outcome_row row{members, i, ga::goal::minimize};
            REQUIRE(!row.empty());
            CHECK(std::ranges::equal(row.get_constraints(), std::array{x[0] + x[1] - 40.0}));
        }
    }
}
