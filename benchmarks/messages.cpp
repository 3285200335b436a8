// What dispatching over MPI costs. Without an argument, on two ranks: the overhead over one process
// with a trivial function. With the argument `utilisation`: how busy the workers are kept.
#include <antiphase/mpi.hpp>

#include <algorithm>
#include <ctime>
#include <string_view>
#include <thread>

namespace ga = antiphase;

namespace {

/// Returns the overhead in microseconds per generation.
double measure_overhead(const auto& algorithm) {
    constexpr int generations = 2000;
    const auto first_gene = [](std::span<const double> x) { return x[0]; };
    const ga::run_options options{.seed = 1, .generations = generations};
    double distributed_seconds = 1e300;
    double local_seconds = 1e300;
    for (int repetition = 0; repetition < 5; ++repetition) {
        const double start = MPI_Wtime();
        ga::mpi::minimize(MPI_COMM_WORLD, algorithm, first_gene, options);
        const double middle = MPI_Wtime();
        ga::minimize(algorithm, first_gene, options);
        distributed_seconds = std::min(distributed_seconds, middle - start);
        local_seconds = std::min(local_seconds, MPI_Wtime() - middle);
    }
    return (distributed_seconds - local_seconds) * 1e6 / generations;
}

void print_overheads() {
    const auto make_recipe = [](int variable_count, int population) {
        return ga::simple_ga(ga::reals{variable_count, 0, 1})
            .population(population)
            .crossover_rate(0);
    };
    // A batch of 16 is sent as one genome per message, and each of two ranks evaluates about half.
    const double small_overhead = measure_overhead(make_recipe(10, 16)) / 8;
    const double large_overhead = measure_overhead(make_recipe(1000, 16)) / 8;
    const double island_overhead = measure_overhead(ga::islands(2, make_recipe(10, 100)));
    if (ga::mpi::session::rank() == 0) {
        fmt::print(
            "master-worker, round trip of 80 B genome   {:.1f} us\n"
            "master-worker, round trip of 8 kB genome   {:.1f} us\n"
            "two islands of 100, per generation         {:.1f} us\n",
            small_overhead, large_overhead, island_overhead);
    }
}

/// Prints the fraction of the run that the ranks other than 0 spend in evaluations, which sleep for
/// 50 to 500 ms, and the processor time of all ranks.
void print_utilisation(std::string_view name, const auto& problem, ga::result_order ordering) {
    const int worker_count = ga::detail::get_mpi_size(MPI_COMM_WORLD) - 1;
    double seconds[2] = {};  // in evaluations, and on a processor
    ga::rng durations{static_cast<std::uint64_t>(ga::mpi::session::rank())};
    const auto sphere = [&](std::span<const double> x) {
        const std::chrono::duration<double> duration{0.05 + 0.45 * durations.unit()};
        std::this_thread::sleep_for(duration);
        seconds[0] += duration.count();
        return std::ranges::fold_left(x, 0.0, [](double sum, double v) { return sum + v * v; });
    };
    ANTIPHASE_CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
    const std::clock_t start_clock = std::clock();
    const double start_time = MPI_Wtime();
    ga::mpi::minimize(
        MPI_COMM_WORLD, problem, sphere,
        {.seed = 1, .evaluations = 1000, .max_pending = 2 * worker_count, .ordering = ordering});
    const double elapsed_seconds = MPI_Wtime() - start_time;
    seconds[1] = static_cast<double>(std::clock() - start_clock) / CLOCKS_PER_SEC;
    ANTIPHASE_CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, seconds, 2, MPI_DOUBLE, MPI_SUM,
                       MPI_COMM_WORLD);
    if (ga::mpi::session::rank() == 0) {
        fmt::print("{:10} {} order: {} workers {:.1f}% busy; all ranks use {:.2f} cores\n", name,
                   ordering == ga::result_order::identifier ? "identifier" : "completion",
                   worker_count, 100 * seconds[0] / (worker_count * elapsed_seconds),
                   seconds[1] / elapsed_seconds);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const ga::mpi::session world;
    if (argc == 1) {
        print_overheads();
        return 0;
    }
    if (std::string_view{argv[1]} != "utilisation" || ga::detail::get_mpi_size(world) < 2) {
        fmt::print(stderr,
                   "usage: mpirun -n RANKS messages [utilisation], with at least 2 ranks\n");
        return 2;
    }
    const ga::reals space{10, -5, 5};
    for (const auto ordering : {ga::result_order::identifier, ga::result_order::completion}) {
        print_utilisation("simple_ga", ga::simple_ga(space), ordering);
        print_utilisation("default", space, ordering);
    }
}
