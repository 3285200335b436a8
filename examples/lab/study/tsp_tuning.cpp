#include "formats/tsplib.hpp"
#include "settings/recipes.hpp"
#include "study/protocols.hpp"
#include "study/studies.hpp"

namespace lab {
namespace {

any_problem<ga::permutations> load_tour_problem(const std::optional<std::string>& file) {
    const auto make_problem = [](const std::string& name,
                                 const ga::problems::travelling_salesman& tour) {
        return any_problem<ga::permutations>{name, tour.domain(), tour, tour.aim};
    };
    if (file) {
        text_reader text = text_reader::open(*file);
        const std::string version = compute_version(text.get_unread_text());
        return make_problem(std::filesystem::path{*file}.filename().string(),
                            read_tsplib(text).problem)
            .version(version);
    }
    ga::rng random{1};
    std::vector<ga::problems::point> points(100);
    for (ga::problems::point& point : points) {
        point = {1000 * random.unit(), 1000 * random.unit(), 0};
    }
    return make_problem("100 generated cities", ga::problems::travelling_salesman{points});
}

}  // namespace

void run_tsp_tuning_study(study_context& context) {
    const any_problem<ga::permutations> problem = load_tour_problem(context.request.file);
    const auto make_recipe = [](const ga::permutations& space, double p_m,
                                std::int64_t population) {
        ga_settings overrides;
        overrides.population = population;
        return make_simple_ga(overrides, space, tour_defaults, ga::crossovers<ga::permutations>(),
                              ga::mutations<ga::permutations>(p_m));
    };
    const auto settings =
        make_type_erased_grid(make_recipe, ga::axis{"p_m", {0.01, 0.03, 0.1, 0.3, 0.6, 1.0}},
                              ga::axis<std::int64_t>{"population", {10, 30, 100, 300, 1000}});
    const std::int64_t run_count = context.get_run_count(context.request.full ? 32 : 12);
    context.report.paragraph(
        fmt::format("{}, {} runs per cell: one elite, tournaments of two, order crossover at 0.8, "
                    "and inversion of a tour with probability p_m. "
                    "Each budget of evaluations gives a population its number of generations.",
                    problem.facts().name, run_count));
    for (int budget = 10'000; budget <= (context.request.full ? 1'000'000 : 100'000);
         budget *= 10) {
        const std::string file_stem = fmt::format("budget-{}", budget);
        const auto results = context.run_experiment(
            ga::experiment{context.make_options({.runs = run_count, .evaluations = budget})}.add(
                problem, settings),
            file_stem);
        const ga::problem_results& problem_results = results.problems[0];
        ga::report::table table{
            {"population", "generations", "p_m 0.01", "0.03", "0.1", "0.3", "0.6", "1"}};
        constexpr std::size_t population_size_count = 5;
        for (std::size_t p = 0; p < population_size_count; ++p) {
            ga::report::table::row row{
                problem_results.cells[p].configuration.settings[1].value,
                std::to_string(problem_results.cells[p].runs[0].generations)};
            for (std::size_t k = p; k < problem_results.cells.size(); k += population_size_count) {
                row.emplace_back(
                    ga::report::number_text(compute_median(problem_results.cells[k].bests())));
            }
            table.add(std::move(row));
        }
        context.report.heading(fmt::format("Median length after {} evaluations", budget));
        context.report.add(table);
        context.report.paragraph(ga::judge(problem_results).sentence, true);
        context.report.add(ga::report::figures_of(problem_results), file_stem);
    }
}

}  // namespace lab
