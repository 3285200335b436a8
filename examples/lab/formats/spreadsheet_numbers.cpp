#include "formats/localized_number.hpp"
#include "formats/spreadsheet.hpp"

#include <algorithm>

namespace lab {
namespace {

bool is_missing(const std::string& cell) {
    const std::string upper = to_upper(cell.substr(0, 5));
    return upper.empty() || upper == "NA" || upper == "N/A" || upper == "#N/A";
}

/// Parses the column with `decimal_mark`, and stops at the first cell that does not fit.
std::vector<std::optional<double>> parse_column_prefix(const spreadsheet& sheet, std::size_t column,
                                                       char decimal_mark) {
    std::vector<std::optional<double>> numbers;
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        const std::string& cell = sheet.get_cell(row, column);
        const std::optional<double> value = parse_localized_number(cell, decimal_mark);
        if (!value && !is_missing(cell)) {
            break;
        }
        numbers.push_back(value);
    }
    return numbers;
}

}  // namespace

std::vector<std::optional<double>> parse_number_column(const spreadsheet& sheet, std::size_t column,
                                                       std::string_view decimal_mark) {
    const auto with_point = parse_column_prefix(sheet, column, decimal_mark == "," ? ',' : '.');
    const auto with_comma = parse_column_prefix(sheet, column, decimal_mark == "." ? '.' : ',');
    if (const std::size_t row = std::max(with_point.size(), with_comma.size());
        row < sheet.get_row_count()) {
        const std::string& text = sheet.get_cell(row, column);
        sheet.throw_cell_error(
            row, column,
            parse_localized_number(text, '.') || parse_localized_number(text, ',')
                ? "whose decimal mark differs from the rest of the column"
                : "which is not a finite number");
    }
    const auto row = static_cast<std::size_t>(std::ranges::mismatch(with_point, with_comma).in1 -
                                              with_point.begin());
    if (with_point.size() != with_comma.size() || row == sheet.get_row_count()) {
        return with_point.size() == sheet.get_row_count() ? with_point : with_comma;
    }
    // Every mark is followed by three digits. By convention, semicolon-separated files use decimal
    // commas and other files use points.
    const bool has_comma = sheet.get_cell(row, column).contains(',');
    if (has_comma != (sheet.get_separator() == ';')) {
        sheet.throw_cell_error(row, column,
                               "which is ambiguous; specify the decimal mark with --decimal . "
                               "or --decimal ,");
    }
    return has_comma ? with_comma : with_point;
}

}  // namespace lab
