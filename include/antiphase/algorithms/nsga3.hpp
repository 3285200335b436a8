#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/operators/selection/feasibility_tournament.hpp>
#include <antiphase/operators/survival/reference_point_survival.hpp>

#include <concepts>

namespace antiphase {

/// Returns NSGA-III, the recipe for three or more objectives (Deb and Jain, 2014). The reference
/// directions are generated for the size of the population. On reals the crossover is `sbx{30}`,
/// which clamps children to the bounds.
template <search_space Space>
auto nsga3(const Space& space) {
    auto base = simple_ga(space)
                    .named("NSGA-III")
                    .crossover_rate(1)
                    .selection(feasibility_tournament{})
                    .survival(reference_point_survival{});
    if constexpr (std::same_as<std::remove_cvref_t<decltype(base.crossover())>, sbx>) {
        return base.crossover(sbx{30});
    } else {
        return base;
    }
}

/// Returns NSGA-III with the given reference directions, and one individual for each.
/// @throws invalid_setting as `reference_point_survival` does
template <search_space Space>
auto nsga3(const Space& space, const point_list& directions) {
    return nsga3(space)
        .survival(reference_point_survival{directions})
        .population(directions.size());
}

}  // namespace antiphase
