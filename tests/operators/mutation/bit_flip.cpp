#include "support/variation.hpp"

TEST_CASE("bit-flip rates of 0 and 1 are exact, and the padding bits remain zero") {
    const std::size_t length = GENERATE(1U, 64U, 65U, 20'000U);
    ga::bit_string genome{length};
    ga::bit_string complement = all_ones(length);
    for (std::size_t i = 0; i < length; i += 3) {
        genome.flip(i);
        complement.flip(i);
    }
    for (const double p_m : {0.0, 1e-20, 5e-324}) {
        for_each_mutant(ga::bits{length}, ga::bit_flip{p_m}, genome, 1,
                        [&](ga::bit_view child) { REQUIRE(child == genome); });
    }
    for_each_mutant(ga::bits{length}, ga::bit_flip{1}, genome, 1,
                    [&](ga::bit_view child) { REQUIRE(child == complement); });
}

TEST_CASE("bit flips are binomial in number, uniform over loci and pairwise independent") {
    const std::size_t length = GENERATE(65U, 1000U);
    const double p_m = GENERATE(1e-4, 0.001, 0.004, 0.01, 1. / 64, 0.05, 0.1, 0.25, 1. / 3, 0.499,
                                0.5, 0.501, 0.7, 0.95, 0.99, 0.9999);
    CAPTURE(length, p_m);
    std::vector<double> flips(length + 1);
    std::vector<double> rare_outcomes(length);
    std::vector<double> adjacent_bits(4);
    std::vector<double> adjacent_words(4);
    for_each_mutant(ga::bits{length}, ga::bit_flip{p_m}, ga::bit_string{length}, 2'000'000 / length,
                    [&](ga::bit_view child) {
                        ++flips.at(child.count());
                        for (std::size_t i = 0; i < length; ++i) {
                            rare_outcomes[i] += child[i] == (p_m < 0.5) ? 1 : 0;
                        }
                        for (std::size_t i = 0; i + 1 < length; i += 2) {
                            ++adjacent_bits[child.field(i, 2)];
                        }
                        for (std::size_t i = 0; i < 64 && i + 64 < length; ++i) {
                            ++adjacent_words[child.field(i, 1) + 2 * child.field(i + 64, 1)];
                        }
                    });
    const std::vector<double> independent{(1 - p_m) * (1 - p_m), p_m * (1 - p_m), p_m * (1 - p_m),
                                          p_m * p_m};
    CHECK(compute_chi_square_z(flips, binomial(length, p_m)) < critical_z);
    CHECK(compute_uniform_z(rare_outcomes) < critical_z);
    CHECK(compute_chi_square_z(adjacent_bits, independent) < critical_z);
    CHECK(compute_chi_square_z(adjacent_words, independent) < critical_z);
}

TEST_CASE("the mean flip rate is within sampling error for rates from 1e-6 to 1 - 1e-6") {
    ga::rng random{1};
    constexpr std::size_t length = 1'000'003;
    for (int trial = 0; trial < 40; ++trial) {
        const double min_rate = std::pow(10, random.between(-6, -0.3));
        const double p_m = trial % 2 == 0 ? min_rate : 1 - min_rate;
        double flipped = 0;
        double loci = 0;
        for_each_mutant(ga::bits{length}, ga::bit_flip{p_m}, ga::bit_string{length}, 100,
                        [&](ga::bit_view child) {
                            flipped += static_cast<double>(child.count());
                            loci += length;
                        });
        CAPTURE(p_m);
        CHECK(std::abs(flipped - loci * p_m) < critical_z * std::sqrt(loci * p_m * (1 - p_m)));
    }
}
