// One generic function, evaluated for several genomes in SIMD lanes. It is fastest with
// -march=native.
#include <antiphase/antiphase.hpp>
#include <antiphase/lanewise.hpp>
#include <antiphase/problems.hpp>

#include <cmath>

namespace ga = antiphase;

int main() {
    const auto radial_cosine = [](auto x) {
        using std::cos, std::sqrt;
        const auto distance = sqrt(x[0] * x[0] + x[1] * x[1]);
        return distance / 4.0 - cos(3.0 * distance);
    };
    const auto space = ga::gray_coded(ga::reals{2, -10.0, 10.0}, ga::precision{1e-6});
    fmt::print("{}\n\n",
               ga::minimize(space, ga::lanewise{radial_cosine}, {.seed = 1, .generations = 200}));

    // The built-in functions are generic too.
    const ga::problems::rastrigin rastrigin{30};
    const auto recipe =
        ga::simple_ga(ga::gray_coded(rastrigin.domain(), 20)).population(200).elites(2);
    const auto result =
        ga::minimize(recipe, ga::lanewise{rastrigin}, {.seed = 1, .generations = 5000});
    fmt::print("Rastrigin in 30 variables: {:.4g} after {} evaluations\n", result.fitness,
               result.evaluations);
}
