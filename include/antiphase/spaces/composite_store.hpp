#pragma once

#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/genome_range.hpp>
#include <antiphase/spaces/space.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace antiphase {

namespace detail {

/// A store whose rows have no genome until one is assigned.
template <class Store>
concept has_optional_rows = requires(const Store& store) { store.holds(0); };

}  // namespace detail

/// Stores composite genomes by part: genome i is row i of one store for each part. A part's
/// operators therefore run on its own store, with no copy.
template <genome_store... Stores>
struct composite_store {
    std::tuple<Stores...> parts;

    /// Returns the number of genomes.
    std::size_t size() const { return std::get<0>(parts).size(); }

    /// Returns a `std::tuple` of the views of one genome's parts.
    /// @param index Less than `size()`.
    auto operator[](std::size_t index) { return get_views(parts, index); }
    auto operator[](std::size_t index) const { return get_views(parts, index); }

    /// Overwrites one genome.
    /// @param index Less than `size()`.
    /// @param genome A view or a value for each part.
    template <detail::tuple_of_size<sizeof...(Stores)> Genome>
    void assign(std::size_t index, const Genome& genome) {
        detail::for_each_index<sizeof...(Stores)>(
            [&](auto k) { std::get<k>(parts).assign(index, std::get<k>(genome)); });
    }

    /// Returns whether every part of a genome has been assigned.
    /// @param index Less than `size()`.
    bool holds(std::size_t index) const
        requires(detail::has_optional_rows<Stores> || ...)
    {
        return detail::all_indices<sizeof...(Stores)>([&](auto k) {
            if constexpr (requires { std::get<k>(parts).holds(index); }) {
                return std::get<k>(parts).holds(index);
            } else {
                return true;
            }
        });
    }

private:
    ANTIPHASE_INLINE static auto get_views(auto& stores, std::size_t index) {
        return detail::map_indices<sizeof...(Stores)>(
            [&](auto k) ANTIPHASE_INLINE -> decltype(auto) { return std::get<k>(stores)[index]; });
    }
};

namespace detail {

/// The decoded genomes of a composite that has a coded part.
template <search_space... Parts>
struct decoded_composite_store : composite_store<typename Parts::store...> {
    std::size_t gene_count;  ///< in the decoded parts that have a fixed length

    std::size_t length() const { return gene_count; }
};

/// Returns part `Index` of each of `genomes`.
template <std::size_t Index, genome_store Store>
auto get_part_range(genome_range<Store> genomes) {
    return genome_range{std::get<Index>(genomes.store().parts), genomes.first(), genomes.size()};
}

}  // namespace detail

}  // namespace antiphase
