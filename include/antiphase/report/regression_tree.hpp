#pragma once

#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase::detail {

struct training_set {
    std::vector<std::vector<double>> rows;
    std::vector<double> targets;       // one for each row
    std::vector<bool> is_categorical;  // one for each feature
};

/// A regression tree whose splits are the best of a few random ones for each feature.
class regression_tree {
public:
    /// @param row_indices the training rows, which may repeat; at least one
    regression_tree(const training_set& data, std::vector<std::size_t> row_indices, rng& random) {
        grow_subtree(data, row_indices, 0, random);
    }

    double predict_target(std::span<const double> row) const {
        std::size_t index = 0;
        while (nodes_[index].right_index != 0) {
            index = nodes_[index].rule.is_left(row) ? index + 1 : nodes_[index].right_index;
        }
        return nodes_[index].mean;
    }

private:
    static constexpr std::size_t min_leaf_size = 2;
    static constexpr std::size_t max_depth = 24;
    static constexpr std::size_t splits_per_feature = 3;
    static constexpr std::size_t max_split_count = 96;

    struct split_rule {
        std::size_t feature = 0;
        double threshold = 0;
        bool is_categorical = false;

        bool is_left(std::span<const double> row) const {
            return is_categorical ? row[feature] == threshold : row[feature] <= threshold;
        }
    };

    struct node {
        double mean;
        split_rule rule{};
        std::size_t right_index = 0;  // 0 in a leaf; the left child is the next node
    };

    /// Returns the decrease in the sum of squared errors.
    static double compute_gain(const training_set& data, std::span<const std::size_t> indices,
                               double mean, const split_rule& rule) {
        double left_sum = 0;
        std::size_t left_count = 0;
        for (const std::size_t i : indices) {
            if (rule.is_left(data.rows[i])) {
                left_sum += data.targets[i] - mean;
                ++left_count;
            }
        }
        const std::size_t right_count = indices.size() - left_count;
        return std::min(left_count, right_count) < min_leaf_size
                   ? 0
                   : left_sum * left_sum * static_cast<double>(indices.size()) /
                         static_cast<double>(left_count * right_count);
    }

    void grow_subtree(const training_set& data, std::span<std::size_t> indices, std::size_t depth,
                      rng& random) {
        double mean = 0;
        for (const std::size_t i : indices) {
            mean += data.targets[i] / static_cast<double>(indices.size());
        }
        const std::size_t node_index = nodes_.size();
        nodes_.push_back({mean});
        const std::size_t feature_count = data.is_categorical.size();
        const std::size_t split_count =
            depth < max_depth ? std::min(splits_per_feature * feature_count, max_split_count) : 0;
        split_rule best;
        double best_gain = 0;
        for (std::size_t k = 0; k < split_count; ++k) {
            const std::size_t feature = random.below(feature_count);
            const split_rule rule{feature,
                                  data.rows[indices[random.below(indices.size())]][feature],
                                  data.is_categorical[feature]};
            if (const double gain = compute_gain(data, indices, mean, rule); gain > best_gain) {
                best = rule;
                best_gain = gain;
            }
        }
        if (best_gain > 1e-20) {
            const auto right = std::ranges::stable_partition(
                indices, [&](std::size_t i) { return best.is_left(data.rows[i]); });
            grow_subtree(data, indices.first(indices.size() - right.size()), depth + 1, random);
            nodes_[node_index] = {mean, best, nodes_.size()};
            grow_subtree(data, indices.last(right.size()), depth + 1, random);
        }
    }

    std::vector<node> nodes_;
};

}  // namespace antiphase::detail
