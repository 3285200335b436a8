#pragma once

#include <antiphase/core/constrained.hpp>
#include <antiphase/core/serializer.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <vector>

// The types that a fitness function may return, and uniform accessors for them.
namespace antiphase {
namespace detail {

inline constexpr double quiet_nan = std::bit_cast<double>(failed_grade);

/// The calls that retries or a local search made for one genome, beyond the first.
struct extra_calls {
    std::uint64_t evaluation_count = 0;
    std::uint64_t failure_count = 0;
    std::uint64_t retry_count = 0;
};

/// The outcome of a wrapped fitness function, with the calls that it took.
template <std::copyable Outcome>
struct counted_outcome {
    Outcome outcome{};
    extra_calls extra{};
    bool is_missing = false;  // every call failed, so `outcome` has no meaning

    void serialize(serializer auto& archive) { archive(outcome, extra, is_missing); }
};

template <class T>
concept is_counted = std::same_as<T, counted_outcome<decltype(T::outcome)>>;

template <class T>
concept is_constrained = requires(const T& outcome) { outcome.penalty_factor; };

/// Returns the objective value, or the range of them.
template <std::destructible T>
const auto& get_value(const T& outcome) {
    if constexpr (is_counted<T>) {
        return get_value(outcome.outcome);
    } else if constexpr (is_constrained<T>) {
        return outcome.value;
    } else {
        return outcome;
    }
}

template <std::destructible T>
bool is_missing([[maybe_unused]] const T& outcome) {
    if constexpr (is_counted<T>) {
        return outcome.is_missing;
    } else {
        return false;
    }
}

template <std::destructible T>
extra_calls get_extra_calls([[maybe_unused]] const T& outcome) {
    if constexpr (is_counted<T>) {
        return outcome.extra;
    } else {
        return {};
    }
}

/// The fields of `constrained` other than its value.
struct outcome_details {
    double violation = 0;  // NaN if the outcome is missing
    double penalty_factor = 0;
    double rounding_error = 0;
};

template <std::destructible T>
outcome_details get_details([[maybe_unused]] const T& outcome) {
    if constexpr (is_counted<T>) {
        return outcome.is_missing ? outcome_details{quiet_nan} : get_details(outcome.outcome);
    } else if constexpr (is_constrained<T>) {
        return {outcome.violation, outcome.penalty_factor,
                outcome.rounding_error + get_details(outcome.value).rounding_error};
    } else if constexpr (number<T>) {
        return {0, 0, get_rounding_error(outcome)};
    } else {
        return {};
    }
}

/// Returns null unless the outcome is `constrained`.
template <std::destructible T>
const constraint_values* get_constraints([[maybe_unused]] const T& outcome) {
    if constexpr (is_counted<T>) {
        return get_constraints(outcome.outcome);
    } else if constexpr (is_constrained<T>) {
        return &outcome.constraints;
    } else {
        return nullptr;
    }
}

template <std::destructible T>
using value_t = std::remove_cvref_t<decltype(get_value(std::declval<const T&>()))>;

}  // namespace detail

/// A number, or a `constrained` one.
template <class T>
concept one_objective = number<detail::value_t<T>>;

/// A range of numbers, or a `constrained` one.
template <class T>
concept several_objectives = std::ranges::sized_range<detail::value_t<T>> &&
                             number<std::ranges::range_value_t<detail::value_t<T>>>;

template <class T>
concept outcome = one_objective<T> || several_objectives<T>;

namespace detail {

template <outcome T>
bool has_nan(const T& outcome) {
    bool result = is_nan(get_details(outcome).violation);
    if constexpr (one_objective<T>) {
        result |= is_nan(static_cast<double>(get_value(outcome)));
    } else {
        for (const auto value : get_value(outcome)) {
            result |= is_nan(static_cast<double>(value));
        }
    }
    return result;
}

/// One type that can hold any outcome with one objective, or any with several.
template <bool IsMultiObjective>
using canonical_outcome =
    counted_outcome<constrained<std::conditional_t<IsMultiObjective, std::vector<double>, double>>>;

template <outcome T>
canonical_outcome<several_objectives<T>> make_canonical(const T& outcome) {
    canonical_outcome<several_objectives<T>> result{
        {}, get_extra_calls(outcome), is_missing(outcome)};
    if constexpr (one_objective<T>) {
        result.outcome.value = static_cast<double>(get_value(outcome));
    } else {
        for (const auto value : get_value(outcome)) {
            result.outcome.value.push_back(convert_exactly(value));
        }
    }
    const outcome_details details = get_details(outcome);
    result.outcome.violation = details.violation;
    result.outcome.penalty_factor = details.penalty_factor;
    result.outcome.rounding_error = details.rounding_error;
    if (const constraint_values* const constraints = get_constraints(outcome)) {
        result.outcome.constraints = *constraints;
    }
    return result;
}

/// Returns the objective values followed by the violation.
template <outcome T>
std::vector<double> flatten_outcome(const T& outcome) {
    std::vector<double> values;
    if constexpr (one_objective<T>) {
        values.push_back(static_cast<double>(get_value(outcome)));
    } else {
        for (const auto value : get_value(outcome)) {
            values.push_back(static_cast<double>(value));
        }
    }
    values.push_back(get_details(outcome).violation);
    return values;
}

}  // namespace detail

/// Returns the grade of `outcome`: by value if it is feasible, and otherwise by violation.
template <one_objective T>
grade grade_of_outcome(const T& outcome, goal direction) {
    const grade value_grade = grade_of(static_cast<double>(detail::get_value(outcome)), direction);
    const double violation = detail::get_details(outcome).violation;
    return detail::get_magnitude_bits(violation) == 0 || value_grade == failed_grade
               ? value_grade
               : grade_of_violation(violation);
}

}  // namespace antiphase
