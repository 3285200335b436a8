// Prints a hash of every genome of many seeded runs. fingerprint.txt holds the output, which must
// not depend on the compiler, its flags or the instruction set. A change to how numbers are drawn
// changes it, and needs a line in the changelog.
#include <antiphase/antiphase.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <bit>
#include <cstdint>
#include <span>

namespace ga = antiphase;

namespace {

class fingerprint {
public:
    /// A fitness that depends on every bit, and is now and then NaN or tied.
    template <ga::plain_data Word>
    double score(std::span<const Word> genome) {
        for (const Word word : genome) {
            hash_ = ga::rng{hash_ ^ std::bit_cast<std::uint64_t>(word)}();
        }
        return hash_ % 50 == 0 ? std::bit_cast<double>(UINT64_MAX)
                               : static_cast<double>(hash_ % 1000) - 300;
    }

    std::uint64_t hash() const { return hash_; }

private:
    std::uint64_t hash_ = 0;
};

}  // namespace

int main() {
    const ga::run_options options{.seed = 2027, .generations = 6};
    for (const char* selection :
         {"tournament", "tournament:3:0.8", "roulette", "sus:sigma", "roulette:boltzmann:90",
          "sus:window:3", "rank:1.7", "exponential-rank", "truncation"}) {
        for (const char* crossover : {"one-point", "two-point", "uniform:0.3"}) {
            fingerprint seen;
            for (const int length : {40, 130, 600, 17'000}) {
                for (const double p_m : {0.001, 0.07, 0.5, 0.95}) {
                    const auto recipe =
                        ga::simple_ga(ga::bits{length})
                            .population(21)
                            .elites(2)
                            .selection(ga::selections().parse(selection))
                            .crossover(ga::crossovers<ga::bits>().parse(crossover), 0.7)
                            .mutation(ga::bit_flip{p_m});
                    ga::minimize(
                        recipe, [&](ga::bit_view genome) { return seen.score(genome.words()); },
                        options);
                }
            }
            fmt::print("{} {} {:016x}\n", selection, crossover, seen.hash());
        }
    }

    const auto print_run = [](const char* name, const auto& what) {
        fingerprint seen;
        ga::maximize(what,
                     [&](const auto& genome) {
                         return seen.score<std::uint64_t>({{ga::detail::compute_hash(genome)}});
                     },
                     {.seed = 2027, .evaluations = 5000});
        fmt::print("{} {:016x}\n", name, seen.hash());
    };
    print_run("linkage", ga::linkage_learning(ga::bits{40}));
    print_run("bits", ga::bits{40});
    print_run("permutations", ga::permutations{9});
    print_run("annealing", ga::simulated_annealing(ga::integers{9, 0, 99}));
    print_run("self-adaptive",
              ga::simple_ga(ga::bits{70})
                  .selection(ga::fitness_sharing{0.4})
                  .mutation(ga::controlled<ga::bit_flip>(ga::self_adaptive{0.1, 0.01, 0.99}))
                  .survival(ga::generation_gap{0.5, ga::replace_worst{}}));

    fingerprint decoded;
    ga::maximize(
        ga::simple_ga(ga::gray_coded(ga::reals{{-5.12, 5.12}, {0.1, 0.7}}, {20, 64})),
        [&](std::span<const double> x) { return decoded.score(x); }, options);
    fmt::print("gray {:016x}\n", decoded.hash());
}
