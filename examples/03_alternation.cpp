// At p_m = 0.95 a population alternates between an encoding and its complement. An observer prints
// the first genome of each generation, and `mutation_meter` measures the effective mutation rate.
// With an argument, the fraction of ones in each generation is plotted to that SVG file.
#include <antiphase/analysis/mutation_meter.hpp>
#include <antiphase/antiphase.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/report/xy_plot.hpp>

#include <fstream>

namespace ga = antiphase;

int main(int argc, char** argv) {
    const ga::problems::trap trap{16, 4};
    const ga::mutation_meter meter;
    const auto recipe = meter.attach(ga::simple_ga(trap.domain())
                                         .selection(ga::tournament{8})
                                         .crossover(ga::one_point{}, 0.2)
                                         .mutation(ga::bit_flip{0.95}));

    ga::report::series ones{.name = "Simple GA on a trap function, p_m = 0.95"};
    ga::maximize(recipe, trap, {.seed = 1, .generations = 60}, [&](const auto& engine) {
        double one_count = 0;
        double bit_count = 0;
        for (const ga::bit_view genome : engine.population()) {
            one_count += static_cast<double>(genome.count());
            bit_count += static_cast<double>(genome.size());
        }
        ones.x.push_back(static_cast<double>(engine.generation()));
        ones.y.push_back(one_count / bit_count);
        if (engine.generation() > 50) {
            fmt::print("{:4} {} mean {:.1f}\n", engine.generation(), engine.population()[0],
                       engine.statistics().mean);
        }
    });
    fmt::print("measured p_m {:.4f} and p_em {:.4f}; without selection p_em would be {:.4f}\n",
               meter.p_m(), meter.p_em(), ga::effective_mutation(0.95));
    if (argc > 1) {
        std::ofstream file{argv[1]};
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file << ga::report::xy_plot({"The population alternates with its complement", "generation",
                                     "fraction of bits that are 1"},
                                    {ones})
             << std::flush;
    }
}
