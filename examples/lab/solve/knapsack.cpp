#include "formats/knapsacks.hpp"
#include "solve/run_limits.hpp"
#include "solve/solvers.hpp"

#include <antiphase/problems/knapsack/knapsack_ga.hpp>

#include <numeric>

namespace lab {
namespace {

using ga::problems::knapsack;

ga::result<ga::bit_string> optimize_knapsack(const knapsack& problem,
                                             const solve_request& request) {
    early_stopping stopping{.target =
                                std::reduce(problem.profits().begin(), problem.profits().end())};
    if (request.selects_simple_ga()) {
        const auto space = ga::repaired(problem.domain(), ga::problems::greedy_repair{problem});
        return run_within_limits(make_bit_string_ga(request, space, 1), problem, request, stopping);
    }
    if (problem.items() <=
        16) {  // 5000 generations create far more offspring than there are solutions
        stopping.stagnation = 5000;
    }
    return run_within_limits(apply_population_size(ga::problems::knapsack_ga(problem), request),
                             problem, request, stopping);
}

}  // namespace

solution_report solve_knapsack(text_reader& text, file_format format,
                               const solve_request& request) {
    const std::int64_t index = request.index.value_or(0);
    const knapsack_file file = read_knapsack(text, format, index);
    const auto result = optimize_knapsack(file.problem, request);
    std::string description = fmt::format("knapsack, {} items", file.problem.items());
    if (file.problem.capacities().size() > 1) {
        description += fmt::format(", {} capacities", file.problem.capacities().size());
    }
    if (file.problem_count > 1) {
        description += fmt::format(", index {} of 0 to {}", index, file.problem_count - 1);
    }
    return {description,
            result.fitness / file.profit_scale,
            "profit",
            {result.best.begin(), result.best.end()},
            result};
}

}  // namespace lab
