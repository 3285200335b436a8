#include "support/variation.hpp"

TEST_CASE("one_gene changes exactly one uniformly chosen gene, within its bounds") {
    std::vector<double> loci(9);
    for_each_mutant(ga::bits{9}, ga::one_gene{}, ga::bit_string{9}, 9000, [&](ga::bit_view genome) {
        REQUIRE(genome.count() == 1);
        ++loci.at(static_cast<std::size_t>(std::countr_zero(genome.words()[0])));
    });
    CHECK(compute_uniform_z(loci) < critical_z);

    // The maximum step is 1, 2 or 4 with weight 1 each, and the full range with weight 2.
    std::vector<double> values(8);
    for_each_mutant(
        ga::integers{1, 0, 7}, ga::one_gene{}, {0}, 50'000,
        [&](std::span<const int> genome) { ++values.at(static_cast<std::size_t>(genome[0])); });
    const double p_full_range = 2.0 / 7;
    CHECK(compute_chi_square_z(values, {0, 1.75 + p_full_range, 0.75 + p_full_range,
                                        0.25 + p_full_range, 0.25 + p_full_range, p_full_range,
                                        p_full_range, p_full_range}) < critical_z);

    std::vector<double> magnitudes(5);
    for_each_mutant(
        ga::reals{1, 0, 1}, ga::one_gene{}, {0.5}, 50'000, [&](std::span<const double> x) {
            REQUIRE((x[0] >= 0 && x[0] <= 1));
            ++magnitudes.at(static_cast<std::size_t>(-std::log(std::abs(x[0] - 0.5)) / 13.8 * 5));
        });
    CHECK(compute_uniform_z(magnitudes) < critical_z);
}
