#pragma once

#include "support/scratch.hpp"
#include "support/testing.hpp"

#include <cstdint>
#include <vector>

/// A pseudo-random fitness function for any hashable genome.
inline constexpr auto hash_fitness = [](const auto& genome) {
    return static_cast<double>(ga::detail::compute_hash(genome) % 1000);
};

/// Evaluates one batch through `ask` and `tell`.
void run_step(auto& run, const auto& fitness) {
    std::vector<decltype(fitness(run.ask()[0]))> scores;
    for (const auto& genome : run.ask()) {
        scores.push_back(fitness(genome));
    }
    run.tell(scores);
}

/// Returns the hash of the population after each generation.
std::vector<std::uint64_t> hash_each_generation(const auto& recipe, const auto& fitness,
                                                std::uint64_t generations) {
    std::vector<std::uint64_t> hashes;
    ga::maximize(recipe, fitness, {.seed = 5, .generations = generations}, [&](const auto& run) {
        hashes.push_back(ga::detail::compute_hash(run.genotypes()));
    });
    return hashes;
}
