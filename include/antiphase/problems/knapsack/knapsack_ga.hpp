#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/problems/knapsack/greedy_repair.hpp>
#include <antiphase/spaces/repaired.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace antiphase {
namespace detail {

/// Steady-state survival in which a child replaces the worst individual unless the population
/// already contains its fitness. Repair maps many children to the same few solutions, whose
/// duplicates would otherwise fill the population.
class unique_fitness_survival {
public:
    explicit unique_fitness_survival(std::size_t max_offspring_count)
        : max_offspring_count_{max_offspring_count} {}

    std::size_t children(std::size_t population) const {
        return std::min(population, max_offspring_count_);
    }
    void reserve(std::size_t population) { population_grades_.reserve(population); }

    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        survivors.keep_parents();
        population_grades_.assign(candidates.parents.grades().begin(),
                                  candidates.parents.grades().end());
        auto worst = std::ranges::max_element(population_grades_);
        for (std::size_t child = 0; child < candidates.children.size(); ++child) {
            const grade child_grade = candidates.children.grades()[child];
            if (child_grade < *worst && !std::ranges::contains(population_grades_, child_grade)) {
                survivors.replace(static_cast<std::size_t>(worst - population_grades_.begin()),
                                  child);
                *worst = child_grade;
                worst = std::ranges::max_element(population_grades_);
            }
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("children with distinct profits", max_offspring_count_);
    }

private:
    std::size_t max_offspring_count_;
    std::vector<grade> population_grades_;
};

}  // namespace detail

namespace problems {

/// Returns a recipe based on the GA of Chu and Beasley (1998): binary tournaments, uniform
/// crossover, bit-flip mutation, `greedy_repair` and steady-state replacement without duplicates.
/// @param problem The instance.
inline auto knapsack_ga(const knapsack& problem) {
    const std::size_t item_count = problem.items();
    // A step is not interruptible, so its genome count is limited for large instances.
    const std::size_t max_genomes_per_step =
        10'000'000 / (item_count * problem.capacities().size());
    return simple_ga(repaired(problem.domain(), greedy_repair{problem}))
        .named("GA with greedy repair")
        .population(std::clamp<std::size_t>(max_genomes_per_step, 10, 200))
        .start_from({bit_string{std::string(item_count, '0')}})  // repaired to the greedy solution
        .crossover(uniform{}, 1)
        .mutation(bit_flip{std::min(0.5, 3 / static_cast<double>(item_count))})
        .survival(
            detail::unique_fitness_survival{std::max<std::size_t>(2, max_genomes_per_step / 10)});
}

}  // namespace problems
}  // namespace antiphase
