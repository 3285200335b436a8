#pragma once

#include "forecast/snapshots.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace lab {

/// Evaluates a network with one hidden layer by its prediction error on a range of snapshots. The
/// network is shared by all tags: it maps a tag's last four shares to the relative change of the
/// last, so zero weights give the persistence forecast. Inputs are normalized by those four shares
/// only.
class forecaster {
public:
    static constexpr std::size_t lag_count = 4;
    static constexpr std::size_t input_count =
        lag_count + 1;  // three relative changes, the log share, and a bias

    static std::size_t get_weight_count(std::size_t hidden_count) {
        return hidden_count * (input_count + 1);
    }

    /// Predicts the snapshots in [`first`, `end`). No data from later snapshots is retained.
    forecaster(const std::vector<tag_shares>& tags, std::size_t first, std::size_t end);

    /// Returns the absolute error, summed over tags and averaged over snapshots.
    double operator()(std::span<const double> weights) const;

private:
    std::vector<float> inputs_;  // column-major, with one column per input
    std::vector<float> previous_shares_;
    std::vector<float> target_shares_;
    double new_tag_error_ =
        0;  // from tags with a previous share of 0, which no network can predict
    double predicted_snapshot_count_;
};

}  // namespace lab
