#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/operators/selection/random_selection.hpp>
#include <antiphase/operators/survival/replace_parent.hpp>
#include <antiphase/problems/tsp/edge_assembly.hpp>
#include <antiphase/problems/tsp/greedy_tours.hpp>
#include <antiphase/problems/tsp/or_opt.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace antiphase::problems {

/// Returns a recipe for the TSP: EAX on random pairs, and `or_opt` at a low rate. A child competes
/// only with the parent that it was derived from, which preserves the diversity of edges.
/// @param problem The instance.
inline auto tour_ga(const travelling_salesman& problem) {
    const neighbour_lists neighbours{problem};
    const std::size_t n = problem.size();
    // A larger population finds shorter tours, but convergence takes O(n^2) time per individual.
    const std::size_t population_size = std::clamp<std::size_t>(3'000'000'000 / (n * n), 4, 200);
    // A step is not interruptible, so its offspring count is limited for large instances.
    const std::size_t offspring_count = 2 * std::max<std::size_t>(1, 10'000 / n);
    return simple_ga(greedy_tours{neighbours})
        .named("edge assembly GA")
        .population(population_size)
        .selection(random_pairing{})
        .crossover(edge_assembly{neighbours, 50}, 1)
        .mutation(or_opt{neighbours, 0.005, std::min<std::size_t>(n, 1000)})
        .survival(replace_parent{offspring_count});
}

}  // namespace antiphase::problems
