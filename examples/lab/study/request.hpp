#pragma once

#include "forecast/columns.hpp"
#include "settings/experiment_request.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lab {

/// The command line of `lab study`.
struct study_request : experiment_request {
    std::string name;
    bool full = false;
    std::optional<std::string> file;
    count_columns columns;
};

std::vector<std::string> get_study_names();
void run_study_command(const study_request& request);

}  // namespace lab
