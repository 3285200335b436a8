#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/spaces/variable_length.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>

// Crossovers of variable-length genomes. A child is a prefix of its parent and a suffix of the
// mate.
namespace antiphase {
namespace detail {

/// `draw_cuts(j, k)` returns the prefix lengths for parents of lengths j and k.
template <genome_store Store, std::invocable<std::size_t, std::size_t> DrawCuts>
void splice_pairs(const matings<Store>& block, double rate, rng& random, DrawCuts draw_cuts) {
    for_each_crossed_pair(block, rate, random, [&](std::size_t i) {
        const auto write_child = [&](std::size_t child, std::size_t prefix_length,
                                     std::size_t suffix_start) {
            const auto& parent = block.parent(child);
            const auto& mate = block.parent(child ^ 1);
            auto& genes = block.children[child];
            genes.assign(parent.begin(),
                         parent.begin() + static_cast<std::ptrdiff_t>(prefix_length));
            genes.insert(genes.end(), mate.begin() + static_cast<std::ptrdiff_t>(suffix_start),
                         mate.end());
        };
        const auto [a, b] = draw_cuts(block.parent(i).size(), block.parent(i + 1).size());
        write_child(i, a, b);
        write_child(i + 1, b, a);
    });
}

}  // namespace detail

/// Cut and splice (Goldberg, Korb and Deb, 1989). Parents of lengths j and k are cut independently
/// at a in [0, j) and b in [0, k), which gives children of lengths a + k - b and b + j - a.
struct cut_and_splice {
    template <variable_length_space Space>
    static void cross(const Space& /*space*/, const matings<typename Space::store>& block,
                      double rate, rng& random) {
        detail::splice_pairs(block, rate, random, [&](std::size_t j, std::size_t k) {
            return std::pair<std::size_t, std::size_t>{random.below(j), random.below(k)};
        });
    }

    void serialize(serializer auto& archive) { archive.setting("crossover", "cut-and-splice"); }
};

/// Cuts both parents at the same random fraction of their lengths, so that the length of each child
/// is between those of the parents.
struct similar_length_crossover {
    template <variable_length_space Space>
    static void cross(const Space& /*space*/, const matings<typename Space::store>& block,
                      double rate, rng& random) {
        detail::splice_pairs(block, rate, random, [&](std::size_t j, std::size_t k) {
            const std::size_t sample = random.below(j * k);
            return std::pair{sample / k, sample / j};
        });
    }

    void serialize(serializer auto& archive) { archive.setting("crossover", "similar-length"); }
};

}  // namespace antiphase
