#pragma once

// The leaves of a composite are its parts, with each nested composite replaced by its own leaves.
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/composite.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace antiphase::detail {

/// Returns a tuple of references to the spaces of the leaves.
template <genotype_space Space>
auto get_leaves(const Space& space) {
    if constexpr (composite_space<Space>) {
        return std::apply([](const auto&... part) { return std::tuple_cat(get_leaves(part)...); },
                          space.get_parts());
    } else {
        return std::tuple<const Space&>{space};
    }
}

/// Returns a tuple of references to the stores of the leaves of `Space`.
template <genotype_space Space, genome_store Store>
auto get_leaf_stores(Store& genomes) {
    if constexpr (composite_space<Space>) {
        return apply_indices<Space::part_count>([&](auto... k) {
            return std::tuple_cat(get_leaf_stores<part_t<k, Space>>(std::get<k>(genomes.parts))...);
        });
    } else {
        return std::tuple<Store&>{genomes};
    }
}

template <genotype_space Space>
inline constexpr std::size_t leaf_count =
    std::tuple_size_v<decltype(get_leaves(std::declval<const Space&>()))>;

template <std::size_t Index, genotype_space Space>
using leaf_t = std::remove_cvref_t<
    std::tuple_element_t<Index, decltype(get_leaves(std::declval<const Space&>()))>>;

}  // namespace antiphase::detail
