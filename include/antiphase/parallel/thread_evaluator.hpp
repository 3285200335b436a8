#pragma once

#include <antiphase/detail/buffer.hpp>
#include <antiphase/evaluation/evaluator.hpp>
#include <antiphase/parallel/evaluation_listener.hpp>
#include <antiphase/parallel/parallel_for.hpp>
#include <antiphase/parallel/scheduler.hpp>
#include <antiphase/parallel/task_queue.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The evaluation of one candidate of an asynchronous run: the request, and then its result.
template <genome_store Store, outcome Outcome>
struct candidate_task {
    std::uint64_t id;
    Store genome;  // one row, which a local search may modify
    evaluation_settings settings;
    deadline time_limit;
    bool ignores_time_limit = false;   // the first evaluation of a run always starts
    std::optional<Outcome> outcome{};  // empty if the time limit expired first, or after an error
    std::exception_ptr error{};
};

/// Evaluates batches and single candidates on the threads of one process. The type of the fitness
/// function is erased, so that this class and its users are compiled once for all such functions.
template <genome_store Store, outcome Outcome>
class thread_evaluator {
public:
    using outcome = Outcome;
    using job = evaluation_job<Store>;
    using task = candidate_task<Store, outcome>;

    /// @param is_asynchronous whether candidates are evaluated in the background if there are
    /// several workers, rather than inside `wait_for_task`
    template <search_space Space, fitness_for<Space> F>
    thread_evaluator(const Space& space, F& fitness, count threads, executor_ref executor,
                     bool is_asynchronous)
        : thread_evaluator{threads, executor, is_asynchronous, block_fitness<unwrapped_t<F>>} {
        evaluators_ = std::make_unique<evaluator_list<evaluator_t<Space, F>>>(
            get_worker_count(), make_evaluator(space, fitness));
    }

    ANTIPHASE_COLD ~thread_evaluator() = default;

    std::size_t get_worker_count() const { return scheduler_.get_worker_count(); }

    /// Reports to `listener` each evaluation of `evaluate_batch` and `submit_task`, unless it is
    /// null. No evaluation may be in progress.
    void set_listener(evaluation_listener<Store, outcome>* listener) { listener_ = listener; }

    /// Returns `function(const parallel_for*)`. The pointer is null if there is one worker.
    template <std::invocable<const parallel_for*> Function>
    auto lend_threads(Function function) {
        if (get_worker_count() == 1) {
            return function(nullptr);
        }
        const auto run_loop = [this](std::size_t item_count, parallel_for::body body) {
            const auto process = [body](std::size_t worker, batch_part& remaining) {
                for (; remaining.size > 0; remaining.remove_prefix(1)) {
                    body(worker, remaining.first);
                }
            };
            scheduler_.run({0, item_count}, 1, variation_cost_, process, [](batch_part) {});
        };
        const parallel_for loop{get_worker_count(), run_loop};
        return function(&loop);
    }

    /// Evaluates `part` of the job, or a subset if its time expires. Calls
    /// `on_outcomes(first, outcomes)` for each run of evaluated genomes, also if it then throws.
    template <std::invocable<std::size_t, std::span<const outcome>> OnOutcomes>
    void evaluate_batch(const job& batch, batch_part part, const OnOutcomes& on_outcomes) {
        if (outcomes_.size() < batch.genomes.size()) {
            outcomes_ = decltype(outcomes_)(batch.genomes.size());
        }
        const auto process = [&](std::size_t worker, batch_part& chunk) {
            if (chunk.first != part.first && batch.pause_time.has_expired_coarsely()) {
                return;
            }
            if (listener_ != nullptr) [[unlikely]] {
                evaluate_and_report(worker, batch, chunk, outcomes_.data());
            } else {
                evaluators_->evaluate(worker, batch, chunk, outcomes_.data());
            }
        };
        const auto on_completed = [&](batch_part chunk) {
            on_outcomes(chunk.first,
                        std::span<const outcome>{outcomes_.data() + chunk.first, chunk.size});
        };
        const std::size_t min_chunk_size =
            takes_blocks_ ? 1 + (part.size - 1) / get_worker_count() : 1;
        scheduler_.run(part, min_chunk_size, evaluation_cost_, process, on_completed);
    }

    /// Evaluates `request` on the calling thread. No task may be in progress.
    void evaluate_task(task& request) { run_task(0, request); }

    ANTIPHASE_COLD void submit_task(task request) {
        queue_.submit(std::make_unique<queued_task>(*this, std::move(request)));
    }

