#include "support/testing.hpp"

#include <antiphase/analysis/consensus.hpp>

TEST_CASE("frequencies of ones equal a direct count, beyond a word and beyond 255 genomes") {
    ga::engine state{ga::simple_ga(ga::bits{131}).population(600), ga::goal::maximize, 1};
    const auto genomes = state.ask();
    const std::vector<double> frequencies = ga::shares_of_ones(genomes);
    for (std::size_t locus = 0; locus < 131; ++locus) {
        const auto one_count =
            std::ranges::count_if(genomes, [&](ga::bit_view g) { return g[locus]; });
        REQUIRE(frequencies[locus] == static_cast<double>(one_count) / 600);
    }
}

TEST_CASE("at a rate of 1 each phase has a consensus, the complement of the other's") {
    const auto observe_consensus = [](double p_m, ga::phase observed_phase, int generations = 400) {
        ga::consensus observer{200, 400, 10, observed_phase};
        ga::maximize(ga::simple_ga(ga::bits{40}).population(20).mutation(ga::bit_flip{p_m}), ones,
                     {.seed = 1, .generations = generations}, observer);
        return observer;
    };
    CHECK(observe_consensus(1, ga::phase::even).conserved() == 40);
    CHECK(hamming_distance(observe_consensus(1, ga::phase::even).sequence(),
                           observe_consensus(1, ga::phase::odd).sequence()) == 40);
    CHECK(observe_consensus(0.5, ga::phase::even).conserved() == 0);
    CHECK_REFUSED("ends at generation 400", observe_consensus(1, ga::phase::even, 300).sequence());
}
