// One GA through each run interface, with each coding, and with each control.
#include "engine_timing.hpp"

#include <antiphase/runtime/any_fitness.hpp>
#include <antiphase/runtime/any_recipe.hpp>
#include <antiphase/runtime/catalogues.hpp>
#include <antiphase/watch.hpp>

namespace {

double get_reciprocal(std::size_t n) { return 1 / static_cast<double>(n); }

auto make_static_ga(std::size_t gene_count, std::size_t population) {
    return ga::simple_ga(ga::bits{gene_count})
        .population(population)
        .mutation(ga::bit_flip{get_reciprocal(gene_count)});
}

void time_run_interfaces(std::size_t population) {
    table rows{fmt::format("driving {} genomes, ns a child; bits", population), gene_counts};
    const auto measure_run = [&](std::size_t gene_count, const auto& recipe, const auto& fitness,
                                 auto... observers) {
        const std::size_t generations = 30 + 30'000'000 / population / (gene_count + 100);
        return measure_ns_per_unit([&] {
            return ga::maximize(recipe, fitness, {.seed = 1, .generations = generations},
                                observers...)
                .evaluations;
        });
    };
    const auto make_runtime_ga = [&](std::size_t gene_count) {
        return make_static_ga(gene_count, population)
            .selection(ga::selections().parse("tournament"))
            .crossover(ga::crossovers<ga::bits>().parse("two-point"))
            .mutation(ga::mutations<ga::bits>(get_reciprocal(gene_count)).parse("bit-flip"));
    };
    rows.add_row("run", [&](std::size_t n) {
        return measure_run(n, make_static_ga(n, population), hash_fitness);
    });
    rows.add_row("ask and tell", [&](std::size_t n) {
        return measure_ns_per_offspring(make_static_ga(n, population), hash_fitness);
    });
    rows.add_row("operators chosen at run time",
                 [&](std::size_t n) { return measure_run(n, make_runtime_ga(n), hash_fitness); });
    rows.add_row("all chosen at run time, as in the lab", [&](std::size_t n) {
        return measure_run(n, ga::any_recipe<ga::bits>{make_runtime_ga(n)},
                           ga::any_fitness<ga::bits>{hash_fitness});
    });
    rows.add_row("with a history", [&](std::size_t n) {
        return measure_run(n, make_static_ga(n, population), hash_fitness, ga::history{});
    });
}

void time_codings() {
    table rows{"coding, 11 genomes, ns a child; variables", gene_counts};
    for (const int width : {1, 13, 20, 64}) {
        rows.add_row(fmt::format("binary, {} bits", width), [&](std::size_t n) {
            return measure_ns_per_offspring(
                ga::simple_ga(ga::binary_coded({n, 0, 1}, width)).population(11), first_gene);
        });
        rows.add_row(fmt::format("Gray, {} bits", width), [&](std::size_t n) {
            return measure_ns_per_offspring(
                ga::simple_ga(ga::gray_coded({n, 0, 1}, width)).population(11), first_gene);
        });
    }
    rows.add_row("reals, not coded", [](std::size_t n) {
        return measure_ns_per_offspring(ga::simple_ga(ga::reals{n, 0, 1}).population(11),
                                        first_gene);
    });
}

void time_controls() {
    table rows{"control of p_m, 65 bits, ns a child; population", population_sizes};
    const auto add_row = [&](const char* name, const ga::any_mutation<ga::bits>& mutation) {
        rows.add_row(name, [&](std::size_t n) {
            return measure_ns_per_offspring(make_static_ga(65, n).mutation(mutation), hash_fitness);
        });
    };
    add_row("constant", ga::bit_flip{0.02});
    add_row("linear", ga::controlled<ga::bit_flip>(ga::linear{0.02, 0.01, 1e9}));
    add_row("exponential", ga::controlled<ga::bit_flip>(ga::exponential{0.02, 0.01, 1e9}));
    add_row("one fifth", ga::controlled<ga::bit_flip>(ga::one_fifth{0.02, 0.01, 0.03}));
    add_row("complement on stagnation",
            ga::controlled<ga::bit_flip>(ga::complement_on_stagnation{0.02}));
    add_row("self-adaptive", ga::controlled<ga::bit_flip>(ga::self_adaptive{0.02, 0.01, 0.03}));
}

}  // namespace

void time_interfaces() {
    time_run_interfaces(3);
    time_run_interfaces(101);
    time_codings();
    time_controls();
}
