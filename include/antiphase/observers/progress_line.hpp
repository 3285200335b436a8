#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/evaluation/deadline.hpp>
#include <antiphase/observers/status_line.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace antiphase {

/// An observer that shows the best so far, evaluations a second and the time left. On a terminal it
/// rewrites one line five times a second; elsewhere it writes a plain line every ten seconds. A run
/// that ends before the first is due shows nothing.
class progress_line {
public:
    /// @param interval the time between lines, in place of those defaults
    /// @throws invalid_setting if `interval` is negative
    explicit progress_line(std::FILE* out = stderr, std::optional<time_limit> interval = {})
        : line_{out, interval} {}

    void begin(const auto& run, const run_options& options) const {
        run_ = {options, run.evaluations(), run.generation()};
        line_.restart();
    }

    void operator()(const auto& /*run*/) const {}
    double due(bool is_pause_free) const {
        return is_pause_free ? line_.due() : detail::deadline::never;
    }

    void pause(const auto& run, auto&... /*observers*/) const {
        if (run.evaluations() > run_.first_evaluation && line_.is_due()) {
            line_.show(format_status(run), estimate_remaining_seconds(run), false);
        }
    }

    void end(const auto& run, auto&... /*observers*/) const {
        if (line_.was_shown()) {
            line_.show(format_status(run), 0, true);
        }
    }

private:
    struct observed_run {
        run_options options;
        std::uint64_t first_evaluation = 0;
        std::uint64_t first_generation = 0;
    };

    /// Returns the time until the first limit that can be extrapolated.
    double estimate_remaining_seconds(const auto& run) const {
        constexpr double never = detail::deadline::never;
        const double elapsed = line_.get_elapsed_seconds();
        const auto extrapolate = [elapsed](std::uint64_t limit, std::uint64_t first,
                                           std::uint64_t current) {
            return limit == UINT64_MAX || current == first
                       ? never
                       : elapsed * static_cast<double>(limit - std::min(limit, current)) /
                             static_cast<double>(current - first);
        };
        const budget limits = budget_of(run_.options);
        return std::min(
            {run_.options.time ? std::max(0.0, run_.options.time->seconds - elapsed) : never,
             extrapolate(limits.evaluations, run_.first_evaluation, run.evaluations()),
             extrapolate(limits.generations, run_.first_generation, run.generation())});
    }

    std::string format_status(const auto& run) const {
        std::string text = detail::format_text("generation {}", run.generation());
        if (!is_feasible(run.best_grade())) {
            text += run.best_grade() == failed_grade
                        ? "  no valid value yet"
                        : detail::format_text("  violation {:.4g}", violation_of(run.best_grade()));
        } else if constexpr (requires { run.best_fitness(); }) {
            text += detail::format_text("  best {:.9g}", run.best_fitness());
        }
        if (const std::uint64_t resumed = run.get_core().resumed_evaluations; resumed > 0) {
            text += detail::format_text("  {} resumed", resumed);
        }
        const double rate = static_cast<double>(run.evaluations() - run_.first_evaluation) /
                            line_.get_elapsed_seconds();
        return text + detail::format_text("  {} evaluations  {:.{}f}/s", run.evaluations(), rate,
                                          rate < 100 ? 2 : 0);
    }

    mutable detail::status_line line_;
    mutable observed_run run_;
};

}  // namespace antiphase
