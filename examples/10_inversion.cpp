// Holland's inversion: each gene carries its locus, so the order of genes can evolve, and
// interacting genes can become adjacent, where crossover rarely separates them.
#include "trap_benchmark.hpp"

#include <array>
#include <numeric>

namespace {

struct tagged_genome {
    std::array<std::uint8_t, trap_bits> order;  // the loci in chromosome order
    std::uint64_t values;                       // indexed by locus
};

tagged_genome make_random_genome(ga::rng& random) {
    tagged_genome genome{{}, random() >> (64 - trap_bits)};
    std::iota(genome.order.begin(), genome.order.end(), std::uint8_t{0});
    return genome;
}

/// `mate` is read in the order of `parent`, so the child has every locus once.
tagged_genome cross_segment(const tagged_genome& parent, const tagged_genome& mate,
                            ga::rng& random) {
    const auto [a, b] = random.two_distinct_below(trap_bits + 1);
    std::uint64_t segment_mask = 0;
    for (std::size_t i = std::min(a, b); i < std::max(a, b); ++i) {
        segment_mask |= std::uint64_t{1} << parent.order[i];
    }
    return {parent.order, (parent.values & ~segment_mask) | (mate.values & segment_mask)};
}

auto make_inversion_run(double rate) {
    const auto mutate = [rate](tagged_genome& genome, ga::rng& random) {
        genome.values ^= std::uint64_t{random.chance(0.3)} << random.below(trap_bits);
        if (random.chance(rate)) {
            const auto [a, b] = random.two_distinct_below(trap_bits + 1);
            std::reverse(genome.order.begin() + std::min(a, b),
                         genome.order.begin() + std::max(a, b));
        }
    };
    return [=](std::uint64_t seed) {
        const ga::custom space{make_random_genome, cross_segment, mutate};
        const auto fitness = [](const tagged_genome& genome) {
            return trap({&genome.values, trap_bits});
        };
        return ga::maximize(ga::simple_ga(space).population(600).elites(1), fitness,
                            make_run_options(seed));
    };
}

}  // namespace

int main() {
    print_summary("fixed order", make_inversion_run(0));
    print_summary("inversion at 0.1", make_inversion_run(0.1));
    print_summary("linkage learning", [](std::uint64_t seed) {
        return ga::maximize(ga::linkage_learning(trap.domain()), trap, make_run_options(seed));
    });
}
