#pragma once

#include <antiphase/detail/floating.hpp>

#include <bit>
#include <cstdint>

namespace antiphase {

/// The direction of optimisation.
enum class goal { minimize, maximize };

/// A fitness or constraint violation encoded as one integer: lower is better under either goal, and
/// NaN is worst. Comparison needs no branch on the goal and is unaffected by -ffast-math.
using grade = std::int64_t;

/// The grade of NaN, which is worse than every other grade.
inline constexpr grade failed_grade = INT64_MAX;

namespace detail {

inline constexpr grade worst_finite_grade = infinity_bits - 1;
inline constexpr grade worst_feasible_grade = infinity_bits;

constexpr bool is_finite_grade(grade grade_value) {
    return grade_value >= -worst_finite_grade && grade_value <= worst_finite_grade;
}

constexpr std::int64_t get_sign_mask(goal direction) {
    return direction == goal::maximize ? -1 : 0;
}

}  // namespace detail

/// Encodes a fitness by converting its sign-magnitude representation to two's complement.
/// @param fitness any value; NaN gives `failed_grade`
/// @param direction the goal of the run
constexpr grade grade_of(double fitness, goal direction) {
    const std::int64_t magnitude = detail::get_magnitude_bits(fitness);
    const std::int64_t negation_mask =
        (std::bit_cast<std::int64_t>(fitness) >> 63) ^ detail::get_sign_mask(direction);
    return magnitude > detail::infinity_bits ? failed_grade
                                             : (magnitude ^ negation_mask) - negation_mask;
}

/// Encodes a constraint violation as a grade between those of the worst infinity and NaN.
/// @param violation a positive value, whose 11 least significant bits are discarded, or NaN
constexpr grade grade_of_violation(double violation) {
    return detail::is_nan(violation)
               ? failed_grade
               : detail::worst_feasible_grade + 1 + (detail::get_magnitude_bits(violation) >> 11);
}

/// Whether `grade_value` encodes a fitness, as opposed to a violation or a failed evaluation.
constexpr bool is_feasible(grade grade_value) {
    return grade_value <= detail::worst_feasible_grade;
}

/// Decodes the constraint violation: 0 if feasible, and NaN for `failed_grade`.
/// @param grade_value any grade
constexpr double violation_of(grade grade_value) {
    if (is_feasible(grade_value) || grade_value == failed_grade) {
        return is_feasible(grade_value) ? 0 : std::bit_cast<double>(failed_grade);
    }
    return std::bit_cast<double>((grade_value - detail::worst_feasible_grade - 1) << 11);
}

/// The inverse of `grade_of`.
/// @param grade_value any grade; one that is not feasible gives NaN
/// @param direction the goal that the grade was computed for
constexpr double fitness_of(grade grade_value, goal direction) {
    const std::int64_t negation_mask = detail::get_sign_mask(direction);
    const std::int64_t value = (grade_value ^ negation_mask) - negation_mask;
    return std::bit_cast<double>(value < 0 ? -value | INT64_MIN : value);
}

}  // namespace antiphase
