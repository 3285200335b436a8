#include "study/protocols.hpp"
#include "study/studies.hpp"

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

/// The cells are ordered by p_m, then by p_cx.
void add_sweep_results(study_context& context, const ga::problem_results& problem_results,
                       const std::vector<double>& rates, const std::string& file_stem) {
    const ga::report::quality distance{problem_results.problem};
    std::vector<ga::report::named_sample> boxes;
    ga::report::overlay p_em{"p_em", {}};
    std::vector<double> median_by_rate;
    ga::report::heat_field field{format_labels(rates), format_labels(rates),
                                 std::vector<double>(problem_results.cells.size()),
                                 "median distance from the optimum"};
    for (std::size_t m = 0; m < rates.size(); ++m) {
        std::vector<double> pooled_distances;
        for (std::size_t c = 0; c < rates.size(); ++c) {
            const std::vector<double> distances =
                distance.of(problem_results.cells[m * rates.size() + c]);
            field.values[c * rates.size() + m] = compute_median(distances);
            pooled_distances.insert(pooled_distances.end(), distances.begin(), distances.end());
        }
        boxes.push_back({field.columns[m], pooled_distances});
        median_by_rate.push_back(compute_median(pooled_distances));
        p_em.values.push_back(ga::effective_mutation(rates[m]));
    }

    std::vector<double> cell_p_m;
    std::vector<double> cell_p_em;
    for (std::size_t i = 0; i < field.values.size(); ++i) {
        cell_p_m.push_back(rates[i % rates.size()]);
        // Rounded, so that a rate and its complement tie.
        cell_p_em.push_back(std::round(1e9 * p_em.values[i % rates.size()]));
    }
    const double with_p_m = ga::stats::rank_correlation(cell_p_m, field.values);
    const double with_p_em = ga::stats::rank_correlation(cell_p_em, field.values);

    ga::report::table table{{"", "p_m", "p_em", "median distance"}};
    const auto add_row = [&](const char* label, std::vector<double>::iterator median) {
        const auto m = static_cast<std::size_t>(median - median_by_rate.begin());
        table.add({label, field.columns[m], ga::report::number_text(p_em.values[m]),
                   ga::report::number_text(*median)});
    };
    const auto middle = median_by_rate.begin() + std::ssize(median_by_rate) / 2;
    const auto best_low = std::min_element(median_by_rate.begin(), middle);
    const auto best_high = std::min_element(middle + 1, median_by_rate.end());
    add_row("best below 0.5", best_low);
    add_row("worst between them", std::max_element(best_low, best_high));
    add_row("best above 0.5", best_high);

    context.report.heading(problem_results.title);
    context.report.add(table);
    context.report.paragraph(
        fmt::format("On {}, {} predicts quality better: the rank correlation of a cell's median "
                    "distance is {:.2f} with p_em and {:.2f} with p_m.",
                    problem_results.title,
                    std::abs(with_p_em) > std::abs(with_p_m) ? "p_em" : "p_m", with_p_em, with_p_m),
        true);
    context.report.plot(
        file_stem + "-boxes",
        ga::report::box_plot({problem_results.title, distance.name(), "p_m"}, boxes, p_em),
        "All the runs at each mutation rate, and its effective rate.");
    context.report.plot(file_stem + "-heat-map",
                        ga::report::heat_map({problem_results.title, "p_m", "p_cx"}, field),
                        "Brighter is better.");
}

}  // namespace

void run_sweep_study(study_context& context) {
    const std::vector<double> rates = ga::steps(0, 1, context.request.full ? 0.01 : 0.05);
    const std::int64_t run_count = context.get_run_count(context.request.full ? 32 : 8);
    const auto rate_grid =
        make_type_erased_grid([](const auto& space, double p_m,
                                 double p_cx) { return elitist.make_recipe(space, p_cx, p_m); },
                              ga::axis{"p_m", rates}, ga::axis{"p_cx", rates});
    const ga::experiment_results results = context.run_experiment(
        ga::experiment{context.make_options({.runs = run_count, .generations = 1000})}
            .add(make_gray_coded_problem("Rosenbrock", ga::problems::rosenbrock{}), rate_grid)
            .add(make_gray_coded_problem("Six-Hump", ga::problems::six_hump_camel{}), rate_grid),
        "runs");
    context.report.paragraph(
        fmt::format("p_m and p_cx from 0 to 1 in steps of {}, with {} runs per cell under the "
                    "elitist protocol: {} runs of 1000 generations.",
                    rates[1], run_count, 2 * run_count * std::ssize(rates) * std::ssize(rates)));
    add_sweep_results(context, results.problems[0], rates, "rosenbrock");
    add_sweep_results(context, results.problems[1], rates, "six-hump");
}

}  // namespace lab