    /// Returns a finished task, or nothing if there is none within `timeout_seconds` or none at
    /// all.
    ANTIPHASE_COLD std::optional<task> wait_for_task(double timeout_seconds) {
        const std::unique_ptr<task_queue::task> finished = queue_.wait_for_task(timeout_seconds);
        if (!finished) {
            return std::nullopt;
        }
        task& result = static_cast<queued_task&>(*finished).request;
        result.error = finished->error;
        return std::move(result);
    }

    /// Returns the number of tasks that were submitted and have been neither returned nor dropped.
    std::size_t get_task_count() const { return queue_.get_task_count(); }

    void drop_queued_tasks() { queue_.drop_queued_tasks(); }

private:
    struct queued_task final : task_queue::task {
        queued_task(thread_evaluator& evaluator, thread_evaluator::task submitted)
            : owner{&evaluator}, request{std::move(submitted)} {}

        void run(std::size_t worker) override { owner->run_task(worker, request); }

        thread_evaluator* owner;
        thread_evaluator::task request;
    };

    struct worker_evaluators {
        virtual ~worker_evaluators() = default;

        /// Calls `evaluate_range` with the evaluator of `worker`. It is the only call of the user's
        /// function, which is therefore compiled once and always rounds the same way.
        virtual void evaluate(std::size_t worker, const job& batch, batch_part& remaining,
                              outcome* outcomes) = 0;
    };

    template <evaluator Evaluator>
    class evaluator_list final : public worker_evaluators {
    public:
        evaluator_list(std::size_t worker_count, const Evaluator& prototype)
            : entries_(worker_count, {prototype}) {}

        ANTIPHASE_NOINLINE void evaluate(std::size_t worker, const job& batch,
                                         batch_part& remaining, outcome* outcomes) override {
            evaluate_range(entries_[worker].evaluator, batch, remaining, outcomes);
        }

    private:
        struct alignas(64) entry {  // avoids false sharing
            Evaluator evaluator;
        };

        std::vector<entry> entries_;
    };

    ANTIPHASE_COLD thread_evaluator(count threads, executor_ref executor, bool is_asynchronous,
                                    bool takes_blocks)
        : scheduler_{threads, executor},
          takes_blocks_{takes_blocks},
          queue_{is_asynchronous && get_worker_count() > 1 ? get_worker_count() : 0, executor} {}

    /// Evaluates one genome at a time, unless the function takes blocks, and reports each.
    ANTIPHASE_COLD void evaluate_and_report(std::size_t worker, const job& batch,
                                            batch_part& remaining, outcome* outcomes) {
        do {
            batch_part part{remaining.first, takes_blocks_ ? remaining.size : 1};
            const double start_time = get_monotonic_seconds();
            const auto report_completed = [&] {
                const double seconds = get_monotonic_seconds() - start_time;
                const auto completed_count = static_cast<double>(part.first - remaining.first);
                for (; remaining.first < part.first; remaining.remove_prefix(1)) {
                    listener_->report_evaluation(
                        batch.genomes.store(), batch.genomes.first() + remaining.first,
                        outcomes + remaining.first, seconds / completed_count);
                }
            };
            try {
                evaluators_->evaluate(worker, batch, part, outcomes);
            } catch (const cancelled&) {
                report_completed();
                throw;
            } catch (...) {
                report_completed();
                if (!takes_blocks_) {
                    listener_->report_evaluation(batch.genomes.store(),
                                                 batch.genomes.first() + remaining.first, nullptr,
                                                 get_monotonic_seconds() - start_time);
                }
                throw;
            }
            report_completed();
        } while (remaining.size > 0 && !batch.pause_time.has_expired());
    }

    ANTIPHASE_NOINLINE void run_task(std::size_t worker, task& request) {
        if (request.ignores_time_limit || !request.time_limit.has_expired()) {
            const job single{request.settings, genome_range{request.genome}, request.time_limit,
                             request.time_limit};
            batch_part remaining{0, 1};
            outcome result{};
            if (listener_ != nullptr) {
                evaluate_and_report(worker, single, remaining, &result);
            } else {
                evaluators_->evaluate(worker, single, remaining, &result);
            }
            request.outcome = std::move(result);
        }
    }

    scheduler scheduler_;
    evaluation_listener<Store, outcome>* listener_ = nullptr;
    scheduler::cost_estimate evaluation_cost_;
    scheduler::cost_estimate variation_cost_;
    bool takes_blocks_;
    std::unique_ptr<worker_evaluators> evaluators_;
    std::conditional_t<number<outcome>, buffer<std::conditional_t<number<outcome>, outcome, char>>,
                       std::vector<outcome>>
        outcomes_;
    task_queue queue_;  // last, so that its threads end first
};

template <search_space Space, fitness_for<Space> F>
using thread_evaluator_for =
    thread_evaluator<typename genotype_t<Space>::store, typename evaluator_t<Space, F>::outcome>;

}  // namespace antiphase::detail
