#pragma once

#include "settings/recipes.hpp"
#include "settings/stop_signals.hpp"
#include "solve/request.hpp"

#include <antiphase/observers/progress_line.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

// Converts the options of `lab solve` to run options.
namespace lab {

/// Problem-specific stopping criteria.
struct early_stopping {
    std::optional<double> target{};
    /// The maximum number of generations without improvement. Applies only if the command line sets
    /// no limit.
    std::optional<ga::count> stagnation{};
};

inline ga::run_options make_run_options(const solve_request& request,
                                        const early_stopping& stopping) {
    const bool has_count_limit = request.generations || request.evaluations;
    std::optional<double> seconds = request.seconds || has_count_limit ? request.seconds : 10.0;
    if (seconds > 0) {  // an invalid value is passed on unchanged, for the library to report
        seconds = std::max(0.0, *seconds - request.get_elapsed_seconds());
    }
    return {.generations = request.generations,
            .evaluations = request.evaluations,
            .target = stopping.target,
            .time = seconds,
            .threads = request.threads,
            .stagnation = request.seconds || has_count_limit ? std::nullopt : stopping.stagnation};
}

/// Reading the file and creating the initial population count towards the time limit.
template <ga::recipe Recipe, ga::callable Problem>
auto run_within_limits(const Recipe& recipe, const Problem& problem, const solve_request& request,
                       const early_stopping& stopping = {}, ga::goal direction = Problem::aim) {
    ga::engine engine{recipe, direction, request.seed ? *request.seed : ga::random_seed(),
                      ga::budget_of(make_run_options(request, stopping))};
    ga::run_options options = make_run_options(request, stopping);
    options.stop = &install_stop_handlers();
    return ga::run(engine, problem, options, ga::progress_line{});
}

template <ga::recipe Recipe>
Recipe apply_population_size(const Recipe& recipe, const solve_request& request) {
    return request.population ? recipe.population(*request.population) : recipe;
}

}  // namespace lab
