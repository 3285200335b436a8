#pragma once

#include <antiphase/detail/assert.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

// Set operations on ascending lists of distinct items.
namespace antiphase::detail {

inline constexpr std::uint32_t no_item = UINT32_MAX;

/// A mutable list of items: a span of fixed size, or a vector.
template <class List>
concept item_list =
    std::same_as<List, std::span<std::uint32_t>> || std::same_as<List, std::vector<std::uint32_t>>;

/// Returns the number of items that two ascending sequences have in common.
inline std::size_t count_common_items(std::span<const std::uint32_t> a,
                                      std::span<const std::uint32_t> b) {
    std::size_t common_count = 0;
    for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        const std::uint32_t x = a[i];
        const std::uint32_t y = b[j];
        common_count += x == y ? 1U : 0U;
        i += x <= y ? 1U : 0U;
        j += y <= x ? 1U : 0U;
    }
    return common_count;
}

/// Returns the item that has `rank` smaller ones among those that are not in `subset`.
inline std::uint32_t find_absent_item(std::span<const std::uint32_t> subset, std::size_t rank) {
    // There are subset[i] - i absent items below subset[i].
    std::size_t low = 0;
    for (std::size_t size = subset.size(); size > 0; size /= 2) {
        low += subset[low + size / 2] - (low + size / 2) <= rank ? size - size / 2 : 0;
    }
    return static_cast<std::uint32_t>(rank + low);
}

/// Resizes a vector. A span must have that size already.
template <item_list List>
void resize_items(List& items, [[maybe_unused]] std::size_t size) {
    if constexpr (requires { items.resize(size); }) {
        items.resize(size);
    }
    ANTIPHASE_ASSERT(items.size() == size);
}

/// Removes a member and adds an absent item. For a vector, either may be `no_item`.
template <item_list List>
void replace_item(List& items, std::uint32_t removed_item, std::uint32_t added_item) {
    // `no_item` sorts last, so an addition and a removal are exchanges with an extra element.
    if (removed_item == no_item) {
        if (added_item == no_item) {
            return;
        }
        resize_items(items, items.size() + 1);
        items.back() = no_item;
    }
    const auto vacancy = std::lower_bound(items.begin(), items.end(), removed_item);
    const auto successor = std::lower_bound(items.begin(), items.end(), added_item);
    if (vacancy < successor) {
        *std::copy(vacancy + 1, successor, vacancy) = added_item;
    } else {
        std::copy_backward(successor, vacancy, vacancy + 1);
        *successor = added_item;
    }
    if (added_item == no_item) {
        resize_items(items, items.size() - 1);
    }
}

}  // namespace antiphase::detail
