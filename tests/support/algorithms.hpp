#pragma once

#include "support/real_problems.hpp"

#include <antiphase/runtime/any_recipe.hpp>

#include <string>
#include <vector>

template <ga::search_space Space>
struct named_recipe {
    std::string name;
    ga::any_recipe<Space> recipe;
};

/// Returns every single-objective algorithm for reals. All of them are asynchronous.
inline std::vector<named_recipe<ga::reals>> list_real_algorithms(const ga::reals& space) {
    return {{"GA", ga::simple_ga(space).population(12).elites(1)},
            {"CMA-ES", ga::cma_es(space)},
            {"differential evolution", ga::differential_evolution(space).population(12)},
            {"default", ga::default_recipe(space)},
            {"hill climbing", ga::hill_climbing(space)},
            {"annealing", ga::simulated_annealing(space)},
            {"beam search", ga::beam_search(space, 3, 4)},
            {"random search", ga::random_search(space).population(20)},
            {"user's optimizer", make_user_recipe<true>(space)}};
}

inline std::vector<named_recipe<ga::bits>> list_bit_algorithms(const ga::bits& space) {
    return {{"GA", ga::simple_ga(space).population(12).elites(1)},
            {"steady state", ga::simple_ga(space).population(12).survival(ga::steady_state{})},
            {"P3", ga::linkage_learning(space)}};
}
