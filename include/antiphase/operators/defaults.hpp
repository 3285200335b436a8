#pragma once

#include <antiphase/operators/combined.hpp>
#include <antiphase/operators/crossover/permutation_crossover.hpp>
#include <antiphase/operators/crossover/point_crossover.hpp>
#include <antiphase/operators/crossover/real_crossover.hpp>
#include <antiphase/operators/crossover/splicing.hpp>
#include <antiphase/operators/crossover/uniform_crossover.hpp>
#include <antiphase/operators/mutation/bit_flip.hpp>
#include <antiphase/operators/mutation/gene_mutation.hpp>
#include <antiphase/operators/mutation/reordering.hpp>
#include <antiphase/operators/mutation/resizing.hpp>
#include <antiphase/spaces/custom.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>

// The default operators of `simple_ga`. A user-defined space adds overloads in its own namespace.
namespace antiphase {

/// Two-point crossover.
inline two_point default_crossover(const bits& /*space*/) { return {}; }
/// Bit-flip mutation at the rate 1 / length, and at most 0.5.
inline bit_flip default_mutation(const bits& space) {
    return bit_flip{std::min(0.5, 1 / static_cast<double>(space.size()))};
}

/// Simulated binary crossover with eta = 15.
inline sbx default_crossover(const reals& /*space*/) { return sbx{15}; }
/// Polynomial mutation with eta = 20, at the rate 1 / length.
inline polynomial default_mutation(const reals& /*space*/) { return polynomial{20}; }

/// The crossover of reals.
sbx default_crossover(const std::derived_from<box<float>> auto& /*space*/) { return sbx{15}; }

/// The mutation of reals.
polynomial default_mutation(const std::derived_from<box<float>> auto& /*space*/) {
    return polynomial{20};
}

/// `parameter_mutation` with its default settings.
inline parameter_mutation default_mutation(const mixed_genes& /*space*/) {
    return parameter_mutation{};
}

/// Uniform crossover.
auto default_crossover(const integer_space auto& /*space*/) { return uniform{}; }
/// Random resetting or creep with equal probability, since integers may be categorical or ordinal.
auto default_mutation(const integer_space auto& space) {
    const double rate = std::min(0.5, 1 / static_cast<double>(space.size()));
    return one_of{weighted{1, reset{rate}}, weighted{1, creep{2, rate}}};
}

/// Partially mapped crossover. Order crossover is too disruptive for binary tournament selection.
auto default_crossover(const permutation_space auto& /*space*/) {
    return partially_mapped_crossover{};
}
/// Inversion at the rate 0.1.
auto default_mutation(const permutation_space auto& /*space*/) { return inversion{0.1}; }

/// Similar-length crossover, which does not cause bloat.
auto default_crossover(const variable_length_space auto& /*space*/) {
    return similar_length_crossover{};
}
/// Random resetting, followed by gene insertion and gene deletion at the rate 0.1.
template <variable_length_space Space>
auto default_mutation(const Space& /*space*/) {
    return in_turn{reset{}, gene_insertion{0.1}, gene_deletion{0.1}};
}

/// The crossover of a `custom` space. An invalid one is replaced by a no-op, so that the static
/// assertion is the only compile error.
template <generator Init, std::copy_constructible Crossover, std::copy_constructible Mutation>
auto default_crossover(const custom<Init, Crossover, Mutation>& space) {
    constexpr bool is_valid = crossover_for<Crossover, custom<Init, Crossover, Mutation>>;
    static_assert(is_valid,
                  "a crossover must be callable as (T& child, T& child, antiphase::rng&), changing "
                  "both in place, or as (const T&, const T&, antiphase::rng&), returning a child");
    if constexpr (is_valid) {
        return space.crossover();
    } else {
        return [](auto&, auto&, rng&) {};
    }
}
/// The mutation of a `custom` space; an invalid one is treated as in `default_crossover`.
template <generator Init, std::copy_constructible Crossover, std::copy_constructible Mutation>
auto default_mutation(const custom<Init, Crossover, Mutation>& space) {
    constexpr bool is_valid = mutation_for<Mutation, custom<Init, Crossover, Mutation>>;
    static_assert(is_valid,
                  "a mutation must be callable as (T& child, antiphase::rng&), changing it in "
                  "place, or return the changed child");
    if constexpr (is_valid) {
        return space.mutation();
    } else {
        return [](auto&, rng&) {};
    }
}

}  // namespace antiphase
