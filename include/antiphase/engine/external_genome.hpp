#pragma once

#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <iterator>

namespace antiphase::detail {

/// Converts a genome from the form that the fitness function receives to the stored form.
/// @throws invalid_setting if it is not in the space
template <search_space Space, std::destructible Genome>
typename genotype_t<Space>::value encode_genome(const Space& space, const Genome& genome) {
    using value = typename Space::value;
    value owned = [&] {
        if constexpr (requires { value(space.own(genome)); }) {
            return space.own(genome);
        } else if constexpr (std::ranges::range<Genome> &&
                             !std::constructible_from<value, const Genome&>) {
            return value(std::ranges::begin(genome), std::ranges::end(genome));
        } else {
            return value(genome);
        }
    }();
    if constexpr (coded_space<Space>) {
        return space.encode(owned);
    } else {
        space.check(owned);
        return owned;
    }
}

}  // namespace antiphase::detail
