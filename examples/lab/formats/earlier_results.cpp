#include "formats/earlier_results.hpp"

#include "formats/csv_reader.hpp"
#include "formats/localized_number.hpp"
#include "formats/spreadsheet.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <expected>
#include <limits>
#include <optional>

namespace lab {
namespace {

using number_column = std::vector<std::optional<double>>;

/// Removes the apostrophe with which a log keeps text from being a formula.
std::string_view remove_text_marker(std::string_view cell) {
    return cell.substr(cell.starts_with('\'') && cell.find_first_of("=+-@", 1) == 1 ? 1 : 0);
}

/// Returns the first of `titles` that `header` has, as it is written there, or an empty string.
std::string find_title(const csv_row& header, const std::vector<std::string>& titles) {
    for (const std::string& title : titles) {
        auto match = std::ranges::find(header, title, remove_text_marker);
        if (match == header.end()) {
            match = std::ranges::find(header, to_upper(title), to_upper);
        }
        if (match != header.end() && !title.empty()) {
            return *match;
        }
    }
    return "";
}

std::string find_parameter_title(const csv_row& header, const std::string& name) {
    return find_title(header, {"params_" + name, name});
}

/// Returns the row, near the top of the file, that names the most parameters.
csv_row find_results_header(const text_reader& text, const antiphase::parameters& space) {
    constexpr std::size_t max_title_rows = 100;
    csv_row header;
    std::size_t max_match_count = 0;
    for (const char separator : table_separators) {
        csv_reader reader{text.get_unread_text(), separator};
        csv_row cells;
        for (std::size_t row = 0; row < max_title_rows && max_match_count < space.schema().size() &&
                                  reader.read_row(cells);
             ++row) {
            std::size_t match_count = 0;
            for (std::size_t i = 0; cells.size() > 1 && i < space.schema().size(); ++i) {
                match_count +=
                    find_parameter_title(cells, space.schema()[i].name).empty() ? 0U : 1U;
            }
            if (match_count > max_match_count) {
                max_match_count = match_count;
                header = cells;
            }
        }
    }
    return header;
}

/// Returns the index of the option that `cell` names, also as a spreadsheet rewrites it.
std::optional<double> find_option(const antiphase::parameter& parameter, const std::string& cell) {
    const std::vector<std::string>& labels = parameter.labels;
    const std::string upper = to_upper(cell);
    if (parameter.type == antiphase::parameter_type::boolean) {
        const bool is_true = upper == "TRUE" || upper == "YES" || parse_number(cell) == 1.0;
        const bool is_false = upper == "FALSE" || upper == "NO" || parse_number(cell) == 0.0;
        return is_true || is_false ? std::optional{is_true ? 1.0 : 0.0} : std::nullopt;
    }
    auto match = std::ranges::find(labels, remove_text_marker(cell), trim_whitespace);
    if (match == labels.end()) {
        const auto is_equivalent = [&](const std::string& label) {
            const std::optional number = parse_number(label);
            return to_upper(label) == upper ||
                   (number && (number == parse_localized_number(cell, '.') ||
                               number == parse_localized_number(cell, ',')));
        };
        if (std::ranges::count_if(labels, is_equivalent) != 1) {
            return std::nullopt;
        }
        match = std::ranges::find_if(labels, is_equivalent);
    }
    return static_cast<double>(match - labels.begin());
}

/// Empties the scores that a diverged run leaves, so that its row is skipped.
void clear_failed_scores(spreadsheet& sheet, std::size_t first_column, std::size_t end_column) {
    constexpr std::string_view failures[] = {"NAN",      "-NAN",      "INF",  "-INF",
                                             "INFINITY", "-INFINITY", "NONE", "NULL"};
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        for (std::size_t column = first_column; column < end_column; ++column) {
            if (std::ranges::contains(failures, to_upper(sheet.get_cell(row, column)))) {
                sheet.clear_cell(row, column);
            }
        }
    }
}

/// The columns of a file of results. The sheet has the parameters, the scores and the status.
class results_table {
public:
    results_table(const text_reader& text, const antiphase::parameters& space,
                  std::span<const objective_term> objectives,
                  std::span<const constraint_term> constraints, std::string_view decimal_mark)
        : space_{&space}, constraints_{constraints}, header_{find_results_header(text, space)} {
        for (std::size_t i = 0; i < space.schema().size(); ++i) {
            const antiphase::parameter& parameter = space.schema()[i];
            const std::string title = find_parameter_title(header_, parameter.name);
            // A parameter that was never active may have no column.
            parameter_columns_.push_back(title.empty() && !parameter.conditions.empty()
                                             ? std::nullopt
                                             : std::optional{add_column(title, parameter.name)});
        }
        first_score_column_ = titles_.size();
        for (const objective_term& objective : objectives) {
            const std::size_t k = titles_.size() - first_score_column_;
            const std::string label = objective.label.value_or("");
            std::vector<std::string> titles{"values_" + label, label};
            titles.append_range(objectives.size() == 1 ? csv_row{"objective", "score", "value"}
                                                       : csv_row{fmt::format("objective_{}", k + 1),
                                                                 fmt::format("values_{}", k)});
            add_column(find_title(get_unused_titles(), titles),
                       label.empty() ? "objective" : label);
        }
        objective_count_ = objectives.size();
        for (const constraint_term& constraint : constraints) {
            add_constraint_column(constraint);
        }
        const std::size_t score_end = titles_.size();
        if (const std::string title = find_title(get_unused_titles(), {"status", "state"});
            !title.empty()) {
            status_column_ = add_column(title, title);
        }
        sheet_.emplace(text, titles_);
        clear_failed_scores(*sheet_, first_score_column_, score_end);
        numbers_.resize(score_end);
        for (std::size_t i = 0; i < space.schema().size(); ++i) {
            if (const auto column = parameter_columns_[i];
                column && space.schema()[i].labels.empty()) {
                numbers_[*column] = parse_number_column(*sheet_, *column, decimal_mark);
            }
        }
        for (std::size_t column = first_score_column_; column < score_end; ++column) {
            numbers_[column] = parse_number_column(*sheet_, column, decimal_mark);
        }
    }

