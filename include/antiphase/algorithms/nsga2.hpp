#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/operators/survival/pareto_survival.hpp>

namespace antiphase {

/// NSGA-II's selection. `pareto_survival` grades a population by front and crowding, so it is a
/// plain tournament.
using crowded_tournament = tournament;

/// Returns NSGA-II, the recipe for several objectives (Deb, Pratap, Agarwal and Meyarivan, 2002).
/// On reals the crossover is `sbx`, which clamps children to the bounds.
template <search_space Space>
auto nsga2(const Space& space) {
    return simple_ga(space)
        .named("NSGA-II")
        .crossover_rate(0.9)
        .selection(crowded_tournament{2})
        .survival(pareto_survival{});
}

}  // namespace antiphase
