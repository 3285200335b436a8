#include "support/random_genomes.hpp"
#include "support/sequences.hpp"

#include <cmath>
#include <numbers>

TEST_CASE("permutations are sampled uniformly") {
    const std::size_t item_count = GENERATE(1U, 2U, 5U);
    sequence_histogram expected;
    for (const item_sequence& order : enumerate_permutations(item_count)) {
        expected[order] = 1;
    }
    sequence_histogram observed;
    for_each_random_genome(ga::permutations{item_count}, [&](auto order) {
        ++observed[item_sequence(order.begin(), order.end())];
    });
    CHECK(compute_histogram_z(observed, expected) < critical_z);
}

TEST_CASE("a start genome that is not a permutation is rejected") {
    const auto recipe = ga::simple_ga(ga::permutations{4});
    CHECK_REFUSED("the item 0 twice", recipe.start_from({{0, 0, 1, 2}}));
    CHECK_REFUSED("the item 4, but", recipe.start_from({{0, 4, 1, 2}}));
    CHECK_REFUSED("the item 2147483649", recipe.start_from({{0, 0x80000001, 3, 2}}));
    CHECK_REFUSED("has 3 items, but must have 4", recipe.start_from({{0, 1, 2}}));
    CHECK_REFUSED("items is 0", ga::permutations{0});
}

TEST_CASE("the default operators for permutations find the optimal tour of points on a circle") {
    const std::size_t item_count = GENERATE(1U, 2U, 3U, 15U);
    const ga::permutations space{item_count};
    const auto compute_tour_length = [&](std::span<const std::uint32_t> tour) {
        space.check(tour);
        double sum = 0;
        for (std::size_t i = 0; i < item_count; ++i) {
            const double index_difference = 1.0 * tour[i] - tour[(i + 1) % item_count];
            sum += std::abs(
                std::sin(std::numbers::pi * index_difference / static_cast<double>(item_count)));
        }
        return sum;
    };
    const auto result = ga::minimize(ga::simple_ga(space), compute_tour_length,
                                     {.seed = GENERATE(1U, 2U, 3U), .generations = 300});
    CHECK(result.fitness == Approx(compute_tour_length(make_identity_permutation(item_count))));
    CHECK(result.fitness == compute_tour_length(result.best));
}
