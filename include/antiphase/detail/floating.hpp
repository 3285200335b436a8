#pragma once

#include <antiphase/detail/compiler.hpp>

#include <bit>
#include <concepts>
#include <cstdint>

// Floating-point primitives whose results do not depend on -ffast-math or FMA contraction.
namespace antiphase::detail {

inline constexpr std::int64_t infinity_bits = std::int64_t{0x7ff} << 52;
inline constexpr double infinity = std::bit_cast<double>(infinity_bits);

constexpr std::int64_t get_magnitude_bits(double x) {
    return std::bit_cast<std::int64_t>(x) & INT64_MAX;
}
constexpr bool is_nan(double x) { return get_magnitude_bits(x) > infinity_bits; }
constexpr bool is_finite(double x) { return get_magnitude_bits(x) < infinity_bits; }

// The inline assembly constraint for a floating-point or vector register.
#ifdef __x86_64__
#define ANTIPHASE_FP_OPERAND "+v"
#elifdef __aarch64__
#define ANTIPHASE_FP_OPERAND "+w"
#else
#define ANTIPHASE_FP_OPERAND "+m"
#endif

/// An optimisation barrier on a scalar or vector: the operations that produce `x` cannot be
/// contracted or reassociated with those that consume it. It emits no instruction.
template <std::copyable T>
ANTIPHASE_INLINE inline void apply_fp_barrier(T& x) {
#ifdef __clang__
    // Clang checks the operand width before inlining into a wrapper that has wide registers.
    if constexpr (sizeof(T) > 16) {  // NOLINT(bugprone-branch-clone): the constraints differ
        asm("" : "+m"(x));
    } else
#endif
    {
        asm("" : ANTIPHASE_FP_OPERAND(x));
    }
}

/// Returns `x` through an optimisation barrier, so that `rounded(a * b) + c` is never contracted.
ANTIPHASE_INLINE constexpr double rounded(double x) {
    if !consteval {
        apply_fp_barrier(x);
    }
    return x;
}

/// The correctly rounded quotient. With -ffast-math, a plain division by a repeated or
/// loop-invariant divisor becomes a multiplication by its reciprocal.
ANTIPHASE_INLINE inline double divide_exactly(double dividend, double divisor) {
    asm("" : ANTIPHASE_FP_OPERAND(dividend), ANTIPHASE_FP_OPERAND(divisor));
    return rounded(dividend / divisor);
}

#undef ANTIPHASE_FP_OPERAND

}  // namespace antiphase::detail
