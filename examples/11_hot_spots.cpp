// Crossover hot spots that evolve (Schaffer and Morishima, 1987). The second half of a genome marks
// its crossover points, and the marks are inherited with the adjacent genes.
#include "trap_benchmark.hpp"

namespace {

void cross_at_marks(ga::bit_span a, ga::bit_span b, ga::rng& /*random*/) {
    bool swapping = false;
    for (std::size_t i = 0; i < trap_bits; ++i) {
        const bool marked = a[trap_bits + i] || b[trap_bits + i];
        for (const std::size_t k : {i, trap_bits + i}) {
            if (swapping && a[k] != b[k]) {
                a.flip(k);
                b.flip(k);
            }
        }
        swapping = swapping != marked;
    }
}

/// Returns genomes with uniformly random genes, and marks of density 0.04.
std::vector<ga::bit_string> make_initial_population(ga::rng random) {
    std::vector<ga::bit_string> genomes(600, ga::bit_string{2 * trap_bits});
    for (ga::bit_string& genome : genomes) {
        for (std::size_t i = 0; i < genome.size(); ++i) {
            genome.set(i, random.chance(i < trap_bits ? 0.5 : 0.04));
        }
    }
    return genomes;
}

double compute_fitness(ga::bit_view genome) {
    const std::uint64_t genes = genome.field(0, trap_bits);
    return trap({&genes, trap_bits});
}

}  // namespace

int main() {
    print_summary("two random cuts", [](std::uint64_t seed) {
        const auto recipe =
            ga::simple_ga(trap.domain()).population(600).elites(1).mutation(ga::bit_flip{0.01});
        return ga::maximize(recipe, trap, make_run_options(seed));
    });
    print_summary("evolving hot spots", [](std::uint64_t seed) {
        const auto recipe = ga::simple_ga(ga::bits{2 * trap_bits})
                                .population(600)
                                .elites(1)
                                .crossover(cross_at_marks)
                                .mutation(ga::bit_flip{0.01})
                                .start_from(make_initial_population(ga::rng{seed}));
        return ga::maximize(recipe, compute_fitness, make_run_options(seed));
    });
}
