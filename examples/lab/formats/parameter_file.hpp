#pragma once

#include "formats/text_reader.hpp"

#include <antiphase/spaces/parameters.hpp>

#include <string>
#include <string_view>

namespace lab {

/// Reads one parameter per row: its name, its type, and its bounds or options. `decimal_mark` is a
/// point, a comma, or empty to infer it. Throws `file_error` for an invalid or ambiguous row.
antiphase::parameters read_parameters(const text_reader& text, std::string_view decimal_mark = "");

/// Formats `space` with one line per parameter, in the syntax of a parameter file.
std::string format_parameters(const antiphase::parameters& space);

}  // namespace lab
