#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <cstdint>

namespace antiphase::detail {

/// The running mean and variance of a sample (Welford, 1962).
class sample_moments {
public:
    void add(double value) {
        ++count_;
        if (!is_finite(value) || !is_finite(mean_)) {
            mean_ += value;
            return;
        }
        const strict_double deviation = value - mean_;
        mean_ += deviation / count_;
        sum_of_squares_ += deviation * (value - mean_);
    }

    std::uint64_t get_count() const { return count_; }
    double get_mean() const { return mean_; }

    /// Returns NaN for fewer than two values.
    double get_standard_deviation() const {
        return count_ < 2 ? quiet_nan : double{sqrt(sum_of_squares_ / (count_ - 1))};
    }

    double get_standard_error() const {
        return get_standard_deviation() / sqrt(strict_double{count_});
    }

private:
    std::uint64_t count_ = 0;
    strict_double mean_;
    strict_double sum_of_squares_;
};

}  // namespace antiphase::detail
