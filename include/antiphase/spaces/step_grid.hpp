#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>
#include <cmath>

namespace antiphase::detail {

/// The values `low`, `low + step` and so on, up to `high`. If `low` and `step` are short decimal
/// numbers, each value is the double nearest to the decimal result: 0.3, not 0.30000000000000004.
class step_grid {
public:
    /// Requires `low` <= `high` and `step` > 0.
    step_grid(double low, double high, double step) : low_{low}, step_{step}, high_{high} {
        const double magnitude = std::max({std::abs(low), std::abs(high), step});
        bool is_decimal = false;
        double scale = 1;
        for (int digits = 0; !is_decimal && digits <= 22 && magnitude * scale <= 2e15; ++digits) {
            const auto is_exact = [scale](double x) {
                return rounded(std::round(x * scale) / rounded(scale)) == x;
            };
            is_decimal = is_exact(low) && is_exact(step);
            if (is_decimal) {
                low_ = std::round(low * scale);
                step_ = std::round(step * scale);
                scale_ = scale;
            }
            scale *= 10;
        }
        last_index_ = find_nearest_index(high);
        const double tolerance = is_decimal ? 0 : 1e-9 * step;
        last_index_ -= compute_value(last_index_) > high + tolerance ? 1 : 0;
    }

    double get_last_index() const { return last_index_; }

    /// @param index A whole number from 0 to `get_last_index()`.
    double get_value(double index) const { return std::min(compute_value(index), high_); }

    /// The result is outside the grid if `value` is.
    double find_nearest_index(double value) const {
        return std::round((rounded(value * scale_) - low_) / rounded(step_)) + 0.0;
    }

private:
    double compute_value(double index) const {
        return (low_ + rounded(index * step_)) / rounded(scale_);
    }

    double low_;   // multiplied by `scale_`
    double step_;  // likewise
    double high_;
    double scale_ = 1;
    double last_index_ = 0;
};

}  // namespace antiphase::detail
