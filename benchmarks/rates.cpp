// Bit-flip mutation alone, in nanoseconds per 1024 bits, at rates from sparse to near-complement.
#include "timing.hpp"

#include <antiphase/antiphase.hpp>

namespace ga = antiphase;

int main(int argc, char** argv) {
    for (const double p_m : {1e-6, 1e-4,   0.001, 0.003, 0.005, 0.007, 0.01, 0.02,  0.05,  0.1,
                             0.2,  1. / 3, 0.499, 0.5,   0.7,   0.95,  0.99, 0.995, 0.999, 1.0}) {
        register_benchmark(fmt::format("p_m={:.6g}", p_m), [p_m] {
            constexpr std::size_t block_count = 10'000;
            const ga::bits space{make_opaque(1024)};
            const ga::bit_flip mutation{p_m};
            ga::bit_store genomes = space.make_store(128);
            ga::rng random{1};
            for (std::size_t block = 0; block < block_count; ++block) {
                mutation.mutate(space, ga::genome_range{genomes}, random);
            }
            benchmark::DoNotOptimize(genomes[0].count());
            return block_count * genomes.size();
        });
    }
    return run_benchmarks(argc, argv);
}
