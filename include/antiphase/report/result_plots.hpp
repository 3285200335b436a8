#pragma once

#include <antiphase/report/box_plot.hpp>
#include <antiphase/report/document.hpp>
#include <antiphase/report/heat_map.hpp>
#include <antiphase/report/parallel_coordinates.hpp>
#include <antiphase/report/result_tables.hpp>
#include <antiphase/report/xy_plot.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <vector>

namespace antiphase {
namespace detail {

/// Returns the quartiles of the best fitness so far. A run that ended early keeps its final value.
inline report::series make_convergence_series(const problem_facts& problem,
                                              const cell& cell_results,
                                              std::uint64_t max_evaluations) {
    const report::quality metric{problem};
    const double worst_value = detail::infinity * (metric.better() == goal::maximize ? -1 : 1);
    report::series line{cell_results.configuration.name};
    constexpr int interval_count = 150;
    for (int k = 0; k <= interval_count; ++k) {
        const double first = std::max(1.0, static_cast<double>(max_evaluations) / 1000);
        const double x = std::round(first * std::pow(static_cast<double>(max_evaluations) / first,
                                                     1.0 * k / interval_count));
        std::vector<double> values;
        for (const run_row& run : cell_results.runs) {
            const auto next_point = std::ranges::upper_bound(
                run.curve, static_cast<std::uint64_t>(x), {}, &curve_point::evaluations);
            values.push_back(next_point == run.curve.begin() ? worst_value
                                                             : metric(std::prev(next_point)->best));
        }
        line.add_quartiles(x, values);
    }
    return line;
}

/// Returns the front of the run whose hypervolume is the median.
inline const point_list& find_median_front(const cell& cell_results) {
    std::vector<const run_row*> runs;
    std::ranges::transform(cell_results.runs, std::back_inserter(runs),
                           [](const run_row& run) { return &run; });
    std::ranges::stable_sort(runs, {}, &run_row::best);
    return runs[runs.size() / 2]->front;
}

/// The first two objectives of that front.
inline report::series make_front_series(const cell& cell_results) {
    report::series points{cell_results.configuration.name};
    for (const std::vector<double>& point : find_median_front(cell_results)) {
        points.x.push_back(point[0]);
        points.y.push_back(point[1]);
    }
    return points;
}

inline void add_convergence_or_front_plot(std::vector<report::figure>& figures,
                                          const problem_results& results) {
    const bool multi_objective = !results.problem.reference.empty();
    const std::vector<std::size_t> cell_indices = select_cells(results, std::size(palette));
    std::uint64_t max_evaluations = 1;
    for (const std::size_t k : cell_indices) {
        max_evaluations = std::max(
            max_evaluations,
            std::ranges::max(results.cells[k].runs, {}, &run_row::evaluations).evaluations);
    }
    std::vector<report::series> lines;
    lines.reserve(cell_indices.size());
    for (const std::size_t k : cell_indices) {
        lines.push_back(multi_objective ? make_front_series(results.cells[k])
                                        : make_convergence_series(results.problem, results.cells[k],
                                                                  max_evaluations));
    }
    if (std::ranges::all_of(lines, [](const report::series& item) { return item.x.empty(); })) {
        return;
    }
    const std::string caption_suffix =
        cell_indices.size() < results.cells.size() ? ", for the best configurations." : ".";
    if (results.problem.reference.size() > 3) {
        std::vector<report::point_series> fronts;
        fronts.reserve(cell_indices.size());
        for (const std::size_t k : cell_indices) {
            fronts.push_back(
                {results.cells[k].configuration.name, find_median_front(results.cells[k])});
        }
        figures.push_back(
            {"fronts",
             report::parallel_coordinates_plot({results.title, "objective", "value"}, fronts),
             "The front of the run with the median hypervolume" + caption_suffix});
    } else if (multi_objective) {
        figures.push_back(
            {"fronts",
             xy_plot({results.title, "objective 1", "objective 2"}, lines, report::drawing::points,
                     report::spacing::linear, report::spacing::linear),
             "The front of the run with the median hypervolume" + caption_suffix});
    } else {
        figures.push_back(
            {"convergence",
             xy_plot({results.title, "evaluations", report::quality{results.problem}.name()}, lines,
                     report::drawing::lines, report::spacing::logarithmic),
             "The median of the best so far, in a band between the quartiles" + caption_suffix});
    }
}

/// The values that each setting of a problem's grids takes, in the order in which they first occur.
class setting_axes {
public:
    struct axis_values {
        std::string name;
        std::vector<std::string> values{};
        std::map<std::string, std::size_t> value_indices{};
    };

    explicit setting_axes(const problem_results& results) {
        for (const cell& item : results.cells) {
            for (const setting_value& setting : item.configuration.settings) {
                auto axis_entry = std::ranges::find(axes, setting.name, &axis_values::name);
                axis_entry = axis_entry != axes.end()
                                 ? axis_entry
                                 : axes.insert(axis_entry, axis_values{setting.name});
                if (axis_entry->value_indices.try_emplace(setting.value, axis_entry->values.size())
                        .second) {
                    axis_entry->values.push_back(setting.value);
                }
            }
        }
        std::erase_if(axes, [](const axis_values& item) { return item.values.size() < 2; });
    }

