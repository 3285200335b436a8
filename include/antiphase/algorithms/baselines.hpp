#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/operators/mutation/neighbours.hpp>
#include <antiphase/operators/selection/random_selection.hpp>
#include <antiphase/operators/survival/mu_lambda.hpp>
#include <antiphase/operators/survival/replace_parent.hpp>

#include <cstddef>

// Algorithms to compare a GA with. Each is the GA with other policies, so every member of a GA
// recipe applies, and `mutation` chooses the neighbourhood.
namespace antiphase {
namespace detail {

/// A survival whose steps may be too small to count as generations.
template <survival_policy Survival>
struct with_fixed_generations : Survival {
    explicit with_fixed_generations(const Survival& survival) : Survival{survival} {}
    /// Its `survive` is known to be `accepts_child` for each child, if it has that.
    static constexpr bool is_local_search = true;

    static std::size_t generation_size(std::size_t /*population*/) {
        return generation_counter::default_size;
    }
};

template <search_space Space, survival_policy Survival>
auto make_local_search(const Space& space, const char* name, const Survival& survival) {
    return simple_ga(space)
        .named(name)
        .population(1)
        .selection(random_pairing{})
        .crossover(no_crossover{})
        .mutation(default_neighbour(genes_of(space)))
        .survival(with_fixed_generations{survival});
}

}  // namespace detail

/// Returns random search: independent, uniformly random genomes.
template <search_space Space>
auto random_search(const Space& space) {
    return simple_ga(space).named("random search").crossover(no_crossover{}).mutation(redraw{});
}

/// Returns hill climbing, which moves to a random neighbour unless it is worse.
template <search_space Space>
auto hill_climbing(const Space& space) {
    return detail::make_local_search(space, "hill climbing", replace_parent{});
}

/// Returns beam search, which keeps the best `width` of its genomes and of `neighbours` random
/// neighbours of each.
/// @throws invalid_setting if either is 0, or their product exceeds 10^9
template <search_space Space>
auto beam_search(const Space& space, count width = 10, count neighbours = 10) {
    const std::size_t beam_width = width.checked("beam width", 1, detail::max_population);
    const mu_plus_lambda survival{
        beam_width * neighbours.checked("neighbours", 1, detail::max_population / beam_width)};
    return detail::make_local_search(space, "beam search", survival).population(beam_width);
}

/// Returns simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), with a temperature that
/// adapts so that worse neighbours are accepted less often as the budget is used.
template <search_space Space>
auto simulated_annealing(const Space& space) {
    return detail::make_local_search(space, "simulated annealing", annealing{});
}

/// @param temperature a control or a constant, in the units of the fitness
/// @throws invalid_setting if it is negative or not finite
template <search_space Space, control Temperature>
auto simulated_annealing(const Space& space, const Temperature& temperature) {
    return detail::make_local_search(space, "simulated annealing", metropolis{temperature});
}

template <search_space Space>
auto simulated_annealing(const Space& space, double temperature) {
    return simulated_annealing(space, [temperature](const progress&) { return temperature; });
}

}  // namespace antiphase
