#include "support/testing.hpp"

#include <antiphase/problems/knapsack/knapsack_ga.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace {

using ga::problems::knapsack;

/// Returns an instance whose capacities are `percent` of the row sums. Some profits and weights are
/// 0.
knapsack make_random_knapsack(std::size_t item_count, std::size_t row_count, std::int64_t percent,
                              ga::rng& random) {
    const auto sample_amounts = [&] {
        knapsack::amounts values(item_count);
        std::generate(values.begin(), values.end(), [&] { return random.below(20); });
        return values;
    };
    std::vector<knapsack::amounts> weights;
    knapsack::amounts capacities;
    while (weights.size() < row_count) {
        const knapsack::amounts& row = weights.emplace_back(sample_amounts());
        capacities.push_back(std::reduce(row.begin(), row.end()) * percent / 100);
    }
    return {sample_amounts(), weights, capacities};
}

bool is_feasible_selection(const knapsack& problem, ga::bit_view selection) {
    for (std::size_t row = 0; row < problem.capacities().size(); ++row) {
        std::int64_t load = 0;
        for (std::size_t item = 0; item < problem.items(); ++item) {
            load += selection[item] ? problem.weights(item)[row] : 0;
        }
        if (load > problem.capacities()[row]) {
            return false;
        }
    }
    return true;
}

}  // namespace

TEST_CASE("knapsack fitness is the profit if feasible, and otherwise minus the excess weight") {
    const knapsack problem{{5, 7, 9}, {{1, 2, 3}, {4, 0, 4}}, {5, 6}};
    CHECK(problem(ga::bit_string{"000"}) == 0);
    CHECK(problem(ga::bit_string{"011"}) == 16);
    CHECK(problem(ga::bit_string{"111"}) == -3);
    CHECK_REFUSED("has 2 bits", problem(ga::bit_string{"01"}));
    CHECK_REFUSED("a weight is -1", knapsack({1}, {{-1}}, {1}));
    CHECK_REFUSED("weights in a row is 1", knapsack({1, 2}, {{1}}, {1}));
    CHECK_REFUSED("rows of weights is 1", knapsack({1}, {{1}}, {1, 2}));
    CHECK_REFUSED("their sum", knapsack({knapsack::max_total, 1}, {{1, 1}}, {1}));
}

TEST_CASE("greedy_repair produces a feasible, maximal solution") {
    ga::rng random{1};
    const std::size_t item_count = GENERATE(1U, 64U, 70U);
    const std::size_t row_count = GENERATE(1U, 4U);
    const knapsack problem =
        make_random_knapsack(item_count, row_count, GENERATE(0, 30, 100), random);
    const ga::problems::greedy_repair repair{problem};
    ga::bit_store genomes = problem.domain().make_store(10);
    problem.domain().randomize(ga::genome_range{genomes}, random);
    for (const ga::bit_span selection : ga::genome_range{genomes}) {
        const double original_fitness = problem(selection);
        repair(selection, random);
        REQUIRE(is_feasible_selection(problem, selection));
        REQUIRE(problem(selection) >= original_fitness);
        for (std::size_t item = 0; item < item_count; ++item) {
            if (!selection[item]) {
                selection.flip(item);
                REQUIRE_FALSE(is_feasible_selection(problem, selection));
                selection.flip(item);
            }
        }
    }
}

TEST_CASE("shadow prices approach the duals of the linear relaxation") {
    // The LP optimum takes half of each item: two constraints are tight and the third is slack.
    const knapsack problem{{60, 50}, {{20, 0}, {0, 1000}, {1, 1}}, {10, 500, 2}};
    const std::vector<double> prices = ga::detail::compute_shadow_prices(problem);
    CHECK(prices[0] == Approx(60.0 / 20).epsilon(0.01));
    CHECK(prices[1] == Approx(50.0 / 1000).epsilon(0.01));
    CHECK(prices[2] == 0);
}

TEST_CASE("knapsack_ga matches exhaustive search") {
    ga::rng random{2};
    const std::size_t item_count = GENERATE(1U, 2U, 13U);
    const std::size_t row_count = GENERATE(1U, 5U);
    const knapsack problem =
        make_random_knapsack(item_count, row_count, GENERATE(0, 25, 60), random);
    double optimum = 0;
    for (std::uint64_t word = 0; word >> item_count == 0; ++word) {
        optimum = std::max(optimum, problem({&word, item_count}));
    }
    const auto result = ga::maximize(ga::problems::knapsack_ga(problem), problem,
                                     {.seed = 3, .evaluations = 10'000});
    CHECK(result.fitness == optimum);
    CHECK(is_feasible_selection(problem, result.best));
}

TEST_CASE("knapsack values are exact up to 2^53, and larger ones are rejected") {
    constexpr std::int64_t limit = knapsack::max_total;
    const knapsack problem{{limit - 2, 1}, {{1, 1}}, {2}};
    CHECK(static_cast<std::int64_t>(problem(ga::bit_string{"11"})) == limit - 1);
    CHECK_REFUSED("a profit is 9007199254740993", knapsack({limit + 1}, {{1}}, {1}));
    CHECK_REFUSED("a capacity is 9007199254740993", knapsack({1}, {{1}}, {limit + 1}));
    CHECK_REFUSED("exceed the capacities by 9007199254740993",
                  knapsack({1}, {{limit}, {1}}, {0, 0}));
}
