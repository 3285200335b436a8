// pagmo's sga at the nearest settings it has: bits are integer genes, selection is always by
// tournament, one-point crossover replaces two-point, and its mutation redraws a gene, so it flips
// at most half.
#include "peers.hpp"
#include "timing.hpp"

#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include <string>

namespace {

using pagmo::vector_double;

struct bit_problem {
    bit_workload workload{};

    vector_double fitness(const vector_double& x) const {
        const double value = evaluate_bit_workload(
            workload, [&](int i) { return x[static_cast<std::size_t>(i)] != 0; });
        return {workload.variable_count == 0 ? -value : value};
    }
    std::pair<vector_double, vector_double> get_bounds() const {
        return {vector_double(get_nix(), 0), vector_double(get_nix(), 1)};
    }
    std::size_t get_nix() const { return static_cast<std::size_t>(workload.length); }
};

struct real_problem {
    vector_double fitness(const vector_double& x) const {
        double sum = 0;
        for (const double v : x) {
            sum += compute_rastrigin_term(v);
        }
        return {sum};
    }
    std::pair<vector_double, vector_double> get_bounds() const {
        return {vector_double(w5_variable_count, -5.12), vector_double(w5_variable_count, 5.12)};
    }
};

auto evolve(const pagmo::problem& problem, int population, const pagmo::sga& sga) {
    return sga.evolve(pagmo::population{problem, static_cast<std::size_t>(population), 1})
        .get_problem()
        .get_fevals();
}

auto run_bits(const bit_workload& workload) {
    const auto generations = static_cast<unsigned>(get_peer_generations(workload.generations));
    const pagmo::sga sga{generations,
                         workload.p_cx,
                         1,
                         std::min(1.0, 2 * workload.p_m),
                         1,
                         2,
                         workload.crossover == crossover_kind::uniform ? "binomial" : "single",
                         "uniform",
                         "tournament",
                         1};
    return evolve(pagmo::problem{bit_problem{workload}}, workload.population, sga);
}

auto run_reals() {
    const pagmo::sga sga{50, 0.8, 15, 0.01, 20, 2, "sbx", "polynomial", "tournament", 1};
    return evolve(pagmo::problem{real_problem{}}, 200, sga);
}

}  // namespace

void register_pagmo_benchmarks() {
    for (const bit_workload& workload : bit_workloads) {
        register_benchmark(std::string{"pagmo:"} + workload.name,
                           [workload] { return run_bits(workload); });
    }
    register_benchmark("pagmo:W5", run_reals);
}
