#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lab {

/// The command line of `lab tune`.
struct tune_request {
    std::string file;
    std::vector<std::string> command;
    std::optional<std::string> label;
    std::vector<std::string> objectives;
    std::vector<std::string> constraints;
    std::string decimal_mark;
    bool maximize = false;
    bool noisy = false;
    bool json = false;

    std::optional<std::uint64_t> seed;
    std::optional<std::int64_t> evaluations;
    std::optional<double> seconds;
    std::optional<double> target;
    std::int64_t jobs = 0;
    std::optional<std::int64_t> max_pending;
    double timeout = 3600;
    double output_timeout = 3;
    std::int64_t retries = 0;
    std::optional<std::string> checkpoint;
    std::optional<std::string> start_from;
    std::vector<std::string> results;
    std::optional<std::string> log;
    std::optional<std::string> report;
};

/// Reads the parameter file, optimizes the program's score, and prints the result.
void run_tune_command(const tune_request& request);

}  // namespace lab
