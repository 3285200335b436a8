#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/buffer.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Maps a grade to a `summary`. Summaries form a monoid under `+`, whose identity is `summary{}`.
template <class S>
concept grade_summarizer =
    plain_data<typename S::summary> && requires(const S& summarize, grade value) {
        { summarize(value) + summarize(value) } -> std::same_as<typename S::summary>;
    };

/// Whether a `summary_tree` is faster than an O(N) rebuild for this step. Both select the same
/// parents, so the threshold affects no result.
inline bool is_incremental_step(const scores& population, std::size_t selected_count) {
    constexpr std::size_t individuals_per_tree_operation = 32;
    const population_changes* const changes = population.get_changes();
    return changes != nullptr && std::max(changes->moves.size(), selected_count) <=
                                     population.size() / individuals_per_tree_operation;
}

/// A segment tree over the grades of a population, which follows its `population_changes` in O(log
/// N) per replaced individual. Each leaf summarises `leaf_size` consecutive grades.
template <grade_summarizer Summarizer>
class summary_tree {
public:
    using summary = typename Summarizer::summary;

    void reserve(std::size_t size) { nodes_.ensure_capacity(2 * compute_leaf_count(size)); }

    const Summarizer& get_summarizer() const { return summarize_; }
    const summary& get_root() const { return nodes_[1]; }

    /// Makes the next `try_update` fail.
    void invalidate() { grades_ = {}; }

    /// Recomputes every node in O(N). `population.get_changes()` must not be null.
    void rebuild(const scores& population, const Summarizer& summarize) {
        reserve(population.size());
        summarize_ = summarize;
        grades_ = population.grades();
        revision_ = population.get_changes()->revision;
        leaf_count_ = compute_leaf_count(grades_.size());
        for (std::size_t node = 2 * leaf_count_ - 1; node > 0; --node) {
            recompute_node(node);
        }
    }

    /// Applies `population.get_changes()`, which must not be null. Returns false if the tree has
    /// missed a revision, and therefore requires `rebuild`.
    bool try_update(const scores& population) {
        const population_changes& changes = *population.get_changes();
        if (changes.grades != grades_.data() || population.size() != grades_.size() ||
            changes.revision - revision_ > 1) {
            return false;
        }
        if (std::exchange(revision_, changes.revision) != changes.revision) {
            for (const individual_move& move : changes.moves) {
                for (std::size_t node = leaf_count_ + move.to / leaf_size; node > 0; node /= 2) {
                    recompute_node(node);
                }
            }
        }
        return true;
    }

    /// Replaces the summarizer, and recomputes only the subtrees whose summary `is_affected`.
    template <std::predicate<const summary&> Predicate>
    void set_summarizer(const Summarizer& summarize, Predicate is_affected) {
        summarize_ = summarize;
        recompute_subtree(1, is_affected);
    }

    /// Returns the first index whose cumulative weight exceeds `offset`, or the population size if
    /// there is none, and subtracts the weight of the preceding individuals from `offset`.
    /// @param get_weight an additive function of a summary
    template <std::totally_ordered Weight, std::invocable<const summary&> GetWeight>
    std::size_t find_index(Weight& offset, GetWeight get_weight) const {
        std::size_t node = 1;
        while (node < leaf_count_) {
            const Weight left_weight = get_weight(nodes_[2 * node]);
            const bool is_right = left_weight <= offset;
            offset -= left_weight * static_cast<Weight>(is_right);
            node = 2 * node + (is_right ? 1 : 0);
        }
        const auto [first, end] = get_leaf_range(node);
        for (std::size_t i = first; i < end; ++i) {
            const Weight weight = get_weight(summarize_(grades_[i]));
            if (offset < weight) {
                return i;
            }
            offset -= weight;
        }
        return grades_.size();
    }

private:
    static constexpr std::size_t leaf_size = 16;

    static std::size_t compute_leaf_count(std::size_t size) {
        return std::bit_ceil((size + leaf_size - 1) / leaf_size);
    }

    std::pair<std::size_t, std::size_t> get_leaf_range(std::size_t node) const {
        const std::size_t first = (node - leaf_count_) * leaf_size;
        return {first, std::min(first + leaf_size, grades_.size())};
    }

    ANTIPHASE_INLINE void recompute_node(std::size_t node) {
        nodes_[node] =
            node < leaf_count_ ? nodes_[2 * node] + nodes_[2 * node + 1] : summarize_leaf(node);
    }

    summary summarize_leaf(std::size_t node) const {
        summary result{};
        const auto [first, end] = get_leaf_range(node);
        for (std::size_t i = first; i < end; ++i) {
            result = result + summarize_(grades_[i]);
        }
        return result;
    }

    template <std::predicate<const summary&> Predicate>
    void recompute_subtree(std::size_t node, const Predicate& is_affected) {
        if (!is_affected(nodes_[node])) {
            return;
        }
        if (node < leaf_count_) {
            recompute_subtree(2 * node, is_affected);
            recompute_subtree(2 * node + 1, is_affected);
        }
        recompute_node(node);
    }

    Summarizer summarize_{};
    std::span<const grade> grades_;  // read only after `try_update` or `rebuild` has validated it
    std::uint64_t revision_ = 0;
    std::size_t leaf_count_ = 0;
    buffer<summary> nodes_;  // the root is node 1, and the children of node i are 2i and 2i + 1
};

}  // namespace antiphase::detail
