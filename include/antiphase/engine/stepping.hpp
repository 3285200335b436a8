#pragma once

#include <antiphase/engine/candidate_exchange.hpp>
#include <antiphase/engine/termination.hpp>
#include <antiphase/engine/time_pacer.hpp>
#include <antiphase/parallel/thread_evaluator.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <exception>
#include <span>

// The two ways to advance a run: by a batch, and by one event of an asynchronous run.
namespace antiphase::detail {

/// Evaluates a run's candidates: on threads, or on MPI ranks. `thread_evaluator` documents the
/// members.
template <class E>
concept batch_evaluator = requires(E& workers, typename E::task request) {
    requires outcome<typename E::outcome>;
    { workers.get_worker_count() } -> std::same_as<std::size_t>;
    workers.evaluate_task(request);
    workers.submit_task(std::move(request));
    { workers.wait_for_task(0.0) } -> std::same_as<std::optional<typename E::task>>;
    { workers.get_task_count() } -> std::same_as<std::size_t>;
    workers.drop_queued_tasks();
};

template <engine_state Core>
parent_lookup<typename Core::store>::parent find_parent(
    const Core& core, const typename Core::view& members,
    const candidate_batch<typename Core::store>& batch, std::size_t index) {
    const std::size_t parent = std::size_t{batch.parent_indices[index]} +
                               (batch.parent_offsets.empty() ? 0 : batch.parent_offsets[index]);
    if constexpr (Core::is_multi_objective) {
        if (parent < members.size && members.get_grades()[parent] != failed_grade) {
            return {members.get_genomes().subrange(parent, 1),
                    constrained{0.0, members.owner->get_violation(members.first + parent)},
                    core.tracker.get_objectives(members, parent)};
        }
    } else if (const auto outcome = parent < members.size
                                        ? core.tracker.get_outcome(members, parent)
                                        : std::nullopt) {
        return {members.get_genomes().subrange(parent, 1), *outcome};
    }
    return {members.get_genomes().subrange(0, 0), {}};
}

/// Whether a synchronous run revises its plan between generations, as moves in place require.
/// Otherwise it does so when a batch has its last scores, just before the optimizer is updated.
template <class Core>
concept paced_by_generations = move_optimizer<typename decltype(Core::optimizer)::value_type>;

/// Evaluates the open batch, or as much of it as the limits and `pause_time` allow.
/// @param checks null unless the fitness function is incremental
/// @param on_outcomes called with each run of outcomes after the engine has recorded it
template <engine_state Core, batch_evaluator Workers>
ANTIPHASE_NOINLINE void advance_batch(
    Core& core, Workers& workers, const termination& limits, time_pacer& pacer, double pause_time,
    update_checks* checks,
    function_ref<void, std::span<const typename Workers::outcome>> on_outcomes) {
    batch_part part =
        workers.lend_threads([&](const parallel_for* threads) { return core.open_batch(threads); });
    if (part.size == 0) {
        return core.finish_batch();
    }
    const candidate_batch batch = core.get_batch();
    const std::uint64_t remaining = limits.get_remaining_calls(core, core.counters.evaluations);
    part.size = std::min<std::uint64_t>(part.size, remaining);
    // The budget is divided as at the start of the batch, so that an interruption changes nothing.
    const std::uint64_t max_calls = std::clamp<std::uint64_t>(
        limits.get_remaining_calls(core, core.counters.evaluations_before_batch) / batch.size, 1,
        remaining / part.size);
    const deadline& time_limit = limits.get_deadline(core);
    const deadline pause = time_limit.limit_to(pause_time);
    const bool is_estimation = core.is_estimating();
    const typename Core::view members =
        checks != nullptr ? core.get_population() : batch.get_subview(0, 0);
    const auto get_parent = [&](std::size_t index) {
        return find_parent(core, members, batch, index);
    };
    std::optional<parent_lookup<typename Core::store>> parents;
    if (checks != nullptr && !batch.parent_indices.empty()) {
        parents.emplace(get_parent, core.counters.evaluations_before_batch, *checks);
    }
    workers.evaluate_batch(
        {{core.tracker.get_direction(), core.get_noise(core.get_step(), is_estimation), 0,
          max_calls, !is_estimation},
         batch.get_mutable_genomes(),
         time_limit,
         pause,
         parents ? &*parents : nullptr},
        part, [&](std::size_t first, std::span<const typename Workers::outcome> outcomes) {
            if (!paced_by_generations<Core> && !is_estimation &&
                outcomes.size() == core.progress.get_unscored_count()) {
                pacer.update_plan(core.counters.evaluations_before_batch,
                                  static_cast<double>(core.counters.evaluations + outcomes.size()),
                                  time_limit);
            }
            core.tell(first, outcomes);
            on_outcomes(outcomes);
        });
}

/// Keeps a window of candidates pending. It fills the window before it uses each result, so in
/// identifier order the engine sees the same sequence of calls whatever the timing.
template <engine_state Core, batch_evaluator Workers>
class asynchronous_stepper {
    using candidate = typename Core::pool_type::candidate;
    using outcome_span = std::span<const canonical_outcome<Core::is_multi_objective>>;

public:
    /// In a synchronous run the window is 0, and it only completes candidates that were pending.
    /// @param max_calls the most that one genome can need; no candidate reserves more of the budget
    ANTIPHASE_COLD asynchronous_stepper(Core& core, Workers& workers, const termination& limits,
                                        const run_options& options, std::uint64_t max_calls)
        : core_{&core},
          workers_{&workers},
          limits_{&limits},
          max_calls_{max_calls},
          is_ordered_{options.ordering == result_order::identifier} {
        if (options.max_pending) {
            window_size_ = options.max_pending->checked("max_pending", 1, 1'000'000);
        }
        if (!is_ordered_) {
            // A candidate that waits for a worker would only be older when it starts.
            window_size_ =
                std::min(options.max_pending ? window_size_ : SIZE_MAX, workers.get_worker_count());
        }
    }

