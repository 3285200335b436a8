#pragma once

#include <antiphase/stats/sample.hpp>

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <vector>

// Parametric tests, which assume approximately normal samples.
namespace antiphase {
namespace detail {

/// Returns why a variance estimate cannot be the denominator of a statistic, or null if it can.
inline const char* diagnose_variance(long double sum_of_squares, double df) {
    if (df < 1) {
        return "there are too few values";
    }
    if (is_nan(static_cast<double>(sum_of_squares))) {
        return "a value is infinite";
    }
    return sum_of_squares > 0 ? nullptr : "the values do not vary within any sample";
}

inline stats::test_result compute_t_test(long double difference, long double variance, double df) {
    if (const char* const reason = diagnose_variance(variance, df)) {
        return {.why_not = reason};
    }
    const auto t = static_cast<double>(difference / std::sqrt(variance));
    return {t, is_finite(t) ? 2 * cdf(complement(boost::math::students_t{df}, std::abs(t))) : 0,
            df};
}

}  // namespace detail

namespace stats {

/// Student's t-test of equal means, assuming equal variances.
/// @param a The first sample.
/// @param b The second sample.
inline test_result student_t(const sample& a, const sample& b) {
    const double df = a.n() + b.n() - 2;
    return detail::compute_t_test(
        a.get_mean_difference(b),
        (a.get_sum_of_squares() + b.get_sum_of_squares()) / df * (1 / a.n() + 1 / b.n()), df);
}

/// Welch's t-test of equal means, which allows unequal variances.
/// @param a The first sample.
/// @param b The second sample.
inline test_result welch_t(const sample& a, const sample& b) {
    if (std::min(a.size(), b.size()) < 2) {
        return {.why_not = detail::diagnose_variance(0, 0)};
    }
    const long double u = a.get_sum_of_squares() / (a.n() - 1) / a.n();
    const long double v = b.get_sum_of_squares() / (b.n() - 1) / b.n();
    const auto df =
        static_cast<double>((u + v) * (u + v) / (u * u / (a.n() - 1) + v * v / (b.n() - 1)));
    return detail::compute_t_test(a.get_mean_difference(b), u + v,
                                  detail::is_nan(df) ? 1 : std::max(df, 1.0));
}

/// Returns `a[i] - b[i]` for each pair. Equal infinities differ by 0.
/// @param a The first value of each pair.
/// @param b The second value of each pair.
/// @throws invalid_setting If the sizes differ.
inline sample differences(const sample& a, const sample& b) {
    if (a.size() != b.size()) {
        detail::throw_error("paired samples have {} and {} values, but must have equal sizes",
                            a.size(), b.size());
    }
    return std::views::zip_transform([](double x, double y) { return x == y ? 0 : x - y; },
                                     a.values(), b.values());
}

/// The paired t-test of a mean difference of 0.
/// @param a The first value of each pair.
/// @param b The second value of each pair.
/// @throws invalid_setting If the sizes differ.
inline test_result paired_t(const sample& a, const sample& b) {
    const sample d = differences(a, b);
    return detail::compute_t_test(d.mean(), d.get_sum_of_squares() / (d.n() - 1) / d.n(),
                                  d.n() - 1);
}

/// The F-test of equal variances. The statistic is `a.variance() / b.variance()`.
/// @param a The first sample.
/// @param b The second sample.
inline test_result f_test(const sample& a, const sample& b) {
    const double df = a.n() - 1;
    const double df2 = b.n() - 1;
    if (const char* const reason = detail::diagnose_variance(
            a.get_sum_of_squares() + b.get_sum_of_squares(), std::min(df, df2))) {
        return {.why_not = reason};
    }
    const auto f =
        static_cast<double>(a.get_sum_of_squares() / df / (b.get_sum_of_squares() / df2));
    const boost::math::fisher_f ratio{df, df2};
    const double tail =
        detail::is_finite(f) ? std::min(cdf(ratio, f), cdf(complement(ratio, f))) : 0;
    return {f, std::min(1.0, 2 * tail), df, df2};
}

/// One-way analysis of variance, which tests that all means are equal.
/// @param groups The samples.
/// @throws invalid_setting If there are fewer than two.
inline test_result anova(const std::vector<sample>& groups) {
    const auto df =
        static_cast<double>(count{groups.size()}.checked("the number of samples", 2) - 1);
    long double n = 0;
    long double mean = 0;
    long double within = 0;
    for (const sample& group : groups) {
        n += group.n();
        mean += group.n() * group.get_mean_difference(groups[0]);
        within += group.get_sum_of_squares();
    }
    const auto df2 = static_cast<double>(n) - df - 1;
    if (const char* const reason = detail::diagnose_variance(within, df2)) {
        return {.why_not = reason};
    }
    long double between = 0;
    for (const sample& group : groups) {
        const long double deviation = group.get_mean_difference(groups[0]) - mean / n;
        between += group.n() * deviation * deviation;
    }
    const auto f = static_cast<double>(between / df / (within / df2));
    return {f, detail::is_finite(f) ? cdf(complement(boost::math::fisher_f{df, df2}, f)) : 0, df,
            df2};
}

}  // namespace stats
}  // namespace antiphase
