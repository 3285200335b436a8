// Expression trees, in CPU time. Without arguments: the evaluation rate, and the cost of an
// offspring. With FILE.csv ROW_COUNT EVALUATION_COUNT: symbolic regression of the last column on
// the first rows.
#include "formats/numeric_table.hpp"

#include <antiphase/trees.hpp>

#include <algorithm>
#include <concepts>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

/// Returns the CPU seconds of the fastest of `repetition_count` calls.
double measure_seconds(int repetition_count, const std::invocable auto& action) {
    double seconds = 1e300;
    for (int repetition = 0; repetition < repetition_count; ++repetition) {
        const std::clock_t start = std::clock();
        action();
        seconds = std::min(seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return seconds;
}

ga::primitive_set make_primitives(std::size_t variable_count) {
    ga::primitive_set primitives;
    for (std::size_t column = 0; column < variable_count; ++column) {
        primitives = primitives.add_variables({fmt::format("x{}", column)});
    }
    return primitives.add_functions({"+", "-", "*", "/"}).add_random_constants(-2, 2);
}

void measure_evaluation(const char* label, const ga::primitive_set& primitives) {
    const ga::expression_trees space{primitives, {.min_initial_depth = 4, .max_initial_depth = 6}};
    auto store = space.make_store(1000);
    const ga::genome_range trees{store};
    ga::rng random{1};
    space.randomize(trees, random);
    double node_count = 0;
    for (const ga::expression_tree& tree : trees) {
        node_count += static_cast<double>(tree.size());
    }
    for (const std::size_t row_count : {100U, 1000U, 10'000U}) {
        std::vector columns(primitives.get_variable_count(), std::vector<double>(row_count));
        for (std::vector<double>& column : columns) {
            std::ranges::generate(column, [&] { return random.unit(); });
        }
        const ga::data_set data{columns};
        std::vector<double> results(row_count);
        const double seconds = measure_seconds(static_cast<int>(200'000 / row_count), [&] {
            for (const ga::expression_tree& tree : trees) {
                evaluate_tree(tree, data, results);
            }
        });
        fmt::print("{}, {:.1f} nodes, {} rows: {:.1f}e9 nodes x rows per second\n", label,
                   node_count / 1000, row_count,
                   node_count * static_cast<double>(row_count) / seconds / 1e9);
    }
}

void measure_offspring() {
    constexpr std::size_t population_size = 100;
    constexpr std::size_t generation_count = 1000;
    constexpr double nanoseconds_per_offspring = 1e9 / (population_size * generation_count);
    const ga::expression_trees space{make_primitives(10)};
    const auto recipe = ga::simple_ga(space);
    const auto score_size = [](const ga::expression_tree& tree) {
        return std::abs(static_cast<double>(tree.size()) - 25);
    };
    // The operators alone run on populations from the run, so that the trees are alike.
    std::vector<ga::expression_trees::store> populations;
    ga::minimize(recipe, score_size, {.seed = 1, .generations = generation_count - 1},
                 [&](const auto& run) {
                     if (run.generation() % 100 == 50) {
                         populations.push_back(run.genotypes().store());
                     }
                 });
    auto crossover = recipe.crossover();
    auto mutation = recipe.mutation();
    auto children = space.make_store(population_size);
    ga::rng random{1};
    std::vector<ga::slot> parent_indices(population_size * generation_count);
    std::ranges::generate(parent_indices, [&] { return random.below<ga::slot>(population_size); });
    const auto run_operators = [&] {
        for (std::size_t step = 0; step < generation_count; ++step) {
            const auto indices =
                std::span{parent_indices}.subspan(step * population_size, population_size);
            crossover.cross(space, {populations[step / 100], indices, ga::genome_range{children}},
                            0.8, random);
            mutation.mutate(space, ga::genome_range{children}, random);
        }
    };
    const auto run_ga = [&] {
        ga::minimize(recipe, score_size, {.seed = 1, .generations = generation_count});
    };
    double ga_seconds = 1e300;
    double operator_seconds = 1e300;
    for (int repetition = 0; repetition < 20; ++repetition) {
        ga_seconds = std::min(ga_seconds, measure_seconds(1, run_ga));
        operator_seconds = std::min(operator_seconds, measure_seconds(1, run_operators));
    }
    fmt::print("an offspring of simple_ga: {:.0f} ns; its operators and copies: {:.0f} ns\n",
               ga_seconds * nanoseconds_per_offspring,
               operator_seconds * nanoseconds_per_offspring);
}

void measure_regression(const std::string& path, std::size_t row_count, double evaluation_count) {
    constexpr std::size_t run_count = 5;
    lab::numeric_table table = lab::read_numeric_table(lab::text_reader::open(path), "");
    for (std::vector<double>& column : table.columns) {
        column.resize(std::min(row_count, column.size()));
    }
    const std::vector<double> targets = table.extract_column(std::string{table.names.back()});
    const ga::expression_trees space{make_primitives(table.columns.size())};
    const ga::regression_error error{ga::data_set{table.columns}, targets};
    const double variance = error(error.fit_constants(space.parse_formula("0")));
    std::vector<double> errors;
    const double seconds = measure_seconds(1, [&] {
        for (std::uint64_t seed = 101; errors.size() < run_count; ++seed) {
            errors.push_back(
                ga::minimize(space, error, {.seed = seed, .evaluations = evaluation_count})
                    .fitness /
                variance);
        }
    });
    std::ranges::sort(errors);
    fmt::print("error / variance: median {:.4g}, from {:.3g} to {:.3g}; {:.2f} s for each run\n",
               errors[run_count / 2], errors.front(), errors.back(), seconds / run_count);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc == 4) {
        measure_regression(argv[1], std::strtoul(argv[2], nullptr, 10),
                           std::strtod(argv[3], nullptr));
        return 0;
    }
    measure_evaluation("arithmetic", make_primitives(10));
    measure_evaluation("with exp, log, sin and cos",
                       make_primitives(10).add_functions({"exp", "log", "sin", "cos"}));
    measure_offspring();
}
