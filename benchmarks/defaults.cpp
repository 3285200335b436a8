// The median number of evaluations over 11 seeds that `minimize(space, f)` and pagmo need to reach
// a target.
#include "formats/dimacs.hpp"
#include "target_problem.hpp"

#include <antiphase/antiphase.hpp>
#include <antiphase/problems.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace ga = antiphase;

namespace {

constexpr std::size_t variable_count = 30;

target_problem make_real_problem(const std::string& name, const auto& problem,
                                 ga::interval bounds) {
    return {name, variable_count, bounds, problem.optimum() + 1e-8, problem, {}};
}

target_problem make_bit_problem(const std::string& name, const auto& problem, double optimum) {
    return {
        name,   problem.domain().size(),
        {0, 1}, -optimum,
        {},     [problem](ga::bit_view genome) {
                return -static_cast<double>(problem(genome)); }};
}

/// Shifts the optimum, and rotates the axes by a product of random reflections.
target_problem shift_and_rotate(target_problem problem) {
    ga::rng random{1};
    std::vector<std::vector<double>> vectors(variable_count + 1,
                                             std::vector<double>(variable_count));
    for (std::vector<double>& vector : vectors) {
        std::ranges::generate(vector, [&] {
            return random.between(-0.25, 0.25) * (problem.bounds.high - problem.bounds.low);
        });
    }
    problem.name += ", shifted, rotated";
    problem.real_function = [vectors,
                             function = problem.real_function](std::span<const double> input) {
        std::vector<double> x(variable_count);
        std::ranges::transform(input, vectors[0], x.begin(), std::minus{});
        for (const std::vector<double>& normal : std::span{vectors}.subspan(1)) {
            const double coefficient =
                2 * std::inner_product(x.begin(), x.end(), normal.begin(), 0.0) /
                std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0);
            std::ranges::transform(x, normal, x.begin(),
                                   [=](double a, double n) { return a - coefficient * n; });
        }
        return function(x);
    };
    return problem;
}

std::vector<target_problem> make_problems() {
    using namespace ga::problems;
    const auto ellipsoid = [](std::span<const double> x) {
        return std::accumulate(x.begin(), x.end(), 0.0,
                               [](double sum, double v) { return 1.61 * sum + v * v; });
    };
    std::vector problems{
        make_real_problem("Schwefel", schwefel{variable_count}, {-500, 500}),
        make_real_problem("Rosenbrock", rosenbrock{variable_count}, {-5, 10}),
        shift_and_rotate({"ellipsoid", variable_count, {-5, 5}, 1e-8, ellipsoid, {}}),
        shift_and_rotate(make_real_problem("Rastrigin", rastrigin{variable_count}, {-5.12, 5.12})),
        make_bit_problem("20 scattered traps of 5", scattered_trap{20, 5, 1}, 100),
        make_bit_problem("Ising torus, 10 x 10", ising_torus{10}, 200),
        make_bit_problem("hierarchical Royal Road", hierarchical_royal_road{}, 256)};
    if (const char* const data_directory = std::getenv("ANTIPHASE_DATA")) {
        lab::text_reader text =
            lab::text_reader::open(data_directory + std::string{"/sat/uf100-01.cnf"});
        const max_sat formula = lab::read_dimacs(text);
        problems.push_back(
            make_bit_problem("SATLIB uf100-01", formula, static_cast<double>(formula.clauses())));
    } else {
        fmt::print(stderr,
                   "Set ANTIPHASE_DATA to a directory with sat/uf100-01.cnf for that row.\n");
    }
    return problems;
}

std::uint64_t count_antiphase_evaluations(const target_problem& problem, unsigned seed) {
    const ga::run_options options{
        .seed = seed, .evaluations = problem.get_budget(), .target = problem.target};
    const ga::run_record run =
        problem.bit_function ? ga::run_record{ga::minimize(ga::bits{problem.variable_count},
                                                           problem.bit_function, options)}
                             : ga::minimize(ga::reals{problem.variable_count, problem.bounds.low,
                                                      problem.bounds.high},
                                            problem.real_function, options);
    return run.reason == ga::stop_reason::target ? run.evaluations : unsolved;
}

std::string format_summary(std::invocable<unsigned> auto count_evaluations) {
    std::vector<std::uint64_t> counts(11);
    std::ranges::generate(counts, [&, seed = 0U]() mutable { return count_evaluations(++seed); });
    std::ranges::sort(counts);
    return fmt::format("{} ({:2})", counts[5] == unsolved ? "fails" : std::to_string(counts[5]),
                       11 - std::ranges::count(counts, unsolved));
}

}  // namespace

int main() {
    constexpr const char* row_format = "{:30} {:>14} {:>14} {:>14}\n";
    fmt::print(row_format, "median (solved of 11)", "antiphase", "pagmo sade", "pagmo sga");
    for (const target_problem& problem : make_problems()) {
        fmt::print(row_format, problem.name, format_summary([&](unsigned seed) {
                       return count_antiphase_evaluations(problem, seed);
                   }),
                   problem.bit_function ? "" : format_summary([&](unsigned seed) {
                       return count_pagmo_evaluations(problem, true, seed);
                   }),
                   format_summary([&](unsigned seed) {
                       return count_pagmo_evaluations(problem, false, seed);
                   }));
        std::fflush(stdout);
    }
}