    const spreadsheet& get_sheet() const { return sheet_.value(); }

    csv_row get_unused_titles() const {
        csv_row unused = header_;
        std::erase_if(unused, [&](const std::string& title) {
            return title.empty() || std::ranges::contains(titles_, title);
        });
        return unused;
    }

    /// Returns a row, or the reason for skipping it.
    std::expected<earlier_result, std::string> read_row(std::size_t row) const {
        if (status_column_) {
            const std::string& status = get_sheet().get_cell(row, *status_column_);
            constexpr std::string_view incomplete[] = {"FAILED", "FAIL",    "ERROR",
                                                       "PRUNED", "RUNNING", "WAITING"};
            if (std::ranges::contains(incomplete, to_upper(status))) {
                return std::unexpected{"its status is " + quote_text(status)};
            }
        }
        program_scores scores;
        for (std::size_t column = first_score_column_; column < numbers_.size(); ++column) {
            const std::optional<double>& number = numbers_[column][row];
            if (!number) {
                return std::unexpected{quote_text(titles_[column]) + " has no finite value"};
            }
            if (scores.objectives.size() < objective_count_) {
                scores.objectives.push_back(*number);
            } else {
                scores.excesses.push_back(convert_excess(scores.excesses.size(), *number));
            }
        }
        std::vector values(space_->schema().size(), std::numeric_limits<double>::quiet_NaN());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const antiphase::parameter& parameter = space_->schema()[i];
            if (!parameter.is_active(values)) {
                continue;
            }
            const std::optional<std::size_t> column = parameter_columns_[i];
            if (!column || get_sheet().get_cell(row, *column).empty()) {
                return std::unexpected{quote_text(parameter.name) + " has no value"};
            }
            const std::string& cell = get_sheet().get_cell(row, *column);
            const std::optional value =
                parameter.labels.empty() ? numbers_[*column][row] : find_option(parameter, cell);
            if (!value || !is_in_space(parameter, *value)) {
                return std::unexpected{fmt::format("{} is {}, which is outside the space",
                                                   quote_text(parameter.name), quote_text(cell))};
            }
            values[i] = *value;
        }
        return earlier_result{space_->point(values), scores};
    }

private:
    static bool is_in_space(const antiphase::parameter& parameter, double value) {
        try {
            parameter.check_value(value);
            return true;
        } catch (const antiphase::invalid_setting&) {
            return false;
        }
    }