    /// Pools the runs' metrics for each combination of values of `selected_axes`. The first varies
    /// fastest.
    static std::vector<std::vector<double>> pool_metrics(
        const problem_results& results, const std::vector<const axis_values*>& selected_axes) {
        std::size_t size = 1;
        for (const axis_values* item : selected_axes) {
            size *= item->values.size();
        }
        std::vector<std::vector<double>> pools(size);
        for (const cell& item : results.cells) {
            const auto& settings = item.configuration.settings;
            std::size_t pool_index = 0;
            for (auto axis_iterator = selected_axes.rbegin();
                 axis_iterator != selected_axes.rend() && pool_index < size; ++axis_iterator) {
                const auto setting =
                    std::ranges::find(settings, (*axis_iterator)->name, &setting_value::name);
                pool_index = setting == settings.end()
                                 ? size
                                 : pool_index * (*axis_iterator)->values.size() +
                                       (*axis_iterator)->value_indices.at(setting->value);
            }
            if (pool_index < size) {
                std::ranges::copy(report::quality{results.problem}.of(item),
                                  std::back_inserter(pools[pool_index]));
            }
        }
        return pools;
    }

    std::vector<axis_values> axes;
};

inline void add_setting_plots(std::vector<report::figure>& figures,
                              const problem_results& results) {
    const report::quality metric{results.problem};
    const std::vector axes = setting_axes{results}.axes;
    for (std::size_t a = 0; a < axes.size(); ++a) {
        for (std::size_t b = a + 1; b < axes.size(); ++b) {
            report::heat_field field{axes[a].values,
                                     axes[b].values,
                                     {},
                                     std::string{"median "} + metric.name(),
                                     metric.better()};
            for (const std::vector<double>& pool :
                 setting_axes::pool_metrics(results, {&axes[a], &axes[b]})) {
                field.values.push_back(pool.empty() ? stats::undefined
                                                    : stats::sample{pool}.median());
            }
            figures.push_back(
                {format_text("heat-map-{}-{}", a + 1, b + 1),
                 heat_map({results.title, axes[a].name, axes[b].name}, field),
                 axes.size() > 2
                     ? "Medians over the runs and the other settings; brighter is better."
                     : "Medians over the runs; brighter is better."});
        }
    }
    for (std::size_t a = 0;
         a < axes.size() && (axes.size() > 1 || results.cells.size() > max_table_rows); ++a) {
        std::vector<report::named_sample> boxes;
        for (const std::vector<double>& pool : setting_axes::pool_metrics(results, {&axes[a]})) {
            boxes.push_back({axes[a].values[boxes.size()], pool});
        }
        figures.push_back({format_text("boxes-{}", a + 1),
                           box_plot({results.title, metric.name(), axes[a].name}, boxes),
                           "All the runs with each value of " + axes[a].name + "."});
    }
}

}  // namespace detail

namespace report {

/// Returns the plots that apply to a problem: convergence or fronts, box plots and heat maps.
/// @param results The cells of one problem.
inline std::vector<figure> figures_of(const problem_results& results) {
    std::vector<figure> figures;
    detail::add_convergence_or_front_plot(figures, results);
    if (results.cells.size() <= detail::max_table_rows) {
        const report::quality metric{results.problem};
        std::vector<named_sample> boxes;
        boxes.reserve(results.cells.size());
        for (const cell& item : results.cells) {
            boxes.push_back({item.configuration.name, metric.of(item)});
        }
        figures.push_back({"boxes", box_plot({results.title, metric.name(), ""}, boxes),
                           "The runs' results: quartiles and median, whiskers to 1.5 times the "
                           "box, and dots beyond."});
    }
    detail::add_setting_plots(figures, results);
    return figures;
}

/// Returns a plot of expected running time against size for each problem solved at several sizes.
/// @param results The results of an experiment.
inline std::vector<figure> scale_up_figures(const experiment_results& results) {
    std::vector<figure> figures;
    for (const problem_results& first : results.problems) {
        const std::string& name = first.problem.name;
        const auto has_same_name = [&](const problem_results& other) {
            return other.problem.name == name;
        };
        if (&*std::ranges::find_if(results.problems, has_same_name) != &first) {
            continue;
        }
        std::vector<series> lines;
        for (const std::size_t k : detail::select_cells(first, std::size(detail::palette))) {
            const std::string& configuration = first.cells[k].configuration.name;
            if (const scaling fit = scale_up(results, name, configuration); fit.sizes.size() > 1) {
                lines.push_back(
                    {detail::format_text("{} (exponent {:.2f})", configuration, fit.exponent),
                     fit.sizes, fit.running_times});
            }
        }
        if (!lines.empty()) {
            figures.push_back({std::to_string(figures.size() + 1),
                               xy_plot({name, "size", "expected running time"}, lines,
                                       drawing::both, spacing::logarithmic, spacing::logarithmic),
                               "Evaluations for each success, at the sizes that were ever solved, "
                               "and the power of the size that fits best."});
        }
    }
    return figures;
}

}  // namespace report
}  // namespace antiphase
