#pragma once

#include "settings/ga_settings.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace lab {

/// The command line of `lab solve`.
struct solve_request : ga_settings {
    std::string file;
    std::optional<std::int64_t> index;
    bool json = false;
    std::optional<std::string> svg;

    std::optional<std::uint64_t> seed;
    std::optional<double> seconds;
    std::optional<std::int64_t> generations;
    std::optional<std::int64_t> evaluations;
    std::int64_t threads = 1;

    std::chrono::steady_clock::time_point start_time = std::chrono::steady_clock::now();
    double get_elapsed_seconds() const {
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_time}.count();
    }
};

/// Reads the file, runs, and prints the result.
void run_solve_command(const solve_request& request);

struct operator_names {
    std::string crossovers;
    std::string mutations;
};

std::string get_selection_usage();
operator_names get_bit_operator_names();
operator_names get_tour_operator_names();

}  // namespace lab
