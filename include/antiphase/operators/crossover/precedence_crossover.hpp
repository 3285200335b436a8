#pragma once

#include <antiphase/operators/crossover/permutation_crossover.hpp>
#include <antiphase/spaces/multiset_permutations.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Crossovers of orders that keep the number of occurrences of each item, and so apply to multisets.
namespace antiphase {

/// Precedence-preserving crossover, PPX (Bierwirth, Mattfeld and Kopfer, 1996). Each element of a
/// child is the first unused one of a random parent, so an occurrence that precedes another in both
/// parents does so in the child.
struct precedence_crossover : detail::permutation_crossover<precedence_crossover, 2, true> {
    static constexpr const char* name = "precedence";

    static rng draw_pair_state(std::size_t /*n*/, rng& random) { return random.split(); }

    /// `random` is a copy, so the two children make opposite choices.
    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, rng random) {
        // For each source and item, the occurrences that the child took from the other source and
        // that this one has yet to skip.
        std::uint32_t* const skip_counts = get_scratch(0, item_bound_);
        std::fill_n(skip_counts, 2 * item_bound_, 0);
        const std::uint32_t* cursors[2]{parent.data(), mate.data()};
        std::uint64_t random_bits = 0;
        for (std::size_t i = 0; i < child.size(); ++i) {
            random_bits = i % 64 == 0 ? random() : random_bits >> 1;
            const std::size_t source = random_bits & 1;
            const std::uint32_t* cursor = cursors[source];
            for (; skip_counts[2 * std::size_t{*cursor} + source] > 0; ++cursor) {
                --skip_counts[2 * std::size_t{*cursor} + source];
            }
            child[i] = *cursor;
            ++skip_counts[2 * std::size_t{*cursor} + 1 - source];
            cursors[source] = cursor + 1;
        }
    }
};

/// Job-order crossover, also called precedence-preserving order-based crossover (POX). Each item is
/// kept with probability 0.5. A child has all occurrences of the kept items at its parent's
/// indices, and the other items in the mate's order.
struct job_order_crossover : detail::permutation_crossover<job_order_crossover, 2, true> {
    static constexpr const char* name = "job order";

    /// Returns one flag per item: 1 if it is taken from the mate, and 0 if it is kept.
    const std::uint32_t* draw_pair_state(std::size_t /*n*/, rng& random) {
        return draw_flags(get_scratch(0, item_bound_), item_bound_, random);
    }

    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, const std::uint32_t* from_mate) {
        std::uint32_t* output = get_scratch(1, item_bound_);
        copy_flagged(mate, from_mate, output);
        for (std::size_t i = 0; i < parent.size(); ++i) {
            const std::uint32_t flag = from_mate[parent[i]];
            child[i] = parent[i] ^ ((parent[i] ^ *output) & -flag);
            output += flag;
        }
    }
};

/// Job-order crossover.
auto default_crossover(const multiset_space auto& /*space*/) { return job_order_crossover{}; }

}  // namespace antiphase
