#include "compare/configurations.hpp"
#include "compare/problems.hpp"
#include "settings/recipes.hpp"

namespace lab {
namespace {

template <ga::search_space Space>
ga::any_recipe<Space> make_simple_ga_for_space(const ga_settings& settings, const Space& space) {
    if constexpr (std::same_as<Space, ga::permutations>) {
        return make_simple_ga(settings, space, tour_defaults, ga::crossovers<Space>(),
                              ga::mutations<Space>(settings.p_m.value_or(tour_mutation_rate)));
    } else if constexpr (std::same_as<Space, ga::reals>) {
        return make_simple_ga(
            settings, space, {128, 0, "tournament:2", "sbx", 0.8, "polynomial"},
            ga::crossovers<Space>(),
            ga::mutations<Space>(settings.p_m.value_or(1 / static_cast<double>(space.size()))));
    } else {
        return make_bit_string_ga(settings, space, 0);
    }
}

template <ga::search_space Space>
ga::any_recipe<Space> make_real_valued_recipe(const algorithm_configuration& configuration,
                                              [[maybe_unused]] const Space& space) {
    if constexpr (std::same_as<Space, ga::reals>) {
        const auto set_population = [&](const auto& recipe) -> ga::any_recipe<Space> {
            const std::optional<std::int64_t> size = configuration.settings.population;
            return size ? recipe.population(*size) : recipe;
        };
        return configuration.kind == algorithm_kind::cma_es
                   ? set_population(ga::cma_es(space))
                   : set_population(ga::differential_evolution(space));
    } else {
        throw std::invalid_argument{fmt::format(
            "--config {} needs a real-valued problem, which is a numerical one with --coding real",
            configuration.label.name)};
    }
}

template <ga::search_space Space>
ga::any_recipe<Space> make_recipe(const algorithm_configuration& configuration,
                                  const Space& space) {
    switch (configuration.kind) {
        case algorithm_kind::default_algorithm:
            return ga::default_recipe(space);
        case algorithm_kind::hill_climbing:
            return ga::hill_climbing(space);
        case algorithm_kind::annealing:
            return ga::simulated_annealing(space);
        case algorithm_kind::random_search:
            return ga::random_search(space);
        case algorithm_kind::cma_es:
        case algorithm_kind::differential_evolution:
            return make_real_valued_recipe(configuration, space);
        case algorithm_kind::simple_ga:
            break;
    }
    return make_simple_ga_for_space(configuration.settings, space);
}

/// Implements the grid interface of `experiment::add` for a list of configurations.
struct configuration_list {
    const std::vector<algorithm_configuration>* configurations;

    void each(const auto& space, const auto& add_recipe) const {
        for (const algorithm_configuration& configuration : *configurations) {
            add_recipe(configuration.label, make_recipe(configuration, space));
        }
    }
};

void run_comparison(const compare_request& request,
                    const std::vector<algorithm_configuration>& configurations, const char* command,
                    const char* title) {
    const experiment_context context{request, command};
    // Convergence curves are not recorded for more configurations than a plot can show.
    const bool record_curves = request.ioh || configurations.size() <= 100;
    ga::experiment experiment{context.make_options(
        {.evaluations = request.evaluations || request.generations ? request.evaluations : 20'000,
         .generations = request.generations,
         .curves = record_curves})};
    for (const std::string& name : request.problems) {
        std::visit(
            [&](const auto& problem) {
                experiment.add(problem, configuration_list{&configurations});
            },
            load_problem(name, request));
    }
    const ga::experiment_results results = context.run_experiment(experiment);
    fmt::print("{}", request.json ? ga::to_json(results) : to_string(results) + "\n");
    if (request.ioh) {
        ga::write_ioh(results, context.get_output_directory() / "ioh");
    }
    const std::filesystem::path report_path =
        ga::write_report(results, context.get_output_directory(), title);
    fmt::print(request.json ? stderr : stdout, "\nThe report is {}\n", report_path.string());
}

}  // namespace

void run_compare_command(const compare_request& request) {
    run_comparison(request, parse_configurations(request), "compare", "Comparison");
}
void run_sweep_command(const compare_request& request) {
    run_comparison(request, expand_sweep_axes(request), "sweep", "Sweep");
}

}  // namespace lab
