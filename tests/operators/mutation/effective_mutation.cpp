#include "support/testing.hpp"

TEST_CASE("the effective mutation rate is the probability of an odd number of flips") {
    const double p_m = GENERATE(0.0, 1e-18, 0.01, 0.3, 0.5, 0.95, 1 - 1e-12, 1.0);
    double p_changed = 0;
    double p_unchanged = 1;
    for (int generations = 0; generations < 12; ++generations) {
        CHECK(ga::effective_mutation(p_m, generations) == Approx(p_changed).epsilon(1e-13));
        const double next = p_changed * (1 - p_m) + p_unchanged * p_m;
        p_unchanged = p_unchanged * (1 - p_m) + p_changed * p_m;
        p_changed = next;
    }
    CHECK(ga::effective_mutation(0.95) == Approx(0.095));
}

TEST_CASE("two complementary rates give each effective rate") {
    const double p_em = GENERATE(0.0, 1e-9, 0.095, 0.5);
    const auto [low, high] = ga::rates_for_effective_mutation(p_em);
    CHECK(low <= 0.5);
    CHECK(ga::effective_mutation(low) == Approx(p_em).epsilon(1e-13));
    CHECK(high == ga::complementary_rate(low));
    CHECK_REFUSED("p_em is 0.6, but must be in [0, 0.5]", ga::rates_for_effective_mutation(0.6));
}

TEST_CASE("mutation adds the binary entropy of its effective rate") {
    CHECK(ga::mutation_entropy(0) == 0);
    CHECK(ga::mutation_entropy(1) == 0);
    CHECK(ga::mutation_entropy(0.5) == Approx(1));
    CHECK(ga::mutation_entropy(0.95) == Approx(-0.05 * std::log2(0.05) - 0.95 * std::log2(0.95)));
    CHECK(ga::mutation_entropy(0.95, 2) == Approx(ga::mutation_entropy(0.095)));
}
