#pragma once

#include <antiphase/detail/has_member.hpp>
#include <antiphase/engine/engine.hpp>
#include <antiphase/engine/termination.hpp>

#include <concepts>
#include <exception>
#include <memory>
#include <span>

// An observer is called with the engine after each generation. It may also have the hooks below. A
// member that has a hook's name and cannot be called as that hook is a compile error.
namespace antiphase::detail {

ANTIPHASE_DEFINE_HAS_MEMBER(resume);
ANTIPHASE_DEFINE_HAS_MEMBER(begin);
ANTIPHASE_DEFINE_HAS_MEMBER(evaluated);
ANTIPHASE_DEFINE_HAS_MEMBER(due);
ANTIPHASE_DEFINE_HAS_MEMBER(pause);
ANTIPHASE_DEFINE_HAS_MEMBER(end);

template <callable Engine, callable Observer>
bool check_stop_rule([[maybe_unused]] const Engine& run, [[maybe_unused]] Observer& observer) {
    if constexpr (is_stop_rule<Observer>) {
        return observer.rule(run);
    } else {
        return false;
    }
}

/// Calls an observer or a `stop_when` after a generation, and returns whether that ends the run.
template <callable Engine, callable Observer>
bool notify_generation(const Engine& run, Observer& observer) {
    if constexpr (!is_stop_rule<Observer>) {
        static_assert(
            requires {
                { observer(run) } -> std::same_as<void>;
            },
            "an observer must be callable as (const auto& engine) and return nothing; to "
            "end the run, wrap it in antiphase::stop_when");
        observer(run);
    }
    return check_stop_rule(run, observer);
}

/// `attach(recipe)` returns the recipe with what the observer needs to see inside a run. It is used
/// for the recipes that it accepts.
template <recipe Recipe, callable... Observers>
auto attach_observers(const Recipe& description, Observers&... observers) {
    if constexpr (sizeof...(Observers) == 0) {
        return description;
    } else {
        return [&](auto& observer, auto&... others) {
            if constexpr (requires { observer.attach(description); }) {
                return attach_observers(observer.attach(description), others...);
            } else {
                return attach_observers(description, others...);
            }
        }(observers...);
    }
}

/// `resume(engine, verifier, observers...)` comes first, and may replace the state of the engine
/// and the observers. The run holds the `std::shared_ptr` that it returns until it ends.
template <callable Observer, callable... Args>
std::shared_ptr<void> notify_resume([[maybe_unused]] Observer& observer,
                                    [[maybe_unused]] Args&... args) {
    if constexpr (requires { std::shared_ptr<void>{observer.resume(args...)}; }) {
        return observer.resume(args...);
    } else {
        static_assert(!has_member_resume<Observer>,
                      "an observer's member resume is a hook for checkpoints; rename it");
        return nullptr;
    }
}

/// `begin(engine)` or `begin(engine, options)` comes before the first evaluation.
template <callable Observer, callable Engine>
void notify_begin(Observer& observer, const Engine& run, const run_options& options) {
    if constexpr (requires { observer.begin(run, options); }) {
        observer.begin(run, options);
    } else if constexpr (requires { observer.begin(run); }) {
        observer.begin(run);
    } else {
        static_assert(!has_member_begin<Observer> || std::ranges::range<Observer>,
                      "an observer's begin must be callable as (const auto& engine)");
    }
}

/// `evaluated(outcomes, goal)` receives every outcome, in the order in which the engine uses them.
template <callable Observer, outcome Outcome>
void notify_evaluated(Observer& observer, std::span<const Outcome> outcomes, goal direction) {
    if constexpr (requires { observer.evaluated(outcomes, direction); }) {
        observer.evaluated(outcomes, direction);
    } else {
        static_assert(!has_member_evaluated<Observer>,
                      "an observer's evaluated must be callable as (const auto& outcomes, "
                      "antiphase::goal)");
    }
}

/// `due(is_pause_free)` returns the time of `get_monotonic_seconds` at which the observer needs
/// `pause`. Unless `is_pause_free`, a pause within a batch makes workers wait for each other.
template <callable Observer>
double get_due_time([[maybe_unused]] Observer& observer, [[maybe_unused]] bool is_pause_free) {
    if constexpr (requires { double{observer.due(is_pause_free)}; }) {
        return observer.due(is_pause_free);
    } else {
        static_assert(!has_member_due<Observer>,
                      "an observer's due must be callable as (bool) and return a double");
        return deadline::never;
    }
}

/// `pause(engine)` or `pause(engine, observers...)` comes after each step, and at the due time.
template <callable Observer, callable Engine, callable... Observers>
void notify_pause(Observer& observer, const Engine& run, Observers&... observers) {
    if constexpr (requires { observer.pause(run, observers...); }) {
        observer.pause(run, observers...);
    } else if constexpr (requires { observer.pause(run); }) {
        observer.pause(run);
    } else {
        static_assert(!has_member_pause<Observer>,
                      "an observer's pause must be callable as (const auto& engine)");
    }
}

/// `end(engine)` or `end(engine, observers...)` comes last, also if the fitness function threw.
template <callable Observer, callable Engine, callable... Observers>
void notify_end(Observer& observer, const Engine& run, Observers&... observers) {
    if constexpr (requires { observer.end(run, observers...); }) {
        observer.end(run, observers...);
    } else if constexpr (requires { observer.end(run); }) {
        observer.end(run);
    } else {
        static_assert(!has_member_end<Observer> || std::ranges::range<Observer>,
                      "an observer's end must be callable as (const auto& engine)");
    }
}

/// As `notify_end` while an exception propagates, which a second exception must not replace.
template <callable Observer, callable... Args>
void notify_end_after_error(Observer& observer, Args&... args) {
    try {
        notify_end(observer, args...);
    } catch (const std::exception&) {
        return;
    }
}

}  // namespace antiphase::detail
