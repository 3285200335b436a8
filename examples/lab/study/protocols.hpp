#pragma once

#include "settings/experiment_context.hpp"

#include <antiphase/problems.hpp>

#include <string>

// The dissertation summary states no protocol. These two are fitted to its tables.
namespace lab {

struct protocol {
    const char* name;
    int population;
    int elites;
    int tournament_size;  // 0 for roulette

    template <ga::search_space Space>
    auto make_recipe(const Space& space, double p_cx, double p_m) const {
        const auto compute_scaled_fitness = [](double fitness, const ga::statistics& statistics) {
            return statistics.best == statistics.worst
                       ? 1
                       : 1 + (statistics.worst - fitness) / (statistics.worst - statistics.best);
        };
        return ga::simple_ga(space)
            .population(population)
            .elites(elites)
            .selection(tournament_size > 0 ? ga::any_selection{ga::tournament{tournament_size}}
                                           : ga::roulette{compute_scaled_fitness})
            .crossover(ga::any_crossover<ga::bits>{ga::one_point{}}, p_cx)
            .mutation(ga::any_mutation<ga::bits>{ga::bit_flip{p_m}});
    }
};

inline constexpr protocol plain{"plain", 100, 0, 0};
inline constexpr protocol elitist{"elitist", 30, 6, 2};

inline any_problem<gray_reals> make_gray_coded_problem(const std::string& name,
                                                       const auto& problem) {
    return make_problem_with_optimum(name, ga::gray_coded(problem.domain(), 20), problem);
}

inline any_problem<ga::bits> make_bit_string_problem(const std::string& name, const auto& problem) {
    return make_problem_with_optimum(name, problem.domain(), problem);
}

/// Returns a grid whose recipes are type-erased.
template <std::copy_constructible MakeRecipe, std::copy_constructible... T>
auto make_type_erased_grid(MakeRecipe make_recipe, ga::axis<T>... axes) {
    return ga::grid{[make_recipe]<ga::search_space Space>(const Space& space, const T&... values) {
                        return ga::any_recipe<Space>{make_recipe(space, values...)};
                    },
                    std::move(axes)...};
}

}  // namespace lab
