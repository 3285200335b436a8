#pragma once

#include <antiphase/algorithms/defaults/default_recipe.hpp>
#include <antiphase/algorithms/defaults/multi_objective_default.hpp>
#include <antiphase/algorithms/nsga2.hpp>
#include <antiphase/algorithms/observations.hpp>
#include <antiphase/engine/run.hpp>

#include <concepts>
#include <type_traits>

namespace antiphase {

namespace detail {

template <class T>
concept has_observations = requires(const T& problem) { problem.loader.observations; };

}  // namespace detail

/// A recipe, a space alone for the library to choose one, or either `with_observations`.
template <class T>
concept task = recipe<T> || search_space<T> || detail::has_observations<T>;

namespace detail {

/// Returns the recipe for a task, with what its observers attach to it.
template <direction_type Direction, callable F, task Task, callable... Observers>
auto resolve_recipe(const Task& problem, Observers&... observers) {
    if constexpr (requires { problem.for_noise(); }) {
        if constexpr (declared_noisy<std::remove_reference_t<F>, typename Task::space_type>) {
            return problem.for_noise();
        } else {
            return problem;
        }
    } else if constexpr (recipe<Task>) {
        return attach_observers(problem, observers...);
    } else if constexpr (std::same_as<Direction, goals>) {
        return attach_observers(default_front_recipe(problem), observers...);
    } else {
        return resolve_recipe<Direction, F>(default_recipe(problem));
    }
}

/// As `resolve_recipe`, but the default may depend on the structure of `fitness`.
template <direction_type Direction, task Task, callable F, callable... Observers>
auto choose_recipe(const Task& problem, [[maybe_unused]] F& fitness, Observers&... observers) {
    if constexpr (std::same_as<Direction, goal> && requires { default_recipe(problem, fitness); }) {
        return resolve_recipe<Direction, F>(default_recipe(problem, fitness), observers...);
    } else {
        return resolve_recipe<Direction, F>(problem, observers...);
    }
}

/// Returns `direction` as a `goal`, or as `goals` if the function has several objectives.
template <task Task, callable F>
auto resolve_direction(goal direction) {
    if constexpr (has_observations<Task>) {
        return resolve_direction<typename Task::task_type, F>(direction);
    } else if constexpr (recipe<Task>) {
        // An unsuitable function gets one error message, about itself.
        if constexpr (!fitness_for<F, typename Task::space_type> && multi_objective_recipe<Task>) {
            return goals{direction};
        } else {
            return resolve_direction<typename Task::space_type, F>(direction);
        }
    } else if constexpr (requires { requires several_objectives<outcome_t<F, Task>>; }) {
        return goals{direction};
    } else {
        return direction;
    }
}

}  // namespace detail

/// Runs to the first limit in `options`.
/// @param problem a recipe, or a space for the default algorithm
/// @param direction a `goal`, or a list of them for several objectives
/// @param observers each is called with the engine after every generation, or is a `stop_when`
/// @returns the best genome ever evaluated as a `result`, or the Pareto front as a `front_result`
/// @throws invalid_setting for a bad setting, before any evaluation
/// @throws no_result if every evaluation failed
template <task Task, direction_type Direction = goals, callable F, callable... Observers>
auto optimize(const Task& problem, const Direction& direction, F&& fitness,
              const run_options& options = {}, Observers&&... observers) {
    if constexpr (detail::has_observations<Task>) {
        return antiphase::optimize(problem.task, direction, fitness, options, observers...,
                                   problem.loader);
    } else {
        engine state{detail::choose_recipe<Direction>(problem, fitness, observers...), direction,
                     options.seed ? *options.seed : random_seed(),
                     detail::get_initial_plan(options)};
        return run(state, fitness, options, observers...);
    }
}

/// As `optimize`, with every objective minimised.
template <task Task, callable F, callable... Observers>
auto minimize(const Task& problem, F&& fitness, const run_options& options = {},
              Observers&&... observers) {
    return optimize(problem,
                    detail::resolve_direction<Task, std::remove_reference_t<F>>(goal::minimize),
                    fitness, options, observers...);
}

/// As `optimize`, with every objective maximised.
template <task Task, callable F, callable... Observers>
auto maximize(const Task& problem, F&& fitness, const run_options& options = {},
              Observers&&... observers) {
    return optimize(problem,
                    detail::resolve_direction<Task, std::remove_reference_t<F>>(goal::maximize),
                    fitness, options, observers...);
}

}  // namespace antiphase
