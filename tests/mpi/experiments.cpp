// An experiment across ranks must give and store the rows of one process.
#include "checks.hpp"

#include <antiphase/experiment/across_ranks.hpp>

#include <functional>

namespace {

constexpr std::size_t run_count = 20;
constexpr std::size_t row_count = 2 * run_count;

/// OneMax plus `get_offset()`, with two population sizes.
ga::experiment make_experiment(ga::experiment_options options,
                               const std::function<double()>& get_offset) {
    options.runs = run_count;
    options.evaluations = 30;
    options.threads = 1;
    const auto fitness = [=](ga::bit_view genome) {
        return static_cast<double>(genome.count()) + get_offset();
    };
    const ga::grid sizes{
        [](const ga::bits& space, int size) { return ga::simple_ga(space).population(size); },
        ga::axis{"population", {4, 9}}};
    ga::experiment plan{options};
    plan.add(ga::test_problem{"OneMax", ga::bits{90}, fitness, ga::goal::maximize}, sizes);
    return plan;
}

std::string serialize_rows(ga::experiment_results results) {
    return ga::detail::serialize_to_bytes(results.problems.at(0).cells.at(0).runs,
                                          results.problems.at(0).cells.at(1).runs);
}

/// Runs on all ranks, compares the rows with those of a fresh run, and returns the results.
ga::experiment_results check_same_rows(const std::filesystem::path& directory, double offset) {
    const auto get_offset = [=] { return offset; };
    const ga::experiment_results results =
        ga::mpi::run(MPI_COMM_WORLD, make_experiment({.folder = directory}, get_offset));
    check(results.complete, "the experiment is complete");
    check(get_rank() == 0
              ? serialize_rows(results) == serialize_rows(make_experiment({}, get_offset).run())
              : results.problems.empty(),
          "rank 0 alone has the rows of one process");
    return results;
}

void check_replay() {
    const shared_directory directory;
    const auto check_counts = [&](double offset, std::size_t reused, std::size_t stale) {
        const ga::experiment_results results = check_same_rows(directory.path, offset);
        check(get_rank() != 0 || (results.reused == reused && results.stale == stale &&
                                  (results.replayed > 0) == (reused + stale > 0)),
              fmt::format("{} reused, {} replayed and {} stale rows", results.reused,
                          results.replayed, results.stale));
    };
    check_counts(0, 0, 0);
    check_counts(0, row_count, 0);
    check_counts(1000, 0, row_count);
    check_counts(1000, row_count, 0);
}

/// Interrupts the first run of `rank`. Every run that was completed must be stored.
void check_interruption(int rank, bool throws) {
    const shared_directory directory;
    ga::stop_request stop;
    int call_count = 0;
    const ga::experiment plan = make_experiment({.folder = directory.path, .stop = &stop}, [&] {
        if (get_rank() == rank) {
            throws ? throw std::range_error{"the simulator failed"} : stop.request();
        }
        return ++call_count, 0.0;
    });
    const std::string message = get_exception_message([&] {
        check(!ga::mpi::run(MPI_COMM_WORLD, plan).complete, "the experiment is incomplete");
    });
    check_equal(message,
                throws ? get_expected_message(rank, "the simulator failed") : "nothing was thrown");
    const auto completed_count = static_cast<std::size_t>(sum_over_ranks(call_count / 30));
    const std::size_t reused_count = check_same_rows(directory.path, 0).reused;
    check(get_rank() != 0 || reused_count == completed_count, "the completed runs are reused");
}

void check_different_plans() {
    const ga::experiment plan =
        make_experiment({.seed = get_rank() == 1 ? 2U : 1U}, [] { return 0; });
    check_equal(get_exception_message([&] { ga::mpi::run(MPI_COMM_WORLD, plan); }),
                get_expected_message(
                    1, "this rank's experiment differs from rank 0's, but must be the same"));
}

}  // namespace

int main() {
    const ga::mpi::session world;
    check_replay();
    check_interruption(1, true);
    check_interruption(1, false);
    check_different_plans();
    return failure_count == 0 ? 0 : 1;
}
