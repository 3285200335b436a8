#pragma once

#include <antiphase/core/progress.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/clock.hpp>
#include <antiphase/evaluation/stop_request.hpp>
#include <antiphase/parallel/executor.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

namespace antiphase {

/// A `std::chrono` duration, or a number of seconds.
struct time_limit {
    double seconds;

    template <number T>
    constexpr time_limit(T value) : seconds{static_cast<double>(value)} {}

    template <number Rep, std::destructible Period>
    constexpr time_limit(std::chrono::duration<Rep, Period> value)
        : seconds{std::chrono::duration<double>{value}.count()} {}
};

/// The order in which an asynchronous run uses its results.
enum class result_order {
    identifier,  ///< that of the candidates, so that the seed and `max_pending` fix the run
    completion   ///< as they arrive, so that no worker waits, but the run is not reproducible
};

namespace detail {

/// The first member of an options struct, where `{50}` would otherwise be taken for a seed.
struct named_only {
    named_only() = default;

    template <number T>
    named_only(T /*value*/) {
        static_assert(false, "options must be named, as in {.generations = 50}");
    }
};

}  // namespace detail

/// A run ends at the first limit that it reaches. With no limit but `target`, and no `stop_when`,
/// it also ends after 10,000 generations, or 1,000 without improvement.
struct run_options {
    [[no_unique_address]] detail::named_only named{};
    std::optional<std::uint64_t> seed{};  ///< drawn and reported if absent
    std::optional<count> generations{};   ///< after the initial population
    std::optional<count> evaluations{};   ///< never exceeded, even within a generation
    std::optional<double> target{};       ///< a fitness that is good enough
    std::optional<time_limit> time{};
    count threads = 1;                  ///< 0 for one for each core
    std::optional<count> stagnation{};  ///< generations without a new best
    const stop_request* stop = nullptr;
    executor_ref executor{};  ///< the user's thread pool, in place of `threads`
    /// Makes the run asynchronous, with up to this many candidates awaiting their results.
    std::optional<count> max_pending{};
    /// `completion` also makes the run asynchronous, with one candidate for each worker.
    result_order ordering = result_order::identifier;
    /// The `pacing` of a result. With its `seed` and `evaluations`, the run is repeated.
    std::span<const pacing_decision> pacing{};

    bool is_asynchronous() const { return max_pending || ordering == result_order::completion; }
};

/// Returns the limits of `options` on evaluations and generations.
/// @throws invalid_setting if one of them is not a whole number in its range
inline budget budget_of(const run_options& options) {
    return {options.evaluations ? options.evaluations->checked("evaluations", 1) : UINT64_MAX,
            options.generations ? options.generations->checked("generations", 0) : UINT64_MAX};
}

namespace detail {

/// Returns the planned budget of a new engine. That of a repeated run is in `options.pacing`.
inline budget get_initial_plan(const run_options& options) {
    return options.pacing.empty() ? budget_of(options) : budget{};
}

}  // namespace detail

}  // namespace antiphase
