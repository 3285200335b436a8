#pragma once

#include <antiphase/detail/has_member.hpp>

#include <concepts>
#include <cstddef>

namespace antiphase::detail {

ANTIPHASE_DEFINE_HAS_MEMBER(reserve);

/// Calls `policy.reserve(argument)` if the policy has that member, so that it can allocate before
/// the first step.
/// @param argument the population size for a selection, scaling or survival; the space for a
///     crossover or mutation
template <std::copy_constructible Policy, std::copy_constructible Argument>
void reserve(Policy& policy, const Argument& argument) {
    if constexpr (requires { policy.reserve(argument); }) {
        policy.reserve(argument);
    } else if constexpr (std::integral<Argument>) {
        static_assert(
            !has_member_reserve<Policy>,
            "reserve of a selection or survival must be callable as (std::size_t population_size)");
    } else {
        static_assert(!has_member_reserve<Policy>,
                      "reserve of a crossover or mutation must be callable as (const Space&)");
    }
}

}  // namespace antiphase::detail
