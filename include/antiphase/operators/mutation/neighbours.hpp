#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/defaults.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

// The neighbourhood operators of local search, which change every genome.
namespace antiphase {

/// Copies the parents without recombination.
struct no_crossover {
    template <genotype_space Space>
    static void cross(const Space& /*space*/, const matings<typename Space::store>& block,
                      double /*rate*/, rng& /*random*/) {
        for (std::size_t pair = 0; pair < block.pairs(); ++pair) {
            block.clone(pair);
        }
    }

    void serialize(serializer auto& archive) { archive.setting("crossover", "none"); }
};

/// Replaces every genome by a random genome of the space.
struct redraw {
    template <genotype_space Space>
    static void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        space.randomize(block, random);
    }

    void serialize(serializer auto& archive) { archive.setting("mutation", "redraw"); }
};

/// Mutates one gene, chosen uniformly. A bit is flipped, and a choice takes a different option. A
/// number takes a step of log-uniform magnitude: at most its range, and at least 1 for an integer
/// or 1e-6 of the range for a real.
struct one_gene {
    /// The part of a move that does not depend on the genome.
    struct move {
        std::size_t index;
        // For a real gene. The bounds are copied so that applying the move reads only the genome.
        double step = 0;
        double low = 0;
        double high = 0;
    };

    template <genotype_space Space>
        requires std::derived_from<Space, bits> || floating_space<Space> || integer_space<Space>
    static void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        for (const auto genome : block) {
            apply_move(space, genome, draw_move(space, random), random);
        }
    }

    template <genotype_space Space>
    ANTIPHASE_INLINE static move draw_move(const Space& space, rng& random) {
        move result{random.below(space.size())};
        if constexpr (floating_space<Space>) {
            if (kind_of(space, result.index) == gene_kind::real) {
                const double fraction = detail::portable::exp(-13.8 * random.unit());
                result.low = space.lows()[space.get_bounds_index(result.index)];
                result.high = space.highs()[space.get_bounds_index(result.index)];
                result.step = detail::rounded(
                    detail::rounded(fraction * (2 * static_cast<int>(random.chance(0.5)) - 1)) *
                    (result.high - result.low));
            }
        }
        return result;
    }

    static void apply_move(const bits& /*space*/, bit_span genome, move drawn, rng& /*random*/) {
        genome.flip(drawn.index);
    }

    template <genotype_space Space, number Gene>
    ANTIPHASE_INLINE static void apply_move(const Space& space, std::span<Gene> genome, move drawn,
                                            rng& random) {
        const std::size_t i = drawn.index;
        if (kind_of(space, i) == gene_kind::real) {
            genome[i] = static_cast<Gene>(
                std::min(std::max(genome[i] + drawn.step, drawn.low), drawn.high));
            return;
        }
        const auto current = static_cast<std::int64_t>(genome[i]);
        const auto low = static_cast<std::int64_t>(space.lows()[i]);
        const auto high = static_cast<std::int64_t>(space.highs()[i]);
        const auto range_bits = std::bit_width(static_cast<std::uint64_t>(high - low));
        // The full range has twice the probability of other step sizes, because integers are often
        // categorical.
        const std::int64_t max_step = kind_of(space, i) == gene_kind::label
                                          ? high - low
                                          : std::int64_t{1} << random.below(range_bits + 2);
        genome[i] =
            static_cast<Gene>(detail::draw_other_value(current, std::max(low, current - max_step),
                                                       std::min(high, current + max_step), random));
    }

    void serialize(serializer auto& archive) { archive.setting("mutation", "one gene"); }
};

/// Returns the default neighbourhood operator of local search. A user-defined space may add an
/// overload in its own namespace.
/// @param space the genotype space
template <genotype_space Space>
auto default_neighbour(const Space& space) {
    if constexpr (mutation_policy<one_gene, Space>) {
        return one_gene{};
    } else if constexpr (permutation_space<Space>) {
        return one_of{weighted{2, inversion{1}}, weighted{1, insertion{1}},
                      weighted{1, swap_mutation{1}}};
    } else if constexpr (multiset_space<Space>) {
        return one_of{weighted{2, insertion{1}}, weighted{1, swap_mutation{1}}};
    } else {
        return default_mutation(space);
    }
}

}  // namespace antiphase
