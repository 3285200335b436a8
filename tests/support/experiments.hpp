#pragma once

#include "support/testing.hpp"

#include <antiphase/experiment.hpp>
#include <antiphase/runtime/any_fitness.hpp>
#include <antiphase/runtime/any_recipe.hpp>

#include <string>
#include <vector>

/// One type for all problems, so that the runner is compiled once.
using bit_problem = ga::test_problem<ga::bits, ga::any_fitness<ga::bits>>;

inline bit_problem make_one_max(int size) {
    return {"OneMax", ga::bits{size}, ones, ga::goal::maximize};
}

inline auto make_ga(const ga::bits& space, double p_m) {
    return ga::simple_ga(space)
        .population(10)
        .elites(1)
        .crossover(ga::one_point{}, 0.5)
        .mutation(ga::bit_flip{p_m});
}

inline auto make_rate_grid(std::vector<double> rates) {
    return ga::grid{make_ga, ga::axis{"p_m", std::move(rates)}};
}

/// Synthetic runs with the given `best` values.
inline ga::cell make_cell(const std::string& name, const std::vector<double>& bests) {
    ga::cell result{{name}};
    for (const double best : bests) {
        result.runs.push_back({.best = best, .evaluations = 100, .curve = {{1, 99}, {50, best}}});
    }
    return result;
}
