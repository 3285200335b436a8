#pragma once

#include <antiphase/core/constraint_values.hpp>
#include <antiphase/core/grade.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/core/wide_integer.hpp>

#include <array>
#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

namespace antiphase {
namespace detail {

/// Converts objectives that were returned as a pair or a tuple, whose types may differ.
template <number... T>
std::array<double, sizeof...(T)> convert_to_array(const std::tuple<T...>& objectives) {
    return std::apply([](T... values) { return std::array{convert_exactly(values)...}; },
                      objectives);
}

template <number A, number B>
std::array<double, 2> convert_to_array(const std::pair<A, B>& objectives) {
    return {convert_exactly(objectives.first), convert_exactly(objectives.second)};
}

template <class T>
concept number_tuple = requires(const T& objectives) { detail::convert_to_array(objectives); };

}  // namespace detail

/// What a fitness function returns when it has constraints: `constrained{cost}.at_most(mass, 80)`.
/// Feasible genomes rank by value, and before all infeasible ones, which rank by violation.
template <std::copyable Value>
struct constrained {
    Value value{};
    double violation = 0;  ///< the summed excess over all the constraints
    double penalty_factor = 0;
    double rounding_error = 0;  ///< of an integer objective beyond 2^53
    /// The signed excess over each constraint; an equality has two. The default for numbers
    /// models each, if every evaluation declares the same ones in the same order.
    constraint_values constraints{};

    constrained() = default;

    /// @param objective a number of any type, or a pair, tuple or range of numbers
    template <std::destructible Objective = Value>
        requires std::convertible_to<Objective, Value> || detail::number_tuple<Objective>
    explicit constrained(Objective objective) {
        if constexpr (number<Objective> && std::same_as<Value, double>) {
            rounding_error = detail::get_rounding_error(objective);
        }
        if constexpr (detail::number_tuple<Objective>) {
            value = detail::convert_to_array(objective);
        } else {
            value = static_cast<Value>(std::move(objective));
        }
    }

    /// @param excess added to the violation if it is above 0
    template <std::destructible Objective = Value, number Excess = double>
        requires std::convertible_to<Objective, Value> || detail::number_tuple<Objective>
    explicit constrained(Objective objective, Excess excess) : constrained(std::move(objective)) {
        static_assert(!std::same_as<Excess, bool>,
                      "the excess over a constraint must be a number; for a condition, write "
                      "constrained{value}.require(condition)");
        add_excess(static_cast<double>(excess));
    }

    /// Adds 1 to the violation if `condition` is false. An amount guides the search better.
    constrained& require(bool condition) { return add_excess(condition ? -1 : 1); }

    /// Adds `amount - limit` to the violation if that is above 0.
    constrained& at_most(number auto amount, number auto limit) {
        return add_excess(detail::subtract_exactly(amount, limit));
    }

    /// Adds `limit - amount` to the violation if that is above 0.
    constrained& at_least(number auto amount, number auto limit) { return at_most(limit, amount); }

    /// Adds `|amount - expected| - tolerance` to the violation if that is above 0.
    /// @throws invalid_setting if `tolerance` is negative or not finite
    constrained& equal(number auto amount, number auto expected, double tolerance = 1e-4) {
        detail::check_non_negative("equality tolerance", tolerance);
        const double difference = detail::rounded(detail::subtract_exactly(amount, expected));
        return add_excess(difference - tolerance).add_excess(-difference - tolerance);
    }

    /// Makes the search rank by the value worsened by `factor * violation`. The result is still the
    /// best feasible genome.
    /// @throws invalid_setting unless `factor` is finite and above 0
    constrained& penalty(double factor)
        requires number<Value>
    {
        penalty_factor = detail::check_positive("penalty factor", factor);
        return *this;
    }

    void serialize(serializer auto& archive) {
        archive(value, violation, penalty_factor, rounding_error, constraints);
    }

private:
    constrained& add_excess(double excess) {
        violation += detail::is_nan(excess) || excess > 0 ? excess : 0;
        constraints.push_back(excess);
        return *this;
    }
};

template <std::copyable Value, number... Excess>
    requires(!detail::number_tuple<Value> && !requires(Value other) { other.penalty_factor; })
constrained(Value, Excess...) -> constrained<std::conditional_t<number<Value>, double, Value>>;

template <detail::number_tuple Value, number... Excess>
constrained(Value objectives, Excess...)
    -> constrained<decltype(detail::convert_to_array(objectives))>;

}  // namespace antiphase
