#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>
#include <antiphase/engine/outcome_rows.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

// Converts between the rows of a population and the points of a numeric method.
namespace antiphase::detail {

/// Larger costs and constraint values are only ranked, since their squares could overflow.
inline constexpr double max_modelled_magnitude = 1e100;

template <number Gene>
void read_variables(const numeric_domain& domain, std::span<const Gene> genome, real_vector& x) {
    x.resize(domain.size());
    for (std::size_t k = 0; const std::size_t i : domain.get_gene_indices()) {
        x[k++] = genome[i];
    }
}

template <numeric_space Genes, number Gene>
void write_variables(const numeric_domain& domain, const Genes& genes, const real_vector& x,
                     std::span<Gene> genome) {
    if (domain.get_gene_indices().size() < genome.size()) {
        std::ranges::copy(genes.lows(), genome.begin());
    }
    for (std::size_t k = 0; const std::size_t i : domain.get_gene_indices()) {
        genome[i] = static_cast<Gene>(double{x[k++]});
    }
}

/// Sets the cost and the constraints of `point` from its rank and its outcome.
ANTIPHASE_NOINLINE inline void read_outcome(const outcome_row& row, goal direction,
                                            evaluated_point& point) {
    const auto is_modelled = [](double value) {
        return get_magnitude_bits(value) <= get_magnitude_bits(max_modelled_magnitude);
    };
    point.outcome.assign(row.get_values().begin(), row.get_values().end());
    point.constraints.clear();
    // A penalty asks for a search without constraints, on the penalized value.
    if (row.empty() || row.get_penalty_factor() > 0) {
        point.cost = fitness_of(point.rank, goal::minimize);
        point.has_cost = is_modelled(point.cost);
        return;
    }
    point.cost = direction == goal::minimize ? row.get_fitness() : -row.get_fitness();
    point.has_cost = point.rank != failed_grade && is_modelled(point.cost);
    bool is_violated = false;
    for (const double value : row.get_constraints()) {
        point.has_cost &= is_modelled(value);
        is_violated |= value > 0;
        point.constraints.emplace_back(value);
    }
    point.has_cost &= is_violated != is_feasible(point.rank);
}

/// A candidate's strategy parameters are its label, followed by its sample.
inline constexpr std::size_t label_width = sizeof(trial_label) / sizeof(double);

inline void write_label(const numeric_trial& trial, std::span<double> parameters) {
    std::memcpy(parameters.data(), &trial.label, sizeof trial.label);
    std::ranges::copy(trial.sample, parameters.begin() + label_width);
}

inline void read_label(std::span<const double> parameters, numeric_trial& trial) {
    std::memcpy(static_cast<void*>(&trial.label), parameters.data(), sizeof trial.label);
    trial.sample.assign(parameters.begin() + label_width, parameters.end());
}

}  // namespace antiphase::detail
