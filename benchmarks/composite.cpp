// composite            the CPU time of an offspring of a composite, and of operators on floats
// composite quality    the default beside annealing and simple_ga on mixed problems
#include "composite_problems.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <string_view>
#include <tuple>
#include <vector>

namespace {

namespace ga = antiphase;

constexpr std::size_t population_size = 100;

/// Returns the CPU nanoseconds for each offspring in the fastest of 7 calls of `run(generations)`.
double measure_offspring(std::size_t genome_bytes, const std::invocable<std::size_t> auto& run) {
    const std::size_t generations = 4'000'000 / (genome_bytes + 200) + 1;
    double min_seconds = 1e9;
    for (int repetition = 0; repetition < 7; ++repetition) {
        const std::clock_t start = std::clock();
        run(generations);
        min_seconds =
            std::min(min_seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return 1e9 * min_seconds / static_cast<double>(generations * population_size);
}

/// Times a crossover at the rate 0.8 and a mutation, in blocks of the size that the GA uses.
template <ga::genotype_space Space>
double measure_operators(const Space& space, const auto& crossover, const auto& mutation) {
    auto cross = ga::detail::as_crossover_policy<Space>(crossover);
    auto mutate = ga::detail::as_mutation_policy<Space>(mutation);
    auto parents = space.make_store(population_size);
    auto children = space.make_store(population_size);
    ga::rng random{1};
    space.randomize(ga::genome_range{parents}, random);
    std::vector<ga::slot> indices(population_size);
    std::ranges::generate(indices, [&] { return random.below(ga::slot{population_size}); });
    const ga::matings<typename Space::store> all{parents, indices, ga::genome_range{children}};
    const std::size_t block_size = 2 * std::max<std::size_t>(1, 8192 / space.genome_bytes());
    return measure_offspring(space.genome_bytes(), [&](std::size_t generations) {
        for (std::size_t generation = 0; generation < generations; ++generation) {
            for (std::size_t first = 0; first < population_size; first += block_size) {
                const auto block = all.part(first, std::min(block_size, population_size - first));
                cross.cross(space, block, 0.8, random);
                mutate.mutate(space, block.children, random);
            }
        }
    });
}

double measure_default_operators(const ga::genotype_space auto& space) {
    return measure_operators(space, default_crossover(space), default_mutation(space));
}

template <ga::composite_space Space>
void print_offspring_row(const char* name, const Space& space) {
    const double parts =
        std::apply([](const auto&... part) { return (measure_default_operators(part) + ...); },
                   space.get_parts());
    const double operators = measure_default_operators(space);
    // A random fitness keeps the population from converging, and reads no gene.
    const double step = measure_offspring(space.genome_bytes(), [&](std::size_t generations) {
        ga::rng random{1};
        ga::minimize(ga::simple_ga(space), [&](const auto&) { return random.unit(); },
                     {.seed = 1, .generations = generations});
    });
    fmt::print("{:36} parts {:6.1f} ns, composite {:6.1f} ({:.2f}), whole step {:6.1f} ({:.2f})\n",
               name, parts, operators, operators / parts, step, step / parts);
}

void print_float_row(const char* name, const auto& crossover, const auto& mutation) {
    fmt::print("{:14}", name);
    for (const int length : {3, 30, 10'000}) {
        fmt::print("  n = {}: {:.3f} / {:.3f}", length,
                   measure_operators(ga::box<float>{length, -1, 1}, crossover, mutation) / length,
                   measure_operators(ga::reals{length, -1, 1}, crossover, mutation) / length);
    }
    fmt::print("\n");
}

void print_timings() {
    for (const auto& [name, items, levels, reals] :
         {std::tuple{"12 items, 6 integers, 3 reals", 12, 6, 3},
          {"100 items, 100 integers, 10 reals", 100, 100, 10},
          {"1000 of each", 1000, 1000, 1000}}) {
        print_offspring_row(name, ga::composite{ga::permutations{items}, ga::integers{levels, 0, 9},
                                                ga::reals{reals, -2, 2}});
    }
    print_offspring_row("64 bits, 4 reals", ga::composite{ga::bits{64}, ga::reals{4, -2, 2}});
    print_offspring_row("64 bits, 1000 reals", ga::composite{ga::bits{64}, ga::reals{1000, -2, 2}});

    fmt::print("\nnanoseconds for each gene, float / double; a mutation includes a copy\n");
    const ga::reset no_mutation{0.0};
    print_float_row("sbx", ga::sbx{}, no_mutation);
    print_float_row("blend", ga::blend{}, no_mutation);
    print_float_row("arithmetic", ga::arithmetic{}, no_mutation);
    print_float_row("uniform", ga::uniform{}, no_mutation);
    print_float_row("two_point", ga::two_point{}, no_mutation);
    print_float_row("gaussian 0.1", ga::no_crossover{}, ga::gaussian{0.1, 0.1});
    print_float_row("polynomial", ga::no_crossover{}, ga::polynomial{});
    print_float_row("reset", ga::no_crossover{}, ga::reset{});
}

benchmarks::composite_problem make_problem(int index, ga::rng random) {
    switch (index) {
        case 0:
            return benchmarks::make_parallel_machines(20, 4, false, random);
        case 1:
            return benchmarks::make_parallel_machines(60, 5, false, random);
        case 2:
            return benchmarks::make_parallel_machines(25, 5, true, random);
        case 3:
            return benchmarks::make_flexible_shop(8, 8, random);
        case 4:
            return benchmarks::make_site_tour(40, random);
        default:
            return benchmarks::make_rosenbrock_parts(8);
    }
}

/// Prints geometric means over random instances, and the instances on which the default is better.
void print_quality() {
    constexpr std::uint64_t instance_count = 10;
    fmt::print("problem, evaluations: default, annealing, simple_ga; wins of {}; infeasible runs\n",
               instance_count);
    for (int index = 0; index < 6; ++index) {
        for (const std::uint64_t evaluations : {2000U, 20'000U, 200'000U}) {
            double means[3] = {1, 1, 1};
            int win_counts[3] = {};
            int infeasible_counts[3] = {};
            for (std::uint64_t seed = 1001; seed < 1001 + instance_count; ++seed) {
                const auto [name, space, fitness] = make_problem(index, ga::rng{seed});
                const ga::run_options options{.seed = seed, .evaluations = evaluations};
                const std::array results{
                    ga::minimize(space, fitness, options),
                    ga::minimize(ga::simulated_annealing(space), fitness, options),
                    ga::minimize(ga::simple_ga(space), fitness, options)};
                for (std::size_t k = 0; k < results.size(); ++k) {
                    means[k] *= std::pow(std::max(results[k].fitness, 1e-12), 1.0 / instance_count);
                    win_counts[k] += std::tie(results[0].violation, results[0].fitness) <
                                             std::tie(results[k].violation, results[k].fitness)
                                         ? 1
                                         : 0;
                    infeasible_counts[k] += results[k].feasible ? 0 : 1;
                }
            }
            fmt::print("{:16} {:6}: {:9.4g} {:9.4g} {:9.4g}; {:2} {:2}; {} {} {}\n",
                       make_problem(index, ga::rng{0}).name, evaluations, means[0], means[1],
                       means[2], win_counts[1], win_counts[2], infeasible_counts[0],
                       infeasible_counts[1], infeasible_counts[2]);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1 && argv[1] == std::string_view{"quality"}) {
        print_quality();
    } else {
        print_timings();
    }
}
