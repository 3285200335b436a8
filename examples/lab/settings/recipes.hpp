#pragma once

#include "settings/ga_settings.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <algorithm>
#include <cstdint>

namespace lab {

namespace ga = antiphase;

/// The Simple GA's defaults for one problem type.
struct ga_defaults {
    std::int64_t population;
    std::int64_t elites;
    const char* selection;
    const char* crossover;
    double p_cx;
    const char* mutation;
};

/// `Genes` is the genotype space of `Space`.
template <ga::search_space Space, ga::genotype_space Genes>
auto make_simple_ga(const ga_settings& settings, const Space& space, const ga_defaults& defaults,
                    const ga::catalogue<ga::any_crossover<Genes>>& crossovers,
                    const ga::catalogue<ga::any_mutation<Genes>>& mutations) {
    const std::int64_t population = settings.population.value_or(defaults.population);
    return ga::simple_ga(space)
        .population(population)
        .elites(settings.elites.value_or(population > defaults.elites ? defaults.elites : 0))
        .selection(ga::selections().parse(settings.selection.value_or(defaults.selection)))
        .crossover(crossovers.parse(settings.crossover.value_or(defaults.crossover)),
                   settings.p_cx.value_or(defaults.p_cx))
        .mutation(mutations.parse(settings.mutation.value_or(defaults.mutation)));
}

inline constexpr ga_defaults tour_defaults{128, 1, "tournament:2", "order", 0.8, "inversion"};
inline constexpr double tour_mutation_rate = 0.3;

template <ga::search_space Space>
auto make_bit_string_ga(const ga_settings& settings, const Space& space,
                        std::int64_t default_elites) {
    const double default_p_m = std::min(0.5, 1 / static_cast<double>(ga::genes_of(space).size()));
    return make_simple_ga(
        settings, space, {128, default_elites, "tournament:2", "uniform", 0.8, "bit-flip"},
        ga::crossovers<ga::bits>(), ga::mutations<ga::bits>(settings.p_m.value_or(default_p_m)));
}

}  // namespace lab
