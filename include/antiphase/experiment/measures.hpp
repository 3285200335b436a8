#pragma once

#include <antiphase/experiment/results.hpp>
#include <antiphase/stats/summary.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {

/// Performance measures of a cell. The first three are NaN if the problem has no target.
struct measures {
    double success_rate;
    double evaluations_to_solution;  ///< the mean over the runs that succeeded; NaN if none did
    double expected_running_time;    ///< the evaluations of all runs per successful run
    stats::summary best;             ///< of each run's best; its mean is the mean best fitness
    double best_ever;
    double worst_ever;
    double online;
    double offline;
};

/// Computes the performance measures of a cell.
/// @param problem The problem's goal and target.
/// @param cell_results The runs.
/// @throws invalid_setting If the cell has no runs.
inline measures measure(const problem_facts& problem, const cell& cell_results) {
    const auto run_count = static_cast<double>(cell_results.runs.size());
    double success_count = 0;
    double successful_evaluations = 0;
    double unsuccessful_evaluations = 0;
    double online = 0;
    double offline = 0;
    for (const run_row& run : cell_results.runs) {
        success_count += run.solved_at > 0 ? 1 : 0;
        successful_evaluations += static_cast<double>(run.solved_at);
        unsuccessful_evaluations += static_cast<double>(run.solved_at > 0 ? 0 : run.evaluations);
        online += run.online / run_count;
        offline += run.offline / run_count;
    }
    const stats::summary best = stats::describe(cell_results.bests());
    const bool maximizing = problem.aim == goal::maximize;
    const double unsolved_running_time = problem.target ? detail::infinity : stats::undefined;
    return {problem.target ? success_count / run_count : stats::undefined,
            success_count > 0 ? successful_evaluations / success_count : stats::undefined,
            success_count > 0 ? (successful_evaluations + unsuccessful_evaluations) / success_count
                              : unsolved_running_time,
            best,
            maximizing ? best.greatest : best.least,
            maximizing ? best.least : best.greatest,
            online,
            offline};
}

/// The expected running time of a configuration at each size of a problem where it ever succeeded.
struct scaling {
    std::vector<double> sizes;
    std::vector<double> running_times;
    double exponent = stats::undefined;  ///< the least-squares slope on a log-log scale
};

/// Fits a power law to the expected running time as a function of the problem size.
/// @param results An experiment with several sizes of a problem that has a target.
/// @param problem The problem's name.
/// @param configuration The configuration's name.
inline scaling scale_up(const experiment_results& results, std::string_view problem,
                        std::string_view configuration) {
    scaling result;
    std::vector<double> log_sizes;
    std::vector<double> log_times;
    for (const problem_results& problem_instance : results.problems) {
        for (const cell& cell_results : problem_instance.cells) {
            if (problem_instance.problem.name != problem ||
                cell_results.configuration.name != configuration) {
                continue;
            }
            if (const double running_time =
                    measure(problem_instance.problem, cell_results).expected_running_time;
                detail::is_finite(running_time)) {
                log_sizes.push_back(
                    std::log(result.sizes.emplace_back(problem_instance.problem.size)));
                log_times.push_back(std::log(result.running_times.emplace_back(running_time)));
            }
        }
    }
    if (log_sizes.size() > 1) {
        const stats::sample sizes{log_sizes};
        result.exponent = 0;
        for (std::size_t i = 0; i < log_sizes.size(); ++i) {
            result.exponent += (log_sizes[i] - sizes.mean()) * log_times[i] /
                               static_cast<double>(sizes.get_sum_of_squares());
        }
    }
    return result;
}

}  // namespace antiphase
