#pragma once

#include <antiphase/stats/sample.hpp>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace antiphase::stats {

/// Both ends are NaN if the sample is too small.
struct confidence_interval {
    double low = undefined;
    double high = undefined;
};

/// Descriptive statistics of a sample.
struct summary {
    std::size_t n;
    double least;
    double lower_quartile;
    double median;
    double upper_quartile;
    double greatest;
    double mean;
    double sd;
    confidence_interval mean_interval;    ///< from Student's t
    confidence_interval median_interval;  ///< order statistics; distribution-free
};

/// Returns the quartiles, the mean, the standard deviation and confidence intervals.
/// @param values The sample.
/// @param confidence The confidence level of both intervals.
/// @throws invalid_setting If `confidence` is outside [0.5, 0.999999].
inline summary describe(const sample& values, double confidence = 0.95) {
    const double tail = (1 - detail::check_range("confidence", confidence, 0.5, 0.999999)) / 2;
    const std::vector<double> sorted = values.sorted();
    const auto get_quantile = [&](double probability) {
        return quantile_of_sorted(sorted, probability);
    };
    summary result{values.size(),
                   get_quantile(0),
                   get_quantile(0.25),
                   get_quantile(0.5),
                   get_quantile(0.75),
                   get_quantile(1),
                   values.mean(),
                   values.sd(),
                   {},
                   {}};
    if (detail::is_finite(result.sd)) {
        const boost::math::students_t t{values.n() - 1};
        const double half_width = quantile(complement(t, tail)) * result.sd / std::sqrt(values.n());
        result.mean_interval = {result.mean - half_width, result.mean + half_width};
    }
    const boost::math::binomial below_median{values.n(), 0.5};
    if (cdf(below_median, 0) <= tail) {
        // Boost rounds a lower quantile down, so no more than the tail lies at or below it.
        const auto k = static_cast<std::size_t>(quantile(below_median, tail));
        result.median_interval = {sorted[k], sorted[sorted.size() - 1 - k]};
    }
    return result;
}

}  // namespace antiphase::stats
