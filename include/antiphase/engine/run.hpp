#pragma once

#include <antiphase/engine/engine.hpp>
#include <antiphase/engine/incremental_state.hpp>
#include <antiphase/engine/move_stepper.hpp>
#include <antiphase/engine/observer_hooks.hpp>
#include <antiphase/engine/stepping.hpp>
#include <antiphase/engine/termination.hpp>
#include <antiphase/engine/trial_dispatcher.hpp>
#include <antiphase/engine/verification.hpp>
#include <antiphase/evaluation/guarded.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace antiphase {
namespace detail {

/// Keeps the copies of an engine in several processes consistent. A run with one copy needs none.
struct single_engine {
    /// Called when observers have restored the state, and after each step.
    static void share_initial_state() {}
    static void share_step() {}

    /// Returns whether this copy alone generates candidates, and so may decide by its own clock.
    static bool is_sole_engine() { return true; }

    /// Returns the reason that all copies use, given this copy's.
    static stop_reason agree_on(stop_reason reason) { return reason; }
};

template <class C>
concept engine_coordinator = requires(C& coordinator) {
    coordinator.share_initial_state();
    coordinator.share_step();
    { coordinator.is_sole_engine() } -> std::same_as<bool>;
    { coordinator.agree_on(stop_reason::none) } -> std::same_as<stop_reason>;
};

/// Verifies a state that was loaded by hand, and adds the outcome of any verification to the run.
template <engine_state Core>
ANTIPHASE_COLD void conclude_verification(Core& core,
                                          fitness_verifier<typename Core::store>& verifier) {
    if (core.needs_verification && !verifier.has_run()) {
        if (const std::string mismatch = verifier.verify(core); !mismatch.empty()) {
            throw_error<checkpoint_error>("cannot resume the loaded run: {}", mismatch);
        }
    }
    core.needs_verification &= verifier.was_cancelled();
    core.verification_evaluations += verifier.get_call_count();
    if (verifier.is_failure_repaired()) {
        ++core.repair_count;
        core.counters.last_evaluated_generation = core.counters.generations;  // not exhausted
        core.first_failure.values.clear();
    }
}

/// The one loop that drives an engine to a limit, with any workers.
template <callable F, callable Engine, batch_evaluator Workers, engine_coordinator Coordinator,
          callable... Observers>
stop_reason drive_engine(Engine& run, F& fitness, Workers& workers, Coordinator&& coordinator,
                         const run_options& options, Observers&... observers) {
    auto& core = run.get_core();
    using core_type = std::remove_reference_t<decltype(core)>;
    using store = typename core_type::store;
    constexpr bool is_noisy = declared_noisy<F, typename core_type::space_type>;
    if (options.target && core_type::is_multi_objective) {
        throw_error("target is {}, but must be left out with several objectives; use stop_when",
                    *options.target);
    }
    termination limits{options, run.direction(), (is_stop_rule<Observers> || ...)};
    asynchronous_stepper stepper{core, workers, limits, options, get_max_calls(fitness)};

    const auto evaluate_again = [&](const store& genome, std::uint64_t call) {
        typename Workers::task request{0,
                                       genome,
                                       {run.direction(), rng{~core.seed}, call, 1, false},
                                       deadline{deadline::never, options.stop}};
        workers.evaluate_task(request);
        if (!request.outcome) {
            throw cancelled{};
        }
        return has_nan(*request.outcome) ? std::vector<double>{}
                                         : flatten_outcome(*request.outcome);
    };
    fitness_verifier<store> verifier{evaluate_again, is_noisy};
    const std::uint64_t initial_evaluations = run.evaluations();
    [[maybe_unused]] const std::shared_ptr<void> resources[] = {
        nullptr, notify_resume(observers, run, verifier, observers...)...};
    conclude_verification(core, verifier);
    coordinator.share_initial_state();
    if (options.seed && *options.seed != run.seed()) {
        throw_error(
            "run_options.seed is {}, but the resumed engine has seed {}; omit seed or set it to {}",
            *options.seed, run.seed(), run.seed());
    }
    if constexpr (is_noisy) {
        core.enable_noise_handling();
    }
    limits.start(core);
    time_pacer pacer{core, options, coordinator.is_sole_engine()};
    move_stepper<core_type, F> moves{core, fitness, workers.get_worker_count()};
    incremental_state incremental{core, fitness};
    const Engine& observed = run;
    (notify_begin(observers, observed, options), ...);
    // A checkpoint saves here, so that a path that cannot be written costs no evaluation.
    (notify_pause(observers, observed, observers...), ...);

    // A run that a rule had ended does not continue for being resumed.
    const bool was_ended = run.evaluations() != initial_evaluations &&
                           (core.get_state().is_at_generation_end() || core.is_estimating() ||
                            core.evaluations_at_estimate == run.evaluations()) &&
                           (check_stop_rule(observed, observers) || ...);
    stop_reason requested = verifier.was_cancelled() ? stop_reason::request
                            : was_ended              ? stop_reason::rule
                                                     : stop_reason::none;
    auto trials = make_trial_dispatcher(core, workers, observers...);
    const auto on_outcomes = [&]([[maybe_unused]] auto outcomes) {
        [[maybe_unused]] const auto lock = trials.lock_observers();
        (notify_evaluated(observers, outcomes, run.direction()), ...);
    };
    stop_reason reason = stop_reason::none;
    for (bool is_finished = false; !is_finished;) {
        const std::uint64_t generations = core.counters.generations;
        reason = coordinator.agree_on(limits.check(core, requested));
        try {
            const bool is_asynchronous = stepper.is_active();
            double pause_time = deadline::never;
            {
                [[maybe_unused]] const auto lock = trials.lock_observers();
                ((pause_time = std::min(
                      pause_time,
                      get_due_time(observers, is_asynchronous || workers.get_worker_count() == 1))),
                 ...);
            }
            if (paced_by_generations<core_type> && !is_asynchronous && !core.progress.is_open() &&
                core.counters.evaluations == core.counters.evaluations_at_generation_end) {
                pacer.update_plan(core.counters.evaluations,
                                  static_cast<double>(core.counters.evaluations),
                                  limits.get_deadline(core));
            }
            if (reason != stop_reason::none) {
                stepper.finish(reason != stop_reason::time && reason != stop_reason::request &&
                               reason != stop_reason::evaluations &&
                               requested != stop_reason::request);
                is_finished = true;
            } else if (is_asynchronous) [[unlikely]] {
                on_outcomes(stepper.advance(pacer, pause_time));
            } else if (trials.is_enabled ||
                       !moves.advance(limits, pause_time, incremental.get_checks(), on_outcomes)) {
                advance_batch(core, workers, limits, pacer, pause_time, incremental.get_checks(),
                              on_outcomes);
                coordinator.share_step();
            }
            trials.rethrow_error();
        } catch (const cancelled&) {
            requested = stop_reason::request;
        } catch (...) {
            stepper.finish_after_error();
            if (core.is_consistent) {
                (notify_end_after_error(observers, observed, observers...), ...);
            }
            throw;
        }
        try {
            [[maybe_unused]] const auto lock = trials.lock_observers();
            if (core.counters.generations > generations) {
                ((requested =
                      notify_generation(observed, observers) ? stop_reason::rule : requested),
                 ...);
            }
            if (!is_finished) {
                (notify_pause(observers, observed, observers...), ...);
            }
        } catch (...) {
            stepper.finish_after_error();  // no evaluation may outlive `trials`
            throw;
        }
    }
    incremental.finish_run();
    (notify_end(observers, observed, observers...), ...);
    return reason;
}

/// As `run.result(reason)`, with the message of a guard if every evaluation failed.
template <callable Engine, callable F>
auto get_result(const Engine& run, F& fitness, stop_reason reason) {
    try {
        return run.result(reason);
    } catch (const no_result&) {
        if (const std::string message = get_last_error(fitness); !message.empty()) {
            throw_error<no_result>(
                "there is no result: every evaluation failed, the last because: {}", message);
        }
        throw;
    }
}

/// Drives an engine with the threads that `options` asks for.
template <callable Engine, callable F, callable... Observers>
stop_reason drive_on_threads(Engine& run, F& fitness, const run_options& options,
                             Observers&... observers) {
    thread_evaluator_for<std::remove_cvref_t<decltype(run.space())>, F> workers{
        run.space(), fitness, options.threads, options.executor, options.is_asynchronous()};
    return drive_engine(run, fitness, workers, single_engine{}, options, observers...);
}

}  // namespace detail

/// Drives an engine to the first limit of `options`, and can be called again to continue. Limits on
/// generations and evaluations count from the engine's start.
/// @param observers each is called with the engine after every generation, or is a `stop_when`
/// @returns a `result`, or a `front_result` for several objectives
/// @throws invalid_setting for a bad option, before any evaluation
/// @throws no_result if every evaluation failed
/// @throws checkpoint_error if the engine was loaded and `fitness` has changed since
template <recipe Recipe, direction_type Direction, callable F, callable... Observers>
auto run(engine<Recipe, Direction>& state, F&& fitness, const run_options& options = {},
         Observers&&... observers) {
    if constexpr (detail::check_fitness<typename Recipe::space_type,
                                        std::remove_reference_t<F>>()) {
        return detail::get_result(state, fitness,
                                  detail::drive_on_threads(state, fitness, options, observers...));
    } else {
        return state.result();
    }
}

}  // namespace antiphase
