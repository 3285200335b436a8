// The default for an additive function on bits, beside linkage learning, which ignores its terms.
#include <antiphase/antiphase.hpp>
#include <antiphase/problems.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

namespace ga = antiphase;

namespace {

/// Returns the median evaluations and the mean fitness of 11 seeds.
template <ga::recipe Recipe, ga::callable F>
std::string summarize_runs(const Recipe& recipe, const F& fitness, double target) {
    std::array<std::uint64_t, 11> evaluations{};
    double fitness_sum = 0;
    for (std::size_t i = 0; i < evaluations.size(); ++i) {
        const auto result = ga::maximize(recipe, fitness,
                                         {.seed = i + 1, .evaluations = 300'000, .target = target});
        evaluations[i] = result.evaluations;
        fitness_sum += result.fitness;
    }
    std::ranges::sort(evaluations);
    return fmt::format("{:7} {:8.5g}", evaluations[5], fitness_sum / evaluations.size());
}

void print_row(const char* name, const auto& problem, double target) {
    const auto fitness = problem.to_additive();
    fmt::print("{:24} {}   {}\n", name,
               summarize_runs(ga::default_recipe(problem.domain(), fitness), fitness, target),
               summarize_runs(ga::linkage_learning(problem.domain()), fitness, target));
}

}  // namespace

int main() {
    fmt::print("{:24} {:>16}   {:>16}\n", "evaluations, fitness", "with the terms",
               "linkage learning");
    print_row("20 scattered traps of 5", ga::problems::scattered_trap{20, 5, 1}, 100);
    print_row("Ising torus, 10 x 10", ga::problems::ising_torus{10}, 200);
    print_row("Ising torus, 30 x 30", ga::problems::ising_torus{30}, 1800);
    print_row("NK, n 200, k 4", ga::problems::nk_landscape{200, 4, 1}, 1);
    print_row("3-SAT, 100 x 400", ga::problems::random_3sat(100, 400, 1), 400);
    print_row("3-SAT, 1000 x 4200", ga::problems::random_3sat(1000, 4200, 1), 4200);
}
