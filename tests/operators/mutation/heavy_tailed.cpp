#include "support/variation.hpp"

TEST_CASE("heavy-tailed mutation flips a mixture of binomial numbers of bits") {
    constexpr std::size_t length = 70;
    std::vector<double> weights(length + 1);
    for (std::size_t strength = 1; strength <= length / 2; ++strength) {
        const auto k = static_cast<double>(strength);
        const std::vector<double> probabilities = binomial(length, k / length);
        for (std::size_t flips = 0; flips <= length; ++flips) {
            weights[flips] += std::pow(k, -1.5) * probabilities[flips];
        }
    }
    std::vector<double> counts(length + 1);
    for_each_mutant(ga::bits{length}, ga::heavy_tailed{}, ga::bit_string{length}, 100'000,
                    [&](ga::bit_view genome) { ++counts.at(genome.count()); });
    CHECK(compute_chi_square_z(counts, weights) < critical_z);
}