    /// If `title` is empty, the sheet reports `expected_title` as missing.
    std::size_t add_column(const std::string& title, const std::string& expected_title) {
        titles_.push_back(title.empty() ? expected_title : title);
        return titles_.size() - 1;
    }

    /// A column has the amounts or, in a log, their excess over the limit of that run.
    void add_constraint_column(const constraint_term& constraint) {
        std::string title = find_title(header_, {constraint.format_text(), constraint.label});
        for (const std::string& cell : header_) {
            const std::optional logged = parse_constraint(remove_text_marker(cell));
            if (title.empty() && logged && to_upper(logged->label) == to_upper(constraint.label)) {
                title = cell;
            }
        }
        logged_constraints_.push_back(parse_constraint(title));
        add_column(title, constraint.label);
    }

    double convert_excess(std::size_t index, double number) const {
        const constraint_term& constraint = constraints_[index];
        const std::optional<constraint_term>& logged = logged_constraints_[index];
        if (!logged) {
            return constraint.compute_excess(number);
        }
        return (logged->is_upper_bound == constraint.is_upper_bound ? number : -number) +
               constraint.compute_excess(logged->limit);
    }

    const antiphase::parameters* space_;
    std::span<const constraint_term> constraints_;
    csv_row header_;
    csv_row titles_;
    std::vector<std::optional<std::size_t>> parameter_columns_;
    std::size_t first_score_column_ = 0;
    std::size_t objective_count_ = 0;
    std::vector<std::optional<constraint_term>> logged_constraints_;
    std::optional<std::size_t> status_column_;
    std::optional<spreadsheet> sheet_;
    std::vector<number_column> numbers_;
};

}  // namespace

earlier_results read_earlier_results(const text_reader& text, const antiphase::parameters& space,
                                     std::span<const objective_term> objectives,
                                     std::span<const constraint_term> constraints,
                                     std::string_view decimal_mark) {
    constexpr std::size_t max_listed_rows = 5;
    const results_table table{text, space, objectives, constraints, decimal_mark};
    const std::size_t row_count = table.get_sheet().get_row_count();
    earlier_results results;
    std::string details;
    std::size_t skipped_count = 0;
    for (std::size_t row = 0; row < row_count; ++row) {
        if (auto result = table.read_row(row)) {
            results.rows.push_back(std::move(*result));
        } else if (++skipped_count <= max_listed_rows) {
            details += fmt::format("  skipped line {}: {}\n",
                                   table.get_sheet().get_line_number(row), result.error());
        }
    }
    if (skipped_count > max_listed_rows) {
        details += fmt::format("  skipped {} more rows\n", skipped_count - max_listed_rows);
    }
    csv_row ignored = table.get_unused_titles();
    std::erase_if(ignored, [](const std::string& title) {
        constexpr std::string_view log_titles[] = {"TRIAL", "VIOLATION", "CALLS", "DURATION",
                                                   "ELAPSED"};
        return std::ranges::contains(log_titles, to_upper(title));
    });
    if (!ignored.empty()) {
        std::ranges::transform(ignored, ignored.begin(),
                               [](const std::string& title) { return quote_text(title); });
        details += fmt::format("  ignored the columns {}\n", fmt::join(ignored, ", "));
    }
    results.summary = fmt::format("{}: using {} of {} earlier results\n{}", text.get_name(),
                                  results.rows.size(), row_count, details);
    return results;
}

}  // namespace lab
