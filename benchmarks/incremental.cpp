// The workloads of incremental evaluation, through the public names.
#include "timing.hpp"

#include <antiphase/antiphase.hpp>

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

using gene_lists = std::vector<std::vector<std::uint32_t>>;

template <ga::recipe Recipe, ga::callable F>
void add_moves(const std::string& name, const Recipe& recipe, const F& fitness,
               int evaluations = 5'000'000) {
    register_benchmark(name, [=] {
        return ga::minimize(recipe, fitness, {.seed = 1, .evaluations = evaluations}).evaluations;
    });
}

/// Adds a row for `fitness`, and one for the same function evaluated in full.
template <ga::recipe Recipe, ga::callable F>
void add_comparison(const std::string& name, const Recipe& recipe, const F& fitness) {
    add_moves(name, recipe, fitness, 20'000);
    add_moves(name + ".full", recipe, [=](ga::bit_view genome) { return fitness(genome); }, 20'000);
}

/// I1: the number of unsatisfied clauses of a random 3-SAT formula.
void add_max_sat(const std::string& name, unsigned variable_count, unsigned clause_count,
                 bool compares_algorithms = false) {
    ga::rng random{1};
    std::vector<std::array<std::uint32_t, 3>> clauses(clause_count);  // 2 * variable + negated
    gene_lists gene_indices;
    for (auto& clause : clauses) {
        gene_indices.emplace_back();
        for (std::uint32_t& literal : clause) {
            literal = random.below(2 * variable_count);
            gene_indices.back().push_back(literal / 2);
        }
    }
    const auto is_unsatisfied = [clauses](std::size_t clause, ga::bit_view genome) {
        bool is_satisfied = false;
        for (const std::uint32_t literal : clauses[clause]) {
            is_satisfied |= genome[literal / 2] != (literal % 2 == 1);
        }
        return is_satisfied ? 0 : 1;
    };
    const ga::bits space{variable_count};
    const ga::additive_fitness fitness{gene_indices, is_unsatisfied};
    add_moves(name, ga::simulated_annealing(space, make_opaque(0.2)), fitness,
              static_cast<int>(21'000'000ULL * variable_count / clause_count));
    if (compares_algorithms) {
        const auto mutation_only = ga::simple_ga(space).crossover(ga::no_crossover{});
        add_comparison(name + ".mutation", mutation_only, fitness);
        add_comparison(name + ".crossover", ga::simple_ga(space), fitness);
        add_comparison(name + ".high-rate", mutation_only.mutation(ga::bit_flip{0.95}), fitness);
        add_comparison(name + ".linkage", ga::linkage_learning(space), fitness);
    }
}

/// I2: a symmetric quadratic assignment problem with zero diagonals.
void add_assignment() {
    using assignment = std::span<const std::uint32_t>;
    const auto n = make_opaque(100UZ);
    ga::rng random{1};
    std::vector<int> flow(n * n);
    std::vector<int> distance(n * n);
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            flow[i * n + j] = flow[j * n + i] = random.below(100);
            distance[i * n + j] = distance[j * n + i] = random.below(100);
        }
    }
    const auto evaluate = [=](assignment location) {
        int cost = 0;
        for (std::size_t i = 0; i < n; ++i) {
            for (std::size_t j = 0; j < n; ++j) {
                cost += flow[i * n + j] * distance[location[i] * n + location[j]];
            }
        }
        return cost;
    };
    // The only move is a swap, so there are two changed indices.
    const auto update = [=](assignment parent, double parent_cost, assignment /*child*/,
                            assignment changed) {
        const int* const flow_a = &flow[changed[0] * n];
        const int* const flow_b = &flow[changed[1] * n];
        const int* const row_a = &distance[parent[changed[0]] * n];
        const int* const row_b = &distance[parent[changed[1]] * n];
        int delta = 2 * flow_a[changed[1]] * row_a[parent[changed[1]]];
        for (std::size_t k = 0; k < n; ++k) {
            delta += (flow_a[k] - flow_b[k]) * (row_b[parent[k]] - row_a[parent[k]]);
        }
        return parent_cost + 2 * delta;
    };
    add_moves("I2",
              ga::simulated_annealing(ga::permutations{n}, make_opaque(3000.0))
                  .mutation(ga::swap_mutation{make_opaque(1.0)}),
              ga::incremental_fitness{evaluate, update});
}

/// I3: Rosenbrock's function.
void add_rosenbrock(const std::string& name, unsigned n) {
    gene_lists gene_indices;
    for (std::uint32_t i = 0; i + 1 < n; ++i) {
        gene_indices.push_back({i, i + 1});
    }
    const auto term = [](std::size_t i, std::span<const double> x) {
        const double valley = x[i + 1] - x[i] * x[i];
        return 100 * valley * valley + (1 - x[i]) * (1 - x[i]);
    };
    add_moves(name, ga::hill_climbing(ga::reals{n, -2, 2}),
              ga::additive_fitness{gene_indices, term});
}

}  // namespace

int main(int argc, char** argv) {
    add_max_sat("I1", make_opaque(10'000U), make_opaque(42'000U));
    add_max_sat("I1.small", 1000, 4200, true);
    add_max_sat("I1.dense", 10'000, 420'000);
    add_max_sat("I1.large", 100'000, 420'000);
    add_assignment();
    add_rosenbrock("I3", make_opaque(100'000U));
    add_rosenbrock("I3.small", 1000);
    return run_benchmarks(argc, argv);
}
