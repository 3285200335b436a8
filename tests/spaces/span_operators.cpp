#include "support/variation.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

TEST_CASE("a mutation on a span has the distribution that it has in its space") {
    const ga::bits space{70};
    ga::rng random{1};
    std::vector<double> counts(71);
    for (int i = 0; i < 5000; ++i) {
        ga::bit_string genome{70};
        ga::apply_mutation(ga::bit_flip{0.2}, space, genome.span(), random);
        ++counts[genome.count()];
    }
    CHECK(compute_chi_square_z(counts, binomial(70, 0.2)) < critical_z);
}

TEST_CASE("a crossover on spans has the distribution that it has in its space") {
    const ga::integers space{3, 0, 1};
    const ga::uniform crossover{0.25};
    ga::rng random{1};
    std::vector<double> counts(8);
    for (int i = 0; i < 5000; ++i) {
        // The genes outside the spans must not change.
        std::array a{7, 0, 0, 0, 7};
        std::array b{1, 1, 1};
        ga::apply_crossover(crossover, space, std::span{a}.subspan(1, 3), b, random);
        REQUIRE(a == std::array{7, 1 - b[0], 1 - b[1], 1 - b[2], 7});
        const int exchange_mask = 4 * a[1] + 2 * a[2] + a[3];
        ++counts[static_cast<std::size_t>(exchange_mask)];
    }
    CHECK(compute_chi_square_z(counts, {27, 9, 9, 3, 9, 3, 3, 1}) < critical_z);
}

TEST_CASE("operators on spans nest, and take any number of lengths") {
    ga::rng random{1};
    const ga::order_crossover crossover;
    for (std::uint32_t length = 2; length < 40; ++length) {
        const ga::permutations space{2 + length % 13};
        std::vector<std::uint32_t> identity(space.size());
        std::iota(identity.begin(), identity.end(), 0U);
        std::vector genome = identity;
        const auto swap_once = [&](std::span<std::uint32_t> items, ga::rng& inner_random) {
            std::vector other = identity;
            ga::apply_mutation(ga::swap_mutation{1}, space, items, inner_random);
            ga::apply_mutation(ga::swap_mutation{0}, space, other, inner_random);
        };
        ga::apply_mutation(ga::in_turn{swap_once, ga::inversion{0}}, space, genome, random);
        CHECK(space.distance(genome, identity) == 2.0 / static_cast<double>(space.size()));
        ga::apply_crossover(crossover, space, genome, identity, random);
        CHECK(std::ranges::is_permutation(genome, identity));
    }
}

TEST_CASE("an operator on a span leaves the genes in the space, or throws") {
    ga::rng random{1};
    std::vector genes{0.5, 30.0};
    ga::apply_mutation(ga::gaussian{0.2, 1.0}, ga::parameters{}.real("a", 0, 1).integer("b", 0, 9),
                       genes, random);
    CHECK(genes[0] != 0.5);
    CHECK(genes[1] == std::clamp(std::round(genes[1]), 0.0, 9.0));
    CHECK_REFUSED("apply_mutation received a genome of length 2, but it must be 3",
                  ga::apply_mutation(ga::gaussian{}, ga::reals{3, 0, 1}, genes, random));
    std::vector<std::uint32_t> valid{0, 1, 2};
    std::vector<std::uint32_t> invalid{0, 1, 9};
    CHECK_REFUSED("has the item 9", ga::apply_crossover(ga::order_crossover{}, ga::permutations{3},
                                                        valid, invalid, random));
}
