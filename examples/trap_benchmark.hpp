// The benchmark of the linkage examples: trap functions whose loci are scattered over the genome.
#pragma once

#include <antiphase/antiphase.hpp>
#include <antiphase/problems/binary.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <vector>

namespace ga = antiphase;

inline constexpr std::size_t trap_bits = 32;
inline const ga::problems::scattered_trap trap{trap_bits / 4, 4, /*seed=*/1};

inline ga::run_options make_run_options(std::uint64_t seed) {
    return {.seed = seed, .evaluations = 60'000, .target = trap.optimum()};
}

/// Prints the success count and the medians of `run(seed)` over seven seeds. `run` returns an
/// object with the members `fitness` and `evaluations`.
void print_summary(const char* name, std::invocable<std::uint64_t> auto run) {
    constexpr std::size_t seed_count = 7;
    std::vector<double> fitness_values;
    std::vector<std::uint64_t> evaluation_counts;
    for (std::uint64_t seed = 1; seed <= seed_count; ++seed) {
        const auto result = run(seed);
        fitness_values.push_back(result.fitness);
        evaluation_counts.push_back(result.evaluations);
    }
    std::ranges::sort(fitness_values);
    std::ranges::sort(evaluation_counts);
    fmt::print("{:28} solved {} of {}; medians: {} of {} in {} evaluations\n", name,
               std::ranges::count(fitness_values, trap.optimum()), seed_count,
               fitness_values[seed_count / 2], trap.optimum(), evaluation_counts[seed_count / 2]);
}
