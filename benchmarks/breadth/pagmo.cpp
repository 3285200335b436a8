// pagmo's algorithms and hypervolume, measured by the same method as antiphase's.
#include "table.hpp"

#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/algorithms/sade.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/algorithms/simulated_annealing.hpp>
#include <pagmo/utils/hypervolume.hpp>

#include <cmath>
#include <random>

namespace {

using pagmo::vector_double;

struct cheap_problem {
    std::size_t variable_count = 1;
    std::size_t objective_count = 1;

    vector_double fitness(const vector_double& x) const {
        if (objective_count == 1) {
            return {std::abs(x[0] - 0.3) + std::abs(x.back() - 0.3) + x[variable_count / 2]};
        }
        vector_double values = x;
        values[0] -= values[1];
        return values;
    }
    std::pair<vector_double, vector_double> get_bounds() const {
        return {vector_double(variable_count, 0), vector_double(variable_count, 1)};
    }
    std::size_t get_nobj() const { return objective_count; }
};

double measure_pagmo_ns_per_evaluation(const pagmo::algorithm& algorithm,
                                       const cheap_problem& problem, std::size_t population_size) {
    const pagmo::population initial_population{problem, population_size, 1};
    return measure_ns_per_unit([&] {
        return algorithm.evolve(initial_population).get_problem().get_fevals() - population_size;
    });
}

}  // namespace

void time_pagmo() {
    table methods{"pagmo method, ns an evaluation; genes", gene_counts};
    const auto add_row = [&](const char* name, const auto& algorithm, std::size_t population_size,
                             double max_size) {
        methods.add_row(
            name,
            [&](std::size_t n) {
                return measure_pagmo_ns_per_evaluation(pagmo::algorithm{algorithm}, {n},
                                                       population_size);
            },
            max_size);
    };
    add_row("sga, SBX and polynomial, 12 genomes", pagmo::sga{10, 0.8, 15, 0.01, 20, 2, "sbx"}, 12,
            2e5);
    add_row("sade", pagmo::sade{10, 2, 1, 0, 0}, 20, 2e5);
    add_row("cmaes", pagmo::cmaes{10, -1, -1, -1, -1, 0.5, 0, 0, false, true}, 20, 100);
    add_row("simulated annealing", pagmo::simulated_annealing{10, 0.1, 2, 1, 2}, 1, 1000);

    table fronts{"pagmo NSGA-II, ns a child; population", {8, 100, 10'008}};
    for (const std::size_t objective_count : {2U, 3U}) {
        fronts.add_row(std::to_string(objective_count) + " objectives", [&](std::size_t n) {
            return measure_pagmo_ns_per_evaluation(pagmo::algorithm{pagmo::nsga2{1}},
                                                   {objective_count, objective_count}, n);
        });
    }

    table volumes{"pagmo indicator, ns a point; points", gene_counts};
    for (const std::size_t objective_count : {2U, 3U}) {
        volumes.add_row(
            "hypervolume, " + std::to_string(objective_count) + " objectives", [&](std::size_t n) {
                std::mt19937_64 random{1};
                std::uniform_real_distribution<double> unit;
                std::vector<vector_double> front;
                while (front.size() < n) {
                    const double x = unit(random);
                    const double y = unit(random);
                    front.push_back(objective_count == 2 ? vector_double{x, 2 - x}
                                                         : vector_double{x, y, 2 - x - y});
                }
                return measure_ns_per_unit([&] {
                    return pagmo::hypervolume{front}.compute(vector_double(objective_count, 3)) > 0
                               ? n
                               : 0;
                });
            });
    }
}
