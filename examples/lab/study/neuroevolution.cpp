#include "forecast/forecaster.hpp"
#include "formats/tokens.hpp"
#include "study/protocols.hpp"
#include "study/studies.hpp"

#include <limits>
#include <string_view>

namespace lab {
namespace {

/// The only object with access to the last snapshot. As an observer, it cannot affect the run.
struct test_error_observer {
    enum measurement_index { proposed, best };

    forecaster test;
    double min_test_error = std::numeric_limits<double>::infinity();

    void operator()(const auto& engine) {
        for (const std::span<const double> weights : engine.population()) {
            min_test_error = std::min(min_test_error, test(weights));
        }
    }

    std::vector<double> measured(const auto& engine) const {
        const std::span<const ga::grade> grades = engine.scores().grades();
        const auto best_index =
            static_cast<std::size_t>(std::ranges::min_element(grades) - grades.begin());
        return {test(engine.population()[best_index]), min_test_error};
    }
};

struct network_summary {
    ga::report::table table{{"hidden", "p_m", "training", "proposed", "best", "overfit",
                             "p against 0.01: proposed", "best", "proposed beats the baseline"}};
    std::vector<ga::report::series> proposed = std::vector<ga::report::series>(3);
    std::vector<ga::report::series> best = proposed;
    int cells_below_baseline = 0;
    /// The number of sizes at which 0.95 differs significantly from 0.01, by `measurement_index`.
    int better_counts[2] = {};
    int worse_counts[2] = {};
};

void add_network_size(network_summary& summary, const ga::problem_results& problem_results,
                      double baseline) {
    std::vector<ga::stats::pair_comparison> pairs[2];
    for (const std::size_t k : {test_error_observer::proposed, test_error_observer::best}) {
        pairs[k] = ga::stats::pairwise({problem_results.cells[0].measured(k),
                                        problem_results.cells[1].measured(k),
                                        problem_results.cells[2].measured(k)});
        const ga::stats::pair_comparison& high_rate_comparison = pairs[k][1];
        (high_rate_comparison.effect > 0.5 ? summary.better_counts : summary.worse_counts)[k] +=
            high_rate_comparison.mann_whitney_holm_p < 0.05 ? 1 : 0;
    }
    for (std::size_t r = 0; r < problem_results.cells.size(); ++r) {
        const ga::cell& cell = problem_results.cells[r];
        const std::vector<double> proposed = cell.measured(test_error_observer::proposed);
        const std::vector<double> best = cell.measured(test_error_observer::best);
        const auto format_median = [](const ga::stats::sample& values) {
            return fmt::format("{:.4f}", compute_median(values));
        };
        const auto format_p_value = [&](std::size_t k) {
            return r == 0 ? "" : ga::report::p_text(pairs[k][r - 1].mann_whitney_holm_p);
        };
        summary.table.add(
            {r == 0 ? std::to_string(problem_results.problem.size) : "",
             cell.configuration.settings[0].value, format_median(cell.bests()),
             format_median(proposed), format_median(best),
             format_median(ga::stats::differences(proposed, best)),
             format_p_value(test_error_observer::proposed),
             format_p_value(test_error_observer::best),
             fmt::format(
                 "{} of {}",
                 std::ranges::count_if(proposed, [&](double error) { return error < baseline; }),
                 proposed.size())});
        summary.cells_below_baseline += compute_median(proposed) < baseline ? 1 : 0;
        summary.proposed[r].name = summary.best[r].name = cell.configuration.name;
        summary.proposed[r].add_quartiles(static_cast<double>(problem_results.problem.size),
                                          proposed);
        summary.best[r].add_quartiles(static_cast<double>(problem_results.problem.size), best);
    }
}

}  // namespace

void run_neuroevolution_study(study_context& context) {
    const std::vector<tag_shares> tags =
        context.request.file ? read_shares(*context.request.file, context.request.columns)
                             : generate_shares();
    const forecaster training{tags, forecaster::lag_count, snapshot_count - 1};
    const forecaster test{tags, snapshot_count - 1, snapshot_count};
    const std::vector<double> zero_weights(forecaster::get_weight_count(1));
    const double baseline = test(zero_weights);
    const std::string version =
        compute_version({reinterpret_cast<const char*>(tags.data()), tags.size() * sizeof tags[0]});

    const std::int64_t run_count = context.get_run_count(context.request.full ? 32 : 8);
    ga::experiment experiment{context.make_options({.runs = run_count, .generations = 200})};
    const auto rates = make_type_erased_grid(
        [](const auto& space, double p_m) { return elitist.make_recipe(space, 0.2, p_m); },
        ga::axis{"p_m", {0.01, 0.05, 0.95}});
    for (std::size_t hidden_count = 1; hidden_count <= (context.request.full ? 256U : 8U);
         hidden_count *= 2) {
        const gray_reals weights =
            ga::gray_coded({forecaster::get_weight_count(hidden_count), -1, 1}, 8);
        experiment.add(any_problem<gray_reals>{"network", weights, training, ga::goal::minimize}
                           .size(hidden_count)
                           .version(version)
                           .measuring(test_error_observer{test}),
                       rates);
    }
    const ga::experiment_results results = context.run_experiment(experiment, "runs");
    network_summary summary;
    for (const ga::problem_results& size_results : results.problems) {
        add_network_size(summary, size_results, baseline);
    }

    context.report.paragraph(context.request.file
                                 ? "The data is from " + *context.request.file + "."
                                 : "No file was given, so this is a generated series, and "
                                   "says nothing about real tags.");
    context.report.paragraph(fmt::format(
        "{} tags were among the top {} in the last {} snapshots. Networks with weights "
        "of 8 bits learn to predict snapshots 5 to 9, in {} runs of 200 "
        "generations under the elitist protocol, and are tested on the 10th. Errors "
        "are absolute, summed over the tags, and medians over the runs. "
        "Proposed is the test error of the last generation's best in training, and "
        "best the minimum test error of all that were visited. "
        "Repeating the last snapshot gives {:.4f} in training and {:.4f} in the test.",
        tags.size(), top_tag_count, snapshot_count, run_count, training(zero_weights), baseline));
    context.report.add(summary.table);
    context.report.paragraph(
        fmt::format("The median proposed network beats the baseline in {} of {} cells.",
                    summary.cells_below_baseline, 3 * results.problems.size()),
        true);
    for (const std::size_t k : {test_error_observer::proposed, test_error_observer::best}) {
        const char* const name = k == test_error_observer::proposed ? "proposed" : "best";
        context.report.paragraph(
            fmt::format("Against 0.01, 0.95 makes {} significantly better at {} and worse at {} of "
                        "{} sizes.",
                        name, summary.better_counts[k], summary.worse_counts[k],
                        results.problems.size()),
            true);
    }
    for (auto [name, series_list] :
         {std::pair{"proposed", summary.proposed}, std::pair{"best", summary.best}}) {
        series_list.push_back({"repeating the last snapshot", series_list[0].x,
                               std::vector(series_list[0].x.size(), baseline)});
        context.report.plot(
            name,
            ga::report::xy_plot({name, "hidden neurons", "test error"}, series_list,
                                ga::report::drawing::both, ga::report::spacing::logarithmic),
            "The median over runs, with the interquartile range.");
    }
}

}  // namespace lab
