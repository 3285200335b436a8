#include "formats/spreadsheet.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <span>
#include <utility>

namespace lab {
namespace {

using timestamp = std::vector<double>;  // the coarsest field first

struct parsed_timestamp {
    timestamp fields;
    bool day_or_month_first = false;  // as in 01/02/2024, whose fields are 2024, 2, 1
    bool has_short_year = false;      // the year field cannot be identified
};

bool is_letter(char c) { return c >= 'A' && c <= 'Z'; }

/// 3.2020 is a month, and 2020.25 a number.
bool is_month_and_year(std::string_view text) {
    const std::size_t point = text.find('.');
    return point <= 2 && text.size() == point + 5 && !text.starts_with("0.") &&
           (text.substr(point).starts_with(".19") || text.substr(point).starts_with(".20"));
}

/// Extracts the integers and the month name, in the order year, month or quarter, day, time of day.
parsed_timestamp parse_timestamp(const std::string& cell) {
    const std::string text = to_upper(cell);
    if (const std::optional<double> number = parse_number(text);
        number && !is_month_and_year(text)) {
        return {{*number}};
    }
    constexpr std::string_view months = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";
    const auto is_same_token = [](char a, char b) {
        return (is_digit(a) && is_digit(b)) || (is_letter(a) && is_letter(b));
    };
    parsed_timestamp result;
    timestamp& date = result.fields;
    timestamp time_of_day;
    double period = 0;
    std::string_view previous_token;
    for (const auto chunk : text | std::views::chunk_by(is_same_token)) {
        const std::string_view token{chunk};
        if (is_digit(token[0])) {
            const double number = parse_number(token).value_or(0);
            const char next_character = text[static_cast<std::size_t>(chunk.end() - text.begin())];
            if (period == 0 &&
                (previous_token == "Q" || previous_token == "H" || previous_token == "W" ||
                 (next_character == 'Q' && token.size() == 1))) {
                period = number;
            } else {
                (!time_of_day.empty() || next_character == ':' ? time_of_day : date)
                    .push_back(number);
            }
        } else if ((token == "AM" || token == "PM") && !(time_of_day.empty() && date.empty())) {
            if (time_of_day.empty()) {
                time_of_day.push_back(date.back());
                date.pop_back();
            }
            time_of_day[0] = std::fmod(time_of_day[0], 12) + (token == "PM" ? 12 : 0);
        } else if (token.size() >= 3 && months.contains(token.substr(0, 3))) {
            period = static_cast<double>(months.find(token.substr(0, 3))) / 4 + 1;
        }
        previous_token = token;
    }
    const std::size_t date_field_count = std::min<std::size_t>(date.size(), period > 0 ? 2 : 3);
    if (date_field_count > 1 && date[0] < 1000) {
        result.day_or_month_first = date_field_count == 3;
        std::ranges::reverse(std::span{date}.first(date_field_count));
        result.has_short_year = date[0] < 1000;
    }
    if (period > 0) {
        date.insert(date.begin() + (date.empty() ? 0 : 1), period);
    }
    date.append_range(time_of_day);
    return result;
}

std::vector<std::size_t> compute_dense_ranks(const std::vector<timestamp>& timestamps) {
    std::map<timestamp, std::size_t> ranks;
    for (const timestamp& value : timestamps) {
        ranks.try_emplace(value);
    }
    for (std::size_t rank = 0; auto& entry : ranks) {
        entry.second = rank++;
    }
    std::vector<std::size_t> result(timestamps.size());
    std::ranges::transform(timestamps, result.begin(),
                           [&](const timestamp& value) { return ranks[value]; });
    return result;
}

std::vector<std::size_t> rank_time_column(const spreadsheet& sheet, std::size_t column) {
    std::vector<timestamp> day_first;
    std::vector<timestamp> month_first;
    bool may_be_day_first = true;
    bool may_be_month_first = true;
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        auto [fields, is_order_ambiguous, has_short_year] =
            parse_timestamp(sheet.get_cell(row, column));
        if (fields.empty()) {
            sheet.throw_cell_error(row, column, "which is not a number or a date");
        }
        if (has_short_year) {
            sheet.throw_cell_error(row, column, "whose year needs four digits");
        }
        day_first.push_back(fields);
        if (is_order_ambiguous) {
            may_be_day_first &= fields[1] <= 12;
            may_be_month_first &= fields[2] <= 12;
            std::swap(fields[1], fields[2]);
        }
        month_first.push_back(fields);
        if (!may_be_day_first && !may_be_month_first) {
            sheet.throw_cell_error(
                row, column, "whose day and month are not in the order of the dates above it");
        }
    }
    std::vector<std::size_t> ranks =
        compute_dense_ranks(may_be_day_first ? day_first : month_first);
    if (may_be_day_first && may_be_month_first && day_first != month_first) {
        const std::vector<std::size_t> month_first_ranks = compute_dense_ranks(month_first);
        if (const auto mismatch = std::ranges::mismatch(ranks, month_first_ranks).in1;
            mismatch != ranks.end()) {
            sheet.throw_cell_error(
                static_cast<std::size_t>(mismatch - ranks.begin()), column,
                "which may have the day or the month first; write dates as 2024-01-31");
        }
    }
    return ranks;
}

}  // namespace

std::vector<std::size_t> rank_time_columns(const spreadsheet& sheet, std::size_t first_column,
                                           std::size_t column_count) {
    std::vector<timestamp> timestamps(sheet.get_row_count());
    for (std::size_t column = first_column; column < first_column + column_count; ++column) {
        const std::vector<std::size_t> ranks = rank_time_column(sheet, column);
        for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
            timestamps[row].push_back(static_cast<double>(ranks[row]));
        }
    }
    return compute_dense_ranks(timestamps);
}

}  // namespace lab
