#pragma once

#include <antiphase/algorithms/decorators/restarts.hpp>
#include <antiphase/algorithms/defaults/multi_objective_default.hpp>
#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/operators/crossover/subtree_crossover.hpp>
#include <antiphase/operators/mutation/tree_mutation.hpp>
#include <antiphase/operators/selection/size_dominance.hpp>
#include <antiphase/operators/survival/size_niching.hpp>

#include <algorithm>
#include <cstddef>

// The default algorithms for expression trees.
namespace antiphase {
namespace detail {

inline constexpr int tree_tournament_size = 4;

template <tree_space Space, selection_policy Selection, survival_policy Survival>
auto make_tree_ga(const Space& space, const Selection& selection, const Survival& survival) {
    const ga_parameters<Space> settings{.method = "size-niched GP", .crossover_rate = 0.5};
    return ga_recipe{space,   settings, selection, subtree_crossover{}, mixed_tree_mutation{0.6},
                     survival};
}

}  // namespace detail

/// The optimizer of `default_recipe` for trees: an elitist GA with a niche for each size, restarted
/// twice as large on stagnation.
template <tree_space Space>
auto make_default_optimizer(const Space& space, const start_genomes<Space>& start) {
    constexpr int max_stagnant_generations = 200;
    const auto base =
        detail::make_tree_ga(space, detail::size_dominance_tournament{detail::tree_tournament_size},
                             detail::size_niching{});
    const auto algorithm =
        base.population(std::max(base.population(), start.size())).start_from(start.get_genomes());
    return with_restarts(algorithm, max_stagnant_generations, /*growth=*/2).make_optimizer({});
}

/// The default recipe for several objectives on trees.
template <search_space Space>
    requires tree_space<Space>
auto default_front_recipe(const Space& space) {
    return front_recipe{detail::make_tree_ga(space, tournament{detail::tree_tournament_size},
                                             detail::pareto_size_niching{})};
}

}  // namespace antiphase
