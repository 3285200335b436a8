#pragma once

#include <antiphase/detail/dispatch.hpp>
#include <antiphase/detail/floating.hpp>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace antiphase::detail {

/// Elementary functions on vectors of doubles, in place. They give the same bits at every width and
/// under any compiler flags: each operation has a barrier, and special values are selected with
/// integer masks. Subnormal arguments count as 0. The polynomials are Taylor series, shortened by
/// Chebyshev economisation.
template <lane_set L>
struct vector_math {
    using doubles = typename L::doubles;
    using words = typename L::words;

    ANTIPHASE_INLINE static void apply_abs(doubles& x) { x = (doubles)((words)x & ~sign_bit); }

    ANTIPHASE_INLINE static void apply_sqrt(doubles& x) {
        // A loop over `std::sqrt` is not vectorised, because that function sets errno.
#ifdef __clang__
        x = __builtin_elementwise_sqrt(x);
#elifdef __x86_64__
        if constexpr (L::width == 2) {
            x = __builtin_ia32_sqrtpd(x);
        } else {
            asm("vsqrtpd %0, %0" : "+v"(x));
        }
#else
        for (std::size_t i = 0; i < L::width; ++i) {
            x[i] = std::sqrt(x[i]);
        }
#endif
    }

    ANTIPHASE_INLINE static void apply_exp(doubles& x) {
        words exponent;
        limit_magnitude(x, 1000);
        reduce_exponential(x, exponent);
        add(x, 1.0);
        // Two factors, so that overflow and underflow happen in the multiplication.
        exponent += 2 * exponent_bias;
        const words half = exponent >> 1;
        multiply(x, (doubles)(half << 52));
        multiply(x, (doubles)((exponent - half) << 52));
    }

    ANTIPHASE_INLINE static void apply_tanh(doubles& x) {
        const words sign = (words)x & sign_bit;
        words exponent;
        apply_abs(x);
        limit_magnitude(x, 20);
        multiply(x, 2.0);
        reduce_exponential(x, exponent);
        doubles scale = (doubles)((exponent + exponent_bias) << 52);
        multiply(x, scale);
        add(scale, -1.0);
        add(x, scale);  // expm1(2 |x|)
        doubles divisor = x;
        add(divisor, 2.0);
        x /= divisor;
        apply_fp_barrier(x);
        x = (doubles)((words)x | sign);
    }

    ANTIPHASE_INLINE static void apply_log(doubles& x) {
        // 2 atanh(s) / s in s^2, on [0, 0.0295].
        constexpr double coefficients[] = {
            0.16841656000523578, 0.18121605409155375, 0.22223444651117627, 0.28571415879017975,
            0.40000000062638025, 0.6666666666655087,  2.0000000000000004};
        constexpr std::uint64_t offset = get_bits(1) - get_bits(std::numbers::sqrt2 / 2);
        const words bits = (words)x;
        const words biased_exponent = (bits + offset) >> 52;
        doubles ratio = (doubles)(bits - ((biased_exponent - exponent_bias) << 52));
        doubles divisor = ratio;
        add(ratio, -1.0);
        add(divisor, 1.0);
        ratio /= divisor;
        apply_fp_barrier(ratio);
        doubles square = ratio;
        multiply(square, ratio);
        evaluate_polynomial(x, square, coefficients);
        multiply(x, ratio);
        doubles exponent = (doubles)(biased_exponent | get_bits(0x1p52));
        add(exponent, -(0x1p52 + exponent_bias));
        multiply(exponent, std::numbers::ln2);
        add(x, exponent);

        const words magnitude = bits & ~sign_bit;
        const words is_not_finite = -((infinity_word - 1 - magnitude) >> 63);
        const words is_zero = -((magnitude - get_bits(0x1p-1022)) >> 63);
        words result = ((words)x & ~is_not_finite) | (bits & is_not_finite);
        result |= -(bits >> 63);  // all ones is a NaN
        x = (doubles)((result & ~is_zero) | ((sign_bit | infinity_word) & is_zero));
    }

