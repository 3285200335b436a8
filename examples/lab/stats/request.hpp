#pragma once

#include <string>

namespace lab {

/// The command line of `lab stats`.
struct stats_request {
    std::string file;
    std::string group;
    std::string value;
    std::string decimal_mark;
    bool json = false;
};

void run_stats_command(const stats_request& request);

}  // namespace lab
