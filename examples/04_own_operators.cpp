// A user-defined selection, crossover, mutation and termination condition, on an NK landscape.
#include <antiphase/antiphase.hpp>
#include <antiphase/problems.hpp>

#include <cstddef>

namespace ga = antiphase;

int main() {
    const ga::problems::nk_landscape landscape{96, 3, /*seed=*/1,
                                               ga::problems::nk_neighbours::adjacent};

    const auto select_better_neighbour = [](const ga::scores& population, ga::rng& random) {
        const std::size_t index = random.below(population.size());
        const std::size_t next_index = (index + 1) % population.size();
        return population.better(next_index, index) ? next_index : index;
    };
    const auto swap_eight_bits = [](ga::bit_span a, ga::bit_span b, ga::rng& random) {
        const std::size_t first = random.below(a.size() - 7);
        for (std::size_t i = first; i < first + 8; ++i) {
            const bool from_a = a[i];
            a.set(i, b[i]);
            b.set(i, from_a);
        }
    };
    const auto flip_one_bit = [](ga::bit_span genome, ga::rng& random) {
        genome.flip(random.below(genome.size()));
    };

    const auto recipe = ga::simple_ga(landscape.domain())
                            .elites(1)
                            .selection(select_better_neighbour)
                            .crossover(swap_eight_bits, 0.9)
                            .mutation(flip_one_bit);
    const ga::stop_when mean_above_threshold{
        [](const auto& engine) { return engine.statistics().mean > 0.7; }};
    fmt::print("{}\n", ga::maximize(recipe, landscape, {.seed = 1, .generations = 1000},
                                    mean_above_threshold));
}
