#pragma once

#include <antiphase/observers/status_line.hpp>

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>

namespace antiphase {

/// A callback for `experiment_options::progress` that shows a bar and the estimated remaining time.
class progress_bar {
public:
    /// @param stream The output stream.
    /// @param interval The time between updates, with the same default as in `progress_line`.
    explicit progress_bar(std::FILE* stream = stderr, std::optional<time_limit> interval = {})
        : line_{stream, interval} {}

    /// Updates the bar if the interval has elapsed or all runs are complete.
    /// @param completed_count The number of completed runs, at least 1.
    /// @param total_count The number of runs to execute.
    void operator()(std::size_t completed_count, std::size_t total_count) {
        if (completed_count == total_count ? line_.was_shown() : line_.is_due()) {
            line_.show(detail::format_text("[{:.<30}] {} of {} runs",
                                           std::string(30 * completed_count / total_count, '#'),
                                           completed_count, total_count),
                       line_.get_elapsed_seconds() *
                           static_cast<double>(total_count - completed_count) /
                           static_cast<double>(completed_count),
                       completed_count == total_count);
        }
    }

private:
    detail::status_line line_;
};

}  // namespace antiphase
