#pragma once

#include <antiphase/experiment/tidy_output.hpp>
#include <antiphase/report/document.hpp>
#include <antiphase/report/result_plots.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {
namespace detail {

inline constexpr const char* incomplete_notice =
    "The experiment was stopped before all its runs were done.";

inline std::string describe_method(const experiment_results& results, double alpha) {
    const auto [evaluations, generations] = results.run_budget;
    const std::string limit =
        evaluations == UINT64_MAX ? format_text("{} generations", generations)
        : generations == UINT64_MAX
            ? format_text("{} evaluations", evaluations)
            : format_text("{} evaluations or {} generations", evaluations, generations);
    return format_text(
        "Each run had at most {}. A winner is marked only if it is better than every other "
        "configuration by Mann-Whitney tests at {}, corrected over all pairs on that problem. Runs "
        "that reach a target rank first, the sooner the better.",
        limit, alpha);
}

/// Returns the verdict's sentence. Appends a warning if a generation limit gave one configuration
/// over 10% more evaluations than another, as it does when their population sizes differ.
inline std::string describe_verdict(const problem_results& problem, const verdict& comparison,
                                    const budget& run_budget) {
    std::vector<double> median_evaluations;
    for (const cell& cell_results : problem.cells) {
        std::vector<std::uint64_t> evaluations;
        for (const run_row& run : cell_results.runs) {
            if (run.solved_at == 0) {
                evaluations.push_back(run.evaluations);
            }
        }
        if (!evaluations.empty()) {
            median_evaluations.push_back(stats::sample{evaluations}.median());
        }
    }
    if (run_budget.generations == UINT64_MAX || median_evaluations.empty()) {
        return comparison.sentence;
    }
    const auto [low, high] = std::ranges::minmax(median_evaluations);
    return high <= 1.1 * low
               ? comparison.sentence
               : format_text(
                     "{} The budgets are unequal: the generation limit gave the configurations "
                     "from {:.0f} to {:.0f} evaluations per run.",
                     comparison.sentence, low, high);
}

inline void add_problem_section(report::document& page, const experiment_results& results,
                                std::size_t problem_index, double alpha) {
    const problem_results& problem = results.problems[problem_index];
    const verdict comparison = judge(problem, alpha);
    const report::quality metric{problem.problem};
    page.heading(problem.title);
    page.paragraph(
        format_text("Values are the {}; {} is better.{}{}", metric.name(),
                    metric.better() == goal::maximize ? "higher" : "lower",
                    problem.problem.target
                        ? format_text(" The target is a fitness of {}.", *problem.problem.target)
                        : "",
                    problem.cells.size() > max_table_rows
                        ? format_text(" These are the best {} of {} configurations.",
                                      max_table_rows, problem.cells.size())
                        : ""));
    page.add(report::quality_table(problem, comparison));
    page.paragraph(describe_verdict(problem, comparison, results.run_budget), true);
    page.add(report::figures_of(problem), format_text("problem-{}", problem_index + 1));
    page.add(report::effort_table(problem));
}

}  // namespace detail

/// Writes report.html with its plots and tables as `report::document::write` does, the rows as
/// runs.csv and runs.json, and each cell's counts of reused, replayed and stale runs as reuse.csv.
/// @param results The results of an experiment.
/// @param output_directory Created if it does not exist.
/// @param title The page's title.
/// @param alpha The significance level for marking a winner.
/// @return The path of report.html.
/// @throws invalid_setting If `alpha` is outside [0, 1].
/// @throws std::runtime_error If a file cannot be written, or if one that no report wrote, or that
///     was modified since, would be replaced. In that case nothing is written.
inline std::filesystem::path write_report(const experiment_results& results,
                                          const std::filesystem::path& output_directory,
                                          std::string_view title = "Experiment",
                                          double alpha = 0.05) {
    report::document page{title};
    if (!results.complete) {
        page.paragraph(detail::incomplete_notice, true);
    }
    page.paragraph(detail::describe_method(results, alpha));
    if (results.stored) {
        page.paragraph(results.describe_reuse());
    }
    if (results.problems.size() > 1 &&
        report::configuration_names(results, detail::max_overview_columns + 1).size() <=
            detail::max_overview_columns) {
        page.add(report::overview_table(results, alpha));
        page.paragraph(
            "A percentage is that of the runs that reached the target or, without one, the best "
            "result of any run.");
    }
    page.paragraph(
        "In the tables, p is the corrected p-value against the leader, and A the probability that "
        "a run of the leader is the better one. AES is the average number of evaluations to a "
        "solution, and ERT the total number of evaluations per success. On-line is the mean of all "
        "evaluations, and off-line the mean of the best so far.");
    page.add(report::scale_up_figures(results), "scale-up");
    for (std::size_t problem_index = 0; problem_index < results.problems.size(); ++problem_index) {
        detail::add_problem_section(page, results, problem_index, alpha);
    }
    return page.write(output_directory, {{"runs.csv", to_csv(results)},
                                         {"runs.json", to_json(results)},
                                         {"reuse.csv", detail::format_reuse_csv(results)}});
}

/// Formats each problem's tables and verdict for a terminal, followed by the counts of reused runs
/// if the experiment used a runs.log. `fmt::print("{}", results)` prints the same text.
/// @param results The results of an experiment.
inline std::string to_string(const experiment_results& results) {
    std::string text;
    const auto append_section = [&](const std::string& section) {
        text += (text.empty() ? "" : "\n\n") + section;
    };
    for (const problem_results& problem : results.problems) {
        const verdict comparison = judge(problem);
        append_section(
            detail::format_text("{}: {}\n{}{}{}", detail::escape_for_terminal(problem.title),
                                report::quality{problem.problem}.name(),
                                report::quality_table(problem, comparison).text(),
                                problem.problem.target ? report::effort_table(problem).text() : "",
                                detail::escape_for_terminal(detail::describe_verdict(
                                    problem, comparison, results.run_budget))));
    }
    if (!results.complete) {
        append_section(detail::incomplete_notice);
    }
    if (results.stored) {
        append_section(results.describe_reuse());
    }
    return text;
}

}  // namespace antiphase

template <>
struct fmt::formatter<antiphase::experiment_results> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::experiment_results> : antiphase::detail::text_formatter {};
