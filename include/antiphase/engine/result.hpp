#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/progress.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/describe.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {

/// Why a run ended. An engine that its caller drives has `none`.
enum class stop_reason {
    none,
    generations,
    evaluations,
    target,
    time,
    stagnation,
    rule,
    exhausted,
    request
};

constexpr std::string_view to_string(stop_reason reason) {
    constexpr std::string_view names[] = {"none",   "generations", "evaluations",
                                          "target", "time",        "stagnation",
                                          "rule",   "exhausted",   "request"};
    return names[static_cast<std::size_t>(reason)];
}

/// What a run cost, and how to repeat it.
struct run_record {
    std::uint64_t evaluations;
    std::uint64_t generations;  ///< completed after the initial population
    std::uint64_t failed;       ///< evaluations that gave NaN or, if `guarded`, threw
    stop_reason reason;
    std::uint64_t seed;
    std::uint64_t overflows = 0;  ///< times that a genome exceeded its maximum length
    std::string_view method{};
    std::uint64_t retries = 0;  ///< evaluations that repeated a failed one
    std::uint64_t resumed = 0;  ///< evaluations that a `checkpoint` brought from an earlier run
    /// Calls that checked a checkpoint against the function. They are not in `evaluations`.
    std::uint64_t verification_evaluations = 0;
    /// Empty unless its only budget was a time limit. `run_options::pacing` repeats it.
    std::vector<pacing_decision> pacing{};
};

/// The best genome ever evaluated: if none was feasible, the one with the least violation. For a
/// noisy function, the best by repeated evaluation, whose `fitness` is a mean of new evaluations.
template <std::copy_constructible Genome>
struct result : run_record {
    Genome best;
    double fitness;
    bool feasible;
    double violation;
    /// Of `fitness`: 0 unless the function is noisy, and NaN if it is based on one evaluation.
    double standard_error = 0;
};

namespace detail {

ANTIPHASE_COLD inline std::string describe_run(const run_record& run, double violation) {
    const auto format_if = [](bool condition, const char* pattern, auto value) {
        return condition ? format_text(pattern, value) : std::string{};
    };
    return format_text(
        "{}method       {}\nevaluations  {} ({} failed{})\n{}generations  {}\n{}"
        "stopped by   {}\nseed         {}",
        format_if(violation > 0, "feasible     none was found; the least violation is {}\n",
                  violation),
        run.method, run.evaluations, run.failed,
        format_if(run.resumed > 0, ", {} from the checkpoint", run.resumed),
        format_if(run.verification_evaluations > 0, "verified by  {} more evaluations\n",
                  run.verification_evaluations),
        run.generations, format_if(run.overflows > 0, "overflows    {}\n", run.overflows),
        to_string(run.reason), run.seed);
}

ANTIPHASE_COLD inline std::string describe_error(double standard_error) {
    return is_nan(standard_error) ? " (one sample of a noisy function)"
           : standard_error > 0   ? format_text(" (standard error {:.3g})", standard_error)
                                  : "";
}

}  // namespace detail

template <std::copy_constructible Genome>
ANTIPHASE_COLD std::string to_string(const result<Genome>& run_result) {
    return detail::format_text("fitness      {}{}\nbest         {}\n{}", run_result.fitness,
                               detail::describe_error(run_result.standard_error),
                               detail::describe(run_result.best),
                               detail::describe_run(run_result, run_result.violation));
}

}  // namespace antiphase

template <>
struct fmt::formatter<antiphase::stop_reason> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::stop_reason> : antiphase::detail::text_formatter {};
template <std::copy_constructible Genome>
struct fmt::formatter<antiphase::result<Genome>> : antiphase::detail::text_formatter {};
template <std::copy_constructible Genome>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it depends on a type of this library
struct std::formatter<antiphase::result<Genome>> : antiphase::detail::text_formatter {};
