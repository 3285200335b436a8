#pragma once

#include <antiphase/core/genome_probe.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>

namespace antiphase::detail {

/// Returns the length of a genome. That of a composite is the sum over the parts that have one.
template <std::destructible Genome>
std::size_t get_genome_length([[maybe_unused]] const Genome& genome) {
    if constexpr (any_tuple<Genome>) {
        return std::apply([](const auto&... part) { return (get_genome_length(part) + ... + 0); },
                          genome);
    } else if constexpr (requires { genome.size(); }) {
        return static_cast<std::size_t>(genome.size());
    } else {
        return 0;
    }
}

/// Returns a type-erased accessor for the lengths of `genomes` and the distances between them. A
/// function pointer is null if the space does not support that query.
template <genotype_space Space>
genome_probe make_probe(const Space& space, genome_range<const typename Space::store> genomes) {
    [[maybe_unused]] static constexpr auto get_genome = [](const genome_probe& probe,
                                                           std::size_t i) -> view_t<Space> {
        return (*static_cast<const typename Space::store*>(probe.store))[probe.first + i];
    };
    genome_probe probe{&space, &genomes.store(), genomes.first()};
    if constexpr (requires { genomes[0].size(); } || requires { space.get_parts(); }) {
        probe.length = [](const genome_probe& source, std::size_t i) -> std::size_t {
            return get_genome_length(get_genome(source, i));
        };
    }
    if constexpr (requires { space.distance(genomes[0], genomes[0]); }) {
        probe.distance = [](const genome_probe& a, std::size_t i, const genome_probe& b,
                            std::size_t j) -> double {
            return static_cast<const Space*>(a.space)->distance(get_genome(a, i), get_genome(b, j));
        };
    }
    return probe;
}

}  // namespace antiphase::detail
