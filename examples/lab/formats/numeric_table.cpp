#include "formats/numeric_table.hpp"

#include "formats/csv_reader.hpp"
#include "formats/localized_number.hpp"
#include "formats/spreadsheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace lab {
namespace {

bool is_numeric_cell(const std::string& cell) {
    return parse_localized_number(cell, '.') || parse_localized_number(cell, ',');
}

struct table_header {
    csv_row names;                   // the cells that are not empty
    std::size_t number_count = 0;    // in the first rows below those cells
    std::size_t unnamed_column = 0;  // from 1, the first with a number and no name; or 0
};

table_header find_table_header(const text_reader& text, char separator) {
    constexpr std::size_t max_row_count = 200;
    csv_reader reader{text.get_unread_text(), separator};
    table_header result;
    csv_row header;
    csv_row cells;
    for (std::size_t row = 0; row < max_row_count && reader.read_row(cells); ++row) {
        const auto number_count = std::ranges::count_if(cells, is_numeric_cell);
        if (number_count == 0 && result.number_count == 0) {
            csv_row names = cells;
            std::erase(names, "");
            if (names.size() > std::max<std::size_t>(1, result.names.size())) {
                result.names = std::move(names);
                header = cells;
            }
        }
        for (std::size_t k = 0; number_count > 1 && k < std::min(cells.size(), header.size());
             ++k) {
            if (is_numeric_cell(cells[k])) {
                result.number_count += header[k].empty() ? 0U : 1U;
                result.unnamed_column +=
                    header[k].empty() && result.unnamed_column == 0 ? k + 1 : 0;
            }
        }
    }
    return result;
}

bool has_numeric_cell(const spreadsheet& sheet, std::size_t column) {
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        if (is_numeric_cell(sheet.get_cell(row, column))) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::vector<double> numeric_table::extract_column(const std::string& name) {
    auto match = std::ranges::find(names, name);
    match = match != names.end() ? match : std::ranges::find(names, to_upper(name), to_upper);
    if (match == names.end()) {
        throw file_error{fmt::format("there is no column of numbers {}; those are {}",
                                     quote_text(name), fmt::join(names, ", "))};
    }
    const auto column = columns.begin() + (match - names.begin());
    std::vector<double> values = std::move(*column);
    columns.erase(column);
    names.erase(match);
    return values;
}

numeric_table read_numeric_table(const text_reader& text, std::string_view decimal_mark) {
    table_header header;
    for (const char separator : table_separators) {
        table_header candidate = find_table_header(text, separator);
        if (candidate.number_count > header.number_count) {
            header = std::move(candidate);
        }
    }
    if (header.number_count == 0) {
        throw file_error{fmt::format(
            "{}: expected a row of at least two column names and then rows of numbers, separated "
            "by commas, semicolons, tabs or |",
            text.get_name())};
    }
    const spreadsheet sheet{text, header.names};
    numeric_table table;
    if (header.unnamed_column > 0) {
        table.notes.push_back(
            fmt::format("column {} has no name, and is skipped", header.unnamed_column));
    }
    std::vector<std::vector<std::optional<double>>> cells;
    for (std::size_t column = 0; column < header.names.size(); ++column) {
        if (has_numeric_cell(sheet, column)) {
            table.names.push_back(header.names[column]);
            cells.push_back(parse_number_column(sheet, column, decimal_mark));
        } else {
            table.notes.push_back(fmt::format("column {} has no number, and is skipped",
                                              quote_text(header.names[column])));
        }
    }
    table.columns.resize(cells.size());
    std::vector<std::size_t> skipped_lines;
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        if (std::ranges::all_of(cells,
                                [&](const auto& column) { return column[row].has_value(); })) {
            for (std::size_t column = 0; column < cells.size(); ++column) {
                table.columns[column].push_back(*cells[column][row]);
            }
        } else {
            skipped_lines.push_back(sheet.get_line_number(row));
        }
    }
    if (cells.size() < 2 || table.columns[0].empty()) {
        throw file_error{fmt::format(
            "{}: expected at least two named columns of numbers, and a row without a missing value",
            text.get_name())};
    }
    if (!skipped_lines.empty()) {
        table.notes.push_back(
            fmt::format("rows with a missing value are skipped: {}, the first on line {}",
                        skipped_lines.size(), skipped_lines[0]));
    }
    return table;
}

}  // namespace lab
