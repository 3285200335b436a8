// Runs the default on a suite of COCO, and prints the fraction of 51 targets, from 1e2 to 1e-8
// above the optimum, that the result reaches. An infeasible result reaches none, and a noisy one is
// judged by its value without noise.
//   coco [SUITE DIMENSION BUDGET_PER_VARIABLE [INSTANCES]]
#include <antiphase/antiphase.hpp>

#include <coco.h>
#if __has_include(<coco_internal.h>)
#include <coco_internal.h>
#endif

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The library exports it, but its header does not declare it.
extern "C" double coco_problem_get_best_value(const coco_problem_t* problem);

namespace ga = antiphase;

namespace {

constexpr int target_count = 51;

struct benchmark_row {
    std::string suite;
    std::size_t dimension;
    std::size_t budget_per_variable;
    std::string instances = "201-215";
};

ga::parameters make_space(const coco_problem_t* problem) {
    ga::parameters space;
    for (std::size_t i = 0; i < coco_problem_get_dimension(problem); ++i) {
        const double low = coco_problem_get_smallest_values_of_interest(problem)[i];
        const double high = coco_problem_get_largest_values_of_interest(problem)[i];
        space = i < coco_problem_get_number_of_integer_variables(problem)
                    ? space.integer(std::to_string(i), std::lround(low), std::lround(high))
                    : space.real(std::to_string(i), low, high);
    }
    return space;
}

/// Returns the value of the result, or infinity if it is infeasible.
double solve_problem(coco_problem_t* problem, const benchmark_row& row, std::uint64_t seed) {
    std::vector<double> constraints(coco_problem_get_number_of_constraints(problem));
    const auto evaluate = [&](ga::parameter_view point) {
        ga::constrained result{0.0};
        if (!constraints.empty()) {
            coco_evaluate_constraint(problem, point.values().data(), constraints.data());
        }
        coco_evaluate_function(problem, point.values().data(), &result.value);
        for (const double value : constraints) {
            result.at_most(value, 0);
        }
        return result;
    };
    ga::run_options options{.seed = seed, .evaluations = row.budget_per_variable * row.dimension};
#if __has_include(<coco_internal.h>)
    if (row.suite == "bbob-noisy") {
        evaluate(ga::minimize(make_space(problem), ga::noisy{evaluate}, options).best);
        return problem->last_noise_free_values[0];
    }
#endif
    options.target = coco_problem_get_best_value(problem) + 1e-8;
    const auto result = ga::minimize(make_space(problem), evaluate, options);
    return result.feasible ? result.fitness : HUGE_VAL;
}

void print_row(const benchmark_row& row) {
#if !__has_include(<coco_internal.h>)
    if (row.suite == "bbob-noisy") {
        fmt::print("bbob-noisy needs coco_internal.h under COCO_ROOT, for the noise-free values\n");
        return;
    }
#endif
    coco_suite_t* const suite =
        coco_suite(row.suite.c_str(), ("instances: " + row.instances).c_str(),
                   fmt::format("dimensions: {}", row.dimension).c_str());
    std::map<std::string, double> hits_by_function;
    double problem_count = 0;
    std::uint64_t seed = 0;
    while (coco_problem_t* const problem = coco_suite_get_next_problem(suite, nullptr)) {
        const double value = solve_problem(problem, row, ++seed);
        // An identifier is like bbob_f001_i01_d10.
        const std::string_view id = coco_problem_get_id(problem);
        double& hits = hits_by_function[std::string{id.substr(id.find("_f") + 1, 4)}];
        for (int k = 0; k < target_count; ++k) {
            hits +=
                value <= coco_problem_get_best_value(problem) + std::pow(10, 2 - 0.2 * k) ? 1 : 0;
        }
        ++problem_count;
    }
    coco_suite_free(suite);
    const double targets_per_function =
        target_count * problem_count / static_cast<double>(hits_by_function.size());
    double total_hits = 0;
    std::string details;
    for (const auto& [function, hits] : hits_by_function) {
        total_hits += hits;
        details += fmt::format(" {} {:.2f}", function, hits / targets_per_function);
    }
    fmt::print("{}, n = {}, {} n: {:.3f}\n  {}\n", row.suite, row.dimension,
               row.budget_per_variable, total_hits / (target_count * problem_count), details);
    std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
    coco_set_log_level("warning");
    if (argc == 4 || argc == 5) {
        benchmark_row row{argv[1], std::stoul(argv[2]), std::stoul(argv[3])};
        row.instances = argc == 5 ? argv[4] : row.instances;
        print_row(row);
        return 0;
    }
    if (argc != 1) {
        fmt::print(stderr, "usage: coco [SUITE DIMENSION BUDGET_PER_VARIABLE [INSTANCES]]\n");
        return 2;
    }
    for (const std::size_t budget : {30U, 100U, 300U, 1000U, 10'000U}) {
        print_row({"bbob", 10, budget});
    }
    print_row({"bbob", 20, 100});
    print_row({"bbob", 20, 1000, "201-205"});
    print_row({"bbob-constrained", 10, 100, "13-15"});
    print_row({"bbob-constrained", 10, 1000, "13-15"});
    print_row({"bbob-mixint", 10, 2000, "301-315"});
    print_row({"bbob-noisy", 10, 1000, "201-205"});
    print_row({"bbob-noisy", 10, 10'000, "201-202"});
}
