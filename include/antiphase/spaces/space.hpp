#pragma once

#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/genome_range.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace antiphase {

/// A set of genomes that operators work on directly. It owns the way they are stored.
template <class S>
concept genotype_space = std::copy_constructible<S> && genome_store<typename S::store> &&
                         requires(const S& space, typename S::store& store,
                                  const typename S::value& genome, rng& random) {
                             { space.make_store(std::size_t{}) } -> std::same_as<typename S::store>;
                             { space.genome_bytes() } -> std::same_as<std::size_t>;
                             space.randomize(genome_range{store}, random);
                             // Throws if an external genome is not in the space.
                             space.check(genome);
                             // Brings a genome back into the space after a user's operator,
                             // or throws.
                             space.conform(store[0]);
                             { space.own(store[0]) } -> std::same_as<typename S::value>;
                         };

/// A space whose genomes are kept and varied in one form and evaluated in another.
template <class S>
concept coded_space =
    genotype_space<typename S::genotype> && genome_store<typename S::store> &&
    requires(const S& space, typename S::store& decoded, const typename S::genotype::store& coded,
             const typename S::value& genome) {
        { space.genes() } -> std::same_as<const typename S::genotype&>;
        { space.make_store(std::size_t{}) } -> std::same_as<typename S::store>;
        { space.genome_bytes() } -> std::same_as<std::size_t>;
        space.decode(genome_range{coded}, decoded);
        { space.encode(genome) } -> std::same_as<typename S::genotype::value>;
        { space.own(decoded[0]) } -> std::same_as<typename S::value>;
    };

template <class S>
concept search_space = coded_space<S> || genotype_space<S>;

/// The space that operators see.
template <search_space Space>
const auto& genes_of(const Space& space) {
    if constexpr (coded_space<Space>) {
        return space.genes();
    } else {
        return space;
    }
}

template <search_space Space>
using genotype_t = std::remove_cvref_t<decltype(genes_of(std::declval<const Space&>()))>;

/// What a fitness function receives.
template <search_space Space>
using view_t = typename genome_range<const typename Space::store>::reference;

/// What a user's operator receives.
template <search_space Space>
using edit_t = typename genome_range<typename genotype_t<Space>::store>::reference;

namespace detail {

/// Applies the limits of a space that operators need not know, such as a maximum length, after
/// each operator. Returns the number of overflows.
template <genotype_space Space>
std::size_t settle(const Space& space, genome_range<typename Space::store> genomes, rng& random) {
    if constexpr (requires { space.settle(genomes, random); }) {
        return space.settle(genomes, random);
    } else {
        return 0;
    }
}

/// Applies the user's repair function, if the space has one, just before evaluation.
template <genotype_space Space>
void repair(const Space& space, genome_range<typename Space::store> genomes, rng& random) {
    if constexpr (requires { space.repair(genomes, random); }) {
        space.repair(genomes, random);
    }
}

}  // namespace detail
}  // namespace antiphase
