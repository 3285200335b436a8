#pragma once

#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/engine/engine.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

/// A pair, or a struct of two members, of a genome and what the fitness function returned for it.
template <class T>
concept observation = std::copy_constructible<T> && std::is_class_v<T>;

/// An observer that gives a run the observations that it lacks. It comes after any checkpoint.
template <observation Observation>
struct observation_loader {
    std::vector<Observation> observations;

    void add_to(auto& run) const {
        for (std::size_t i = std::as_const(run).get_core().observation_count;
             i < observations.size(); ++i) {
            const auto& [genome, value] = observations[i];
            try {
                run.add_observation(genome, value);
            } catch (const invalid_setting& error) {
                throw_error("observation {}: {}", i, error.what());
            }
        }
    }

    std::shared_ptr<void> resume(auto& run, auto&... /*others*/) const {
        add_to(run);
        return nullptr;
    }

    void operator()(const auto& /*run*/) const {}
};

template <class T>
concept plain_task = recipe<T> || search_space<T>;

}  // namespace detail

/// What `with_observations` returns. It is not itself a recipe, so a decorator cannot drop the
/// observations: apply decorators first.
template <detail::plain_task Task, detail::observation Observation>
struct [[nodiscard]] observed_task {
    using task_type = Task;

    Task task;
    detail::observation_loader<Observation> loader;
};

namespace detail {

template <plain_task Task>
auto get_example_value(const Task& problem) {
    if constexpr (recipe<Task>) {
        return get_example_value(problem.space());
    } else {
        return std::type_identity<typename Task::value>{};
    }
}

template <plain_task Task>
using task_value_t = typename decltype(get_example_value(std::declval<const Task&>()))::type;

/// Returns `problem` with a cache, unless it is a default, which has one, or cannot have one.
template <plain_task Task>
auto ensure_cache(const Task& problem, [[maybe_unused]] std::size_t observation_count) {
    if constexpr (recipe<Task> && !requires { problem.for_noise(); }) {
        if constexpr (cacheable<view_t<genotype_t<typename Task::space_type>>>) {
            // The capacity is a setting of a checkpoint, so it changes rarely.
            return cached(problem, 100'000 * (1 + (observation_count + 50'000) / 100'000));
        } else {
            return problem;
        }
    } else {
        return problem;
    }
}

}  // namespace detail

/// Returns a task for `minimize`, `maximize` or `optimize`, or with a recipe also for an `engine`,
/// that knows earlier results before its first batch. They can be the result, are not counted in
/// `evaluations`, and are not evaluated again. A resumed run adds those beyond the number it has.
/// @param problem a recipe, which is wrapped in `cached`, or a space for the default algorithm
/// @param observations pairs of a genome, as `start_from` takes it, and what the function returned.
/// The run throws `invalid_setting`, before any evaluation, if one is not in the space.
template <detail::plain_task Task, std::ranges::input_range Observations = std::initializer_list<
                                       std::pair<detail::task_value_t<Task>, double>>>
auto with_observations(const Task& problem, const Observations& observations) {
    using element = std::ranges::range_value_t<Observations>;
    std::vector<element> copies(std::from_range, observations);
    auto task = detail::ensure_cache(problem, copies.size());
    return observed_task<decltype(task), element>{std::move(task), {std::move(copies)}};
}

template <recipe Recipe, detail::observation Observation, direction_type Direction>
engine(const observed_task<Recipe, Observation>&, const Direction&, std::uint64_t = 0,
       const budget& = {}) -> engine<Recipe, Direction>;

}  // namespace antiphase