    bool is_active() const { return window_size_ > 0 || core_->pending.size() > 0; }

    /// Issues one candidate, uses one result, or waits for one until `pause_time`.
    /// @returns the outcome that was used, if any; valid until the next call
    ANTIPHASE_COLD outcome_span advance(time_pacer& pacer, double pause_time) {
        outcome_span used;
        if (workers_->get_task_count() == 0) {
            resubmit_pending();
        }
        if (try_issue()) {
            return used;
        }
        if (candidate* const next = find_usable_result()) {
            const std::size_t running_count =
                std::min(core_->pending.size(), workers_->get_worker_count()) - 1;
            pacer.update_plan(core_->counters.evaluations,
                              static_cast<double>(core_->counters.evaluations + 1) +
                                  static_cast<double>(running_count) / 2,
                              limits_->get_deadline(*core_));
            consume_result(*core_, *next);
            used = {&next->outcome, 1};
        } else {
            receive_result(deadline{}.limit_to(pause_time).get_remaining_seconds());
        }
        return used;
    }

    /// Waits for the evaluations in progress, and keeps their results in the engine.
    /// @param evaluates_queued whether the queued candidates are evaluated too, which a run that
    /// ends reproducibly needs because their number depends on the timing
    ANTIPHASE_COLD void finish(bool evaluates_queued) {
        if (evaluates_queued && workers_->get_task_count() == 0) {
            resubmit_pending();
        }
        if (!evaluates_queued || !is_ordered_) {
            workers_->drop_queued_tasks();
        }
        while (workers_->get_task_count() > 0) {
            receive_result(deadline::never);
        }
    }

    /// As `finish(false)` while an exception propagates, which a second one must not replace.
    ANTIPHASE_COLD void finish_after_error() {
        workers_->drop_queued_tasks();
        for (std::size_t i = workers_->get_task_count(); i > 0; --i) {
            try {
                receive_result(deadline::never);
            } catch (...) {
                continue;
            }
        }
    }

private:
    std::uint64_t get_unreserved_calls() const {
        return limits_->get_remaining_calls(
            *core_, core_->counters.evaluations + core_->pending.get_reserved_calls());
    }

    bool try_issue() {
        if (core_->pending.size() >= window_size_ || get_unreserved_calls() == 0) {
            return false;
        }
        const std::uint64_t max_calls =
            is_counted<typename Workers::outcome> && !core_->is_estimating()
                ? std::clamp<std::uint64_t>(get_unreserved_calls() / (window_size_ + 1), 1,
                                            max_calls_)
                : 1;
        std::uint64_t id = 0;
        const issue_status status = issue_candidate(*core_, max_calls, id);
        if (status == issue_status::issued) {
            submit(core_->pending.get(id), max_calls);
        }
        return status != issue_status::blocked;
    }

    /// Submits the candidates of a checkpoint, and those that a deadline has left unevaluated.
    void resubmit_pending() {
        // They may have been issued under a larger budget.
        std::uint64_t call_count = core_->counters.evaluations;
        core_->pending.for_each([&](const candidate& pending) {
            const std::uint64_t remaining = limits_->get_remaining_calls(*core_, call_count);
            if (!pending.has_result() && remaining > 0) {
                submit(pending, std::min(pending.max_calls, remaining));
            }
            call_count += pending.max_calls;
        });
    }

    void submit(const candidate& pending, std::uint64_t max_calls) {
        const bool is_first =
            core_->counters.evaluations == 0 && !std::exchange(has_submitted_, true);
        workers_->submit_task({pending.id,
                               pending.row.genomes,
                               {core_->tracker.get_direction(),
                                core_->get_noise(pending.origin.step, pending.is_estimation),
                                pending.origin.index, max_calls, !pending.is_estimation},
                               limits_->get_deadline(*core_),
                               is_first});
    }

    candidate* find_usable_result() {
        if (core_->pending.size() == 0) {
            return nullptr;
        }
        const candidate* const next =
            is_ordered_ ? &core_->pending.get_oldest()
                        : core_->pending.find_if([](const candidate& c) { return c.has_result(); });
        return next != nullptr && next->has_result() ? &core_->pending.get(next->id) : nullptr;
    }

    void receive_result(double timeout_seconds) {
        auto finished = workers_->wait_for_task(timeout_seconds);
        if (finished && finished->error) {
            std::rethrow_exception(finished->error);
        }
        if (finished && finished->outcome) {
            core_->tracker.validate(std::span{&*finished->outcome, 1});
            candidate& pending = core_->pending.get(finished->id);
            pending.row.genomes = std::move(finished->genome);
            pending.set_result(make_canonical(*finished->outcome));
        }
    }

    Core* core_;
    Workers* workers_;
    const termination* limits_;
    std::uint64_t max_calls_;
    bool is_ordered_;
    std::size_t window_size_ = 0;
    bool has_submitted_ = false;
};

}  // namespace antiphase::detail
