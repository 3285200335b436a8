#pragma once

#include <antiphase/detail/portable_math.hpp>
#include <antiphase/random/generators.hpp>

#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Converts the high 53 bits of `bits` to a double in [0, 1).
ANTIPHASE_INLINE constexpr double to_unit_interval(std::uint64_t bits) {
    return static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
}

/// The ziggurat of Marsaglia and Tsang, "The ziggurat method for generating random variables"
/// (2000), for f(x) = exp(-x): 256 layers of equal area v, numbered from the base. The low byte of
/// a draw selects the layer, and the other 56 bits the abscissa. The tables have the paper's names.
struct ziggurat {
    static constexpr std::size_t layer_count = 256;
    static constexpr double r = 7.69711747013105;  ///< the start of the tail

    double x[layer_count + 1]{};     ///< the right edge of each layer
    double f[layer_count + 1]{};     ///< the lower edge of each layer
    double w[layer_count]{};         ///< x[i] / 2^56
    std::uint64_t k[layer_count]{};  ///< draws below k[i] are accepted without evaluating f

    constexpr ziggurat() {
        f[1] = portable::exp(-r);
        x[0] = r + 1;
        x[1] = r;
        const double v = x[0] * f[1];
        for (std::size_t i = 2; i < layer_count; ++i) {
            f[i] = f[i - 1] + v / x[i - 1];
            x[i] = -portable::log(f[i]);
        }
        f[layer_count] = 1;
        for (std::size_t i = 0; i < layer_count; ++i) {
            w[i] = x[i] * 0x1p-56;
            k[i] = static_cast<std::uint64_t>(x[i + 1] / x[i] * 0x1p64);
        }
    }

    /// Returns the abscissa that a draw selects.
    ANTIPHASE_INLINE double get_abscissa(std::uint64_t bits) const {
        return rounded(static_cast<double>(static_cast<std::int64_t>(bits >> 8)) *
                       w[bits % layer_count]);
    }

    /// Returns whether the point at `abscissa` and relative `height` in [0, 1) of `layer` is under
    /// f. Linear and quadratic bounds on exp(-offset) decide almost all cases without calling exp.
    bool is_under_curve(std::size_t layer, double abscissa, double height) const {
        const double upper_edge = f[layer + 1];
        const double relative_depth =
            rounded(height * rounded((upper_edge - f[layer]) / upper_edge));
        const double offset = abscissa - x[layer + 1];
        return relative_depth > offset || (relative_depth > offset - rounded(offset * offset) / 2 &&
                                           1 - relative_depth < portable::exp(-offset));
    }
};

inline constexpr ziggurat exponential_ziggurat{};

/// The slow path, for the 2% of draws in the tail or a wedge. Rejection sampling continues with a
/// separate `source`, so it terminates even if the caller's generator is constant.
ANTIPHASE_NOINLINE inline double sample_exponential_slow_path(std::uint64_t bits, wyrand source) {
    const ziggurat& table = exponential_ziggurat;
    for (double offset = 0;; bits = source()) {
        const std::size_t layer = bits % ziggurat::layer_count;
        const double abscissa = table.get_abscissa(bits);
        if (bits < table.k[layer] ||
            (layer != 0 && table.is_under_curve(layer, abscissa, to_unit_interval(source())))) {
            return offset + abscissa;
        }
        offset += layer == 0 ? ziggurat::r : 0;
    }
}

/// Returns an exponential variate with mean 1.
template <bit_source Source>
ANTIPHASE_INLINE inline double sample_exponential(Source& source) {
    const std::uint64_t bits = source();
    if (bits < exponential_ziggurat.k[bits % ziggurat::layer_count]) [[likely]] {
        return exponential_ziggurat.get_abscissa(bits);
    }
    return sample_exponential_slow_path(bits, wyrand{source()});
}

}  // namespace antiphase::detail
