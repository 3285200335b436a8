#pragma once

#include <antiphase/mpi/island_evaluator.hpp>
#include <antiphase/mpi/master_coordinator.hpp>
#include <antiphase/observers/history.hpp>
#include <antiphase/serialization/checkpoint.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <type_traits>

// Islands across ranks. Every rank has an engine and tells it every outcome, so that all count and
// stop alike, but it generates and evaluates only the candidates of its own islands.
namespace antiphase::detail {

/// A `checkpoint` that saves only while rank 0 has the current state of every island.
struct deferred_checkpoint {
    const checkpoint* inner;
    function_ref<bool> are_islands_current;

    std::shared_ptr<void> resume(auto&... args) const { return inner->resume(args...); }
    void operator()(const auto& /*run*/) const {}
    double due(bool is_pause_free) const { return inner->due(is_pause_free); }
    void end(const auto& run, auto&... observers) const { inner->end(run, observers...); }

    void pause(const auto& run, auto&... observers) const {
        if (are_islands_current()) {
            inner->pause(run, observers...);
        }
    }
};

/// Returns whether `observer` may read the islands after the step that has just ended.
template <callable Observer>
bool reads_islands([[maybe_unused]] Observer& observer) {
    if constexpr (std::same_as<const Observer, const checkpoint>) {
        return get_monotonic_seconds() >= observer.due(true);
    } else {
        return !std::same_as<const Observer, const problem_version>;
    }
}

/// Returns whether `observer` has counters inside operators, which must then run on its rank.
template <callable Observer>
bool tracks_operators([[maybe_unused]] Observer& observer) {
    if constexpr (std::derived_from<Observer, history>) {
        return !observer.operators().empty();
    } else {
        return false;
    }
}

/// Returns whether ranks can step the islands of `core` apart. They cannot if it holds genomes
/// outside its optimizer, or if an island has no serializable state.
template <engine_state Core>
bool can_distribute_islands(const Core& core) {
    if (core.is_noisy || core.pending.size() > 0 || core.late.size() > 0 ||
        core.observations.size() > 0 || core.obsolete_results.size() > 0) {
        return false;
    }
    try {
        auto copy = *core.optimizer;
        restore(copy, serialize_to_bytes(copy));
        return true;
    } catch (const state_version_mismatch&) {
        return false;
    }
}

/// Keeps the engines of all ranks consistent or, if the islands cannot be distributed, acts as a
/// `master_coordinator`.
template <callable Engine, batch_evaluator Workers>
class island_coordinator {
public:
    /// @param allows_distribution false if the options, the function or an observer rule it out
    /// @param are_islands_needed whether an observer of rank 0 reads them after this step
    island_coordinator(mpi::channel& channel, Engine& run, Workers& workers,
                       const rank_placement& placement, bool allows_distribution,
                       function_ref<bool> are_islands_needed)
        : channel_{&channel},
          run_{&run},
          workers_{&workers},
          master_{channel, workers.get_dispatcher(), run},
          placement_{placement},
          allows_distribution_{allows_distribution},
          are_islands_needed_{are_islands_needed} {}

    /// Rank 0 decides on the distribution, since that depends on the checkpoint it has loaded.
    void share_initial_state() {
        if (placement_.is_distributed()) {
            return;
        }
        bool is_distributed = channel_->get_rank() == 0 && allows_distribution_ &&
                              can_distribute_islands(run_->get_core());
        broadcast_values(*channel_, is_distributed);
        if (!is_distributed) {
            return master_.share_initial_state();
        }
        broadcast_engine(*channel_, *run_);
        placement_.distribute_islands();
    }

    bool is_sole_engine() const { return !placement_.is_distributed(); }

    void share_step() {
        if (placement_.is_distributed()) {
            workers_->finish_step(are_islands_needed_());
        }
    }

    /// Clocks, stop requests and `stop_when` rules differ between ranks. The lowest rank that has a
    /// reason decides.
    stop_reason agree_on(stop_reason reason) {
        if (!placement_.is_distributed()) {
            return master_.agree_on(reason);
        }
        stop_reason agreed = stop_reason::none;
        for (const std::string& bytes : channel_->exchange_messages(serialize_to_bytes(reason))) {
            if (agreed == stop_reason::none) {
                restore(agreed, bytes);
            }
        }
        if (agreed == stop_reason::none && workers_->is_cancelled()) {
            agreed = stop_reason::request;
        }
        if (agreed != stop_reason::none) {
            workers_->share_islands();
        }
        return agreed;
    }

private:
    mpi::channel* channel_;
    Engine* run_;
    Workers* workers_;
    master_coordinator<Engine> master_;
    rank_placement placement_;
    bool allows_distribution_;
    function_ref<bool> are_islands_needed_;
};

/// Drives an engine of islands with `placement`. Only rank 0's return value has a meaning.
template <callable Engine, callable F, callable... Observers>
stop_reason drive_islands(mpi::channel& channel, Engine& run, const rank_placement& placement,
                          F& fitness, const run_options& options, Observers&... observers) {
    static_assert(check_fitness<typename Engine::space_type, F>());
    island_evaluator workers{channel, run.get_core(), placement,
                             fitness, options,        sizeof...(Observers) > 0};
    const auto are_islands_needed = [&] { return (reads_islands(observers) || ...); };
    const bool allows_distribution =
        !options.is_asynchronous() && !declared_noisy<F, typename Engine::space_type> &&
        !(tracks_operators(observers) || ...) && !(has_member_record_trial<Observers> || ...);
    island_coordinator coordinator{channel,           run, workers, placement, allows_distribution,
                                   are_islands_needed};
    const auto drive = [&](auto&&... rank_observers) {
        return drive_engine(run, fitness, workers, coordinator, options, rank_observers...);
    };
    if (channel.get_rank() == 0) {
        const auto are_islands_current = [&] { return workers.are_islands_current(); };
        [[maybe_unused]] const auto adapt =
            [&]<callable Observer>(Observer& observer) -> decltype(auto) {
            if constexpr (std::same_as<const Observer, const checkpoint>) {
                return deferred_checkpoint{&observer, are_islands_current};
            } else {
                return observer;
            }
        };
        return drive(adapt(observers)...);
    }
    coordinator.share_initial_state();
    if (!placement.is_distributed()) {
        return stop_reason::none;
    }
    if constexpr ((is_stop_rule<Observers> || ...)) {
        // A rule lifts the default limits, as on rank 0.
        return drive(stop_when{[](const Engine& /*run*/) { return false; }});
    } else {
        return drive();
    }
}

}  // namespace antiphase::detail
