// Prints a hash of every genome of seeded runs with real-valued operators and algorithms.
// fingerprint_reals.txt holds the expected output, which must not depend on the optimisation level,
// the vector width, floating-point contraction or -ffast-math.
#include <antiphase/antiphase.hpp>
#include <antiphase/runtime/any_recipe.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace ga = antiphase;

namespace {

using real_crossover = ga::any_crossover<ga::reals>;
using real_mutation = ga::any_mutation<ga::reals>;

class genome_hasher {
public:
    /// Adds `genes` to the hash. Returns an integer-valued fitness that depends on all their bits.
    double hash_genes(std::span<const double> genes) {
        for (const double gene : genes) {
            hash_word(std::bit_cast<std::uint64_t>(gene));
        }
        return hash_word(0);
    }

    double hash_word(std::uint64_t word) {
        hash_ = ga::rng{hash_ ^ word}();
        return static_cast<double>(hash_ % 1000) - 300;
    }

    void print_hash(std::string_view name) const { fmt::print("{} {:016x}\n", name, hash_); }

private:
    std::uint64_t hash_ = 0;
};

const ga::run_options options{.seed = 2027, .generations = 40};

void print_run(std::string_view name, const auto& recipe) {
    genome_hasher hasher;
    ga::minimize(recipe, [&](std::span<const double> x) { return hasher.hash_genes(x); }, options);
    hasher.print_hash(name);
}

auto make_recipe(int length, const real_crossover& crossover, const real_mutation& mutation) {
    return ga::simple_ga(ga::reals{length, -5.12, 3.7})
        .population(21)
        .crossover(crossover, 0.9)
        .mutation(mutation);
}

/// The lengths cover the scalar, 128-bit and widest kernels, and rows longer than one chunk.
void print_operators(std::string_view name, const real_crossover& crossover,
                     const real_mutation& mutation) {
    for (const int length : {1, 5, 37, 1100}) {
        print_run(fmt::format("{} {}", name, length), make_recipe(length, crossover, mutation));
    }
}

void print_fixed_operators() {
    for (const char* name : {"arithmetic", "blend:0.3", "sbx:2.5"}) {
        print_operators(name, ga::crossovers<ga::reals>().parse(name), ga::reset{0.05});
    }
    for (const char* name : {"gaussian:0.07", "polynomial:6"}) {
        print_operators(name, ga::no_crossover{}, ga::mutations<ga::reals>(0.3).parse(name));
    }
    print_operators("one-gene", ga::no_crossover{}, ga::one_gene{});
    print_operators("combined", ga::in_turn{ga::blend{}, ga::sbx{}},
                    ga::one_of{ga::weighted{0.3, ga::gaussian{}}, ga::weighted{0.7, ga::redraw{}},
                               ga::weighted{1.9, ga::polynomial{}}});
    print_run("reals-defaults", ga::simple_ga(ga::reals{12, -0.3, 7.1}));
}

void print_controlled_operators() {
    const auto print_control = [](std::string_view name, const auto& control) {
        print_run(name, make_recipe(9, ga::controlled<ga::blend>(control),
                                    ga::controlled<ga::gaussian>(control, 0.6)));
    };
    print_control("linear", ga::linear{0.37, 0.011, 33});
    print_control("linear-over-budget", ga::linear{0.37, 0.011});
    print_control("exponential", ga::exponential{0.37, 0.011, 33});
    print_control("one-fifth", ga::one_fifth{0.013, 1e-7, 0.9, 1.3});
    print_control("self-adaptive", ga::self_adaptive{0.13, 0.07, 0.3, 0.4});
    print_run("controlled-eta",
              make_recipe(9, ga::controlled<ga::sbx>(ga::linear{1.1, 29.3, 37}),
                          ga::controlled<ga::polynomial>(ga::self_adaptive{7.3, 1.1, 90}, 0.6)));
}

void print_survivals() {
    const auto recipe = make_recipe(9, ga::sbx{}, ga::gaussian{});
    print_run("annealing", recipe.survival(ga::annealing{}));
    print_run("mu-plus-lambda", recipe.survival(ga::mu_plus_lambda{30}));
    print_run("crowding", recipe.selection(ga::fitness_sharing{0.7, 1.3}).survival(ga::crowding{}));
}

void print_parameters() {
    const auto space = ga::parameters{}
                           .real("x", -0.3, 7.1)
                           .integer("n", -40, 900)
                           .choice("kind", {"a", "b", "c"})
                           .boolean("enabled");
    const auto print_recipe = [](std::string_view name, const auto& recipe) {
        genome_hasher hasher;
        ga::minimize(
            recipe,
            [&](const auto& values) {
                hasher.hash_word(static_cast<std::uint64_t>(values.integer("n")));
                return hasher.hash_genes({{values.real("x")}});
            },
            options);
        hasher.print_hash(name);
    };
    print_recipe("parameters-defaults", ga::simple_ga(space));
    print_recipe("parameters-one-gene", ga::simple_ga(space).mutation(ga::one_gene{}));
}

void print_heavy_tailed() {
    genome_hasher hasher;
    ga::minimize(
        ga::simple_ga(ga::bits{61}).mutation(ga::heavy_tailed{1.3}),
        [&](ga::bit_view genome) { return hasher.hash_word(genome.words()[0]); }, options);
    hasher.print_hash("heavy-tailed");
}

using strict_double = ga::detail::strict_double;

/// Rosenbrock's function, whose curved valley makes the algorithms adapt.
strict_double compute_rosenbrock(std::span<const double> x) {
    strict_double sum = 0;
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
        const strict_double value = x[i];
        sum += 100 * square(x[i + 1] - square(value)) + square(1 - value);
    }
    return sum;
}

