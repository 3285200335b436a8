#pragma once

#include "study/protocols.hpp"
#include "study/studies.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

// Definitions shared by the length-drift and bloat studies.
namespace lab {

struct random_byte {
    std::uint8_t operator()(ga::rng& random) const { return static_cast<std::uint8_t>(random()); }
};
using byte_sequence_space = ga::variable_length<random_byte>;

inline auto make_variable_length_ga(const byte_sequence_space& space,
                                    const ga::any_selection& selection,
                                    const ga::any_mutation<byte_sequence_space>& mutation,
                                    double p_cx) {
    return ga::simple_ga(space)
        .population(200)
        .selection(selection)
        .crossover(ga::any_crossover<byte_sequence_space>{ga::cut_and_splice{}}, p_cx)
        .mutation(mutation);
}

/// An observer that samples the mean genome length every `interval` generations, and records a
/// histogram of the lengths at `histogram_generation`.
struct length_observer {
    static constexpr std::size_t sample_count = 101;
    static constexpr std::size_t bin_count = 40;
    static constexpr std::size_t bin_width = 10;

    std::uint64_t interval;
    std::uint64_t histogram_generation;
    std::vector<double> values = std::vector<double>(sample_count + bin_count);

    void operator()(const auto& engine) {
        // Progress is measured in evaluations, because a generation gap creates fewer offspring per
        // step.
        const std::uint64_t offspring_count = engine.evaluations() - engine.population().size();
        const std::uint64_t stride = interval * engine.population().size();
        if (offspring_count % stride != 0) {
            return;
        }
        const double genome_weight = 1 / static_cast<double>(engine.population().size());
        for (const byte_sequence_space::value& genome : engine.population()) {
            values.at(offspring_count / stride) +=
                genome_weight * static_cast<double>(genome.size());
            if (const std::size_t bin = (genome.size() - 1) / bin_width;
                engine.generation() == histogram_generation && bin < bin_count) {
                values[sample_count + bin] += genome_weight;
            }
        }
    }
    std::vector<double> measured(const auto& /*engine*/) const { return values; }

    ga::report::series make_length_series(const std::string& name, const ga::cell& cell) const {
        ga::report::series series{name};
        for (std::size_t k = 0; k < sample_count; ++k) {
            series.add_quartiles(static_cast<double>(k * interval), cell.measured(k));
        }
        return series;
    }
};

}  // namespace lab
