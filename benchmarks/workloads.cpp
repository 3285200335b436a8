// antiphase on the workloads, through its public API, with sizes and rates unknown to the
// compiler.
#include "workloads.hpp"

#include "timing.hpp"

#include <antiphase/antiphase.hpp>
#include <antiphase/lanewise.hpp>
#include <antiphase/problems.hpp>

#include <span>
#include <string>

namespace ga = antiphase;

namespace {

const auto onemax = [](ga::bit_view genome) { return genome.count(); };

const auto rastrigin = [](std::span<const double> x) {
    double sum = 0;
    for (const double v : x) {
        sum += compute_rastrigin_term(v);
    }
    return sum;
};

template <ga::recipe Recipe, ga::callable F>
void register_run(const std::string& name, const Recipe& recipe, ga::goal direction, F fitness,
                  int generations) {
    register_benchmark(name, [=] {
        return ga::optimize(recipe, direction, fitness, {.seed = 1, .generations = generations})
            .evaluations;
    });
}

auto make_recipe(const bit_workload& workload, const auto& space, auto selection, auto crossover) {
    return ga::simple_ga(space)
        .population(make_opaque(workload.population))
        .elites(make_opaque(1))
        .selection(selection)
        .crossover(crossover, make_opaque(workload.p_cx))
        .mutation(ga::bit_flip{make_opaque(workload.p_m)});
}

void register_onemax(const bit_workload& workload, auto selection, auto crossover) {
    register_run(
        workload.name,
        make_recipe(workload, ga::bits{make_opaque(workload.length)}, selection, crossover),
        ga::goal::maximize, onemax, workload.generations);
}

void register_rastrigin(const bit_workload& workload, auto selection, auto crossover) {
    const ga::problems::rastrigin problem{make_opaque(workload.variable_count)};
    const auto recipe = make_recipe(workload, ga::binary_coded(problem.domain(), make_opaque(20)),
                                    selection, crossover);
    register_run(workload.name, recipe, ga::goal::minimize, rastrigin, workload.generations);
    register_run(workload.name + std::string{".batch"}, recipe, ga::goal::minimize,
                 ga::lanewise{problem}, workload.generations);
}

void register_reals() {
    const ga::problems::rastrigin problem{make_opaque(w5_variable_count)};
    const auto recipe = ga::simple_ga(problem.domain())
                            .population(make_opaque(200))
                            .elites(make_opaque(1))
                            .crossover(ga::sbx{make_opaque(15.0)}, make_opaque(0.8))
                            .mutation(ga::polynomial{make_opaque(20.0), make_opaque(0.01)});
    register_run("W5", recipe, ga::goal::minimize, rastrigin, 1000);
    register_run("W5.batch", recipe, ga::goal::minimize, ga::lanewise{problem}, 1000);
}

void register_tours() {
    const auto city_count = static_cast<std::size_t>(make_opaque(w6_city_count));
    const auto length = [distances =
                             generate_distances(city_count)](std::span<const std::uint32_t> tour) {
        double sum = distances[tour.back() * tour.size() + tour[0]];
        for (std::size_t i = 1; i < tour.size(); ++i) {
            sum += distances[tour[i - 1] * tour.size() + tour[i]];
        }
        return sum;
    };
    const auto recipe = ga::simple_ga(ga::permutations{city_count})
                            .population(make_opaque(200))
                            .elites(make_opaque(1))
                            .crossover(ga::order_crossover{}, make_opaque(0.8))
                            .mutation(ga::inversion{make_opaque(0.3)});
    register_run("W6", recipe, ga::goal::minimize, length, 2000);
}

/// A user-defined genome with trivial operators and copies, which isolates the engine's overhead.
void register_custom_type() {
    struct pair {
        std::int64_t a;
        std::int64_t b;
    };
    const ga::custom space{[](ga::rng& random) { return pair{random.below(99), random.below(99)}; },
                           [](pair& x, pair& y, ga::rng&) { std::swap(x.b, y.b); },
                           [](pair& x, ga::rng&) { x.a ^= x.b; }};
    register_run(
        "own-type", ga::simple_ga(space).population(make_opaque(1000)).elites(1),
        ga::goal::maximize, [](const pair& x) { return x.a + x.b; }, 2000);
}

}  // namespace

int main(int argc, char** argv) {
    const auto& [w1, w2, w2b, w3, w3b, w4, w7] = bit_workloads;
    const ga::tournament binary_tournament{make_opaque(2)};
    register_onemax(w1, binary_tournament, ga::two_point{});
    register_onemax(w2, binary_tournament, ga::two_point{});
    register_onemax(w2b, binary_tournament, ga::uniform{make_opaque(0.5)});
    register_rastrigin(w3, ga::roulette{}, ga::one_point{});
    register_rastrigin(w3b, ga::roulette{}, ga::one_point{});
    register_rastrigin(w4, binary_tournament, ga::two_point{});
    register_reals();
    register_tours();
    register_onemax(w7, ga::roulette{}, ga::two_point{});
    register_custom_type();
    return run_benchmarks(argc, argv);
}
