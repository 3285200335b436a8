#pragma once

#include "table.hpp"

#include <antiphase/antiphase.hpp>

#include <span>
#include <vector>

namespace ga = antiphase;

/// A fitness function of negligible cost, with few ties.
inline constexpr auto hash_fitness = [](ga::bit_view genome) {
    return static_cast<double>(genome.words()[0] * 0x9E3779B97F4A7C15 >> 40);
};

inline constexpr auto first_gene = [](const auto& genome) { return genome[0]; };

/// Asks for a batch and tells its scores, which it keeps in `scores`. Returns the batch size.
std::size_t evaluate_batch(auto& engine, const auto& fitness, auto& scores) {
    const auto genomes = engine.ask();
    scores.resize(genomes.size());
    if (!scores.empty()) {
        std::ranges::transform(genomes, scores.begin(), fitness);
        engine.tell(scores);
    }
    return scores.size();
}

/// Returns nanoseconds per offspring with ask and tell, after the initial population.
template <ga::recipe Recipe, ga::direction_type Direction = ga::goal>
double measure_ns_per_offspring(const Recipe& recipe, const auto& fitness,
                                const Direction& direction = ga::goal::maximize) {
    ga::engine engine{recipe, direction, 1};
    std::vector<decltype(fitness(engine.ask()[0]))> fitness_values;
    const auto step = [&] { return evaluate_batch(engine, fitness, fitness_values); };
    step();
    return measure_ns_per_unit(step);
}

/// Returns nanoseconds per evaluation over a whole run.
double measure_ns_per_evaluation(const auto& algorithm, const auto& fitness,
                                 std::size_t evaluations) {
    return measure_ns_per_unit([&] {
        return ga::minimize(algorithm, fitness, {.seed = 1, .evaluations = evaluations})
            .evaluations;
    });
}
