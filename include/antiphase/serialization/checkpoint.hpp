#pragma once

#include <antiphase/engine/run.hpp>
#include <antiphase/serialization/checkpoint_file.hpp>
#include <antiphase/serialization/engine_state.hpp>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

using checkpoint_lock = writer_lock<checkpoint_error>;

/// Transfers the serialized state of each observer that has any.
inline void transfer_observers(archive& stored, std::vector<std::string>& states) {
    if (stored.get_format_version() == 1) {
        stored(states);
    } else {
        stored.section("observers", [&] { stored(states); });
    }
}

/// Calls `read(archive)` on the contents of a file, and adds its path to any `checkpoint_error`.
template <std::invocable<archive&> Read>
auto read_contents(const std::filesystem::path& path, const checkpoint_contents& contents,
                   Read read) {
    try {
        archive input{contents.bytes, contents.version};
        return read(input);
    } catch (const checkpoint_error& error) {
        throw_error<checkpoint_error>("cannot load {}: {}", path.string(), error.what());
    }
}

/// The caller must hold the lock.
template <callable Engine>
ANTIPHASE_COLD void write_engine(const Engine& run, const std::filesystem::path& path,
                                 std::vector<std::string> observer_states) {
    if (!run.get_core().is_consistent) {
        throw_error<checkpoint_error>("cannot write {}: an operator threw in the middle of a step",
                                      path.string());
    }
    archive output;
    transfer_observers(output, observer_states);
    output(const_cast<Engine&>(run));  // serialization changes nothing when it writes
    write_checkpoint(path, output.written());
}

/// Reads a file into a copy of `run` and, if `accept(copy)` returns true, into the observers and
/// `run`.
/// @param observer_count the number of observer states that the file must have, if any is required
template <callable Engine>
ANTIPHASE_COLD void read_engine(
    Engine& run, const std::filesystem::path& path, std::optional<std::size_t> observer_count,
    function_ref<bool, const Engine&> accept,
    function_ref<void, std::span<const std::string>> restore_observers) {
    const checkpoint_contents contents = read_checkpoint(path);
    std::vector<std::string> states;
    const auto read_into = [&](archive& input, Engine& target) {
        transfer_observers(input, states);
        input(target);
        input.require(input.at_end(), "bytes remain after the end");
    };
    const bool is_accepted = read_contents(path, contents, [&](archive& input) {
        Engine copy = run;
        read_into(input, copy);
        if (observer_count && *observer_count != states.size()) {
            throw_error<checkpoint_error>("it has the state of {} observers, but this run has {}",
                                          states.size(), *observer_count);
        }
        return accept(copy);
    });
    if (is_accepted) {
        read_contents(path, contents, [&](archive& input) {
            restore_observers(states);
            read_into(input, run);
        });
        run.get_core().resumed_evaluations = run.evaluations();
        run.get_core().needs_verification = true;
    }
}

/// Calls `write_engine` with the state of each observer that has any.
template <callable Engine, callable... Observers>
ANTIPHASE_COLD void save_run(const Engine& run, const std::filesystem::path& path,
                             Observers&... observers) {
    std::vector<std::string> states;
    [[maybe_unused]] const auto add_state = [&]<callable Observer>(Observer& observer) {
        if constexpr (check_serialize<Observer>()) {
            states.push_back(serialize_to_bytes(observer));
        }
    };
    (add_state(observers), ...);
    write_engine(run, path, std::move(states));
}

/// Calls `read_engine` for the observers that have a state. With `requires_all_observers`, no
/// stored observer's state may be left unread.
template <callable Engine, std::predicate<const Engine&> Accept, callable... Observers>
void load_run(Engine& run, const std::filesystem::path& path, bool requires_all_observers,
              Accept accept, Observers&... observers) {
    constexpr std::size_t observer_count = (std::size_t{has_state<Observers>} + ... + 0);
    const auto restore_observers = [&]([[maybe_unused]] std::span<const std::string> states) {
        [[maybe_unused]] auto restore_next =
            [&, index = std::size_t{0}]<callable Observer>(Observer& observer) mutable {
                if constexpr (has_state<Observer>) {
                    restore(observer, states[index++]);
                }
            };
        (restore_next(observers), ...);
    };
    read_engine<Engine>(
        run, path,
        requires_all_observers || observer_count > 0 ? std::optional{observer_count} : std::nullopt,
        accept, restore_observers);
}

}  // namespace detail

/// Stores the whole state of a run, with its pending candidates, and that of each of `observers`
/// that has a member `serialize`. The file is replaced atomically.
/// @throws checkpoint_error if the file cannot be written, or another run is writing to it
template <recipe Recipe, direction_type Direction, callable... Observers>
void save(const engine<Recipe, Direction>& run, const std::filesystem::path& path,
          Observers&... observers) {
    const detail::checkpoint_lock lock{path};
    detail::save_run(run, path, observers...);
}

/// Makes an engine of the same recipe continue as the stored one would have. The next
/// `antiphase::run` verifies its fitness function against the stored values.
/// @throws checkpoint_error if the file is damaged or from another recipe; `run` is then unchanged
template <recipe Recipe, direction_type Direction, callable... Observers>
void load(engine<Recipe, Direction>& run, const std::filesystem::path& path,
          Observers&... observers) {
    detail::load_run(run, path, false, [](const auto& /*stored*/) { return true; }, observers...);
}

/// An observer that stands for what a checkpoint can neither compare nor verify, such as a user's
/// operators. A file that was saved with another text is rejected.
struct problem_version {
    explicit problem_version(std::string version) : text{std::move(version)} {}

    void operator()(const auto& /*run*/) const {}
    void serialize(archive& stored) const { stored.setting("the problem version", text); }

    std::string text;
};

/// An observer that resumes a run from a file if it exists, and saves to it at the start, at each
/// interval and at the end. The run throws `checkpoint_error`, and leaves the file intact, if it is
/// damaged, from another recipe or another fitness function, or in use by another run.
class checkpoint {
public:
    /// @param interval the time between saves
    /// @throws invalid_setting if `interval` is negative
    explicit checkpoint(std::filesystem::path path, time_limit interval = 60)
        : path_{std::move(path)},
          interval_{detail::check_non_negative("checkpoint interval", interval.seconds)} {}

    std::shared_ptr<void> resume(auto& run, auto& verifier, auto&... observers) const {
        auto lock = std::make_shared<detail::checkpoint_lock>(path_);
        const auto verify = [&](const auto& stored) {
            if (const std::string mismatch = verifier.verify(stored.get_core());
                !mismatch.empty()) {
                throw checkpoint_error{mismatch};
            }
            // A run that had only failures, of a function that now works, starts again.
            return stored.best_grade() != failed_grade || !verifier.is_failure_repaired();
        };
        if (std::error_code error; std::filesystem::exists(path_, error) || error) {
            detail::load_run(run, path_, true, verify, observers...);
        }
        due_time_ = 0;
        return lock;
    }

    void operator()(const auto& /*run*/) const {}

    double due(bool /*is_pause_free*/) const { return due_time_; }

    void pause(const auto& run, auto&... observers) const {
        if (detail::get_monotonic_seconds() >= due_time_) {
            end(run, observers...);
        }
    }

    void end(const auto& run, auto&... observers) const {
        detail::save_run(run, path_, observers...);
        due_time_ = detail::get_monotonic_seconds() + interval_;
    }

private:
    std::filesystem::path path_;
    double interval_;
    mutable double due_time_ = 0;
};

}  // namespace antiphase
