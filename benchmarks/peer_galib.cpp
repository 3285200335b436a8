// GAlib's simple GA on the workloads. It skips the evaluation of unchanged children.
#include "peers.hpp"
#include "timing.hpp"

#include <ga/GA1DArrayGenome.h>
#include <ga/GA1DBinStrGenome.h>
#include <ga/GASimpleGA.h>

#include <string>
#include <vector>

namespace {

float evaluate_bits(GAGenome& genome) {
    const auto& bits = static_cast<GA1DBinaryStringGenome&>(genome);
    const auto& workload = *static_cast<const bit_workload*>(genome.userData());
    const double value = evaluate_bit_workload(
        workload, [&](int i) { return bits.gene(static_cast<unsigned>(i)) != 0; });
    // GAlib's roulette maximises, and needs values of at least 0.
    return static_cast<float>(workload.variable_count == 0 ? value
                                                           : 41 * workload.variable_count - value);
}

int evolve(const GAGenome& genome, int population, int generations, bool roulette, double p_cx,
           double p_m) {
    GARandomSeed(1);
    GASimpleGA ga{genome};
    ga.populationSize(static_cast<unsigned>(population));
    ga.nGenerations(static_cast<unsigned>(generations));
    ga.pCrossover(static_cast<float>(p_cx));
    ga.pMutation(static_cast<float>(p_m));
    ga.elitist(gaTrue);
    ga.scaling(GANoScaling{});
    if (roulette) {
        ga.selector(GARouletteWheelSelector{});
    } else {
        ga.selector(GATournamentSelector{});
    }
    ga.evolve();
    return population * (generations + 1);
}

int run_bits(bit_workload workload) {
    using genome_type = GA1DBinaryStringGenome;
    genome_type genome{static_cast<unsigned>(workload.length), evaluate_bits, &workload};
    genome.crossover(
        workload.crossover == crossover_kind::one_point   ? genome_type::OnePointCrossover
        : workload.crossover == crossover_kind::two_point ? genome_type::TwoPointCrossover
                                                          : genome_type::UniformCrossover);
    return evolve(genome, workload.population, get_peer_generations(workload.generations),
                  workload.roulette, workload.p_cx, workload.p_m);
}

// GAlib has an order crossover, but no initialiser or inversion for permutations.
using tour_genome = GA1DArrayGenome<int>;

float evaluate_tour(GAGenome& genome) {
    const auto& tour = static_cast<tour_genome&>(genome);
    const auto& distances = *static_cast<const std::vector<double>*>(genome.userData());
    double sum = 0;
    for (unsigned i = 0, previous = w6_city_count - 1; i < w6_city_count; previous = i++) {
        const int edge_index = tour.gene(previous) * w6_city_count + tour.gene(i);
        sum += distances[static_cast<std::size_t>(edge_index)];
    }
    return static_cast<float>(2 * w6_city_count - sum);
}

unsigned draw_index(unsigned max_index) {
    return static_cast<unsigned>(GARandomInt(0, static_cast<int>(max_index)));
}

void shuffle_tour(GAGenome& genome) {
    auto& tour = static_cast<tour_genome&>(genome);
    for (unsigned i = 0; i < w6_city_count; ++i) {
        tour.gene(i, static_cast<int>(i));
        tour.swap(i, draw_index(i));
    }
}

int invert_segment(GAGenome& genome, float rate) {
    if (GAFlipCoin(rate) == gaFalse) {
        return 0;
    }
    const unsigned a = draw_index(w6_city_count - 1);
    const unsigned b = draw_index(w6_city_count - 1);
    for (unsigned from = std::min(a, b), to = std::max(a, b); from < to; ++from, --to) {
        static_cast<tour_genome&>(genome).swap(from, to);
    }
    return 1;
}

int run_tours(std::vector<double>& distances) {
    tour_genome genome{w6_city_count, evaluate_tour, &distances};
    genome.initializer(shuffle_tour);
    genome.crossover(tour_genome::OrderCrossover);
    genome.mutator(invert_segment);
    return evolve(genome, 200, get_peer_generations(2000), false, 0.8, 0.3);
}

}  // namespace

void register_galib_benchmarks() {
    for (const bit_workload& workload : bit_workloads) {
        register_benchmark(std::string{"galib:"} + workload.name,
                           [workload] { return run_bits(workload); });
    }
    register_benchmark("galib:W6", [] {
        static std::vector<double> distances = generate_distances(w6_city_count);
        return run_tours(distances);
    });
}
