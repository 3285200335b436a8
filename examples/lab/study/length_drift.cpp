#include "study/variable_length.hpp"

#include <antiphase/analysis/length_drift.hpp>

#include <map>

namespace lab {
namespace {

constexpr std::size_t max_initial_length = 200;

using initial_lengths = std::vector<std::size_t>;

/// Each distribution has 200 genomes.
std::vector<std::pair<std::string, initial_lengths>> make_initial_distributions() {
    initial_lengths uniform;
    initial_lengths two_lengths;
    for (std::size_t length = 1; length <= max_initial_length; ++length) {
        uniform.push_back(length);
        two_lengths.push_back(length % 2 == 0 ? 50 : 150);
    }
    return {{"uniform, 1 to 200", uniform},
            {"all 100", initial_lengths(200, 100)},
            {"50 and 150", two_lengths},
            {"all 200", initial_lengths(200, max_initial_length)}};
}

void add_exact_probabilities(study_context& context) {
    ga::report::table table{
        {"parents", "shorter than the mean", "inside", "outside", "equal", "published"}};
    const auto add_row = [&](const std::string& name,
                             const std::vector<ga::weighted_length>& lengths,
                             const char* published) {
        const ga::splice_chances p = ga::splice_chances_of(lengths);
        const auto format_probability = [](double probability) {
            return fmt::format("{:.6f}", probability);
        };
        table.add({name, format_probability(p.shorter), format_probability(p.inside),
                   format_probability(p.outside), format_probability(p.equal), published});
    };
    for (const auto& [n, published] :
         std::map<int, const char*>{{5, ".442967 .1827 .2913 .5260"},
                                    {10, ".551239 .3086 .3793 .3121"},
                                    {200, ".551788 .4878 .4926 .0196"},
                                    {499, ".550724 .4950 .4970 .0079"},
                                    {500, ".551837 .4951 .4970 .0079"}}) {
        add_row(fmt::format("1 to {}", n), ga::uniform_lengths(n), published);
    }
    add_row("all 100", {{100}}, "");
    add_row("50 and 150", {{50}, {150}}, "");
    context.report.heading("Exact probabilities");
    context.report.paragraph(
        "Cut-and-splice on two parents drawn from these lengths. The published figures are from H. "
        "Stringer's thesis (2007).");
    context.report.add(table);
}

ga::report::series compute_mean_histogram(const std::string& name, const ga::cell& cell) {
    ga::report::series series{name};
    for (std::size_t bin = 0; bin < length_observer::bin_count; ++bin) {
        series.x.push_back((static_cast<double>(bin) + 0.5) * length_observer::bin_width);
        series.y.push_back(
            ga::stats::sample{cell.measured(length_observer::sample_count + bin)}.mean());
    }
    return series;
}

void add_simulated_drift(study_context& context) {
    const length_observer observer{20, 20};
    const std::int64_t run_count = context.get_run_count(context.request.full ? 256 : 16);
    ga::experiment experiment{context.make_options({.runs = run_count, .generations = 2000})};
    const byte_sequence_space uncapped{random_byte{}, 1, max_initial_length};
    const auto constant_fitness = [](const byte_sequence_space::value& /*genome*/) { return 0; };
    for (const auto& [title, space] :
         {std::pair{"No cap", uncapped},
          std::pair{"Cut at 200", uncapped.at_most(max_initial_length)}}) {
        for (const auto& [name, lengths] : make_initial_distributions()) {
            const std::vector<byte_sequence_space::value> genomes(lengths.begin(), lengths.end());
            const ga::configuration configuration{
                name,
                [&](const byte_sequence_space& genome_space)
                    -> ga::any_recipe<byte_sequence_space> {
                    return make_variable_length_ga(genome_space, ga::random_selection{},
                                                   ga::gene_insertion{0}, 1)
                        .start_from(genomes);
                }};
            experiment.add(
                any_problem<byte_sequence_space>{title, space, constant_fitness, ga::goal::maximize}
                    .measuring(observer),
                configuration);
        }
    }
    const ga::experiment_results results = context.run_experiment(experiment, "drift");

    context.report.heading("Random selection");
    context.report.paragraph(
        fmt::format("{} runs of 200 genomes, all crossed and none mutated. Figures are the "
                    "population's mean length at a generation: its median / mean over the runs.",
                    run_count));
    ga::report::table table{{"cap", "start", "0", "100", "500", "2000"}};
    std::vector<ga::report::figure> figures;
    for (const ga::problem_results& problem_results : results.problems) {
        std::vector<ga::report::series> length_series;
        std::vector<ga::report::series> histograms;
        for (const ga::cell& cell : problem_results.cells) {
            ga::report::table::row row{problem_results.title, cell.configuration.name};
            for (const std::size_t generation : {0U, 100U, 500U, 2000U}) {
                const ga::stats::summary summary =
                    ga::stats::describe(cell.measured(generation / observer.interval));
                row.emplace_back(fmt::format("{:.1f} / {:.1f}", summary.median, summary.mean));
            }
            table.add(std::move(row));
            length_series.push_back(observer.make_length_series(cell.configuration.name, cell));
            histograms.push_back(compute_mean_histogram(cell.configuration.name, cell));
        }
        const auto render_plot = [&](const char* x, const char* y,
                                     const std::vector<ga::report::series>& series_list) {
            return ga::report::xy_plot({problem_results.title, x, y}, series_list,
                                       ga::report::drawing::lines, ga::report::spacing::linear,
                                       ga::report::spacing::linear);
        };
        const std::string file_stem = figures.empty() ? "uncapped" : "capped";
        figures.push_back({file_stem, render_plot("generation", "mean length", length_series),
                           "The median over runs, with the interquartile range."});
        figures.push_back({file_stem + "-lengths",
                           render_plot("length", "fraction per bin of width 10", histograms),
                           "The lengths after 20 generations, over all the runs."});
    }
    context.report.add(table);
    context.report.add(figures, "drift");
}

}  // namespace

void run_length_drift_study(study_context& context) {
    add_exact_probabilities(context);
    add_simulated_drift(context);
    compare_bloat_controls(context);
}

}  // namespace lab
