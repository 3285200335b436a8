// The default algorithms and the baselines, on fitness functions of negligible cost.
#include "engine_timing.hpp"

#include <antiphase/runtime/any_recipe.hpp>

#include <cmath>

void time_methods() {
    table rows{"method, ns an evaluation; genes", gene_counts};
    const auto get_budget = [](std::size_t gene_count) {
        return gene_count < 10 ? 100 : 300 + 20'000'000 / (gene_count + 1000);
    };
    const auto onemax = [](ga::bit_view genome) { return genome.count(); };
    const auto three_gene_fitness = [](const auto& genome) {
        return std::abs(genome[0] - 0.3) + std::abs(genome[genome.size() - 1] - 0.3) +
               genome[genome.size() / 2];
    };
    const auto add_row = [&](const char* name, const auto& make_algorithm, const auto& fitness) {
        rows.add_row(name, [&](std::size_t n) {
            return measure_ns_per_evaluation(make_algorithm(n), fitness, get_budget(n));
        });
    };
    add_row("default, bits", [](std::size_t n) { return ga::bits{n}; }, onemax);
    add_row("default, reals", [](std::size_t n) { return ga::reals{n, 0, 1}; }, three_gene_fitness);
    add_row(
        "default, integers", [](std::size_t n) { return ga::integers{n, 0, 999}; },
        three_gene_fitness);
    add_row(
        "default, permutations", [](std::size_t n) { return ga::permutations{n}; },
        three_gene_fitness);
    const auto add_baseline = [&](const char* name, const auto& make_algorithm) {
        add_row(
            name,
            [&](std::size_t n) {
                return ga::any_recipe<ga::reals>{make_algorithm(ga::reals{n, 0, 1})};
            },
            three_gene_fitness);
    };
    add_baseline("random search, reals", [](const ga::reals& s) { return ga::random_search(s); });
    add_baseline("hill climbing, reals", [](const ga::reals& s) { return ga::hill_climbing(s); });
    add_baseline("beam search, reals", [](const ga::reals& s) { return ga::beam_search(s); });
    // An `any_recipe` would not move in place.
    add_row(
        "simulated annealing, reals",
        [](std::size_t n) { return ga::simulated_annealing(ga::reals{n, 0, 1}); },
        three_gene_fitness);
}
