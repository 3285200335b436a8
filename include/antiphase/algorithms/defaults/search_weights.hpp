#pragma once

#include <antiphase/detail/strict_double.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// The searches of the numeric portfolio, and how promising each is before it has had any success.
namespace antiphase::detail {

enum search_kind : std::size_t {
    by_sampling,
    by_surrogate,
    by_global_cma,
    by_local_cma,
    by_descent,
    by_neighbours,
    by_evolution,
    by_coordinates,
    by_noisy_cma,
    search_kind_count
};

inline constexpr std::array<std::string_view, search_kind_count> search_names{
    "random sample",
    "surrogate search",
    "CMA-ES",
    "CMA-ES",
    "quasi-Newton (SQP)",
    "neighbourhood search",
    "differential evolution (L-SHADE)",
    "coordinate search (Brent-STEP)",
    "CMA-ES"};

/// What the portfolio knows about its problem.
struct problem_traits {
    std::size_t dimension;
    std::uint64_t evaluations;
    std::uint64_t remaining_evaluations;
    bool is_discrete;  // in some variables
    bool is_smooth;    // in the others
    bool is_constrained;
    bool is_noisy;
    bool has_model;
    bool is_descending;
    bool may_be_separable;
};

/// Returns the relative weight of each search; 0 for one that does not apply.
inline std::array<strict_double, search_kind_count> compute_search_weights(
    const problem_traits& problem) {
    constexpr double high = 2;
    constexpr double medium = 1;
    constexpr double low = 0.15;
    // These are evaluations for each variable. A model of 100 points has little to add after the
    // first; differential evolution needs the second to converge, and so waits for the third.
    constexpr double surrogate_horizon = 50;
    constexpr double min_evolution_budget = 1500;
    constexpr double evolution_delay = 100;

    const strict_double age = strict_double{problem.evaluations} / problem.dimension;
    const strict_double budget =
        age + strict_double{problem.remaining_evaluations} / problem.dimension;
    std::array<strict_double, search_kind_count> weights{};
    if (problem.is_noisy) {
        weights[problem.has_model && budget <= surrogate_horizon ? by_surrogate : by_noisy_cma] = 1;
        return weights;
    }
    // Where a descent works, it does better what a model or a local CMA-ES would do.
    const bool prefers_descent = problem.is_smooth && !problem.is_discrete;
    if (problem.has_model) {
        weights[by_surrogate] =
            (prefers_descent ? medium : 2 * high) / (1 + square(age / surrogate_horizon));
    }
    weights[by_global_cma] = high;
    // Small steps and gradients from a random point cannot correct its discrete variables.
    weights[by_local_cma] = problem.is_smooth || problem.is_discrete ? low : high;
    if (problem.is_smooth || problem.is_descending) {
        weights[by_descent] = problem.is_constrained ? high : problem.is_discrete ? low : medium;
    }
    weights[by_neighbours] = medium / 2;
    if (budget > min_evolution_budget && age > evolution_delay) {
        weights[by_evolution] = problem.is_smooth || problem.is_discrete ? high : medium;
    }
    weights[by_coordinates] = problem.may_be_separable ? 2 * high : 0;
    return weights;
}

}  // namespace antiphase::detail
