#pragma once

#include <string>
#include <vector>

namespace lab {

/// The column names and the decimal mark of a CSV file of tag counts over time.
struct count_columns {
    std::string tag = "tag";
    std::vector<std::string> time{"time"};
    std::string count = "count";
    std::string decimal_mark;
};

}  // namespace lab
