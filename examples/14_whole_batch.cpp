// A fitness function that takes a whole generation as one contiguous array, as a GPU kernel or
// another process would.
#include <antiphase/antiphase.hpp>

#include <cmath>
#include <cstddef>
#include <span>

namespace ga = antiphase;

namespace {

/// Computes the squared error of each row's polynomial against sin(x) on [0, 3]. It does not depend
/// on the library.
void run_kernel(const double* rows, std::size_t row_count, std::size_t column_count,
                double* errors) {
    for (std::size_t row = 0; row < row_count; ++row) {
        errors[row] = 0;
        for (int point = 0; point <= 30; ++point) {
            const double x = point / 10.0;
            double value = 0;
            for (std::size_t i = 0; i < column_count; ++i) {
                value = value * x + rows[row * column_count + i];
            }
            errors[row] += std::pow(value - std::sin(x), 2);
        }
    }
}

}  // namespace

int main() {
    const ga::reals coefficients{4, -2, 2};
    int launch_count = 0;
    const ga::batch batch_fitness{[&](auto genomes, std::span<double> errors) {
        ++launch_count;
        run_kernel(genomes.flat().data(), genomes.size(), coefficients.size(), errors.data());
    }};
    const auto recipe =
        ga::simple_ga(coefficients).population(512).elites(1).crossover(ga::blend{});
    const auto result = ga::minimize(recipe, batch_fitness, {.seed = 1, .generations = 60});
    fmt::print("{}\nlaunches     {}\n", result, launch_count);
}
