#pragma once

#include <antiphase/detail/strict_double.hpp>

#include <cstddef>
#include <optional>

namespace antiphase::detail {

/// Chooses step lengths by quadratic interpolation. A trial costs one evaluation and a gradient
/// costs n, so it goes on after a sufficient decrease while that promises a better length.
class line_search {
public:
    line_search() = default;

    /// @param slope the predicted change at length 1, below 0
    /// @param noise a change that cannot be measured
    /// @param length that of the first trial
    /// @param max_length the limit of extrapolation
    line_search(strict_double slope, strict_double noise, strict_double length,
                strict_double max_length)
        : slope_{slope}, noise_{noise}, max_length_{max_length}, length_{length} {}

    strict_double get_length() const { return length_; }

    /// Returns whether a trial at the current length would be the best so far.
    bool is_improvement(std::optional<strict_double> change) const {
        constexpr double armijo_fraction = 1e-4;
        return change && *change < best_change_ && *change < armijo_fraction * length_ * slope_;
    }

    /// Records the change at the current length, or a failure. Returns whether to try another.
    bool advance(std::optional<strict_double> change) {
        const bool is_best = is_improvement(change);
        const strict_double length = length_;
        const strict_double curvature = change ? *change - slope_ * length : strict_double{0};
        const strict_double ratio =
            curvature > 0 ? -0.5 * slope_ * length / curvature : strict_double{max_ratio};
        ++trial_count_;
        if (is_best) {
            best_change_ = *change;
            length_ = fmin(length * fmin(ratio, max_ratio), max_length_);
            return trial_count_ < max_trials &&
                   (length_ > min_ratio * length || length > min_ratio * length_);
        }
        length_ = length * (change ? clamp(ratio, 0.1, 0.5) : strict_double{0.25});
        max_length_ = 0.9 * length;
        return best_change_ == 0 && trial_count_ < max_trials && -slope_ * length_ > noise_;
    }

private:
    static constexpr std::size_t max_trials = 10;
    /// The range of factors by which another trial is worthwhile and the parabola is trusted.
    static constexpr double min_ratio = 1.3;
    static constexpr double max_ratio = 5;

    strict_double slope_;
    strict_double noise_;
    strict_double max_length_;
    strict_double length_ = 1;
    strict_double best_change_;
    std::size_t trial_count_ = 0;
};

}  // namespace antiphase::detail
