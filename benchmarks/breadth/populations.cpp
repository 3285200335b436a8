// A whole step on 64 bits, with each selection and each survival.
#include "engine_timing.hpp"

#include <antiphase/islands.hpp>
#include <antiphase/runtime/catalogues.hpp>

namespace {

auto make_recipe(std::size_t population) {
    return ga::simple_ga(ga::bits{64}).population(population);
}

void time_selections() {
    table rows{"selection, ns a child; population", population_sizes};
    const auto add_row = [&](const std::string& name, const ga::any_selection& selection,
                             double max_size = 1e18) {
        rows.add_row(
            name,
            [&](std::size_t n) {
                return measure_ns_per_offspring(make_recipe(n).selection(selection), hash_fitness);
            },
            max_size);
    };
    for (const char* const name :
         {"random", "tournament", "tournament:7", "tournament:1000", "tournament:3:0.8", "roulette",
          "roulette:window:5", "roulette:sigma", "roulette:boltzmann:1e6", "sus", "rank",
          "exponential-rank", "truncation"}) {
        add_row(name, ga::selections().parse(name));
    }
    add_row("random pairing", ga::random_pairing{});
    add_row("parsimony", ga::parsimony{0.1});
    add_row("shorter mating", ga::shorter_mating{});
    add_row("similar mating", ga::similar_mating{});
    add_row("incest prevention", ga::incest_prevention{0.1});
    add_row("fitness sharing", ga::fitness_sharing{0.2}, 2e4);
    add_row("a lambda that picks at random", [](const ga::scores& population, ga::rng& random) {
        return random.below(population.size());
    });
}

void time_survivals() {
    table rows{"survival, ns a child; population", population_sizes};
    const auto add_row = [&](const char* name, const auto& make_survival) {
        rows.add_row(name, [&](std::size_t n) {
            return measure_ns_per_offspring(make_recipe(n).survival(make_survival(n)),
                                            hash_fitness);
        });
    };
    const auto add_fixed_row = [&](const char* name, const auto& survival) {
        add_row(name, [&](std::size_t) { return survival; });
    };
    add_fixed_row("one elite", ga::generational{1});
    add_row("half are elites", [](std::size_t n) { return ga::generational{n / 2}; });
    add_fixed_row("steady state, worst", ga::steady_state{});
    add_fixed_row("steady state, oldest", ga::steady_state{ga::replace_oldest{}});
    add_fixed_row("steady state, by tournament", ga::steady_state{ga::replace_by_tournament{}});
    add_fixed_row("generation gap 0.5", ga::generation_gap{0.5});
    add_fixed_row("generation gap 0.5, worst", ga::generation_gap{0.5, ga::replace_worst{}});
    add_row("mu + mu", [](std::size_t n) { return ga::mu_plus_lambda{n}; });
    add_row("mu, 2 mu", [](std::size_t n) { return ga::mu_comma_lambda{2 * n}; });
    add_fixed_row("replace parent", ga::replace_parent{});
    add_fixed_row("crowding", ga::crowding{});
    add_fixed_row("restricted tournament", ga::restricted_tournament{});
    for (const char* const name : {"roulette", "rank", "truncation"}) {
        rows.add_row(fmt::format("steady state with {}", name), [&](std::size_t n) {
            return measure_ns_per_offspring(
                make_recipe(n).selection(ga::selections().parse(name)).survival(ga::steady_state{}),
                hash_fitness);
        });
    }
    rows.add_row("three islands", [](std::size_t n) {
        return measure_ns_per_offspring(ga::islands(3, make_recipe((n + 2) / 3)), hash_fitness);
    });
    rows.add_row("cached", [](std::size_t n) {
        return measure_ns_per_offspring(ga::cached(make_recipe(n)), hash_fitness);
    });
    rows.add_row("reuse unchanged", [](std::size_t n) {
        return measure_ns_per_offspring(ga::reuse_unchanged(make_recipe(n)), hash_fitness);
    });

    const auto add_nsga2_row = [&]<std::size_t Objectives>() {
        const auto compute_objectives = [](ga::bit_view genome) {
            std::array<double, Objectives> values{};
            for (std::size_t k = 0; k < Objectives; ++k) {
                values[k] = static_cast<double>(genome.field(20 * k, 20));
            }
            values[0] -= values[1];
            return values;
        };
        rows.add_row(
            fmt::format("NSGA-II, {} objectives", Objectives),
            [&](std::size_t n) {
                return measure_ns_per_offspring(ga::nsga2(ga::bits{64}).population(n),
                                                compute_objectives, ga::goals{ga::goal::maximize});
            },
            Objectives == 2 ? 1e18 : 2e5);
    };
    add_nsga2_row.operator()<2>();
    add_nsga2_row.operator()<3>();
}

}  // namespace

void time_populations() {
    time_selections();
    time_survivals();
}
