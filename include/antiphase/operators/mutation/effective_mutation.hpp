#pragma once

#include <antiphase/core/settings.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>

// Near p_m = 1, most bits flip in one generation and flip back in the next. The effective mutation
// rate p_em is the probability that a bit differs after two generations.
namespace antiphase {

/// Returns the probability that a bit differs after k generations, (1 - (1 - 2 p_m)^k) / 2.
/// @param p_m the bit-flip rate
/// @param generations k
/// @throws invalid_setting if `p_m` is not in [0, 1], or `generations` is not an integer >= 0
inline double effective_mutation(double p_m, count generations = 2) {
    detail::check_probability("p_m", p_m);
    const std::uint64_t k = generations.checked("generations", 0);
    if (k < 2 || p_m == 0.5) {
        return k == 0 ? 0 : p_m;
    }
    // expm1 and log1p avoid cancellation for p_m near 0 and 1.
    const double min_rate = p_m > 0.5 ? 1 - p_m : p_m;
    const double p_changed = -std::expm1(static_cast<double>(k) * std::log1p(-2 * min_rate)) / 2;
    return p_m > 0.5 && k % 2 == 1 ? 1 - p_changed : p_changed;
}

/// Returns 1 - p_m, which has the same effective mutation rate.
/// @param p_m the bit-flip rate
/// @throws invalid_setting if `p_m` is not in [0, 1]
inline double complementary_rate(double p_m) { return 1 - detail::check_probability("p_m", p_m); }

/// Two complementary bit-flip rates, with `low <= 0.5 <= high`.
struct rate_pair {
    double low;
    double high;
};

/// Returns the two values of p_m that have a given effective mutation rate.
/// @param p_em the effective rate over two generations
/// @throws invalid_setting if `p_em` is not in [0, 0.5]
inline rate_pair rates_for_effective_mutation(double p_em) {
    const double low = detail::check_range("p_em", p_em, 0, 0.5) / (1 + std::sqrt(1 - 2 * p_em));
    return {low, 1 - low};
}

/// Returns the entropy in bits per locus that mutation adds to a known genome. It is the same for a
/// rate and its complement.
/// @param p_m the bit-flip rate
/// @param generations the number of times that mutation is applied
/// @throws invalid_setting if `p_m` is not in [0, 1], or `generations` is not an integer >= 0
inline double mutation_entropy(double p_m, count generations = 1) {
    const double min_rate = detail::check_probability("p_m", p_m) > 0.5 ? 1 - p_m : p_m;
    const double p = effective_mutation(min_rate, generations);
    return p == 0 ? 0 : -(p * std::log(p) + (1 - p) * std::log1p(-p)) / std::numbers::ln2;
}

}  // namespace antiphase
