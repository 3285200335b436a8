#pragma once

#include <antiphase/detail/posix_file.hpp>
#include <antiphase/experiment/results.hpp>
#include <antiphase/observers/csv_cell.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <ranges>
#include <string>
#include <vector>

// Tidy data: one row per run, with one column per grid setting.
namespace antiphase {
namespace detail {

/// The CSV columns that depend on the results.
struct csv_layout {
    std::vector<std::string> setting_names;
    std::size_t measured_count = 0;
    bool has_standard_error = false;
};

inline csv_layout compute_csv_layout(const experiment_results& results) {
    csv_layout layout;
    for (const cell& cell_results :
         results.problems | std::views::transform(&problem_results::cells) | std::views::join) {
        for (const setting_value& setting : cell_results.configuration.settings) {
            if (!std::ranges::contains(layout.setting_names, setting.name)) {
                layout.setting_names.push_back(setting.name);
            }
        }
        for (const run_row& run : cell_results.runs) {
            layout.measured_count = std::max(layout.measured_count, run.measured.size());
            layout.has_standard_error |= !is_nan(run.standard_error);
        }
    }
    return layout;
}

inline std::string format_csv_header(const csv_layout& layout) {
    const std::string leading_columns = "problem,size,configuration,";
    std::string trailing_columns =
        "seed,best,evaluations,generations,failed,solved_at,online,offline";
    for (std::size_t k = 0; k < layout.measured_count; ++k) {
        trailing_columns += ",measured_" + std::to_string(k);
    }
    trailing_columns += layout.has_standard_error ? ",standard_error" : "";
    const std::string fixed_columns = format_text(",{}{},", leading_columns, trailing_columns);
    std::string header = leading_columns;
    for (const std::string& name : layout.setting_names) {
        header += csv_cell(fixed_columns.contains("," + name + ",") ? "setting_" + name : name);
        header += ",";
    }
    return header + trailing_columns + "\n";
}

/// The columns problem, size and configuration.
inline std::string format_csv_key(const std::string& problem_name, std::uint64_t size,
                                  const std::string& configuration_name) {
    return format_text("{},{},{}", csv_cell(problem_name), size, csv_cell(configuration_name));
}

/// Returns a JSON number if `text` is one, and otherwise a JSON string.
inline nlohmann::ordered_json parse_json_scalar(const std::string& text) {
    const auto parsed = nlohmann::ordered_json::parse(text, nullptr, false);
    return parsed.is_number() ? parsed : nlohmann::ordered_json(text);
}

inline std::string format_json(const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

/// One CSV row per cell, with the sums of its runs' `reuse` fields.
inline std::string format_reuse_csv(const experiment_results& results) {
    std::string text = "problem,size,configuration,runs,reused,replayed,stale\n";
    for (const problem_results& problem : results.problems) {
        for (const cell& cell_results : problem.cells) {
            const auto sum_field = [&](auto run_reuse::* field) {
                return std::ranges::fold_left(
                    cell_results.runs, 0UZ,
                    [&](std::size_t sum, const run_row& run) { return sum + run.reuse.*field; });
            };
            text += format_text("{},{},{},{},{}\n",
                                format_csv_key(problem.problem.name, problem.problem.size,
                                               cell_results.configuration.name),
                                cell_results.runs.size(), sum_field(&run_reuse::reused),
                                sum_field(&run_reuse::replayed), sum_field(&run_reuse::stale));
        }
    }
    return text;
}

}  // namespace detail

/// Returns the runs as CSV with a header. The text is the same whether rows were reused or not.
/// @param results The runs.
inline std::string to_csv(const experiment_results& results) {
    using detail::csv_cell;
    const detail::csv_layout layout = detail::compute_csv_layout(results);
    std::string text = detail::format_csv_header(layout);
    for (const problem_results& problem : results.problems) {
        for (const cell& cell_results : problem.cells) {
            const configuration_label& label = cell_results.configuration;
            std::string prefix =
                detail::format_csv_key(problem.problem.name, problem.problem.size, label.name);
            for (const std::string& name : layout.setting_names) {
                const auto setting = std::ranges::find(label.settings, name, &setting_value::name);
                const std::string value = setting == label.settings.end() ? "" : setting->value;
                prefix +=
                    "," + (detail::parse_json_scalar(value).is_number() ? value : csv_cell(value));
            }
            for (const run_row& run : cell_results.runs) {
                text += detail::format_text("{},{},{},{},{},{},{},{},{}", prefix, run.seed,
                                            csv_cell(run.best), run.evaluations, run.generations,
                                            run.failed,
                                            run.solved_at > 0 ? std::to_string(run.solved_at) : "",
                                            csv_cell(run.online), csv_cell(run.offline));
                for (std::size_t k = 0; k < layout.measured_count; ++k) {
                    text += "," + (k < run.measured.size() ? csv_cell(run.measured[k]) : "");
                }
                text += layout.has_standard_error ? "," + csv_cell(run.standard_error) : "";
                text += "\n";
            }
        }
    }
    return text;
}

/// Writes `to_csv(results)` to a file.
/// @param results The runs.
/// @param path The file, which is created or atomically replaced.
/// @throws std::runtime_error If the file cannot be written.
inline void write_csv(const experiment_results& results, const std::filesystem::path& path) {
    detail::replace_file<std::runtime_error>(path, {to_csv(results)});
}

/// Returns a JSON array with one object per run. Non-finite numbers are null. If the experiment
/// used a runs.log, each object also has the run's `reused`, `replayed` and `stale`.
/// @param results The runs.
inline std::string to_json(const experiment_results& results) {
    using json = nlohmann::ordered_json;
    std::string text;
    for (const problem_results& problem : results.problems) {
        for (const cell& cell_results : problem.cells) {
            json row{{"problem", problem.problem.name},
                     {"size", problem.problem.size},
                     {"configuration", cell_results.configuration.name},
                     {"settings", json::object()}};
            for (const setting_value& setting : cell_results.configuration.settings) {
                row["settings"][setting.name] = detail::parse_json_scalar(setting.value);
            }
            for (const run_row& run : cell_results.runs) {
                row["seed"] = run.seed;
                row["best"] = run.best;
                row["evaluations"] = run.evaluations;
                row["generations"] = run.generations;
                row["failed"] = run.failed;
                row["solved_at"] = run.solved_at > 0 ? json(run.solved_at) : json();
                row["online"] = run.online;
                row["offline"] = run.offline;
                row["measured"] = run.measured;
                row["standard_error"] = run.standard_error;
                if (results.stored) {
                    row["reused"] = run.reuse.reused;
                    row["replayed"] = run.reuse.replayed;
                    row["stale"] = run.reuse.stale;
                }
                text += (text.empty() ? "" : ",\n") + detail::format_json(row);
            }
        }
    }
    return "[" + text + "]\n";
}

}  // namespace antiphase
