#pragma once

#include "settings/experiment_request.hpp"
#include "settings/ga_settings.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lab {

/// The command line of `lab compare` and of `lab sweep`.
struct compare_request : experiment_request {
    std::vector<std::string> problems;
    std::string coding = "gray:20";
    std::int64_t index = 0;
    std::optional<double> target;
    std::optional<std::int64_t> evaluations;
    std::optional<std::int64_t> generations;
    bool json = false;
    bool ioh = false;

    ga_settings common;
    std::vector<std::string> configurations;
    std::vector<std::string> axes;
};

void run_compare_command(const compare_request& request);
void run_sweep_command(const compare_request& request);

std::string get_problem_usage();
std::string get_algorithm_usage();

}  // namespace lab
