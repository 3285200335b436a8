#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/operators/crossover/exchange.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace antiphase {
namespace detail {

/// With probability `rate` per pair, exchanges the segment that `draw_cuts(random)` returns.
template <genome_store Store, std::invocable<rng&> DrawCuts>
ANTIPHASE_NOINLINE void cross_segments(const matings<Store>& block, double rate, rng& random,
                                       DrawCuts draw_cuts) {
    ANTIPHASE_ASSERT(block.pairs() <= max_pairs_per_block);
    segment segments[max_pairs_per_block];
    rng local_random = random.split();
    const odds crossover_odds{rate};
    for (std::size_t pair = 0; pair < block.pairs(); ++pair) {
        // An empty segment copies the pair, which avoids an unpredictable branch.
        const std::uint64_t crossover_mask = crossover_odds.mask(local_random());
        const auto [from, to] = draw_cuts(local_random);
        segments[pair] = {static_cast<std::uint32_t>(from & crossover_mask),
                          static_cast<std::uint32_t>(to & crossover_mask)};
    }
    exchange_segments(block, segments);
}

}  // namespace detail

/// One-point crossover (Holland, 1975): exchanges the suffixes after a cut point that is drawn
/// uniformly from the boundaries between genes.
struct one_point {
    template <sequence_space Space>
    static void cross(const Space& space, const matings<typename Space::store>& block, double rate,
                      rng& random) {
        detail::cross_segments(block, rate, random, [length = space.size()](rng& local_random) {
            return std::pair{1 + local_random.below(std::max<std::size_t>(length - 1, 1)), length};
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("crossover", "one-point"); }
};

/// Two-point crossover: exchanges the genes between two distinct cut points. With fewer than three
/// genes it is equivalent to `one_point`.
struct two_point {
    template <sequence_space Space>
    static void cross(const Space& space, const matings<typename Space::store>& block, double rate,
                      rng& random) {
        // With fewer than three genes, the end of the genome is also a cut point.
        const std::size_t cut_count = space.size() < 3 ? space.size() : space.size() - 1;
        detail::cross_segments(block, rate, random, [cut_count](rng& local_random) {
            const auto [a, b] = local_random.two_distinct_below(cut_count);
            return std::pair{1 + a, 1 + b};
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("crossover", "two-point"); }
};

}  // namespace antiphase
