// The smallest program that runs pagmo's GA on a user-defined function, for compile-time
// benchmarks.
#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

#include <cstdio>

struct square {
    pagmo::vector_double fitness(const pagmo::vector_double& x) const { return {x[0] * x[0]}; }
    std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const { return {{-1}, {1}}; }
};

int main() {
    const pagmo::population initial_population{square{}, 100};
    std::printf("%g\n",
                pagmo::algorithm{pagmo::sga{100}}.evolve(initial_population).champion_f()[0]);
}
