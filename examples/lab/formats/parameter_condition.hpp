#pragma once

#include "formats/csv_reader.hpp"

#include <string>
#include <string_view>
#include <vector>

// The syntax of the text after `if` in a parameter file.
namespace lab {

/// One part of a condition: `parent=a|b`, `parent!=a|b`, or `parent` for `parent=true`.
struct condition_term {
    std::string parent;
    csv_row options;
    bool is_negated;
};

/// Splits a condition at each `and`. Throws `std::invalid_argument` for a syntax error.
std::vector<condition_term> parse_condition(std::string_view text);

}  // namespace lab
