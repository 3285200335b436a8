#include "target_problem.hpp"

#include <pagmo/algorithms/sade.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

namespace {

using pagmo::vector_double;

struct stop_signal {
    std::uint64_t evaluation_count;
};

struct counted_problem {
    const target_problem* problem = nullptr;
    std::uint64_t* call_count = nullptr;

    vector_double fitness(const vector_double& x) const {
        antiphase::bit_string genome{problem->bit_function ? x.size() : 0};
        for (std::size_t i = 0; i < genome.size(); ++i) {
            genome.set(i, x[i] != 0);
        }
        const double value =
            problem->bit_function ? problem->bit_function(genome) : problem->real_function(x);
        if (++*call_count == problem->get_budget() || value <= problem->target) {
            throw stop_signal{value <= problem->target ? *call_count : unsolved};
        }
        return {value};
    }
    std::pair<vector_double, vector_double> get_bounds() const {
        return {vector_double(problem->variable_count, problem->bounds.low),
                vector_double(problem->variable_count, problem->bounds.high)};
    }
    std::size_t get_nix() const { return problem->bit_function ? problem->variable_count : 0; }
};

}  // namespace

// Uses pagmo's default settings, except that sade's tolerances would stop it before the target.
std::uint64_t count_pagmo_evaluations(const target_problem& problem, bool use_sade, unsigned seed) {
    std::uint64_t call_count = 0;
    try {
        const pagmo::population initial_population{
            pagmo::problem{counted_problem{&problem, &call_count}}, 100, seed};
        if (use_sade) {
            pagmo::sade{1'000'000, 2, 1, 0, 0, false, seed}.evolve(initial_population);
        } else {
            pagmo::sga sga{1'000'000};
            sga.set_seed(seed);
            sga.evolve(initial_population);
        }
    } catch (const stop_signal& signal) {
        return signal.evaluation_count;
    }
    return unsolved;
}
