#pragma once

#include <antiphase/detail/clock.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/engine/run_options.hpp>

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace antiphase::detail {

/// A line that is rewritten five times a second on a terminal, and elsewhere added every ten
/// seconds.
class status_line {
public:
    status_line(std::FILE* out, std::optional<time_limit> interval)
        : out_{out},
          is_terminal_{::isatty(::fileno(out)) == 1},
          interval_{interval       ? check_non_negative("progress interval", interval->seconds)
                    : is_terminal_ ? 0.2
                                   : 10} {
        restart();
    }

    void restart() {
        start_time_ = get_monotonic_seconds();
        due_time_ = start_time_ + interval_;
        was_shown_ = false;
    }

    double get_elapsed_seconds() const { return get_monotonic_seconds() - start_time_; }
    double due() const { return due_time_; }
    bool is_due() const {
        return get_coarse_seconds() + 0.02 >= due_time_ && get_monotonic_seconds() >= due_time_;
    }
    bool was_shown() const { return was_shown_; }

    void show(std::string line, double remaining_seconds, bool is_final) {
        if (remaining_seconds < 1e9 && !is_final) {
            const auto seconds = static_cast<std::uint64_t>(remaining_seconds + 0.999);
            line += format_text("  {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60,
                                seconds % 60);
        }
        line = is_terminal_ ? "\r" + line + "\x1b[K" : line;
        std::fputs((is_terminal_ && !is_final ? line : line + "\n").c_str(), out_);
        std::fflush(out_);
        due_time_ = get_monotonic_seconds() + interval_;
        was_shown_ = true;
    }

private:
    std::FILE* out_;
    bool is_terminal_;
    double interval_;
    double start_time_ = 0;
    double due_time_ = 0;
    bool was_shown_ = false;
};

}  // namespace antiphase::detail
