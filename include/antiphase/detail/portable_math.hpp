#pragma once

#include <antiphase/detail/floating.hpp>

#include <bit>
#include <cstdint>
#include <numbers>

// Elementary functions that give the same bits on every platform, to within a few ulp of the exact
// result. The C library's versions differ in the last bit, which would make seeded runs
// platform-dependent. Arguments and results pass through `rounded`, so that an inlined call is not
// contracted with the caller's arithmetic.
namespace antiphase::detail::portable {

/// Returns log((1 + s) / (1 - s)) for |s| <= 0.18, from its Taylor series.
constexpr double log_ratio(double s) {
    constexpr double coefficients[] = {2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11,
                                       2. / 9,  2. / 7,  2. / 5,  2. / 3,  2.};
    const double square = rounded(s * s);
    double sum = 0;
    for (const double coefficient : coefficients) {
        sum = rounded(rounded(sum * square) + coefficient);
    }
    return rounded(sum * s);
}

/// The natural logarithm, for finite x >= 2^-1022.
constexpr double log(double x) {
    constexpr auto sqrt_half_bits = std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2);
    const auto bits = std::bit_cast<std::int64_t>(x);
    const std::int64_t exponent = (bits - sqrt_half_bits) >> 52;
    const auto mantissa = std::bit_cast<double>(bits - (exponent << 52));
    return rounded(rounded(static_cast<double>(exponent) * std::numbers::ln2) +
                   log_ratio(rounded((mantissa - 1) / (mantissa + 1))));
}

/// Returns log(1 - p) for p in [0, 1), without cancellation for small p.
constexpr double log_complement(double p) {
    p = rounded(p);
    return p < 0.25 ? log_ratio(rounded(p / (p - 2))) : log(rounded(1 - p));
}

/// The exponential function. Returns 0 for x < -708, and exp(709) for x > 709.
constexpr double exp(double x) {
    x = rounded(x);
    if (x < -708) {
        return 0;
    }
    x = x > 709 ? 709 : x;
    // Cody-Waite range reduction: k * ln2_high is exact.
    constexpr double ln2_high = 0x1.62e42fep-1;
    constexpr double ln2_low = 0x1.f473de6af278fp-30;
    const auto exponent =
        static_cast<std::int64_t>(rounded(x * std::numbers::log2e) + (x < 0 ? -0.5 : 0.5));
    const auto k = static_cast<double>(exponent);
    const double remainder = rounded(rounded(x - rounded(k * ln2_high)) - rounded(k * ln2_low));
    constexpr double coefficients[] = {1. / 6227020800,
                                       1. / 479001600,
                                       1. / 39916800,
                                       1. / 3628800,
                                       1. / 362880,
                                       1. / 40320,
                                       1. / 5040,
                                       1. / 720,
                                       1. / 120,
                                       1. / 24,
                                       1. / 6,
                                       1. / 2,
                                       1.,
                                       1.};
    double sum = 0;
#pragma GCC unroll 14
    for (const double coefficient : coefficients) {
        sum = rounded(rounded(sum * remainder) + coefficient);
    }
    return rounded(sum * std::bit_cast<double>((exponent + 1023) << 52));
}

/// The sine, for |x| <= pi / 2.
constexpr double sin(double x) {
    x = rounded(x);
    const double square = rounded(x * x);
    double sum = 1;
    constexpr double ratios[] = {1. / 420, 1. / 342, 1. / 272, 1. / 210, 1. / 156,
                                 1. / 110, 1. / 72,  1. / 42,  1. / 20,  1. / 6};
    for (const double ratio : ratios) {
        sum = rounded(1 - rounded(sum * rounded(square * ratio)));
    }
    return rounded(sum * x);
}

/// Returns base^exponent, for a finite base >= 0 and a nonzero exponent.
constexpr double pow(double base, double exponent) {
    return base < 0x1p-1022 ? 0 : exp(rounded(exponent) * log(base));
}

}  // namespace antiphase::detail::portable
