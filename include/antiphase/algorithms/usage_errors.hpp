#pragma once

// Deleted overloads that match common mistakes, so that each gives one sentence and no list of
// candidates.

#include <antiphase/algorithms/optimize.hpp>

#include <concepts>

#define ANTIPHASE_SWAPPED_ARGUMENTS                                                             \
    "the space or recipe comes first and the fitness function after it, as in minimize(space, " \
    "fitness) or optimize(space, goal, fitness)"
#define ANTIPHASE_MISSING_OPTIONS \
    "run_options come before the observers, as in minimize(space, fitness, {}, observer)"

namespace antiphase {
namespace detail {

template <class T>
concept non_task = !task<T>;

template <class T>
concept non_direction = !direction_type<T>;

template <class T>
concept non_options = !std::convertible_to<T, run_options>;

}  // namespace detail

// A reason for a deletion is C++26, which both compilers accept in C++23.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"

template <detail::non_task F, task Task, callable... Rest>
void minimize(const F&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_SWAPPED_ARGUMENTS);
template <detail::non_task F, task Task, callable... Rest>
void maximize(const F&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_SWAPPED_ARGUMENTS);
template <detail::non_task F, task Task, direction_type Direction = goals, callable... Rest>
void optimize(const F&, const Direction&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_SWAPPED_ARGUMENTS);
template <task Task, detail::non_direction F, direction_type Direction = goals, callable... Rest>
void optimize(const Task&, const F&, const Direction&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_SWAPPED_ARGUMENTS);

template <task Task, callable F, detail::non_options Observer, callable... Rest>
void minimize(const Task&, F&&, Observer&&, Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);
template <task Task, callable F, detail::non_options Observer, callable... Rest>
void maximize(const Task&, F&&, Observer&&, Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);
template <task Task, direction_type Direction = goals, callable F, detail::non_options Observer,
          callable... Rest>
void optimize(const Task&, const Direction&, F&&, Observer&&,
              Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);
template <recipe Recipe, direction_type Direction, callable F, detail::non_options Observer,
          callable... Rest>
void run(engine<Recipe, Direction>&, F&&, Observer&&,
         Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);

#pragma GCC diagnostic pop

}  // namespace antiphase

#undef ANTIPHASE_SWAPPED_ARGUMENTS
#undef ANTIPHASE_MISSING_OPTIONS
