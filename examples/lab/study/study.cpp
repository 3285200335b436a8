#include "study/studies.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace lab {
namespace {

struct study_entry {
    const char* name;
    const char* title;
    void (*run)(study_context&);
    bool accepts_file;
};

constexpr study_entry studies[] = {
    {"tables", "High-probability mutation: Tables 3.1 and 3.2", run_tables_study, false},
    {"sweep", "Every mutation and crossover rate", run_sweep_study, false},
    {"thresholds", "Consensus sequences and error thresholds", run_thresholds_study, false},
    {"neuroevolution", "Neuroevolution: predicting the shares of tags", run_neuroevolution_study,
     true},
    {"length-drift", "Length drift and bloat", run_length_drift_study, false},
    {"tsp-tuning", "Tuning a GA for tours at equal evaluations", run_tsp_tuning_study, true}};

}  // namespace

ga::experiment_results study_context::run_experiment(const ga::experiment& experiment,
                                                     const std::string& name) {
    ga::experiment_results results = experiment_context::run_experiment(experiment);
    const std::filesystem::path path = get_output_directory() / (name + ".csv");
    // The report cannot recognize a study's CSV file without a manifest, but accepts one that is
    // already up to date.
    if (std::string header; has_untracked_report_ && std::getline(std::ifstream{path}, header) &&
                            ga::to_csv(results).starts_with(header + "\n")) {
        ga::write_csv(results, path);
    }
    csv_files_[path.filename()] = ga::to_csv(results);
    reuse_totals_.reused += results.reused;
    reuse_totals_.replayed += results.replayed;
    reuse_totals_.stale += results.stale;
    return results;
}

std::filesystem::path study_context::write_report() {
    report.paragraph(reuse_totals_.describe_reuse());
    return report.write(get_output_directory(), csv_files_);
}

std::vector<std::string> get_study_names() {
    return studies | std::views::transform(&study_entry::name) |
           std::ranges::to<std::vector<std::string>>();
}

void run_study_command(const study_request& request) {
    const study_entry& study = *std::ranges::find_if(
        studies, [&](const study_entry& entry) { return request.name == entry.name; });
    if (request.file && !study.accepts_file) {
        throw std::invalid_argument{
            fmt::format("the study {} does not accept an input file", request.name)};
    }
    study_context context{request, study.title};
    if (!request.full) {
        context.report.paragraph("This is the reduced size; --full runs the complete study.");
    }
    study.run(context);
    const std::filesystem::path report_path = context.write_report();
    fmt::print("{}\nThe report is {}\n", context.report.text(), report_path.string());
}

}  // namespace lab
