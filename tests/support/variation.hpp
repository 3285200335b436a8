#pragma once

#include "support/distribution.hpp"
#include "support/testing.hpp"

#include <vector>

/// Crosses `a` with `b` at least `pair_count` times, in blocks, and calls `visit` with each pair of
/// children.
template <ga::genotype_space Space, ga::crossover_policy<Space> Crossover, ga::callable Visitor>
void for_each_offspring_pair(const Space& space, Crossover crossover, double rate,
                             const typename Space::value& a, const typename Space::value& b,
                             std::size_t pair_count, Visitor visit) {
    constexpr std::size_t block_size = 22;
    auto parents = space.make_store(2);
    parents.assign(0, a);
    parents.assign(1, b);
    auto children = space.make_store(block_size);
    std::vector<ga::slot> parent_indices(block_size);
    for (std::size_t i = 1; i < block_size; i += 2) {
        parent_indices[i] = 1;
    }
    ga::rng random{7};
    for (std::size_t completed = 0; completed < pair_count; completed += block_size / 2) {
        crossover.cross(space, {parents, parent_indices, ga::genome_range{children}}, rate, random);
        for (std::size_t i = 0; i < block_size; i += 2) {
            visit(std::as_const(children)[i], std::as_const(children)[i + 1]);
        }
    }
}

/// Mutates at least `copy_count` copies of `genome`, in blocks, and calls `visit` with each.
template <ga::genotype_space Space, ga::mutation_policy<Space> Mutation, ga::callable Visitor>
void for_each_mutant(const Space& space, Mutation mutation, const typename Space::value& genome,
                     std::size_t copy_count, Visitor visit) {
    constexpr std::size_t block_size = 37;
    auto children = space.make_store(block_size);
    ga::rng random{11};
    for (std::size_t completed = 0; completed < copy_count; completed += block_size) {
        for (std::size_t i = 0; i < block_size; ++i) {
            children.assign(i, genome);
        }
        mutation.mutate(space, ga::genome_range{children}, random);
        for (std::size_t i = 0; i < block_size; ++i) {
            visit(std::as_const(children)[i]);
        }
    }
}

inline ga::bit_string all_ones(std::size_t length) {
    return ga::bit_string{std::string(length, '1')};
}
