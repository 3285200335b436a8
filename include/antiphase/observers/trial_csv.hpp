#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/engine/trial.hpp>
#include <antiphase/observers/csv_cell.hpp>
#include <antiphase/observers/trial_names.hpp>
#include <antiphase/spaces/parameter_list.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Splits CSV text at each `separator` outside quotes. The parts keep their quotes.
inline std::vector<std::string_view> split_unquoted(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    std::size_t first = 0;
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        is_quoted ^= text[i] == '"';
        if (text[i] == separator && !is_quoted) {
            parts.push_back(text.substr(first, i - first));
            first = i + 1;
        }
    }
    parts.push_back(text.substr(first));
    return parts;
}

/// The columns of a CSV file of trials: `trial`, `status`, the parameters, the objectives, the
/// constraints, `violation`, `calls`, `duration` and `elapsed`.
class trial_csv {
public:
    /// The numbers of objective and constraint columns.
    struct column_counts {
        std::size_t objectives = 0;
        std::size_t constraints = 0;

        bool operator==(const column_counts&) const = default;
    };

    trial_csv(std::vector<parameter> parameters, trial_names names, bool is_multi_objective)
        : parameters_{std::move(parameters)},
          names_{std::move(names)},
          is_multi_objective_{is_multi_objective},
          counts_{is_multi_objective ? names_.objectives.size() : 1, names_.constraints.size()} {}

    const std::vector<parameter>& get_parameters() const { return parameters_; }
    std::size_t get_column_count() const {
        return get_prefix_size() + counts_.objectives + counts_.constraints + suffix_size;
    }

    /// Returns the header, without a line end.
    std::string format_header() const {
        std::vector<std::string> titles;
        titles.reserve(counts_.objectives + counts_.constraints + suffix_size);
        for (std::size_t k = 0; k < counts_.objectives; ++k) {
            titles.push_back(names_.get_objective_name(k, is_multi_objective_));
        }
        for (std::size_t k = 0; k < counts_.constraints; ++k) {
            titles.push_back(names_.get_constraint_name(k));
        }
        const auto is_reserved = [](std::string_view title) {
            constexpr std::string_view reserved[] = {"trial", "status",   "violation",
                                                     "calls", "duration", "elapsed"};
            return std::ranges::contains(reserved, title);
        };
        std::string header = parameters_.empty() ? "trial,status,genome" : "trial,status";
        for (const parameter& column : parameters_) {
            const bool is_taken =
                is_reserved(column.name) || std::ranges::contains(titles, column.name);
            header += "," + csv_cell((is_taken ? "params_" : "") + column.name);
        }
        for (const std::string& title : titles) {
            header += "," + csv_cell((is_reserved(title) ? "values_" : "") + title);
        }
        return header + ",violation,calls,duration,elapsed";
    }

    /// Takes the numbers of columns from the header of an existing file. Returns false if no
    /// numbers give that header.
    bool adopt_header(std::string_view header) {
        const column_counts original = counts_;
        const std::size_t size = split_unquoted(header, ',').size();
        const std::size_t variable_count = size - std::min(size, get_prefix_size() + suffix_size);
        for (std::size_t k = 0; k <= variable_count; ++k) {
            counts_ = {k, variable_count - k};
            if (format_header() == header) {
                return true;
            }
        }
        counts_ = original;
        return false;
    }

    bool has_columns_for(const trial& row) const { return get_counts_for(row) == counts_; }

    /// Adds the columns that `row` needs, and returns the file `text` with them.
    std::string add_columns_for(const trial& row, std::string_view text) {
        const std::size_t old_size = get_column_count();
        const column_counts old = std::exchange(counts_, get_counts_for(row));
        std::string widened = format_header() + "\n";
        const std::vector<std::string_view> lines = split_unquoted(text, '\n');
        for (const std::string_view line : std::span{lines}.subspan(1)) {
            const std::vector<std::string_view> cells = split_unquoted(line, ',');
            std::string copy{line};
            const auto insert_cells = [&](std::size_t column, std::size_t cell_count) {
                copy.insert(static_cast<std::size_t>(cells[column].data() - line.data()),
                            cell_count, ',');
            };
            if (cells.size() == old_size) {
                insert_cells(old_size - suffix_size, counts_.constraints - old.constraints);
                insert_cells(get_prefix_size() + old.objectives,
                             counts_.objectives - old.objectives);
            }
            widened += copy.empty() ? "" : copy + "\n";
        }
        return widened;
    }

    /// Returns a line. Requires `has_columns_for(row)`.
    std::string format_row(const trial& row) const {
        std::string line = format_text("{},{}", row.id, to_string(row.status));
        line += parameters_.empty() ? "," + csv_cell(row.genome) : "";
        for (std::size_t i = 0; i < parameters_.size(); ++i) {
            const std::string value =
                is_nan(row.parameters[i]) ? "" : parameters_[i].format_value(row.parameters[i]);
            line += "," + (parameters_[i].labels.empty() ? value : csv_cell(value));
        }
        const auto append_numbers = [&](std::span<const double> numbers, std::size_t cell_count) {
            for (std::size_t k = 0; k < cell_count; ++k) {
                line += "," + csv_cell(k < numbers.size() ? numbers[k] : quiet_nan);
            }
        };
        append_numbers(row.objectives, counts_.objectives);
        append_numbers(row.constraints, counts_.constraints);
        return line +
               format_text(",{},{},{:.6f},{:.6f}\n",
                           csv_cell(row.status == trial_status::failed ? quiet_nan : row.violation),
                           row.call_count, row.duration, row.elapsed);
    }

private:
    static constexpr std::size_t suffix_size = 4;

    std::size_t get_prefix_size() const { return 2 + std::max<std::size_t>(1, parameters_.size()); }

    column_counts get_counts_for(const trial& row) const {
        return {std::max(counts_.objectives, row.objectives.size()),
                std::max(counts_.constraints, row.constraints.size())};
    }

    std::vector<parameter> parameters_;
    trial_names names_;
    bool is_multi_objective_;
    column_counts counts_;
};

}  // namespace antiphase::detail
