// Eight islands on any number of MPI ranks: mpirun -n 4 15_cluster [CHECKPOINT].
// Half of them mutate at 0.01 and half at 0.95.
#include <antiphase/checkpoint.hpp>
#include <antiphase/mpi.hpp>
#include <antiphase/observers/ctrl_c.hpp>
#include <antiphase/problems/binary.hpp>

#include <exception>
#include <vector>

namespace ga = antiphase;

int main(int argc, char** argv) try {
    // Inside the try block, so that an exception on one rank ends the others too.
    const ga::mpi::session world;
    const ga::problems::trap problem;
    const auto low_rate_recipe =
        ga::simple_ga(problem.domain()).population(30).elites(6).mutation(ga::bit_flip{0.01});
    std::vector recipes(4, low_rate_recipe);
    for (int i = 0; i < 4; ++i) {
        recipes.push_back(low_rate_recipe.mutation(ga::bit_flip{0.95}));
    }
    const auto islands = ga::islands(recipes).topology(ga::ring{}).migration(50, 1);

    const ga::ctrl_c stop;
    const ga::run_options options{.seed = 1, .generations = 1000, .stop = &stop};
    const auto result =
        argc > 1 ? ga::mpi::maximize(world, islands, problem, options, ga::checkpoint{argv[1]})
                 : ga::mpi::maximize(world, islands, problem, options);
    if (ga::mpi::session::rank() == 0) {
        fmt::print("{}\n", result);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
