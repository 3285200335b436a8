#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <span>
#include <vector>

namespace antiphase::stats {

/// The value of a statistic that is not defined for its input.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// Returns a quantile by linear interpolation, the default method of R and NumPy.
/// @param sorted At least one value, in ascending order.
/// @param probability In [0, 1].
inline double quantile_of_sorted(std::span<const double> sorted, double probability) {
    ANTIPHASE_ASSERT(!sorted.empty() && probability >= 0 && probability <= 1);
    const double position = probability * static_cast<double>(sorted.size() - 1);
    const double lower = sorted[static_cast<std::size_t>(position)];
    const double upper = sorted[static_cast<std::size_t>(std::ceil(position))];
    if (!detail::is_finite(lower) || !detail::is_finite(upper)) {
        return detail::is_finite(lower) ? upper : lower;
    }
    return std::lerp(lower, upper, position - std::floor(position));
}

/// A copy of some numbers, at least one and none of them NaN. Any range of numbers converts to it.
class sample {
public:
    /// @param numbers The values, which are copied.
    /// @throws invalid_setting If `numbers` is empty or contains NaN.
    template <std::ranges::input_range Numbers>
        requires number<std::ranges::range_value_t<Numbers>>
    sample(const Numbers& numbers) {
        if constexpr (std::ranges::sized_range<const Numbers>) {
            values_.reserve(std::ranges::size(numbers));
        }
        for (const auto value : numbers) {
            if (detail::is_nan(static_cast<double>(value))) {
                detail::throw_error("value {} of a sample is NaN, but must be a number",
                                    values_.size());
            }
            values_.push_back(static_cast<double>(value));
        }
        count{values_.size()}.checked("the size of a sample", 1);
        // Shifted by the first value, to avoid cancellation when all values share leading digits.
        origin_ = detail::is_finite(values_[0]) ? values_[0] : 0;
        for (const double value : values_) {
            offset_ += value - origin_;
        }
        offset_ /= static_cast<long double>(values_.size());
        for (const double value : values_) {
            sum_of_squares_ += (value - origin_ - offset_) * (value - origin_ - offset_);
        }
    }
    sample(std::initializer_list<double> numbers) : sample(std::span{numbers}) {}

    /// Returns the values in their original order.
    std::span<const double> values() const { return values_; }
    std::size_t size() const { return values_.size(); }
    /// Returns the size as a double.
    double n() const { return static_cast<double>(values_.size()); }

    /// Returns the values in ascending order.
    std::vector<double> sorted() const {
        std::vector<double> sorted_values = values_;
        std::ranges::sort(sorted_values);
        return sorted_values;
    }
    double median() const { return quantile_of_sorted(sorted(), 0.5); }

    double mean() const { return static_cast<double>(origin_ + offset_); }
    /// Returns the variance with n - 1 in the denominator; NaN for one value, or if any is
    /// infinite.
    double variance() const {
        return size() > 1 ? static_cast<double>(sum_of_squares_ / (n() - 1)) : undefined;
    }
    /// Returns the square root of `variance()`.
    double sd() const {
        return size() > 1 ? static_cast<double>(std::sqrt(sum_of_squares_ / (n() - 1))) : undefined;
    }

    /// The sum of the squared deviations from the mean.
    long double get_sum_of_squares() const { return sum_of_squares_; }
    /// Returns `mean() - other.mean()` without cancellation error.
    /// @param other The other sample.
    long double get_mean_difference(const sample& other) const {
        return (origin_ - other.origin_) + (offset_ - other.offset_);
    }

private:
    std::vector<double> values_;
    long double origin_ = 0;
    long double offset_ = 0;
    long double sum_of_squares_ = 0;
};

/// The outcome of a two-sided test. If the test does not apply, `why_not` says so and `p` is NaN.
struct test_result {
    double statistic = undefined;
    double p = undefined;
    double df = undefined;
    double df2 = undefined;  ///< of the denominator, for an F statistic
    const char* why_not = nullptr;

    bool applies() const { return why_not == nullptr; }
};

}  // namespace antiphase::stats
