#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/detail/text_formatter.hpp>

#include <string>
#include <string_view>

namespace antiphase::detail {

/// Returns an empty cell for NaN.
inline std::string csv_cell(double value) { return is_nan(value) ? "" : format_text("{}", value); }

/// Text that a spreadsheet would take for a formula is prefixed with an apostrophe.
inline std::string csv_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char character : text) {
        cell.append(character == '"' ? 2 : 1, character);
    }
    return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace antiphase::detail
