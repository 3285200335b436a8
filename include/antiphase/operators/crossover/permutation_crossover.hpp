#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/spaces/multiset_permutations.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase {
namespace detail {

using permutation_view = std::span<const std::uint32_t>;
using permutation_span = std::span<std::uint32_t>;

/// Draws a non-empty index range [from, to) within [0, n), uniformly.
inline std::pair<std::size_t, std::size_t> draw_segment(std::size_t n, rng& random) {
    const auto [a, b] = random.two_distinct_below(n + 1);
    return {std::min(a, b), std::max(a, b)};
}

/// The CRTP base of the permutation crossovers, with the scratch arrays and the loop over pairs.
/// `Operator` defines `draw_pair_state(n, random)`, whose result both children share, and
/// `build_child(parent, mate, child, pair_state)`.
template <class Operator, std::size_t ArrayCount, bool AcceptsMultisets = false>
    requires(ArrayCount > 0)
class permutation_crossover {
public:
    template <order_space Space>
    void reserve(const Space& space) {
        item_bound_ = get_item_count(space);
        scratch_.ensure_capacity(ArrayCount * (std::max(space.size(), item_bound_) + 1));
    }

    template <order_space Space>
        requires(AcceptsMultisets || permutation_space<Space>)
    void cross(const Space& space, const matings<permutations::store>& block, double rate,
               rng& random) {
        reserve(space);
        auto& self = static_cast<Operator&>(*this);
        for_each_crossed_pair(block, rate, random, [&](std::size_t i) {
            auto pair_state = self.draw_pair_state(space.size(), random);
            self.build_child(block.parent(i), block.parent(i + 1), block.children[i], pair_state);
            self.build_child(block.parent(i + 1), block.parent(i), block.children[i + 1],
                             pair_state);
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("crossover", Operator::name); }

protected:
    /// Returns scratch array `k`, which has n + 1 elements.
    std::uint32_t* get_scratch(std::size_t k, std::size_t n) {
        return scratch_.data() + k * (n + 1);
    }

    /// Copies the items with `flags[item] == 1` to `output`, and returns the end of the output. It
    /// may write one element past that end.
    static std::uint32_t* copy_flagged(permutation_view items, const std::uint32_t* flags,
                                       std::uint32_t* output) {
#pragma GCC unroll 4
        for (const std::uint32_t item : items) {
            *output = item;
            output += flags[item];
        }
        return output;
    }

    static void find_positions(permutation_view items, std::uint32_t* position) {
        for (std::uint32_t i = 0; i < items.size(); ++i) {
            position[items[i]] = i;
        }
    }

    /// Sets each of `flag_count` flags to 0 or 1 with equal probability, and returns `flags`.
    static const std::uint32_t* draw_flags(std::uint32_t* flags, std::size_t flag_count,
                                           rng& random) {
        std::uint64_t random_bits = 0;
        for (std::size_t i = 0; i < flag_count; ++i) {
            random_bits = i % 64 == 0 ? random() : random_bits >> 1;
            flags[i] = random_bits & 1;
        }
        return flags;
    }

    std::size_t item_bound_ = 0;  // every item is less than this

private:
    buffer<std::uint32_t> scratch_;
};

}  // namespace detail

/// Order crossover, OX (Davis, 1985). A child keeps a segment of its parent. The remaining items
/// follow in the mate's order, cyclically from the end of the segment.
struct order_crossover : detail::permutation_crossover<order_crossover, 2> {
    static constexpr const char* name = "order";

    static auto draw_pair_state(std::size_t n, rng& random) {
        return detail::draw_segment(n, random);
    }

    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, std::pair<std::size_t, std::size_t> segment) {
        const auto [from, to] = segment;
        const std::size_t n = parent.size();
        std::uint32_t* const is_missing = get_scratch(0, n);
        std::uint32_t* const output = get_scratch(1, n);
        std::fill_n(is_missing, n, 1);
#pragma GCC unroll 4
        for (std::size_t i = from; i < to; ++i) {
            is_missing[parent[i]] = 0;
        }
        copy_flagged(mate.first(to), is_missing,
                     copy_flagged(mate.subspan(to), is_missing, output));
        std::copy_n(output, n - to, child.data() + to);
        std::copy_n(output + (n - to), from, child.data());
        std::copy_n(parent.data() + from, to - from, child.data() + from);
    }
};

/// Partially mapped crossover, PMX (Goldberg and Lingle, 1985). A child keeps a segment of its
/// parent and takes the other positions from the mate; conflicts are mapped through the segment.
struct partially_mapped_crossover : detail::permutation_crossover<partially_mapped_crossover, 1> {
    static constexpr const char* name = "partially mapped";

    static auto draw_pair_state(std::size_t n, rng& random) {
        return detail::draw_segment(n, random);
    }

    // Swapping each item of the segment into a copy of the mate applies the mapping in O(n).
    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, std::pair<std::size_t, std::size_t> segment) {
        std::uint32_t* const position = get_scratch(0, parent.size());
        std::copy(mate.begin(), mate.end(), child.begin());
        find_positions(child, position);
        for (std::size_t i = segment.first; i < segment.second; ++i) {
            const std::uint32_t other = position[parent[i]];
            position[child[i]] = other;
            std::swap(child[i], child[other]);
        }
    }
};

/// Cycle crossover, CX (Oliver, Smith and Holland, 1987). The cycles of positions are copied from
/// the two parents alternately, so every item has the position that it had in one of them.
struct cycle_crossover : detail::permutation_crossover<cycle_crossover, 1> {
    static constexpr const char* name = "cycle";

    static int draw_pair_state(std::size_t /*n*/, rng& /*random*/) { return 0; }

    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, int /*pair_state*/) {
        constexpr std::uint32_t unassigned = UINT32_MAX;
        std::uint32_t* const position = get_scratch(0, parent.size());
        find_positions(parent, position);
        std::fill(child.begin(), child.end(), unassigned);
        bool from_parent = true;
        for (std::size_t start = 0; start < parent.size(); ++start) {
            if (child[start] == unassigned) {
                for (std::size_t i = start; child[i] == unassigned; i = position[mate[i]]) {
                    child[i] = from_parent ? parent[i] : mate[i];
                }
                // A cycle of length 1, where the parents agree, does not switch the source.
                from_parent = from_parent == (parent[start] == mate[start]);
            }
        }
    }
};

/// Position-based crossover (Syswerda, 1991). A child keeps each position of its parent with
/// probability 0.5. The remaining items follow in the mate's order.
struct position_crossover : detail::permutation_crossover<position_crossover, 3> {
    static constexpr const char* name = "position";

    /// Returns one flag per position: 1 if it is filled from the mate, and 0 if it is kept.
    const std::uint32_t* draw_pair_state(std::size_t n, rng& random) {
        return draw_flags(get_scratch(2, n), n, random);
    }

    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, const std::uint32_t* from_mate) {
        std::uint32_t* const is_missing = get_scratch(0, parent.size());
        std::uint32_t* output = get_scratch(1, parent.size());
        for (std::size_t i = 0; i < parent.size(); ++i) {
            is_missing[parent[i]] = from_mate[i];
        }
        copy_flagged(mate, is_missing, output);
        for (std::size_t i = 0; i < parent.size(); ++i) {
            child[i] = parent[i] ^ ((parent[i] ^ *output) & -from_mate[i]);
            output += from_mate[i];
        }
    }
};

}  // namespace antiphase