    /// The sine, or the cosine. The absolute error is under 1e-15 up to 1e8, and beyond that about
    /// the spacing of the arguments. Beyond 2^50 the result is NaN.
    template <bool IsCosine>
    ANTIPHASE_INLINE static void apply_sine(doubles& x) {
        // sin(r) / r in r^2, on [0, 2.5].
        constexpr double coefficients[] = {
            2.720413347584502e-15,   -7.642918408863961e-13, 1.605893680624976e-10,
            -2.5052106811137592e-08, 2.7557319210376424e-06, -0.00019841269841203735,
            0.008333333333333172,    -0.16666666666666666,   1.0};
        const words is_too_large = -((get_bits(0x1p50) - ((words)x & ~sign_bit)) >> 63);
        doubles half_turns = x;
        multiply(half_turns, std::numbers::inv_pi);
        if constexpr (IsCosine) {
            add(half_turns, 0.5);
        }
        add(half_turns, rounding_offset);
        const words sign = (words)half_turns << 63;
        add(half_turns, -rounding_offset);
        if constexpr (IsCosine) {
            add(half_turns, -0.5);
        }
        // Cody-Waite range reduction, with pi in three parts.
        add_product(x, half_turns, -0x1.921fb5p+1);
        add_product(x, half_turns, -0x1.110b46p-25);
        add_product(x, half_turns, -0x1.1a62633145c07p-53);
        doubles square = x;
        multiply(square, x);
        doubles series;
        evaluate_polynomial(series, square, coefficients);
        multiply(x, series);
        x = (doubles)(((words)x ^ sign) | is_too_large);
    }

    /// `x += y`, rounded as written. `y` is a vector or a number.
    template <plain_data Operand>
    ANTIPHASE_INLINE static void add(doubles& x, const Operand& y) {
        x += y;
        apply_fp_barrier(x);
    }

    /// `x *= y`, rounded as written.
    template <plain_data Operand>
    ANTIPHASE_INLINE static void multiply(doubles& x, const Operand& y) {
        x *= y;
        apply_fp_barrier(x);
    }

    /// `sum += x * y`, with two roundings.
    template <plain_data Operand>
    ANTIPHASE_INLINE static void add_product(doubles& sum, const doubles& x, const Operand& y) {
        doubles product = x * y;
        apply_fp_barrier(product);
        add(sum, product);
    }

private:
    static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;
    static constexpr std::uint64_t infinity_word = infinity_bits;
    static constexpr std::uint64_t exponent_bias = 1023;
    // Adding this rounds a number to an integer, which is then in the low bits of the sum.
    static constexpr double rounding_offset = 0x1.8p52;

    static consteval std::uint64_t get_bits(double x) { return std::bit_cast<std::uint64_t>(x); }

    /// The coefficient of the highest power is first. The odd and the even terms are two
    /// independent chains of Horner's rule, which halves the latency.
    template <std::size_t Count>
        requires(Count % 2 == 1)
    ANTIPHASE_INLINE static void evaluate_polynomial(doubles& result, const doubles& x,
                                                     const double (&coefficients)[Count]) {
        doubles square = x;
        multiply(square, x);
        doubles odd_terms = result = square;
        multiply(result, coefficients[0]);
        multiply(odd_terms, coefficients[1]);
#pragma GCC unroll 8
        for (std::size_t k = 2; k + 3 < Count; k += 2) {
            add(result, coefficients[k]);
            multiply(result, square);
            add(odd_terms, coefficients[k + 1]);
            multiply(odd_terms, square);
        }
        add(result, coefficients[Count - 3]);
        multiply(result, square);
        add(odd_terms, coefficients[Count - 2]);
        add_product(result, odd_terms, x);
        add(result, coefficients[Count - 1]);
    }

    /// Clamps `x` to [-limit, limit], and leaves NaN unchanged.
    ANTIPHASE_INLINE static void limit_magnitude(doubles& x, double limit) {
        const words magnitude = (words)x & ~sign_bit;
        const words excess = std::bit_cast<std::uint64_t>(limit) - magnitude;
        const words is_clamped = -((excess & ~(infinity_word - magnitude)) >> 63);
        x = (doubles)((words)x + (excess & is_clamped));
    }

    /// Replaces `x` by the q, and sets the two's complement `exponent`, for which
    /// exp(x) = 2^exponent * (1 + q).
    ANTIPHASE_INLINE static void reduce_exponential(doubles& x, words& exponent) {
        // expm1(r) / r, on [-0.347, 0.347].
        constexpr double coefficients[] = {2.5110181088616388e-08,
                                           2.7626528467198026e-07,
                                           2.7557240530127695e-06,
                                           2.4801503934853585e-05,
                                           0.00019841269890410698,
                                           0.001388888893281418,
                                           0.008333333333319464,
                                           0.04166666666657221,
                                           0.1666666666666668,
                                           0.5000000000000006,
                                           1.0};
        doubles k = x;
        multiply(k, std::numbers::log2e);
        add(k, rounding_offset);
        exponent = (words)k - get_bits(rounding_offset);
        add(k, -rounding_offset);
        add_product(x, k, -0x1.62e42fep-1);
        add_product(x, k, -0x1.f473de6af278fp-30);
        doubles series;
        evaluate_polynomial(series, x, coefficients);
        multiply(x, series);
    }
};

}  // namespace antiphase::detail
