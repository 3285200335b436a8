// Whether switching to the complementary rate on stagnation helps: the mean best fitness, with its
// standard error, of 400 runs of 1,000 generations.
#include <antiphase/antiphase.hpp>
#include <antiphase/problems.hpp>

#include <cmath>
#include <functional>

namespace ga = antiphase;

namespace {

using rate_control = std::function<double(const ga::progress&)>;

void compare_controls(const char* name, const ga::bits& space,
                      const std::function<double(ga::bit_view)>& fitness) {
    constexpr int run_count = 400;
    const auto make_constant_rate = [](double rate) {
        return [rate](const ga::progress&) { return rate; };
    };
    // The control is a switch to 0.5, which also perturbs the population but preserves no bits.
    const auto randomize_on_stagnation = [](const ga::progress& progress) {
        return ga::complement_on_stagnation{0.05}(progress) > 0.5 ? 0.5 : 0.05;
    };
    for (const int elites : {6, 0}) {
        fmt::print("{:22} {:6}", name, elites);
        for (const rate_control& rate : std::initializer_list<rate_control>{
                 make_constant_rate(0.05), make_constant_rate(0.95),
                 ga::complement_on_stagnation{0.05}, randomize_on_stagnation}) {
            const auto recipe = ga::simple_ga(space)
                                    .population(30)
                                    .elites(elites)
                                    .crossover(ga::one_point{}, 0.2)
                                    .mutation(ga::controlled<ga::bit_flip>(rate));
            double mean = 0;
            double mean_square = 0;
            for (int seed = 0; seed < run_count; ++seed) {
                const double best =
                    ga::maximize(recipe, fitness, {.seed = seed, .generations = 1000}).fitness;
                mean += best / run_count;
                mean_square += best * best / run_count;
            }
            fmt::print(" {:8.2f} ±{:4.2f}", mean,
                       std::sqrt(std::abs(mean_square - mean * mean) / (run_count - 1)));
        }
        fmt::print("\n");
    }
}

}  // namespace

int main() {
    using namespace ga::problems;
    fmt::print("{:22} {:6} {:>14} {:>14} {:>14} {:>14}\n", "", "elites", "0.05", "0.95",
               "0.05 and 0.95", "0.05 and 0.5");
    const ga::bits space{64};
    compare_controls("Trap", space, ga::problems::trap{});
    compare_controls("Royal Road", space, hierarchical_royal_road{});
    const nk_landscape landscape{64, 4, 1};
    compare_controls("NK, k = 4, in %", space,
                     [&](ga::bit_view genome) { return 100 * landscape(genome); });
    compare_controls("LeadingOnes", space, leading_ones{64});
}
