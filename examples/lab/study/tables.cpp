#include "study/protocols.hpp"
#include "study/published_tables.hpp"
#include "study/studies.hpp"

#include <fmt/ranges.h>

#include <map>

namespace lab {
namespace {

constexpr double significance_level = 0.01;

ga::experiment_results run_table_experiment(study_context& context, const protocol& settings) {
    namespace problems = ga::problems;
    const auto make_rate_grid = [&](double p_cx, std::vector<double> values) {
        return make_type_erased_grid(
            [settings, p_cx](const auto& space, double p_m) {
                return settings.make_recipe(space, p_cx, p_m);
            },
            ga::axis{"p_m", std::move(values)});
    };
    ga::experiment experiment{
        context.make_options({.runs = context.request.full ? 1024 : 32, .generations = 1000})};
    for (const any_problem<gray_reals>& problem :
         {make_gray_coded_problem("De Jong 1", problems::dejong1{2}),
          make_gray_coded_problem("Michalewicz", problems::michalewicz{}),
          make_gray_coded_problem("Rastrigin", problems::rastrigin{}),
          make_gray_coded_problem("Rosenbrock", problems::rosenbrock{}),
          make_gray_coded_problem("Schwefel", problems::schwefel{}),
          make_gray_coded_problem("Six-Hump", problems::six_hump_camel{})}) {
        experiment.add(problem, make_rate_grid(0.2, {0.0005, 0.001, 0.01, 0.05, 0.5, 0.95}));
    }
    for (const double p_cx : {0.2, 0.5}) {
        const auto rate_grid = make_rate_grid(p_cx, {0.01, 0.05, 0.5, 0.95});
        experiment.add(make_bit_string_problem(fmt::format("Royal Road, p_cx {}", p_cx),
                                               problems::hierarchical_royal_road{}),
                       rate_grid);
        experiment.add(
            make_bit_string_problem(fmt::format("Trap, p_cx {}", p_cx), problems::trap{}),
            rate_grid);
    }
    return context.run_experiment(experiment, settings.name);
}

const char* find_published_value(std::string_view problem, const std::string& p_m) {
    for (const published_cell& cell : published_cells) {
        if (cell.problem == problem && fmt::format("{}", cell.p_m) == p_m) {
            return cell.median_mean_sd;
        }
    }
    return "";
}

/// Maps each other rate to the problems on which 0.95 is better by both tests.
using wins_by_rate = std::map<std::string, std::vector<std::string>>;

/// Requires the last cell to have the rate 0.95.
void add_rows(ga::report::table& table, wins_by_rate& wins,
              const ga::problem_results& problem_results) {
    const auto samples = problem_results.cells | std::views::transform(&ga::cell::bests) |
                         std::ranges::to<std::vector<ga::stats::sample>>();
    const auto pairs = ga::stats::pairwise(samples);
    const int digit_count = *problem_results.problem.optimum == 0               ? 3
                            : problem_results.problem.aim == ga::goal::maximize ? 4
                                                                                : 6;
    for (std::size_t k = 0; k < samples.size(); ++k) {
        const std::string& p_m = problem_results.cells[k].configuration.settings[0].value;
        const ga::stats::summary summary = ga::stats::describe(samples[k]);
        ga::report::table::row row{k == 0 ? problem_results.title : "", p_m,
                                   find_published_value(problem_results.title, p_m),
                                   fmt::format("{:.{}g} / {:.{}g} / {:.3g}", summary.median,
                                               digit_count, summary.mean, digit_count, summary.sd)};
        for (const ga::stats::pair_comparison& pair : pairs) {
            if (pair.a != k || pair.b + 1 != samples.size()) {
                continue;
            }
            // Classifies 0.95 against the other rate, given whether that rate's values are higher.
            const auto classify_difference = [&](double p, bool other_is_higher) -> std::string {
                return !(p < significance_level) ? "no difference"
                       : other_is_higher == (problem_results.problem.aim == ga::goal::minimize)
                           ? "better"
                           : "worse";
            };
            const std::string welch_outcome =
                classify_difference(pair.welch_holm_p, pair.welch.statistic > 0);
            const std::string mann_whitney_outcome =
                classify_difference(pair.mann_whitney_holm_p, pair.effect > 0.5);
            row.insert(row.end(),
                       {welch_outcome, ga::report::p_text(pair.welch_holm_p), mann_whitney_outcome,
                        ga::report::p_text(pair.mann_whitney_holm_p)});
            if (welch_outcome == "better" && mann_whitney_outcome == "better") {
                wins[p_m].push_back(problem_results.title);
            }
        }
        table.add(std::move(row));
    }
}

}  // namespace

void run_tables_study(study_context& context) {
    context.report.paragraph(
        fmt::format("{} runs per cell, of 1000 generations. Figures are the median / mean / sd of "
                    "the best fitness. Each rate is tested against 0.95 "
                    "at {}, with Holm's correction over all pairs on the problem. 0.05 has the "
                    "same p_em as 0.95, and 0.5 is random search. "
                    "The published figures are from N. E. Croitoru's dissertation (2016); the two "
                    "protocols are our fits, not the author's.",
                    context.get_run_count(context.request.full ? 1024 : 32), significance_level));
    for (const protocol& settings : {plain, elitist}) {
        const ga::experiment_results results = run_table_experiment(context, settings);
        ga::report::table table{
            {"problem", "p_m", "published", "ours", "0.95 by Welch", "p", "0.95 by ranks", "p"}};
        wins_by_rate wins;
        for (const ga::problem_results& problem : results.problems) {
            add_rows(table, wins, problem);
        }
        context.report.heading(fmt::format("The {} protocol", settings.name));
        context.report.add(table);
        for (const char* other_rate : {"0.01", "0.05", "0.5"}) {
            context.report.paragraph(
                wins[other_rate].empty()
                    ? fmt::format("By both tests, 0.95 beats {} on no problem.", other_rate)
                    : fmt::format("By both tests, 0.95 beats {} on: {}.", other_rate,
                                  fmt::join(wins[other_rate], "; ")),
                true);
        }
        for (std::size_t k = 0; k < results.problems.size(); ++k) {
            context.report.add(ga::report::figures_of(results.problems[k]),
                               fmt::format("{}-{}", settings.name, k + 1));
        }
    }
}

}  // namespace lab
