#include "formats/spreadsheet.hpp"

#include "formats/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace lab {
namespace {

/// Returns the indices of the cells equal to `name`, or if there are none, of those that differ
/// only in letter case.
std::vector<std::size_t> find_columns(const csv_row& cells, const std::string& name) {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> case_insensitive;
    for (std::size_t k = 0; k < cells.size(); ++k) {
        if (cells[k].size() == name.size() && to_upper(cells[k]) == to_upper(name)) {
            (cells[k] == name ? exact : case_insensitive).push_back(k);
        }
    }
    return exact.empty() ? case_insensitive : exact;
}

}  // namespace

spreadsheet::spreadsheet(const text_reader& text, std::vector<std::string> columns)
    : file_name_{text.get_name()}, column_names_{std::move(columns)} {
    for (const char separator : table_separators) {
        if (try_read_table(text.get_unread_text(), separator)) {
            return;
        }
    }
    const auto missing = std::ranges::find_if(column_names_, [&](const std::string& name) {
        return find_columns(header_candidate_, name).empty();
    });
    std::string column_list;
    for (std::size_t k = 0; k < std::min<std::size_t>(20, header_candidate_.size()); ++k) {
        column_list += (k == 0 ? "; the columns are " : ", ") + quote_text(header_candidate_[k]);
    }
    throw file_error{fmt::format("{}: there is no column {}{}", file_name_, quote_text(*missing),
                                 column_list.empty() ? ", since the file is empty" : column_list)};
}

bool spreadsheet::try_read_table(std::string_view text, char separator) {
    constexpr std::size_t max_title_line_count = 1000;
    const auto count_nonempty_cells = [](const csv_row& row) {
        return std::ranges::count_if(row, std::not_fn(&std::string::empty));
    };
    csv_reader reader{text, separator};
    csv_row cells;
    const auto throw_error = [&](const std::string& cause) {
        throw file_error{
            fmt::format("{}: line {}: {}", file_name_, reader.get_line_number(), cause)};
    };
    const auto is_header = [&] {
        return std::ranges::none_of(column_names_, [&](const std::string& name) {
            return find_columns(cells, name).empty();
        });
    };
    do {
        if (!reader.read_row(cells) || reader.get_line_number() > max_title_line_count) {
            return false;
        }
        header_candidate_ = count_nonempty_cells(cells) > count_nonempty_cells(header_candidate_)
                                ? cells
                                : header_candidate_;
    } while (!is_header());

    const csv_row header = cells;
    std::vector<std::size_t> column_indices;
    for (const std::string& name : column_names_) {
        const std::vector<std::size_t> matches = find_columns(header, name);
        if (matches.size() > 1) {
            throw_error("two columns are named " + quote_text(name));
        }
        column_indices.push_back(matches[0]);
    }
    while (reader.read_row(cells)) {
        while (!cells.empty() && cells.back().empty()) {
            cells.pop_back();
        }
        if (cells.size() > header.size()) {
            throw_error(fmt::format(
                "the row has {} cells, but the header has {}; quote a cell that contains {:?}",
                cells.size(), header.size(), separator));
        }
        cells.resize(header.size());
        const auto is_blank = [&](std::size_t k) { return cells[k].empty(); };
        const auto equals_header = [&](std::size_t k) { return cells[k] == header[k]; };
        if (!std::ranges::all_of(column_indices, is_blank) &&
            !std::ranges::all_of(column_indices, equals_header)) {
            std::ranges::transform(column_indices, std::back_inserter(cells_),
                                   [&](std::size_t k) { return cells[k]; });
            line_numbers_.push_back(reader.get_line_number());
        }
    }
    if (reader.has_unclosed_quote()) {
        throw file_error{fmt::format("{}: a quote that opens after line {} is never closed",
                                     file_name_, line_numbers_.empty() ? 1 : line_numbers_.back())};
    }
    separator_ = separator;
    return true;
}

void spreadsheet::throw_cell_error(std::size_t row, std::size_t column,
                                   std::string_view reason) const {
    throw file_error{fmt::format("{}: line {}: {} is {}, {}", file_name_, line_numbers_[row],
                                 quote_text(column_names_[column]),
                                 quote_text(get_cell(row, column)), reason)};
}

}  // namespace lab
