#pragma once

#include <antiphase/experiment/measures.hpp>
#include <antiphase/experiment/verdict.hpp>
#include <antiphase/report/quality.hpp>
#include <antiphase/report/table.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <ranges>
#include <string>
#include <vector>

namespace antiphase {
namespace detail {

/// Returns the indices of all cells in order, or of the best `max_count` if there are more.
inline std::vector<std::size_t> select_cells(const problem_results& results,
                                             std::size_t max_count) {
    auto indices = std::views::iota(0UZ, results.cells.size()) | std::ranges::to<std::vector>();
    if (indices.size() > max_count) {
        const std::vector<stats::sample> rank_scores = compute_rank_scores(results);
        std::ranges::stable_sort(indices, {}, [&](std::size_t k) { return rank_scores[k].mean(); });
        indices.resize(max_count);
    }
    return indices;
}

inline constexpr std::size_t max_table_rows = 25;
inline constexpr std::size_t max_overview_columns = 12;

/// Returns enough significant digits to distinguish values that share their leading digits.
inline int choose_digit_count(const problem_results& results) {
    std::vector<double> values;
    for (const cell& cell_results : results.cells) {
        const std::vector<double> cell_values = report::quality{results.problem}.of(cell_results);
        std::ranges::copy_if(cell_values, std::back_inserter(values), is_finite);
    }
    if (values.empty()) {
        return 3;
    }
    const auto [low, high] = std::ranges::minmax(values);
    const double spread = high > low ? high - low : 1e-4 * std::abs(low) + 1e-300;
    return 3 + static_cast<int>(std::clamp(
                   std::log10(std::max(std::abs(low), 1e-300) / spread) + 0.7, 0.0, 9.0));
}

inline std::string format_range(double low, double high, int digits) {
    return is_nan(low)
               ? ""
               : report::number_text(low, digits) + " to " + report::number_text(high, digits);
}

/// Returns the number of runs of each cell that reached the target or, without one, the best result
/// of any run. Results that are equal in `digits` digits count as equal.
inline std::vector<std::ptrdiff_t> count_successes(const problem_results& results, int digits) {
    const problem_facts& problem = results.problem;
    const auto count_in_cells = [&](const auto& is_success) {
        std::vector<std::ptrdiff_t> counts;
        counts.reserve(results.cells.size());
        for (const cell& cell_results : results.cells) {
            counts.push_back(std::ranges::count_if(cell_results.runs, is_success));
        }
        return counts;
    };
    if (problem.target) {
        return count_in_cells([](const run_row& run) { return run.solved_at > 0; });
    }
    const auto format_result = [&](const run_row& run) {
        return report::number_text(report::quality{problem}(run.best), digits);
    };
    auto runs = results.cells | std::views::transform(&cell::runs) | std::views::join;
    const std::string best_text = format_result(std::ranges::min(
        runs, {}, [&](const run_row& run) { return grade_of(run.best, problem.aim); }));
    return count_in_cells([&](const run_row& run) { return format_result(run) == best_text; });
}

/// Returns each cell's text for the parentheses of `overview_table`, which shows what differs
/// between cells with equal medians.
inline std::vector<std::string> describe_successes(const problem_results& results, int digits) {
    const std::vector<std::ptrdiff_t> counts = count_successes(results, digits);
    std::vector<std::string> texts(counts.size());
    if (!results.problem.target && std::ranges::fold_left(counts, 0Z, std::plus{}) <= 1) {
        return texts;
    }
    const auto count_runs = [](const cell& cell_results) { return std::ssize(cell_results.runs); };
    const bool is_always_solved =
        results.problem.target && std::ranges::equal(counts, results.cells, {}, {}, count_runs);
    for (std::size_t k = 0; k < texts.size(); ++k) {
        const cell& cell_results = results.cells[k];
        texts[k] = format_text(
            is_always_solved ? " ({} evaluations)" : " ({}%)",
            report::number_text(is_always_solved
                                    ? measure(results.problem, cell_results).evaluations_to_solution
                                    : 100 * static_cast<double>(counts[k]) /
                                          static_cast<double>(cell_results.runs.size())));
    }
    return texts;
}

}  // namespace detail

namespace report {

/// Returns the distribution of each cell's results and its test against the leader.
/// @param results The cells of one problem. At most the best 25 are listed.
/// @param comparison The result of `judge(results)`.
inline table quality_table(const problem_results& results, const verdict& comparison) {
    const int digits = detail::choose_digit_count(results);
    const report::quality metric{results.problem};
    const auto format_value = [&](double value) { return number_text(value, digits); };
    table rows{
        {"configuration", "runs", "median", "quartiles", "mean", "sd", "best", "worst", "p", "A"}};
    for (const std::size_t k : detail::select_cells(results, detail::max_table_rows)) {
        const stats::summary summary = stats::describe(metric.of(results.cells[k]));
        const bool maximizing = metric.better() == goal::maximize;
        const bool winner = comparison.has_winner() && k == comparison.leader;
        rows.add({{results.cells[k].configuration.name, winner},
                  std::to_string(summary.n),
                  format_value(summary.median),
                  detail::format_range(summary.lower_quartile, summary.upper_quartile, digits),
                  format_value(summary.mean),
                  number_text(summary.sd),
                  format_value(maximizing ? summary.greatest : summary.least),
                  format_value(maximizing ? summary.least : summary.greatest),
                  k == comparison.leader && results.cells.size() > 1 ? "leader"
                                                                     : p_text(comparison.p[k]),
                  number_text(comparison.effect[k], 2)});
    }
    return rows.drop_empty_columns();
}

/// Returns each cell's success rate, running times, on-line and off-line performance, and
/// confidence intervals.
/// @param results The cells of one problem. At most the best 25 are listed.
inline table effort_table(const problem_results& results) {
    const int digits = detail::choose_digit_count(results);
    const report::quality metric{results.problem};
    table rows{{"configuration", "solved", "AES", "ERT", "on-line", "off-line", "95% CI of median",
                "95% CI of mean"}};
    for (const std::size_t k : detail::select_cells(results, detail::max_table_rows)) {
        const measures cell_measures = measure(results.problem, results.cells[k]);
        const stats::summary summary = stats::describe(metric.of(results.cells[k]));
        rows.add(
            {results.cells[k].configuration.name,
             results.problem.target ? number_text(100 * cell_measures.success_rate) + "%" : "",
             number_text(cell_measures.evaluations_to_solution),
             number_text(cell_measures.expected_running_time),
             number_text(metric(cell_measures.online), digits),
             number_text(metric(cell_measures.offline), digits),
             detail::format_range(summary.median_interval.low, summary.median_interval.high,
                                  digits),
             detail::format_range(summary.mean_interval.low, summary.mean_interval.high, digits)});
    }
    return rows.drop_empty_columns();
}

/// Returns the distinct configuration names in order of first occurrence.
/// @param results The results of an experiment.
/// @param max_count The maximum number of names.
inline std::vector<std::string> configuration_names(const experiment_results& results,
                                                    std::size_t max_count) {
    std::vector<std::string> names;
    for (const problem_results& problem : results.problems) {
        for (const cell& cell_results : problem.cells) {
            if (names.size() < max_count &&
                !std::ranges::contains(names, cell_results.configuration.name)) {
                names.push_back(cell_results.configuration.name);
            }
        }
    }
    return names;
}

/// Returns the medians of the first 12 configurations, with one row per problem. In parentheses is
/// the percentage of runs that reached the target or, without one, the best result of any run if
/// several did. If every run reached the target, their mean number of evaluations is there.
/// @param results The results of an experiment.
/// @param alpha The significance level for marking a winner.
/// @throws invalid_setting If `alpha` is outside [0, 1].
inline table overview_table(const experiment_results& results, double alpha = 0.05) {
    const std::vector<std::string> names =
        configuration_names(results, detail::max_overview_columns);
    const auto get_metric_name = [](const problem_results& problem) {
        return std::string{quality{problem.problem}.name()};
    };
    const bool has_one_metric =
        !results.problems.empty() &&
        std::ranges::adjacent_find(results.problems, std::not_equal_to{}, get_metric_name) ==
            results.problems.end();
    table::row header{has_one_metric ? "median " + get_metric_name(results.problems[0]) : "median"};
    header.insert(header.end(), names.begin(), names.end());
    table rows{header};
    for (const problem_results& problem : results.problems) {
        const verdict comparison = judge(problem, alpha);
        const int digits = detail::choose_digit_count(problem);
        const std::vector<std::string> successes = detail::describe_successes(problem, digits);
        table::row row{problem.title + (has_one_metric ? "" : ": " + get_metric_name(problem))};
        row.resize(header.size(), "");
        for (std::size_t k = 0; k < problem.cells.size(); ++k) {
            const auto column = std::ranges::find(names, problem.cells[k].configuration.name);
            if (column != names.end()) {
                const stats::sample values{quality{problem.problem}.of(problem.cells[k])};
                row[1 + static_cast<std::size_t>(column - names.begin())] = {
                    number_text(values.median(), digits) + successes[k],
                    comparison.has_winner() && k == comparison.leader};
            }
        }
        rows.add(std::move(row));
    }
    return rows;
}

}  // namespace report
}  // namespace antiphase
