// The messy GA (Goldberg, Korb and Deb, 1989). A genome specifies only some loci, in any order, and
// a competitive template fills in the rest. Each era finds building blocks of one size in a
// primordial phase, splices them in a juxtapositional phase, and leaves its best as the next
// template.
#include "trap_benchmark.hpp"

namespace {

struct gene {
    std::size_t locus;
    bool value;
    bool operator==(const gene&) const = default;
};
using messy_genome = std::vector<gene>;

/// Writes `genes` over the template `bits`. The first gene for a locus takes precedence.
std::uint64_t decode_genome(const messy_genome& genes, std::uint64_t bits) {
    for (auto iterator = genes.rbegin(); iterator != genes.rend(); ++iterator) {
        ga::bit_span{&bits, trap_bits}.set(iterator->locus, iterator->value);
    }
    return bits;
}

/// The probability of a cut is proportional to length. An uncut parent is copied whole.
messy_genome cut_then_splice(const messy_genome& parent, const messy_genome& mate,
                             ga::rng& random) {
    const auto cut = [&](const messy_genome& genes, std::size_t default_index) {
        const std::size_t index = random.below(2 * trap_bits);
        return genes.begin() +
               static_cast<std::ptrdiff_t>(index < genes.size() ? index : default_index);
    };
    messy_genome child(parent.begin(), cut(parent, parent.size()));
    child.insert(child.end(), cut(mate, 0), mate.end());
    return child;
}

/// Returns every genome of `size` genes that differs from `template_bits` at each of its loci.
std::vector<messy_genome> enumerate_building_blocks(std::size_t size, std::uint64_t template_bits) {
    if (size == 0) {
        return {{}};
    }
    std::vector<messy_genome> blocks;
    for (const messy_genome& prefix : enumerate_building_blocks(size - 1, template_bits)) {
        for (std::size_t locus = prefix.empty() ? 0 : prefix.back().locus + 1; locus < trap_bits;
             ++locus) {
            blocks.emplace_back(prefix).push_back({locus, (template_bits >> locus & 1) == 0});
        }
    }
    return blocks;
}

struct run_summary {
    double fitness = 0;
    std::uint64_t evaluations = 0;
};

run_summary run_messy_ga(std::uint64_t seed) {
    const auto draw_gene = [](ga::rng& random) {
        return gene{random.below(trap_bits), random.chance(0.5)};
    };
    const auto base = ga::simple_ga(ga::variable_length{draw_gene, 1, 1}.at_most(2 * trap_bits))
                          .crossover(cut_then_splice, 1)
                          .mutation(ga::reset{0.0});
    std::uint64_t template_bits = ga::rng{seed}() >> (64 - trap_bits);
    const auto fitness = [&](const messy_genome& genes) {
        const std::uint64_t bits = decode_genome(genes, template_bits);
        return trap({&bits, trap_bits});
    };
    run_summary total;
    for (std::size_t era = 1; era <= 4; ++era) {
        // Primordial phase: selection only, so no genome is evaluated twice.
        const std::vector<messy_genome> blocks = enumerate_building_blocks(era, template_bits);
        const auto primordial_recipe = base.population(blocks.size())
                                           .start_from(blocks)
                                           .selection(ga::sus{ga::boltzmann_scaling{0.1}})
                                           .crossover_rate(0);
        ga::engine primordial{ga::reuse_unchanged(primordial_recipe), ga::goal::maximize, seed};
        total.evaluations += ga::run(primordial, fitness, {.generations = 1}).evaluations;

        std::vector<messy_genome> survivors;
        survivors.reserve(200);
        for (std::size_t i = 0; i < 200; ++i) {
            survivors.push_back(primordial.population()[i % blocks.size()]);
        }
        const auto result =
            ga::maximize(base.population(survivors.size()).elites(1).start_from(survivors), fitness,
                         {.seed = seed, .generations = 25, .target = trap.optimum()});
        total.evaluations += result.evaluations;
        if (result.fitness > total.fitness) {
            total.fitness = result.fitness;
            template_bits = decode_genome(result.best, template_bits);
        }
    }
    return total;
}

}  // namespace

int main() { print_summary("messy GA", run_messy_ga); }
