#pragma once

#include <antiphase/experiment/runner.hpp>
#include <antiphase/mpi/dispatcher.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

/// Executes an experiment's tasks through a `dispatcher`. Rank 0 owns the `run_store`.
class distributed_runner {
public:
    static experiment_results run_experiment(mpi::channel& channel, const experiment& plan) {
        check_same_plan(channel, plan);
        const bool is_root = channel.get_rank() == 0;
        const std::vector<cell_plan> no_cells;
        const experiment_options default_options;
        run_store store{is_root ? plan.cells_ : no_cells,
                        is_root ? plan.options_ : default_options};
        const auto execute_task = [&](std::size_t /*thread_index*/, const work_request& request,
                                      archive& output) {
            run_task task{};
            restore(task, request.bytes);
            if (std::optional<run_row> row = plan.execute_task(task)) {
                output(*row);
            }
        };
        dispatcher requests{channel, execute_task, {.stop = plan.options_.stop}};
        requests.start();
        for (auto tasks = store.plan_round(); !tasks.empty(); tasks = store.plan_round()) {
            execute_round(requests, tasks, store);
        }
        requests.shut_down();
        experiment_results results = plan.take_results(store);
        broadcast_values(channel, results.complete);
        return results;
    }

private:
    static void check_same_plan(mpi::channel& channel, const experiment& plan) {
        const std::uint64_t local_hash = compute_hash(
            plan.cells_ | std::views::transform(&cell_plan::key) | std::ranges::to<std::vector>());
        std::uint64_t root_hash = local_hash;
        broadcast_values(channel, root_hash);
        if (root_hash != local_hash) {
            throw_error("this rank's experiment differs from rank 0's, but must be the same");
        }
    }

    /// After an exception, it still records the runs that were in progress.
    static void execute_round(dispatcher& requests, std::vector<run_task>& tasks,
                              run_store& store) {
        for (std::size_t task_index = 0; task_index < tasks.size(); ++task_index) {
            requests.submit_request({task_index, serialize_to_bytes(tasks[task_index])});
        }
        std::exception_ptr first_error;
        while (const std::optional<work_reply> reply = requests.wait_for_reply()) {
            try {
                if (reply->error) {
                    std::rethrow_exception(reply->error);
                }
                if (run_row row; !reply->bytes.empty()) {
                    restore(row, reply->bytes);
                    store.record_row(reply->id, std::move(row));
                }
            } catch (...) {
                first_error = first_error ? first_error : std::current_exception();
                requests.stop_all_ranks();
            }
        }
        if (first_error) {
            std::rethrow_exception(first_error);
        }
    }
};

}  // namespace detail

namespace mpi {

/// Runs an experiment as `plan.run()` does, with one run or replay at a time on each rank. Every
/// rank must call it. Rank 0 stores the rows and returns the results; the other ranks' results have
/// only `complete`. A stop request on any rank ends it early.
/// @param communicator The participating ranks.
/// @param plan The experiment, which must be the same on every rank.
/// @throws remote_error If another rank threw an exception. That rank throws the original.
/// @throws invalid_setting If this rank's experiment differs from rank 0's.
/// @throws checkpoint_error If runs.log is locked, corrupt or not writable.
inline experiment_results run(MPI_Comm communicator, const experiment& plan) {
    return detail::call_collectively(communicator, [&](channel& ranks) {
        return detail::distributed_runner::run_experiment(ranks, plan);
    });
}

}  // namespace mpi
}  // namespace antiphase
