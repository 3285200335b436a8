#pragma once

#include "support/distribution.hpp"
#include "support/testing.hpp"

/// Calls `visit` with the genotype of each of 20,000 random genomes of `space`.
template <ga::genotype_space Space, ga::callable Visitor>
void for_each_random_genome(const Space& space, Visitor visit) {
    auto genomes = space.make_store(20'000);
    ga::rng random{3};
    space.randomize(ga::genome_range{genomes}, random);
    for (const auto& genome : ga::genome_range{std::as_const(genomes)}) {
        visit(genome);
    }
}
