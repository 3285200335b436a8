#pragma once

// As algorithms/usage_errors.hpp, for the functions that take a communicator.

#include <antiphase/algorithms/usage_errors.hpp>
#include <antiphase/mpi/optimize.hpp>

#define ANTIPHASE_ARGUMENT_ORDER                                                               \
    "write mpi::minimize(communicator, space, fitness) or mpi::optimize(communicator, space, " \
    "goal, fitness), with the arguments in that order"
#define ANTIPHASE_MISSING_OPTIONS                                                               \
    "run_options come before the observers, as in mpi::minimize(communicator, space, fitness, " \
    "{}, observer)"

namespace antiphase::detail {

/// Makes an overload a worse match than the serial function, which a using-directive may also name.
struct any_argument {
    any_argument(const auto& /*argument*/) {}
};

}  // namespace antiphase::detail

namespace antiphase::mpi {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"

// The communicator is missing.
template <task Task, callable... Rest>
void minimize(const Task&, detail::any_argument, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);
template <task Task, callable... Rest>
void maximize(const Task&, detail::any_argument, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);
template <task Task, direction_type Direction = goals, callable... Rest>
void optimize(const Task&, const Direction&, detail::any_argument, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);

// Two arguments are swapped.
template <detail::non_task F, task Task, callable... Rest>
void minimize(MPI_Comm, const F&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);
template <detail::non_task F, task Task, callable... Rest>
void maximize(MPI_Comm, const F&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);
template <detail::non_task F, task Task, direction_type Direction = goals, callable... Rest>
void optimize(MPI_Comm, const F&, const Direction&, const Task&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);
template <task Task, detail::non_direction F, direction_type Direction = goals, callable... Rest>
void optimize(MPI_Comm, const Task&, const F&, const Direction&, const run_options& = {},
              Rest&&...) = delete (ANTIPHASE_ARGUMENT_ORDER);

template <task Task, callable F, detail::non_options Observer, callable... Rest>
void minimize(MPI_Comm, const Task&, F&&, Observer&&,
              Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);
template <task Task, callable F, detail::non_options Observer, callable... Rest>
void maximize(MPI_Comm, const Task&, F&&, Observer&&,
              Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);
template <task Task, direction_type Direction = goals, callable F, detail::non_options Observer,
          callable... Rest>
void optimize(MPI_Comm, const Task&, const Direction&, F&&, Observer&&,
              Rest&&...) = delete (ANTIPHASE_MISSING_OPTIONS);

#pragma GCC diagnostic pop

}  // namespace antiphase::mpi

#undef ANTIPHASE_ARGUMENT_ORDER
#undef ANTIPHASE_MISSING_OPTIONS
