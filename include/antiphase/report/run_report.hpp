#pragma once

#include <antiphase/observers/result_json.hpp>
#include <antiphase/observers/trial_csv.hpp>
#include <antiphase/report/document.hpp>
#include <antiphase/report/trial_plots.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace antiphase {
namespace detail {

inline report::table tabulate_best_trials(const trial_objective& objective,
                                          std::span<const std::size_t> parameter_indices) {
    std::vector<const trial*> rows = select_trials(*objective.table, objective.index, SIZE_MAX);
    std::ranges::stable_sort(rows, [&](const trial* a, const trial* b) {
        return a->violation != b->violation
                   ? a->violation < b->violation
                   : objective.is_better(objective.get_value(*a), objective.get_value(*b));
    });
    rows.resize(std::min<std::size_t>(rows.size(), 10));
    const std::vector<parameter>& columns = objective.table->get_parameters();
    report::table::row header{"trial", objective.name, "violation", "genome"};
    for (const std::size_t i : parameter_indices) {
        header.emplace_back(columns[i].name);
    }
    report::table best_trials{header};
    for (const trial* const row : rows) {
        report::table::row cells{
            format_text("{}", row->id), report::number_text(objective.get_value(*row), 6),
            row->violation > 0 ? report::number_text(row->violation) : "", row->genome};
        for (const std::size_t i : parameter_indices) {
            const double value = row->parameters[i];
            cells.emplace_back(is_nan(value) || columns[i].kind() == gene_kind::real
                                   ? report::number_text(value, 4)
                                   : columns[i].format_value(value));
        }
        best_trials.add(cells);
    }
    return best_trials.drop_empty_columns();
}

inline void add_objective_sections(report::document& page, const trial_objective& objective) {
    constexpr std::size_t max_shown_parameters = 24;
    const std::string stem = format_text("objective-{}-", objective.index + 1);
    const std::vector<parameter>& columns = objective.table->get_parameters();
    const parameter_importance importance = compute_importance(*objective.table, objective.index);
    std::vector<std::size_t> order(columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return -importance.fractions[i]; });
    order.resize(std::min(order.size(), max_shown_parameters));

    page.heading("Progress of " + objective.name);
    page.plot(stem + "by-time", plot_best_so_far(objective, true),
              "The best feasible trial so far, over time.");
    page.plot(stem + "by-trial", plot_best_so_far(objective, false),
              "The same, over the number of finished trials.");
    page.add(tabulate_best_trials(objective, order));
    if (columns.empty()) {
        return;
    }
    page.heading("Parameters that matter for " + objective.name);
    if (importance.r_squared > 0) {
        report::table fractions{{"parameter", "importance"}};
        for (const std::size_t i : order) {
            fractions.add({columns[i].name, format_text("{:.0f}%", 100 * importance.fractions[i])});
        }
        page.add(fractions);
        page.paragraph(format_text(
            "Permutation importance in a random forest, which predicts {:.0f}% of the variance of "
            "the ranks out of sample{}. It holds for the region that this run sampled.",
            100 * importance.r_squared,
            importance.r_squared < 0.3 ? ", so these figures are unreliable" : ""));
    } else {
        page.paragraph("The trials are too few, or show too little dependence, to tell.");
    }
    for (const std::size_t i : order) {
        if (std::string svg = plot_parameter(objective, i); !svg.empty()) {
            page.plot(format_text("{}parameter-{}", stem, i + 1), std::move(svg),
                      columns[i].conditions.empty() ? "" : "The trials in which it is active.");
        }
    }
}

inline std::string format_trials_csv(const trial_table& table, const trial_names& names,
                                     bool is_multi_objective) {
    trial_csv layout{table.get_parameters(), names, is_multi_objective};
    for (const trial& row : table.get_trials()) {
        if (!layout.has_columns_for(row)) {
            layout.add_columns_for(row, "");
        }
    }
    std::string text = layout.format_header() + "\n";
    for (const trial& row : table.get_trials()) {
        text += layout.format_row(row);
    }
    return text;
}

/// @param directions empty for a run with one objective
inline std::filesystem::path write_trial_report(const std::filesystem::path& output_directory,
                                                const trial_table& table, const run_record& run,
                                                const std::string& summary, std::string json,
                                                std::span<const goal> directions,
                                                const trial_names& names) {
    const auto count_trials = [&](trial_status status) {
        return std::ranges::count(table.get_trials(), status, &trial::status);
    };
    report::document page{"Optimisation run"};
    page.paragraph(summary, true);
    page.paragraph(format_text(
        "{} trials, of which {} failed and {} were infeasible. Method: {}. Stopped by: {}. Seed: "
        "{}.",
        table.get_trials().size(), count_trials(trial_status::failed),
        count_trials(trial_status::infeasible), run.method, to_string(run.reason), run.seed));
    std::vector<trial_objective> objectives(std::max<std::size_t>(1, directions.size()));
    for (std::size_t k = 0; k < objectives.size(); ++k) {
        objectives[k] = {&table, k, names.get_objective_name(k, !directions.empty()),
                         directions.empty() ? table.get_direction() : directions[k]};
    }
    for (const trial_objective& other : std::span{objectives}.subspan(1)) {
        const auto get_first = [](const trial& row) { return row.objectives[0]; };
        page.plot(format_text("objectives-1-{}", other.index + 1),
                  report::xy_plot({"Trade-off", objectives[0].name, other.name},
                                  make_trial_series(other, get_first), report::drawing::points),
                  "");
    }
    for (const trial_objective& objective : objectives) {
        add_objective_sections(page, objective);
    }
    return page.write(output_directory, {{"result.json", std::move(json) + "\n"},
                                         {"report-trials.csv",
                                          format_trials_csv(table, names, !directions.empty())}});
}

}  // namespace detail

/// Writes report.html for one run: the best so far over time, the best trials, which parameters
/// matter, and each parameter against each objective. result.json, report-trials.csv, the plots and
/// the tables are also separate files.
/// @param output_directory created if it does not exist
/// @param table an observer of the run
/// @param run_result what the run returned
/// @param names the titles of objectives and constraints
/// @returns the path of report.html
/// @throws std::runtime_error as `report::document::write` does
template <std::copy_constructible Genome>
std::filesystem::path write_run_report(const std::filesystem::path& output_directory,
                                       const trial_table& table, const result<Genome>& run_result,
                                       const trial_names& names = {}) {
    const std::string summary = detail::format_text(
        "{} {}: {}{}, at {}", run_result.feasible ? "Best" : "No feasible genome. Least violating",
        names.get_objective_name(0, false), run_result.fitness,
        detail::describe_error(run_result.standard_error), detail::describe(run_result.best));
    return detail::write_trial_report(output_directory, table, run_result, summary,
                                      format_json(run_result), {}, names);
}

/// As above, for several objectives.
template <std::copy_constructible Genome>
std::filesystem::path write_run_report(const std::filesystem::path& output_directory,
                                       const trial_table& table,
                                       const front_result<Genome>& run_result,
                                       const trial_names& names = {}) {
    const std::string summary =
        detail::format_text("The front has {} {}points, which are in result.json.",
                            run_result.front.size(), run_result.feasible ? "" : "infeasible ");
    return detail::write_trial_report(output_directory, table, run_result, summary,
                                      format_json(run_result), run_result.directions, names);
}

}  // namespace antiphase
