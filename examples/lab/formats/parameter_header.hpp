#pragma once

#include "formats/csv_reader.hpp"

#include <antiphase/spaces/parameters.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace lab {

/// Returns the type that `text` names in a parameter file, in any letter case.
std::optional<antiphase::parameter_type> parse_parameter_type(std::string_view text);

/// The meaning of a column. A `list` cell may hold several values, and a `value` cell holds one.
enum class column_role { name, type, low, high, list, value, step, condition, ignored };

struct parameter_header {
    char separator;
    csv_row cells;
    std::vector<column_role> roles;

    /// Whether the columns are the name, the type and the values, in the order of a file without a
    /// header.
    bool has_default_layout() const;
};

/// Returns the header if `line` is one. Throws `std::invalid_argument` for duplicate columns.
std::optional<parameter_header> parse_parameter_header(std::string_view line);

}  // namespace lab
