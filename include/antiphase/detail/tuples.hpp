#pragma once

// Compile-time iteration over tuples.
#include <antiphase/detail/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace antiphase::detail {

template <class T>
inline constexpr bool is_tuple = false;
template <std::destructible... Elements>
inline constexpr bool is_tuple<std::tuple<Elements...>> = true;

/// A `std::tuple` of any elements.
template <class T>
concept any_tuple = is_tuple<T>;

/// A `std::tuple` of `Size` elements.
template <class T, std::size_t Size>
concept tuple_of_size = any_tuple<T> && std::tuple_size_v<T> == Size;

/// Returns `function(indices...)` for the indices from 0 to `Count - 1`, each as a
/// `std::integral_constant`.
template <std::size_t Count, std::destructible Function>
ANTIPHASE_INLINE constexpr decltype(auto) apply_indices(const Function& function) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) ANTIPHASE_INLINE -> decltype(auto) {
        return function(std::integral_constant<std::size_t, I>{}...);
    }(std::make_index_sequence<Count>{});
}

/// Calls `function(index)` for each of those indices, in ascending order.
template <std::size_t Count, std::destructible Function>
ANTIPHASE_INLINE constexpr void for_each_index(const Function& function) {
    apply_indices<Count>([&](auto... index) ANTIPHASE_INLINE { (function(index), ...); });
}

/// Returns whether `predicate(index)` holds for all of those indices. It stops at the first false.
template <std::size_t Count, std::destructible Predicate>
ANTIPHASE_INLINE constexpr bool all_indices(const Predicate& predicate) {
    return apply_indices<Count>([&](auto... index)
                                    ANTIPHASE_INLINE { return (predicate(index) && ...); });
}

/// Returns the tuple of `function(index)` for those indices. References stay references.
template <std::size_t Count, std::destructible Function>
ANTIPHASE_INLINE constexpr auto map_indices(const Function& function) {
    return apply_indices<Count>([&](auto... index) ANTIPHASE_INLINE {
        return std::tuple<decltype(function(index))...>{function(index)...};
    });
}

}  // namespace antiphase::detail
