#pragma once

#include <antiphase/core/settings.hpp>

#include <concepts>
#include <limits>

// Fitness values are doubles, which represent integers exactly only up to 2^53.
namespace antiphase::detail {

template <class T>
concept wide_integer = std::integral<T> && sizeof(T) >= 8;

/// Returns `value - double(value)`, which is 0 unless `value` is an integer beyond 2^53.
template <number T>
constexpr double get_rounding_error([[maybe_unused]] T value) {
    if constexpr (wide_integer<T>) {
        return static_cast<double>(__int128_t{value} -
                                   static_cast<__int128_t>(static_cast<double>(value)));
    } else {
        return 0;
    }
}

/// Converts `value` to a double where nothing can keep its rounding error. The extreme values of
/// the type are accepted, because they are used as penalties.
/// @throws invalid_setting if `value` is any other integer that a double cannot represent
template <number T>
double convert_exactly(T value) {
    if constexpr (wide_integer<T>) {
        const __int128_t magnitude = value > 0 ? __int128_t{value} : -__int128_t{value};
        if (magnitude > 1LL << 53 && magnitude != std::numeric_limits<T>::max() &&
            get_rounding_error(value) != 0) {
            throw_error(
                "the objective value {} cannot be represented exactly as a double; subtract an "
                "offset to keep it within 2^53, or convert it to double to accept the rounding",
                value);
        }
    }
    return static_cast<double>(value);
}

/// Returns `a - b`, computed exactly before it is rounded if both are integers.
template <number A, number B>
constexpr double subtract_exactly(A a, B b) {
    if constexpr (std::integral<A> && std::integral<B> && (wide_integer<A> || wide_integer<B>)) {
        return static_cast<double>(__int128_t{a} - __int128_t{b});
    } else {
        return static_cast<double>(a) - static_cast<double>(b);
    }
}

}  // namespace antiphase::detail
