#pragma once

#include <antiphase/algorithms/decorators/time_slicing.hpp>
#include <antiphase/algorithms/flip_search/flip_search.hpp>
#include <antiphase/algorithms/p3/p3.hpp>

#include <array>
#include <concepts>

namespace antiphase::detail {

/// Returns the default optimizer for bits: P3 for linkage, greedy search for plateaus and warm
/// starts, and annealing for ruggedness and constraints.
template <std::derived_from<bits> Genes>
auto make_bit_optimizer(const Genes& genes, const start_genomes<Genes>& start) {
    using local_search = flip_search<Genes>;
    // P3 needs many local optima before its first success, and annealing a whole cycle, so at equal
    // success rates they get more slices.
    constexpr std::array<double, 3> priorities{8, 1, 2};
    return time_slicing_optimizer<Genes, p3_optimizer<Genes>, local_search, local_search>{
        genes,          get_slice_length(genes.size()), priorities,
        {genes, start}, {genes, flip_acceptance::ties}, {genes, flip_acceptance::annealing}};
}

}  // namespace antiphase::detail
