// How time changes with threads, with the population of a steady-state GA, and with the size of a
// genome under the defaults. Times are wall-clock times, the minimum of several repetitions.
#include "workloads.hpp"

#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <chrono>
#include <span>

namespace ga = antiphase;

namespace {

const auto onemax = [](ga::bit_view genome) { return genome.count(); };

double rastrigin(std::span<const double> x) {
    double sum = 0;
    for (const double v : x) {
        sum += compute_rastrigin_term(v);
    }
    return sum;
}

double measure_ns_per_evaluation(const auto& algorithm, const auto& fitness,
                                 const ga::run_options& options) {
    const auto start = std::chrono::steady_clock::now();
    const auto evaluations =
        static_cast<double>(ga::minimize(algorithm, fitness, options).evaluations);
    return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now() - start}
               .count() /
           evaluations;
}

void print_thread_speedup(const char* name, const auto& recipe, const auto& fitness,
                          int generations) {
    double min_time[] = {1e300, 1e300};
    for (int repetition = 0; repetition < 18; ++repetition) {
        min_time[repetition % 2] =
            std::min(min_time[repetition % 2],
                     measure_ns_per_evaluation(
                         recipe.elites(1), fitness,
                         {.seed = 1, .generations = generations, .threads = 1 + repetition % 2}));
    }
    fmt::print("{:34} {:10.1f} ns on one thread, {:.2f} times as fast on two\n", name, min_time[0],
               min_time[0] / min_time[1]);
}

void print_serial_time(const std::string& name, const auto& algorithm, const auto& fitness,
                       int evaluations) {
    double min_time = 1e300;
    for (int repetition = 0; repetition < 3; ++repetition) {
        min_time = std::min(
            min_time,
            measure_ns_per_evaluation(algorithm, fitness, {.seed = 1, .evaluations = evaluations}));
    }
    fmt::print("{:34} {:10.1f} ns\n", name, min_time);
}

}  // namespace

int main() {
    const auto make_coded_recipe = [](int variable_count) {
        return ga::simple_ga(ga::binary_coded({variable_count, -5.12, 5.12}, 20));
    };
    const auto uneven_fitness = [](ga::bit_view genome, ga::rng& random) {
        for (auto iterations = 5'000 + random.below(10'000); iterations > 0; --iterations) {
            random = random.split();
        }
        return genome.count() + random() % 2;
    };
    print_thread_speedup("W1", ga::simple_ga(ga::bits{1024}).population(1000), onemax, 3000);
    print_thread_speedup("W3",
                         make_coded_recipe(2)
                             .selection(ga::roulette{})
                             .crossover(ga::one_point{}, 0.2)
                             .mutation(ga::bit_flip{0.01}),
                         rastrigin, 10'000);
    print_thread_speedup("W4", make_coded_recipe(30).population(200), rastrigin, 1000);
    print_thread_speedup("W5", ga::simple_ga(ga::reals{100, -5.12, 5.12}).population(200),
                         rastrigin, 400);
    print_thread_speedup("uneven evaluations", ga::simple_ga(ga::bits{1024}), uneven_fitness, 100);

    for (const int population : {100, 10'000, 1'000'000}) {
        print_serial_time(
            fmt::format("steady state of {}", population),
            ga::simple_ga(ga::bits{64}).population(population).survival(ga::steady_state{}), onemax,
            5'000'000);
    }
    for (const int length : {100, 10'000, 100'000}) {
        print_serial_time(fmt::format("default on {} bits", length), ga::bits{length}, onemax,
                          100'000);
    }
    for (const int variable_count : {10, 100, 1000, 10'000}) {
        print_serial_time(fmt::format("default on {} reals", variable_count),
                          ga::reals{variable_count, -3, 7}, rastrigin, 5'000);
    }
}
