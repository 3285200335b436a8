#include "study/protocols.hpp"
#include "study/studies.hpp"

#include <ranges>

namespace lab {
namespace {

struct threshold_setting {
    int population;
    int tournament_size;
    bool non_destructive = false;

    template <ga::search_space Space>
    ga::any_recipe<Space> operator()(const Space& space, double p_m) const {
        const auto recipe =
            protocol{"", population, 0, tournament_size}.make_recipe(space, 0.2, p_m);
        return non_destructive ? recipe.crossover(ga::any_crossover<ga::bits>{
                                     ga::non_destructive{ga::one_point{}}})
                               : recipe;
    }
};

template <ga::search_space Space>
void add_thresholds(study_context& context, ga::report::table& table,
                    const any_problem<Space>& problem,
                    const std::vector<std::vector<threshold_setting>>& setting_rows) {
    for (const std::vector<threshold_setting>& setting_row : setting_rows) {
        ga::report::table::row row{
            problem.facts().name, std::to_string(setting_row[0].population),
            setting_row[0].non_destructive ? "non-destructive" : "destructive"};
        for (const threshold_setting& setting : setting_row) {
            ga::experiment_options options =
                context.make_options({.runs = context.request.full ? 31 : 5, .generations = 2000});
            options.progress = {};
            const ga::error_thresholds thresholds =
                ga::find_error_thresholds(problem, setting, options);
            context.throw_if_stopped();
            const auto format_rate = [](std::optional<double> rate) {
                return rate ? fmt::format("{:.3f}", *rate) : "none";
            };
            row.emplace_back(format_rate(thresholds.lower) + " / " + format_rate(thresholds.upper));
        }
        fmt::print(stderr, "done: {}, population {}, {}\n", row[0].text, row[1].text, row[2].text);
        table.add(std::move(row));
    }
}

std::vector<std::string> make_index_labels(std::size_t size) {
    return format_labels(std::views::iota(0UZ, size));
}

/// `frequencies` is column-major: it holds all loci of one column, then those of the next.
std::string render_locus_heat_map(const ga::report::captions& captions,
                                  const std::vector<std::string>& columns,
                                  const std::vector<double>& frequencies) {
    const std::size_t locus_count = frequencies.size() / columns.size();
    ga::report::heat_field field{columns,
                                 make_index_labels(locus_count),
                                 frequencies,
                                 "frequency of ones",
                                 ga::goal::maximize,
                                 ga::report::spacing::linear};
    for (std::size_t i = 0; i < frequencies.size(); ++i) {
        field.values[i % locus_count * columns.size() + i / locus_count] = frequencies[i];
    }
    return ga::report::heat_map(captions, field);
}

template <ga::search_space Space>
void add_consensus_plots(study_context& context, const any_problem<Space>& problem,
                         const std::string& file_stem) {
    const std::vector<double> rates = ga::steps(0, 1, context.request.full ? 0.004 : 0.02);
    for (const bool non_destructive : {false, true}) {
        ga::experiment_options options = context.make_options({.generations = 2000});
        options.runs = 1;
        const ga::grid rate_grid{threshold_setting{100, 2, non_destructive},
                                 ga::axis{"p_m", rates}};
        const std::string name = file_stem + (non_destructive ? "-non-destructive" : "");
        const auto results = context.run_experiment(
            ga::experiment{options}.add(problem.measuring(ga::consensus{1000, 2000}), rate_grid),
            name);
        std::vector<double> frequencies;
        for (const ga::cell& cell : results.problems[0].cells) {
            frequencies.insert(frequencies.end(), cell.runs[0].measured.begin() + 1,
                               cell.runs[0].measured.end());
        }
        context.report.plot(
            name,
            render_locus_heat_map(
                {problem.facts().name + (non_destructive ? ", non-destructive" : ""), "p_m",
                 "locus"},
                format_labels(rates), frequencies),
            "One run at each rate, with tournaments of two: the even generations of the "
            "last 1000.");
    }
}

/// An observer that records the frequency of ones at each locus in every generation.
struct allele_frequency_recorder {
    std::vector<double> frequencies;

    void operator()(const auto& engine) {
        std::ranges::copy(ga::shares_of_ones(engine.genotypes()), std::back_inserter(frequencies));
    }
    std::vector<double> measured(const auto& /*engine*/) const { return frequencies; }
};

void add_alternation(study_context& context, const any_problem<ga::bits>& problem) {
    constexpr std::size_t generations = 80;
    ga::experiment_options options = context.make_options({.generations = generations});
    options.runs = 1;
    const ga::grid rate_grid{threshold_setting{100, 4}, ga::axis{"p_m", {0.01, 0.99}}};
    const auto results = context.run_experiment(
        ga::experiment{options}.add(problem.measuring(allele_frequency_recorder{}), rate_grid),
        "alternation");
    for (const ga::cell& cell : results.problems[0].cells) {
        const std::string& p_m = cell.configuration.settings[0].value;
        context.report.plot(
            "population-" + p_m,
            render_locus_heat_map({"Trap at p_m " + p_m, "generation", "locus"},
                                  make_index_labels(generations + 1), cell.runs[0].measured),
            "One population of 100, with tournaments of four.");
    }
}

}  // namespace

void run_thresholds_study(study_context& context) {
    const auto make_setting_row = [](int population, bool non_destructive) {
        return std::vector<threshold_setting>{{population, 0, non_destructive},
                                              {population, 2, non_destructive},
                                              {population, 4, non_destructive}};
    };
    std::vector setting_rows{make_setting_row(100, false), make_setting_row(100, true)};
    if (context.request.full) {
        setting_rows.insert(setting_rows.end(),
                            {make_setting_row(25, false), make_setting_row(50, false),
                             make_setting_row(200, false)});
    }
    const ga::problems::rastrigin rastrigin;
    const auto gray = make_gray_coded_problem("Rastrigin, Gray", rastrigin);
    const auto binary = make_problem_with_optimum(
        "Rastrigin, binary", ga::binary_coded(rastrigin.domain(), 20), rastrigin);
    const auto trap = make_bit_string_problem("Trap", ga::problems::trap{});

    ga::report::table table{
        {"problem", "population", "crossover", "roulette", "tournament of 2", "tournament of 4"}};
    add_thresholds(context, table, gray, setting_rows);
    add_thresholds(context, table, binary, setting_rows);
    add_thresholds(context, table, trap, setting_rows);
    context.report.heading("Lower / upper thresholds");
    context.report.paragraph(
        fmt::format("{} runs of 2000 generations at each rate, with no elites and one-point "
                    "crossover at 0.2. A locus is conserved if one bit has a frequency of "
                    "at least 0.6 in the even generations of each of the last ten windows of 100. "
                    "A threshold is the last rate, scanning inwards from 0 or from 1, "
                    "at which the median run conserves any.",
                    context.get_run_count(context.request.full ? 31 : 5)));
    context.report.add(table);
    context.report.heading("Consensus sequences");
    add_consensus_plots(context, gray, "rastrigin-gray");
    add_consensus_plots(context, binary, "rastrigin-binary");
    add_consensus_plots(context, trap, "trap");
    context.report.heading("A population over time");
    add_alternation(context, trap);
}

}  // namespace lab
