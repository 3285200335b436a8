#include "support/distribution.hpp"
#include "support/testing.hpp"

#include <array>
#include <bit>
#include <map>
#include <random>

static_assert(std::uniform_random_bit_generator<ga::rng>);

TEST_CASE("continuous variates follow their distributions") {
    ga::rng random{1};
    CHECK(compute_quantile_z(500'000, [&] { return random.unit(); }) < critical_z);
    CHECK(compute_quantile_z(500'000, [&] { return (random.between(-3, 5) + 3) / 8; }) <
          critical_z);
    CHECK(compute_quantile_z(
              500'000, [&] { return std::erfc(random.normal() / std::sqrt(2)) / 2; }) < critical_z);
}

TEST_CASE("exponential variates are correct in the ziggurat's wedges and tail") {
    ga::rng random{2};
    constexpr double bin_width = 1. / 256;
    std::vector<double> counts(4000);
    std::vector<double> probabilities;
    probabilities.reserve(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        probabilities.push_back(std::exp(-bin_width * static_cast<double>(i)) *
                                (i + 1 < counts.size() ? -std::expm1(-bin_width) : 1));
    }
    for (int i = 0; i < 20'000'000; ++i) {
        ++counts[std::min(counts.size() - 1,
                          static_cast<std::size_t>(random.exponential() / bin_width))];
    }
    CHECK(compute_chi_square_z(counts, probabilities) < critical_z);
}

TEST_CASE("the chi-square test detects a slightly wrong distribution") {
    ga::rng random{3};
    CHECK(compute_quantile_z(500'000, [&] { return std::pow(random.unit(), 1.03); }) > critical_z);
}

TEST_CASE("pairs and shuffles are uniform over all outcomes") {
    ga::rng random{4};
    std::vector<double> pair_counts(49);
    std::vector<double> distinct_pair_counts(49);
    std::map<std::array<int, 4>, double> permutation_counts;
    for (int i = 0; i < 200'000; ++i) {
        const auto [a, b] = random.two_below(7);
        ++pair_counts.at(7 * a + b);
        const auto [c, d] = random.two_distinct_below(7);
        ++distinct_pair_counts.at(7 * c + d);
        std::array order{0, 1, 2, 3};
        random.shuffle(order);
        ++permutation_counts[order];
    }
    std::vector<double> off_diagonal(49, 1);
    for (std::size_t i = 0; i < 49; i += 8) {
        off_diagonal[i] = 0;
    }
    std::vector<double> order_counts;
    order_counts.reserve(permutation_counts.size());
    for (const auto& order : permutation_counts) {
        order_counts.push_back(order.second);
    }
    CHECK(compute_uniform_z(pair_counts) < critical_z);
    CHECK(compute_chi_square_z(distinct_pair_counts, off_diagonal) < critical_z);
    CHECK(order_counts.size() == 24);
    CHECK(compute_uniform_z(order_counts) < critical_z);
}

TEST_CASE("consecutive seeds and keys give uncorrelated streams") {
    std::vector<double> seed_distance_counts(65);
    std::vector<double> key_distance_counts(65);
    const ga::rng root{5};
    for (std::uint64_t i = 0; i < 100'000; ++i) {
        ++seed_distance_counts[static_cast<std::size_t>(
            std::popcount(ga::rng{i}() ^ ga::rng{i + 1}()))];
        ++key_distance_counts[static_cast<std::size_t>(
            std::popcount(root.keyed(i).keyed(1)() ^ root.keyed(i + 1).keyed(0)()))];
    }
    CHECK(compute_chi_square_z(seed_distance_counts, binomial(64, 0.5)) < critical_z);
    CHECK(compute_chi_square_z(key_distance_counts, binomial(64, 0.5)) < critical_z);
}

TEST_CASE("distributions terminate and stay in range with a constant bit source") {
    const std::uint64_t constant_bits = GENERATE(std::uint64_t{0}, UINT64_MAX);
    const auto source = [constant_bits] { return constant_bits; };
    ga::basic_rng<decltype(source)> random{source};
    CHECK(random.below(10) < 10);
    CHECK(random.below(1) == 0);
    CHECK(random.unit() >= 0);
    CHECK(random.unit() < 1);
    CHECK(random.between(0.1, 0.3) <= 0.3);
    CHECK(random.chance(1));
    CHECK_FALSE(random.chance(0));
    CHECK(ga::odds{1}.mask(constant_bits) == UINT64_MAX);
    CHECK(ga::odds{0}.mask(constant_bits) == 0);
    CHECK(random.exponential() >= 0);
    CHECK(std::isfinite(random.normal()));
    const auto [a, b] = random.two_distinct_below(5);
    CHECK((a != b && a < 5 && b < 5));
    std::array order{0, 1, 2};
    random.shuffle(order);
    CHECK(std::is_permutation(order.begin(), order.end(), std::array{0, 1, 2}.begin()));
    for (const double p : {1e-300, 1e-20, 0.5, 1.0}) {
        std::size_t max_index = 0;
        ga::sparse_trials{p}.for_each_success(100, random, [&](std::size_t i) { max_index = i; });
        CHECK(max_index < 100);
    }
}
