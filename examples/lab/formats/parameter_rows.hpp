#pragma once

#include "formats/csv_reader.hpp"
#include "formats/text_reader.hpp"

#include <antiphase/spaces/parameters.hpp>

#include <functional>
#include <string>

// The syntax of a parameter file: comments, the header, and the cells of each row.
namespace lab {

struct parameter_row {
    std::string name;
    antiphase::parameter_type type;
    csv_row values;  ///< the lower and upper bounds, or the options
    char separator;
    std::string step{};       ///< empty if there is none
    std::string condition{};  ///< the text after `if`; likewise
};

/// Calls `add_row` for each row. Throws `file_error` with the line number for a syntax error, and
/// for a `std::invalid_argument` from `add_row`.
void read_parameter_rows(const text_reader& text,
                         const std::function<void(const parameter_row&)>& add_row);

}  // namespace lab
