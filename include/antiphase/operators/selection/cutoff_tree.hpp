#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/operators/selection/summary_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Maintains the k-th best grade of a population, and which individuals are better than it or tied
/// with it. An update takes O(log N) per replaced individual. If the cutoff moves, it also takes
/// O(log N) per individual that has the old or the new cutoff grade, and at most O(N).
class cutoff_tree {
public:
    struct summary {
        std::uint64_t better_count = 0;
        std::uint64_t tied_count = 0;
        grade predecessor = INT64_MIN;  ///< the highest grade below the cutoff
        grade successor = INT64_MAX;    ///< the lowest grade above the cutoff

        friend summary operator+(const summary& a, const summary& b) {
            return {a.better_count + b.better_count, a.tied_count + b.tied_count,
                    std::max(a.predecessor, b.predecessor), std::min(a.successor, b.successor)};
        }
    };

    void reserve(std::size_t size) { tree_.reserve(size); }

    const summary& get_summary() const { return tree_.get_root(); }

    /// Sets the cutoff to the `eligible_count`-th best grade.
    /// @param compute_cutoff returns that grade in O(N); called only if the tree must be rebuilt
    template <std::invocable ComputeCutoff>
    void update(const scores& population, std::size_t eligible_count,
                ComputeCutoff compute_cutoff) {
        if (!tree_.try_update(population)) {
            tree_.rebuild(population, {compute_cutoff()});
        }
        const summary& root = get_summary();
        while (root.better_count >= eligible_count) {
            move_cutoff(root.predecessor);
        }
        while (root.better_count + root.tied_count < eligible_count) {
            move_cutoff(root.successor);
        }
    }

    /// Returns the first index whose cumulative weight exceeds `sample`, which must be less than
    /// the total weight.
    slot find_index(std::uint64_t sample, std::uint64_t better_weight,
                    std::uint64_t tied_weight) const {
        return static_cast<slot>(tree_.find_index(sample, [=](const summary& node) {
            return node.better_count * better_weight + node.tied_count * tied_weight;
        }));
    }

private:
    struct summarizer {
        using summary = cutoff_tree::summary;
        grade cutoff;

        // Masks instead of branches, because the comparisons are unpredictable.
        summary operator()(grade value) const {
            const grade better_mask = -grade{value < cutoff};
            const grade worse_mask = -grade{value > cutoff};
            return {value < cutoff ? 1U : 0U, value == cutoff ? 1U : 0U,
                    (value & better_mask) | (INT64_MIN & ~better_mask),
                    (value & worse_mask) | (INT64_MAX & ~worse_mask)};
        }
    };

    /// No grade may lie strictly between the current cutoff and `cutoff`.
    void move_cutoff(grade cutoff) {
        tree_.set_summarizer({cutoff}, [cutoff](const summary& node) {
            return node.tied_count > 0 || node.predecessor == cutoff || node.successor == cutoff;
        });
    }

    summary_tree<summarizer> tree_;
};

}  // namespace antiphase::detail
