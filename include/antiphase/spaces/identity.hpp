#pragma once

#include <antiphase/detail/tuples.hpp>
#include <antiphase/random/generators.hpp>
#include <antiphase/spaces/bit_string.hpp>
#include <antiphase/spaces/genome_range.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

// Hashing and equality of genomes.
namespace antiphase::detail {

/// A sequence whose only state is its elements. A user's range type may have further members.
template <class T>
inline constexpr bool is_bare_sequence =
    std::same_as<T, std::string> || std::same_as<T, std::string_view> ||
    std::same_as<T, bit_view> || std::same_as<T, bit_span> || std::same_as<T, bit_string>;
template <std::destructible T>
inline constexpr bool is_bare_sequence<std::vector<T>> = true;
template <std::destructible T, std::size_t N>
inline constexpr bool is_bare_sequence<std::array<T, N>> = true;
template <std::destructible T, std::size_t N>
inline constexpr bool is_bare_sequence<std::span<T, N>> = true;
template <genome_store Store>
inline constexpr bool is_bare_sequence<genome_range<Store>> = true;

/// The type of element `Index` of a tuple of views or values.
template <std::size_t Index, any_tuple Tuple>
using element_t = std::remove_cvref_t<std::tuple_element_t<Index, Tuple>>;

template <class T>
concept has_hash_member = requires(const T& value) {
    { value.hash() } -> std::integral;
};

/// A type whose value is determined by its bytes.
template <class T>
concept hashed_as_bytes = !has_hash_member<T> &&
                          (std::is_arithmetic_v<T> ||
                           (std::has_unique_object_representations_v<T> && !std::ranges::range<T>));

template <std::destructible T>
constexpr bool can_hash() {
    if constexpr (has_hash_member<T> || hashed_as_bytes<T>) {
        return true;
    } else if constexpr (is_bare_sequence<T>) {
        return can_hash<std::ranges::range_value_t<const T>>();
    } else if constexpr (any_tuple<T>) {
        return all_indices<std::tuple_size_v<T>>(
            [](auto k) { return can_hash<element_t<k, T>>(); });
    } else {
        return false;
    }
}

template <class T>
concept hashable = can_hash<std::remove_cvref_t<T>>();

ANTIPHASE_NOINLINE inline std::uint64_t hash_bytes(const void* data, std::size_t size) {
    const auto* const bytes = static_cast<const unsigned char*>(data);
    // A sum of words that are each mixed with their offset, so that no iteration depends on
    // another.
    std::uint64_t salt = splitmix::hash(size);
    std::uint64_t sum = 0;
    std::uint64_t word = 0;
    std::size_t i = 0;
    for (; i + 8 <= size; i += 8, salt += splitmix::step) {
        std::memcpy(&word, bytes + i, 8);
        sum += splitmix::hash(salt ^ word);
    }
    for (word = 0; i < size; ++i) {
        word = word << 8 | bytes[i];
    }
    return splitmix::hash(sum + splitmix::hash(salt ^ word));
}

template <hashable T>
std::uint64_t compute_hash(const T& value) {
    if constexpr (has_hash_member<T>) {
        return splitmix::hash(static_cast<std::uint64_t>(value.hash()));
    } else if constexpr (hashed_as_bytes<T>) {
        return hash_bytes(&value, sizeof value);
    } else if constexpr (any_tuple<T>) {
        std::uint64_t hash = 0;
        for_each_index<std::tuple_size_v<T>>([&](auto k) {
            hash = splitmix::hash(hash + splitmix::step) + compute_hash(std::get<k>(value));
        });
        return hash;
    } else if constexpr (requires { value.words(); }) {
        return compute_hash(value.words());
    } else if constexpr (std::ranges::contiguous_range<const T> &&
                         hashed_as_bytes<std::ranges::range_value_t<const T>>) {
        return hash_bytes(std::ranges::data(value), std::span{value}.size_bytes());
    } else {
        std::uint64_t hash = 0;
        for (const std::ranges::range_value_t<const T>& item : value) {
            hash = splitmix::hash(hash + splitmix::step) + compute_hash(item);
        }
        return hash;
    }
}

template <std::destructible T>
constexpr bool can_compare() {
    // A standard container declares == whether or not its elements have one.
    if constexpr (is_bare_sequence<T>) {
        return can_compare<std::ranges::range_value_t<const T>>();
    } else if constexpr (any_tuple<T>) {
        return all_indices<std::tuple_size_v<T>>(
            [](auto k) { return can_compare<element_t<k, T>>(); });
    } else {
        return std::equality_comparable<T>;
    }
}

template <class T>
concept comparable = can_compare<std::remove_cvref_t<T>>();

template <comparable T>
bool are_genomes_equal(const T& a, const T& b) {
    if constexpr (any_tuple<T>) {
        return all_indices<std::tuple_size_v<T>>(
            [&](auto k) { return are_genomes_equal(std::get<k>(a), std::get<k>(b)); });
    } else if constexpr (std::equality_comparable<T>) {
        return a == b;
    } else {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }
}

/// Returns whether `compute_hash` calls a user's `hash()` for `T`, which may collide.
template <std::destructible T>
constexpr bool uses_custom_hash() {
    if constexpr (is_bare_sequence<T>) {
        return uses_custom_hash<std::ranges::range_value_t<const T>>();
    } else if constexpr (any_tuple<T>) {
        return !all_indices<std::tuple_size_v<T>>(
            [](auto k) { return !uses_custom_hash<element_t<k, T>>(); });
    } else {
        return has_hash_member<T>;
    }
}

/// Returns whether `are_genomes_identical` applies to `T`.
template <std::destructible T>
constexpr bool can_identify() {
    if constexpr (is_bare_sequence<T>) {
        return can_identify<std::ranges::range_value_t<const T>>();
    } else if constexpr (any_tuple<T>) {
        return all_indices<std::tuple_size_v<T>>(
            [](auto k) { return can_identify<element_t<k, T>>(); });
    } else {
        return std::equality_comparable<T> || std::is_trivially_copyable_v<T>;
    }
}

template <class T>
concept identifiable = can_identify<std::remove_cvref_t<T>>();

/// As `are_genomes_equal`, and by their bytes for plain data without `==`. Padding can make that
/// false for equal genomes, but nothing makes it true for different ones.
template <identifiable T>
bool are_genomes_identical(const T& a, const T& b) {
    if constexpr (comparable<T>) {
        return are_genomes_equal(a, b);
    } else if constexpr (any_tuple<T>) {
        return all_indices<std::tuple_size_v<T>>(
            [&](auto k) { return are_genomes_identical(std::get<k>(a), std::get<k>(b)); });
    } else if constexpr (is_bare_sequence<T>) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                          [](const auto& x, const auto& y) { return are_genomes_identical(x, y); });
    } else {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): see above
        return std::memcmp(&a, &b, sizeof a) == 0;
    }
}

}  // namespace antiphase::detail
