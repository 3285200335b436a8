#pragma once

#include <antiphase/report/box_plot.hpp>
#include <antiphase/report/parameter_importance.hpp>
#include <antiphase/report/xy_plot.hpp>

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// One objective of the trials of a run.
struct trial_objective {
    const trial_table* table;
    std::size_t index;
    std::string name;
    goal direction;

    double get_value(const trial& row) const { return row.objectives[index]; }
    bool is_feasible(const trial& row) const {
        return row.status == trial_status::ok && index < row.objectives.size();
    }
    bool is_better(double a, double b) const { return direction == goal::minimize ? a < b : a > b; }

    /// Returns as many trials as a plot can show.
    std::vector<const trial*> select_points() const { return select_trials(*table, index, 2000); }
};

/// Returns the feasible trials and, if there are any, the infeasible ones.
template <std::invocable<const trial&> GetX>
std::vector<report::series> make_trial_series(const trial_objective& objective, GetX get_x) {
    std::vector<report::series> series_list{{"trial"}, {"infeasible trial"}};
    for (const trial* const row : objective.select_points()) {
        if (const double x = get_x(*row); !is_nan(x)) {
            report::series& target = series_list[objective.is_feasible(*row) ? 0 : 1];
            target.x.push_back(x);
            target.y.push_back(objective.get_value(*row));
        }
    }
    if (series_list.back().x.empty()) {
        series_list.pop_back();
    }
    return series_list;
}

/// Plots the best feasible value so far against the elapsed time, or the number of trials.
inline std::string plot_best_so_far(const trial_objective& objective, bool is_by_time) {
    report::series best{"best so far"};
    double x = 0;
    for (const trial& row : objective.table->get_trials()) {
        x = is_by_time ? row.elapsed : x + 1;
        if (objective.is_feasible(row) &&
            (best.y.empty() || objective.is_better(objective.get_value(row), best.y.back()))) {
            if (!best.y.empty()) {
                best.x.push_back(x);
                best.y.push_back(best.y.back());
            }
            best.x.push_back(x);
            best.y.push_back(objective.get_value(row));
        }
    }
    if (!best.y.empty()) {
        best.x.push_back(x);
        best.y.push_back(best.y.back());
    }
    return report::xy_plot({"Best so far", is_by_time ? "seconds" : "trials", objective.name},
                           {best}, report::drawing::lines, report::spacing::linear);
}

/// Plots the objective against one parameter, for the trials in which that is active. Returns an
/// empty string if there are none.
inline std::string plot_parameter(const trial_objective& objective, std::size_t parameter_index) {
    const parameter& column = objective.table->get_parameters()[parameter_index];
    const auto get_x = [&](const trial& row) { return row.parameters[parameter_index]; };
    const std::vector<report::series> series_list = make_trial_series(objective, get_x);
    if (series_list.size() == 1 && series_list[0].x.empty()) {
        return "";
    }
    if (column.kind() != gene_kind::label) {
        return report::xy_plot(
            {column.name, column.name, objective.name}, series_list, report::drawing::points,
            column.is_log_scale() ? report::spacing::logarithmic : report::spacing::linear);
    }
    std::vector<std::vector<double>> values(column.labels.size());
    for (const report::series& points : series_list) {
        for (std::size_t i = 0; i < points.x.size(); ++i) {
            values[static_cast<std::size_t>(points.x[i])].push_back(points.y[i]);
        }
    }
    std::vector<report::named_sample> boxes;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (!values[k].empty()) {
            boxes.push_back(
                {format_text("{} ({})", column.labels[k], values[k].size()), values[k]});
        }
    }
    return report::box_plot({column.name, objective.name, "option (trials)"}, boxes);
}

}  // namespace antiphase::detail
