#pragma once

#include "formats/text_reader.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// The named columns of numbers in a CSV file.
struct numeric_table {
    std::vector<std::string> names;
    std::vector<std::vector<double>> columns;
    std::vector<std::string> notes{};  ///< what the reader skipped

    /// Removes a column and returns it. A name may differ in letter case if none is equal.
    /// @throws file_error if there is no such column
    std::vector<double> extract_column(const std::string& name);
};

/// Reads a table whose column names are not known in advance. Its header is the widest row of text
/// above the first row of numbers. Unnamed columns, columns without any number, and rows with a
/// missing value are skipped with a note.
/// @param decimal_mark a point, a comma, or empty to infer it
/// @throws file_error if a cell is invalid, or if fewer than two columns or no rows remain
numeric_table read_numeric_table(const text_reader& text, std::string_view decimal_mark);

}  // namespace lab
