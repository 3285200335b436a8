#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/result.hpp>
#include <antiphase/engine/run_options.hpp>
#include <antiphase/evaluation/deadline.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>

namespace antiphase {

/// A user's termination criterion: the run ends when `rule(engine)` is true after a generation.
template <std::move_constructible Rule>
struct stop_when {
    explicit stop_when(Rule predicate) : rule{std::move(predicate)} {}

    Rule rule;
};

namespace detail {

template <class T>
inline constexpr bool is_stop_rule = false;

template <std::move_constructible Rule>
inline constexpr bool is_stop_rule<stop_when<Rule>> = true;

template <std::move_constructible Rule>
inline constexpr bool is_stop_rule<const stop_when<Rule>> = true;

/// Decides when a run ends. In a noisy run it ends the search early enough, and starts the
/// estimation of the result with what is left of the evaluations and the time.
class termination {
public:
    /// @param has_stop_rule whether the user has a `stop_when`, which lifts the default limits
    ANTIPHASE_COLD termination(const run_options& options, goal direction, bool has_stop_rule)
        : limits_{budget_of(options)}, stop_{options.stop} {
        if (limits_.is_unlimited() && !options.time && !options.stagnation && !has_stop_rule) {
            limits_.generations = default_max_generations;
            max_stagnation_ = default_max_stagnant_generations;
        }
        if (options.stagnation) {
            max_stagnation_ = options.stagnation->checked("stagnation", 1);
        }
        if (options.target) {
            if (is_nan(*options.target)) {
                throw_error("target is nan, but must be a number");
            }
            target_ = grade_of(*options.target, direction);
        }
        if (options.time) {
            timeout_seconds_ = check_non_negative("time", options.time->seconds);
        }
    }

    /// Starts the clock.
    template <engine_state Core>
    ANTIPHASE_COLD void start(const Core& core) {
        const bool reserves = core.estimator.has_value();
        initial_evaluations_ = core.counters.evaluations;
        run_deadline_ = deadline{timeout_seconds_, stop_};
        search_deadline_ = reserves && timeout_seconds_ < deadline::never
                               ? deadline{search_time_fraction * timeout_seconds_, stop_}
                               : run_deadline_;
        max_search_evaluations_ = limits_.evaluations;
        if (reserves && limits_.evaluations != UINT64_MAX) {
            max_search_evaluations_ -= get_estimation_budget(limits_.evaluations);
        }
    }

    template <engine_state Core>
    const deadline& get_deadline(const Core& core) const {
        return core.is_estimating() ? run_deadline_ : search_deadline_;
    }

    /// Returns how many calls the current phase may make after `evaluations`.
    template <engine_state Core>
    std::uint64_t get_remaining_calls(const Core& core, std::uint64_t evaluations) const {
        const std::uint64_t limit =
            core.is_estimating() ? limits_.evaluations : max_search_evaluations_;
        return limit - std::min(limit, evaluations);
    }

    grade get_target() const { return target_; }

    /// Returns why the run ends now, or `none`.
    /// @param requested a reason of the caller's own, or `none`
    template <engine_state Core>
    stop_reason check(Core& core, stop_reason requested) {
        if (core.estimator) [[unlikely]] {
            return check_noisy(core, requested);
        }
        const run_state state = core.get_state();
        return check_search(state, state.best_grade <= target_, requested);
    }

private:
    static constexpr double search_time_fraction = 0.9;

    /// The target waits for the end of a batch, so that a pause within one changes nothing.
    stop_reason check_search(const run_state& state, bool is_target_reached,
                             stop_reason requested) const {
        const stop_reason limit = check_limits(state);
        if (is_target_reached && (!state.is_mid_batch || limit != stop_reason::none)) {
            return stop_reason::target;
        }
        return limit == stop_reason::none ? requested : limit;
    }

    stop_reason check_limits(const run_state& state) const {
        if (state.generations > limits_.generations) {
            return stop_reason::generations;
        }
        if (state.evaluations >= max_search_evaluations_) {
            return stop_reason::evaluations;
        }
        if (state.generations - state.best_generation > max_stagnation_) {
            return stop_reason::stagnation;
        }
        if (state.is_exhausted()) {
            return stop_reason::exhausted;
        }
        return state.evaluations == 0 ? stop_reason::none : check_deadline(search_deadline_);
    }

    static stop_reason check_deadline(const deadline& limit) {
        if (!limit.has_expired()) {
            return stop_reason::none;
        }
        return limit.is_stop_requested() ? stop_reason::request : stop_reason::time;
    }

    template <engine_state Core>
    ANTIPHASE_COLD stop_reason check_noisy(Core& core, stop_reason requested) {
        const run_state state = core.get_state();
        if (!core.is_estimating()) {
            // One lucky sample can reach the target, so only an estimate counts. After an estimate
            // that missed it, the next is made when the run is half as long again.
            const std::uint64_t estimated_at = core.evaluations_at_estimate;
            const bool is_estimated = estimated_at == state.evaluations;
            const bool is_target_reached =
                is_estimated
                    ? core.estimator->get_estimate().get_grade(core.tracker.get_direction()) <=
                          target_
                    : state.best_grade <= target_ && 2 * state.evaluations >= 3 * estimated_at;
            const stop_reason reason = check_search(state, is_target_reached, requested);
            if (reason == stop_reason::none || is_estimated) {
                return reason;
            }
            if (requested != stop_reason::request && !run_deadline_.has_expired()) {
                core.estimator->start(core.get_population(), get_estimation_calls(core, reason));
            }
            if (!core.is_estimating()) {
                return reason;
            }
        }
        if (state.evaluations >= limits_.evaluations) {
            return stop_reason::evaluations;
        }
        return requested == stop_reason::request ? requested : check_deadline(run_deadline_);
    }

    template <engine_state Core>
    std::uint64_t get_estimation_calls(const Core& core, stop_reason reason) const {
        const std::uint64_t evaluations = core.counters.evaluations;
        const std::uint64_t reserved = evaluations + core.pending.get_reserved_calls();
        const std::uint64_t available =
            limits_.evaluations - std::min(limits_.evaluations, reserved);
        if (reason == stop_reason::evaluations) {
            return available;
        }
        // With a time limit, the rate that counts is that of this process.
        const std::uint64_t basis =
            reason == stop_reason::time ? evaluations - initial_evaluations_ : evaluations;
        return std::min(available, std::max<std::uint64_t>(2, get_estimation_budget(basis)));
    }

    budget limits_;
    const stop_request* stop_;
    std::uint64_t max_stagnation_ = UINT64_MAX;
    grade target_ = INT64_MIN;
    double timeout_seconds_ = deadline::never;
    std::uint64_t initial_evaluations_ = 0;
    std::uint64_t max_search_evaluations_ = UINT64_MAX;
    deadline run_deadline_;
    deadline search_deadline_;
};

}  // namespace detail
}  // namespace antiphase
