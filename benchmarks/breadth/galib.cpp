// GAlib's operators and population models, measured by the same method as antiphase's.
#include "table.hpp"

#include <fmt/format.h>
#include <ga/GA1DArrayGenome.h>
#include <ga/GA1DBinStrGenome.h>
#include <ga/GADCrowdingGA.h>
#include <ga/GAIncGA.h>
#include <ga/GASimpleGA.h>

// GAlib's library has these, but its headers do not declare them.
template <>
float GAAlleleSet<float>::allele() const;
template <>
float GAAlleleSet<float>::allele(unsigned int i) const;

#include <ga/GARealGenome.h>

namespace {

using bit_genome = GA1DBinaryStringGenome;
using permutation_genome = GA1DArrayGenome<int>;

template <std::derived_from<GAGenome> Genome>
struct galib_operators {
    table rows;
    std::function<Genome(unsigned)> make_genome;

    void time_crossover(const char* name, GAGenome::SexualCrossover cross, double max_size = 1e18) {
        rows.add_row(
            name,
            [&](std::size_t n) {
                const Genome a = make_genome(static_cast<unsigned>(n));
                const Genome b = make_genome(static_cast<unsigned>(n));
                Genome children[] = {a, b};
                return measure_ns_per_unit([&] { return cross(a, b, &children[0], &children[1]); });
            },
            max_size);
    }

    void time_mutation(const char* name, GAGenome::Mutator mutate,
                       std::initializer_list<float> rates) {
        for (const float rate : rates) {
            rows.add_row(fmt::format("{} at {}", name, rate), [&](std::size_t n) {
                Genome genome = make_genome(static_cast<unsigned>(n));
                return measure_ns_per_unit([&] { return mutate(genome, rate), 1; });
            });
        }
    }
};

void time_galib_operators() {
    galib_operators<bit_genome> bits{{"GAlib bits, ns a child; genes", gene_counts},
                                     [](unsigned n) {
                                         bit_genome genome{n};
                                         genome.initialize();
                                         return genome;
                                     }};
    bits.time_crossover("one-point", bit_genome::OnePointCrossover);
    bits.time_crossover("two-point", bit_genome::TwoPointCrossover);
    bits.time_crossover("uniform", bit_genome::UniformCrossover);
    bits.time_mutation("bit-flip", bit_genome::FlipMutator, {1e-6F, 0.001F, 0.01F, 0.95F});

    galib_operators<GARealGenome> reals{{"GAlib reals, ns a child; genes", gene_counts},
                                        [](unsigned n) {
                                            GARealGenome genome{n, GARealAlleleSet{-1, 1}};
                                            genome.initialize();
                                            return genome;
                                        }};
    reals.time_crossover("one-point", GARealGenome::OnePointCrossover);
    reals.time_crossover("two-point", GARealGenome::TwoPointCrossover);
    reals.time_crossover("uniform", GARealGenome::UniformCrossover);
    reals.time_crossover("arithmetic", GARealArithmeticCrossover);
    reals.time_crossover("blend", GARealBlendCrossover);
    reals.time_mutation("gaussian", GARealGaussianMutator, {0.01F, 1});
    reals.time_mutation("reset", GARealGenome::FlipMutator, {0.01F, 1});

    galib_operators<permutation_genome> permutations{
        {"GAlib permutations, ns a child; genes", gene_counts}, [](unsigned n) {
            permutation_genome genome{n};
            for (unsigned i = 0; i < n; ++i) {
                genome.gene(i, static_cast<int>(i));
                genome.swap(i, static_cast<unsigned>(GARandomInt(0, static_cast<int>(i))));
            }
            return genome;
        }};
    permutations.time_crossover("order", permutation_genome::OrderCrossover, 1000);
    permutations.time_crossover("partially-mapped", permutation_genome::PartialMatchCrossover,
                                1000);
    permutations.time_crossover("cycle", permutation_genome::CycleCrossover, 1000);
}

float hash_leading_bits(GAGenome& genome) {
    unsigned value = 1;
    for (unsigned i = 0; i < 16; ++i) {
        value = 2 * value + static_cast<unsigned>(static_cast<bit_genome&>(genome).gene(i));
    }
    return static_cast<float>(value * 2654435761U >> 8);
}

template <std::derived_from<GAGeneticAlgorithm> Algorithm>
void add_galib_model(table& rows, const char* name, const GASelectionScheme& selection,
                     const GAScalingScheme& scaling = GANoScaling{}) {
    rows.add_row(
        name,
        [&](std::size_t n) {
            Algorithm algorithm{bit_genome{64, hash_leading_bits}};
            algorithm.populationSize(static_cast<unsigned>(n));
            algorithm.pCrossover(0.8F);
            algorithm.pMutation(1.0F / 64);
            algorithm.selector(selection);
            algorithm.scaling(scaling);
            algorithm.initialize(1);
            return measure_ns_per_unit([&] {
                algorithm.step();
                return std::same_as<Algorithm, GAIncrementalGA> ? 2 : n;
            });
        },
        2e4);
}

}  // namespace

void time_galib() {
    time_galib_operators();
    table rows{"GAlib step, ns a child; population", population_sizes};
    add_galib_model<GASimpleGA>(rows, "random", GAUniformSelector{});
    add_galib_model<GASimpleGA>(rows, "tournament", GATournamentSelector{});
    add_galib_model<GASimpleGA>(rows, "roulette", GARouletteWheelSelector{});
    add_galib_model<GASimpleGA>(rows, "roulette:sigma", GARouletteWheelSelector{},
                                GASigmaTruncationScaling{});
    add_galib_model<GASimpleGA>(rows, "stochastic remainder", GASRSSelector{});
    add_galib_model<GAIncrementalGA>(rows, "steady state with roulette", GARouletteWheelSelector{});
    add_galib_model<GADCrowdingGA>(rows, "crowding", GAUniformSelector{});
}
