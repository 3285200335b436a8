#pragma once

#include "settings/experiment_context.hpp"
#include "study/request.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lab {

/// An experiment context with the study's options and its report.
struct study_context : experiment_context {
    study_context(const study_request& options, const char* title)
        : experiment_context{options, options.name}, request{options}, report{title} {}

    /// Runs `experiment`, and attaches its rows to the report as `name`.csv.
    ga::experiment_results run_experiment(const ga::experiment& experiment,
                                          const std::string& name);

    /// Writes the report and its CSV files, and returns the path of its page. Throws if that would
    /// replace a file of the user's.
    std::filesystem::path write_report();

    const study_request& request;
    ga::report::document report;

private:
    std::map<std::string, std::string> csv_files_;
    ga::experiment_results reuse_totals_;
    /// Whether the output directory has a report from a release that wrote no manifest.
    bool has_untracked_report_ = exists(get_output_directory() / "runs.log") &&
                                 exists(get_output_directory() / "report.html") &&
                                 !exists(get_output_directory() / ".antiphase-report");
};

inline double compute_median(const ga::stats::sample& values) { return values.median(); }

inline std::vector<std::string> format_labels(const auto& values) {
    const auto format_label = [](const auto& value) { return fmt::format("{}", value); };
    return values | std::views::transform(format_label) | std::ranges::to<std::vector>();
}

void run_tables_study(study_context& context);
void run_sweep_study(study_context& context);
void run_thresholds_study(study_context& context);
void run_neuroevolution_study(study_context& context);
void run_length_drift_study(study_context& context);
void run_tsp_tuning_study(study_context& context);

/// The last part of `study_length_drift`.
void compare_bloat_controls(study_context& context);

}  // namespace lab
