#pragma once

#include "formats/text_reader.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// Selected columns of a CSV file. The header is the first row that has all their names, in any
/// letter case, with one of `table_separators`. Empty rows and repeated headers are skipped.
class spreadsheet {
public:
    spreadsheet(const text_reader& text, std::vector<std::string> columns);

    std::size_t get_row_count() const { return line_numbers_.size(); }
    /// Returns the cell without surrounding whitespace.
    const std::string& get_cell(std::size_t row, std::size_t column) const {
        return cells_[row * column_names_.size() + column];
    }
    void clear_cell(std::size_t row, std::size_t column) {
        cells_[row * column_names_.size() + column].clear();
    }
    std::size_t get_line_number(std::size_t row) const { return line_numbers_[row]; }
    char get_separator() const { return separator_; }

    /// Throws `file_error` with the cell's line, column and text, followed by `reason`.
    [[noreturn]] void throw_cell_error(std::size_t row, std::size_t column,
                                       std::string_view reason) const;

private:
    bool try_read_table(std::string_view text, char separator);

    std::string file_name_;
    std::vector<std::string> column_names_;
    char separator_ = ',';
    std::vector<std::string> cells_;
    std::vector<std::size_t> line_numbers_;
    std::vector<std::string> header_candidate_;
};

/// Parses a column in the one notation that fits all its cells: 1,234.5 or 1.234,5, optionally
/// grouped by spaces or apostrophes. An empty or NA cell gives no value. `decimal_mark` is a point,
/// a comma, or empty to infer it.
std::vector<std::optional<double>> parse_number_column(const spreadsheet& sheet, std::size_t column,
                                                       std::string_view decimal_mark);

/// Returns each row's zero-based dense rank in chronological order. The columns are ordered from
/// coarse to fine, and hold numbers, dates, months or quarters.
std::vector<std::size_t> rank_time_columns(const spreadsheet& sheet, std::size_t first_column,
                                           std::size_t column_count);

}  // namespace lab