/// Prints the hash of the evaluated genomes and the result, and the method that found the result.
void print_result(std::string_view name, genome_hasher& hasher, const auto& result) {
    hasher.hash_genes({{result.fitness, result.standard_error}});
    hasher.print_hash(fmt::format("{} [{}]", name, result.method));
}

void print_algorithm(std::string_view name, const ga::any_recipe<ga::reals>& recipe,
                     const ga::run_options& limits) {
    genome_hasher hasher;
    const auto fitness = [&](std::span<const double> x) -> double {
        hasher.hash_genes(x);
        return compute_rosenbrock(x);
    };
    print_result(name, hasher, ga::minimize(recipe, fitness, limits));
}

void print_real_algorithms() {
    const ga::reals space{7, -5.12, 3.7};
    const ga::run_options limits{.seed = 2027, .evaluations = 4000};
    print_algorithm("cma-es", ga::cma_es(space), limits);
    print_algorithm("cma-es-37", ga::cma_es(ga::reals{37, -5.12, 3.7}), limits);
    print_algorithm("cma-es-diagonal", ga::cma_es(ga::reals{1100, -5.12, 3.7}),
                    {.seed = 2027, .evaluations = 200});
    print_algorithm("differential-evolution", ga::differential_evolution(space), limits);
    print_algorithm("default-small-budget", ga::default_recipe(space),
                    {.seed = 2027, .evaluations = 120});
    print_algorithm("default-large-budget", ga::default_recipe(space),
                    {.seed = 2027, .evaluations = 30'000});
    print_algorithm("default-asynchronous", ga::default_recipe(space),
                    {.seed = 2027, .evaluations = 15'000, .max_pending = 13});

    genome_hasher hasher;
    const auto noisy_fitness = [&](std::span<const double> x, ga::rng& random) -> double {
        hasher.hash_genes(x);
        return compute_rosenbrock(x) + random.normal();
    };
    print_result("default-noisy", hasher, ga::minimize(space, noisy_fitness, limits));
}

void print_mixed_default(std::string_view name, int evaluations) {
    const auto space = ga::parameters{}
                           .real("x", -0.3, 7.1)
                           .log_real("rate", 1e-3, 10)
                           .integer("n", -40, 900)
                           .choice("kind", {"a", "b", "c"})
                           .boolean("enabled");
    genome_hasher hasher;
    const auto fitness = [&](ga::parameter_view values) -> double {
        const double x[] = {values["x"], values["rate"], strict_double{values["n"]} / 100};
        hasher.hash_genes(x);
        return compute_rosenbrock(x) + (values.choice("kind") == "b" ? 0 : 2) +
               (values.boolean("enabled") ? 0 : 1);
    };
    print_result(name, hasher,
                 ga::minimize(space, fitness, {.seed = 2027, .evaluations = evaluations}));
}

/// The surrogate phase, and then the GA.
void print_front_default() {
    genome_hasher hasher;
    const auto fitness = [&](std::span<const double> x) {
        hasher.hash_genes(x);
        return std::array<double, 2>{x[0], compute_rosenbrock(x)};
    };
    ga::engine run{ga::default_front_recipe(ga::reals{3, -2, 2}),
                   ga::goals{ga::goal::minimize},
                   2027,
                   {.evaluations = 80}};
    for (const int evaluations : {80, 4000}) {
        hasher.print_hash(ga::run(run, fitness, {.evaluations = evaluations}).method);
    }
}

}  // namespace

int main() {
    print_fixed_operators();
    print_controlled_operators();
    print_survivals();
    print_parameters();
    print_heavy_tailed();
    print_real_algorithms();
    print_mixed_default("mixed-small-budget", 120);
    print_mixed_default("mixed-large-budget", 8000);
    print_front_default();
}
