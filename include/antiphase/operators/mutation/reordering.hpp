#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/random/sparse_trials.hpp>
#include <antiphase/spaces/multiset_permutations.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// Mutations of permutations and multiset permutations. Each applies one move to the segment between
// two distinct positions.
namespace antiphase {
namespace detail {

struct swap_ends;

template <std::semiregular Move>
class permutation_mutation {
public:
    /// @param rate the probability that a genome is mutated
    /// @throws invalid_setting if `rate` is not in [0, 1]
    explicit permutation_mutation(double rate = 0.3)
        : sampler_{check_probability(Move::setting, rate)} {}

    template <order_space Space, std::invocable<std::size_t, std::size_t> OnChange = ignore_changes>
    void mutate(const Space& space, genome_range<permutations::store> block, rng& random,
                OnChange on_change = {}) const {
        sampler_.for_each_success(block.size(), random, [&](std::size_t i) {
            const auto [a, b] = random.two_distinct_below(space.size());
            const std::size_t first = std::min(a, b);
            const std::size_t last = std::max(a, b);
            Move{}(block[i].subspan(first, last - first + 1), a < b, random);
            if (std::same_as<Move, swap_ends> && first < last) {
                on_change(first, 1);
                on_change(last, 1);
            } else {
                on_change(first, last - first + 1);
            }
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting(Move::setting, sampler_.probability());
    }

private:
    sparse_trials sampler_;
};

struct swap_ends {
    static constexpr const char* setting = "swap rate";
    void operator()(auto segment, bool /*forward*/, rng& /*random*/) const {
        std::swap(segment.front(), segment.back());
    }
};

struct rotate_segment {
    static constexpr const char* setting = "insertion rate";
    void operator()(auto segment, bool forward, rng& /*random*/) const {
        std::rotate(segment.begin(), forward ? segment.begin() + 1 : segment.end() - 1,
                    segment.end());
    }
};

struct reverse_segment {
    static constexpr const char* setting = "inversion rate";
    void operator()(auto segment, bool /*forward*/, rng& /*random*/) const {
        std::reverse(segment.begin(), segment.end());
    }
};

struct shuffle_segment {
    static constexpr const char* setting = "scramble rate";
    void operator()(auto segment, bool /*forward*/, rng& random) const { random.shuffle(segment); }
};

}  // namespace detail

/// Swap mutation: exchanges two items.
using swap_mutation = detail::permutation_mutation<detail::swap_ends>;
/// Insertion mutation: moves one item to a different position.
using insertion = detail::permutation_mutation<detail::rotate_segment>;
/// Inversion mutation: reverses a segment.
using inversion = detail::permutation_mutation<detail::reverse_segment>;
/// Scramble mutation: shuffles a segment.
using scramble = detail::permutation_mutation<detail::shuffle_segment>;

/// Insertion at its default rate, since the order of a multiset is usually a schedule.
auto default_mutation(const multiset_space auto& /*space*/) { return insertion{}; }

}  // namespace antiphase
