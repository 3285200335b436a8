#pragma once

#include <antiphase/algorithms/decorators/islands.hpp>
#include <antiphase/algorithms/optimize.hpp>
#include <antiphase/mpi/distributed_islands.hpp>
#include <antiphase/mpi/master_coordinator.hpp>
#include <antiphase/mpi/master_worker_evaluator.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

namespace antiphase {
namespace detail {

template <class T>
inline constexpr bool is_island_recipe = false;

template <recipe Recipe>
inline constexpr bool is_island_recipe<islands<Recipe>> = true;

/// Returns the seed of the run.
/// @throws invalid_setting if this rank's budget differs from rank 0's
inline std::uint64_t agree_on_options(mpi::channel& channel, const run_options& options) {
    const budget local_budget = budget_of(options);
    budget root_budget = local_budget;
    std::uint64_t seed = options.seed ? *options.seed : random_seed();
    broadcast_values(channel, seed, root_budget);
    if (local_budget.evaluations != root_budget.evaluations ||
        local_budget.generations != root_budget.generations) {
        throw_error(
            "run_options.evaluations or .generations differs from rank 0's, but must be the same");
    }
    return seed;
}

/// Drives rank 0's engine with the other ranks as workers. Only rank 0's return value has a
/// meaning.
template <callable Engine, callable F, callable... Observers>
stop_reason drive_master_worker(mpi::channel& channel, Engine& run, F& fitness,
                                const run_options& options, Observers&... observers) {
    static_assert(check_fitness<typename Engine::space_type, F>());
    master_worker_evaluator workers{channel, run.space(), fitness, options};
    master_coordinator coordinator{channel, workers.get_dispatcher(), run};
    if (channel.get_rank() == 0) {
        return drive_engine(run, fitness, workers, coordinator, options, observers...);
    }
    coordinator.share_initial_state();
    return stop_reason::none;
}

/// Returns the result of rank 0's engine on every rank.
template <callable Engine, callable F>
auto share_result(mpi::channel& channel, Engine& run, F& fitness, stop_reason reason) {
    // An optimizer without serializable state has this count only on rank 0.
    std::uint64_t overflow_count = run.get_core().optimizer->get_status().overflow_count;
    broadcast_values(channel, reason, overflow_count);
    broadcast_engine(channel, run);
    const auto guard_messages = channel.exchange_messages(get_last_error(fitness));
    try {
        auto result = run.result(reason);
        result.overflows = overflow_count;
        return result;
    } catch (const no_result&) {
        for (const std::string& message : guard_messages) {
            if (!message.empty()) {
                throw_error<no_result>(
                    "there is no result: every evaluation failed, the last because: {}", message);
            }
        }
        throw;
    }
}

}  // namespace detail

namespace mpi {

/// As `antiphase::optimize`, on MPI ranks. Every rank must call it with the same arguments, and
/// gets the result of one process with the same seed.
/// @param communicator the participating ranks
/// @param problem a recipe or a space; `islands` are distributed, and otherwise the evaluations are
/// @param direction a `goal`, or a list of them for several objectives
/// @param fitness any form of fitness function
/// @param options `threads` and `executor` apply within each rank; `stop` on any rank ends the run
/// @param observers they run on rank 0
/// @throws remote_error if another rank threw an exception; that rank throws the original
/// @throws invalid_setting for a bad setting, or for threads that MPI's thread level forbids
/// @throws no_result if every evaluation failed
/// @throws std::logic_error if MPI is not initialized, or may not be called from this thread
template <task Task, direction_type Direction = goals, callable F, callable... Observers>
auto optimize(MPI_Comm communicator, const Task& problem, const Direction& direction, F&& fitness,
              const run_options& options = {}, Observers&&... observers) {
    if constexpr (detail::has_observations<Task>) {
        return mpi::optimize(communicator, problem.task, direction, fitness, options, observers...,
                             problem.loader);
    } else {
        return detail::call_collectively(communicator, [&](channel& ranks) {
            const std::uint64_t seed = detail::agree_on_options(ranks, options);
            if constexpr (detail::is_island_recipe<Task>) {
                const detail::rank_placement placement{ranks, problem.size()};
                engine state{problem.with_placement(placement), direction, seed,
                             detail::get_initial_plan(options)};
                return detail::share_result(
                    ranks, state, fitness,
                    detail::drive_islands(ranks, state, placement, fitness, options, observers...));
            } else {
                engine state{detail::choose_recipe<Direction>(problem, fitness, observers...),
                             direction, seed, detail::get_initial_plan(options)};
                return detail::share_result(
                    ranks, state, fitness,
                    detail::drive_master_worker(ranks, state, fitness, options, observers...));
            }
        });
    }
}

/// As `mpi::optimize`, with every objective minimised.
/// @param communicator, problem, fitness, options, observers as for `mpi::optimize`
/// @throws remote_error, invalid_setting, no_result, std::logic_error as `mpi::optimize` does
template <task Task, callable F, callable... Observers>
auto minimize(MPI_Comm communicator, const Task& problem, F&& fitness,
              const run_options& options = {}, Observers&&... observers) {
    return mpi::optimize(
        communicator, problem,
        detail::resolve_direction<Task, std::remove_reference_t<F>>(goal::minimize), fitness,
        options, observers...);
}

/// As `mpi::optimize`, with every objective maximised.
/// @param communicator, problem, fitness, options, observers as for `mpi::optimize`
/// @throws remote_error, invalid_setting, no_result, std::logic_error as `mpi::optimize` does
template <task Task, callable F, callable... Observers>
auto maximize(MPI_Comm communicator, const Task& problem, F&& fitness,
              const run_options& options = {}, Observers&&... observers) {
    return mpi::optimize(
        communicator, problem,
        detail::resolve_direction<Task, std::remove_reference_t<F>>(goal::maximize), fitness,
        options, observers...);
}

}  // namespace mpi
}  // namespace antiphase
