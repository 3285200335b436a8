#include "support/testing.hpp"

#include <atomic>
#include <cmath>

namespace {

/// Counts its calls, and fails on some genomes. It is infeasible with more than `max_ones` ones.
struct counting_one_max {
    std::atomic<std::uint64_t>* call_count;
    std::atomic<std::uint64_t>* failure_count;
    std::size_t max_ones = 40;

    ga::constrained<double> operator()(ga::bit_view genome) const {
        ++*call_count;
        const bool fails = genome[0] && !genome[1];
        *failure_count += fails ? 1U : 0U;
        return ga::constrained{fails ? not_a_number : static_cast<double>(genome.count())}.at_most(
            genome.count(), max_ones);
    }
};

/// Sets random bits, and reverts each change that is infeasible or fails.
constexpr auto climb_bits = [](ga::bit_span genome, auto& evaluate, ga::rng& random) {
    for (int attempt_count = random.below(12); attempt_count > 0; --attempt_count) {
        const std::size_t i = random.below(genome.size());
        const bool was_set = genome[i];
        genome.set(i);
        const ga::constrained<double> score = evaluate(genome);
        genome.set(i, was_set || (score.violation == 0 && !std::isnan(score.value)));
    }
};

struct memetic_run {
    std::atomic<std::uint64_t> call_count = 0;
    std::atomic<std::uint64_t> failure_count = 0;
    counting_one_max fitness{&call_count, &failure_count};

    auto operator()(const ga::run_options& options) {
        return ga::maximize(ga::simple_ga(ga::bits{64}).population(10),
                            ga::memetic{fitness, climb_bits}, options);
    }
};

}  // namespace

TEST_CASE("every evaluation of a local search is counted, and every failure") {
    memetic_run run;
    const auto result = run({.seed = 1, .generations = 20});
    CHECK(result.evaluations == run.call_count);
    CHECK(result.evaluations > 3 * 210);
    CHECK(result.failed == run.failure_count);
    CHECK(result.failed > 0);
    CHECK(result.feasible);
    CHECK(result.fitness == 40);
    CHECK(run.fitness(result.best).value == 40);
}

TEST_CASE("a local search spends exactly the budget, on any number of threads") {
    const std::uint64_t budget = GENERATE(3U, 9U, 10U, 11U, 19U, 20U, 21U, 120U, 777U);
    memetic_run serial_run;
    const auto result = serial_run({.seed = 1, .evaluations = budget});
    CHECK(serial_run.call_count == budget);
    CHECK(result.evaluations == budget);
    CHECK(result.failed == serial_run.failure_count);

    memetic_run parallel_run;
    const auto parallel_result = parallel_run({.seed = 1, .evaluations = budget, .threads = 3});
    CHECK(parallel_run.call_count == budget);
    CHECK(fmt::format("{}", parallel_result) == fmt::format("{}", result));
}

TEST_CASE("the best genome that a local search evaluated is inherited, within its bounds") {
    std::vector<std::vector<double>> candidates{{0.5, 0.5}, {-3, 0.25}, {1, 1}};
    const ga::memetic memetic{[](std::span<const double> x) { return x[0] + x[1]; },
                              [&](std::span<double> x, auto& evaluate, ga::rng&) {
                                  for (const std::vector<double>& candidate : candidates) {
                                      evaluate(candidate);
                                  }
                                  x[0] = x[1] = 0.9;
                              }};
    const auto recipe = ga::simple_ga(ga::reals{2, 0, 1}).population(3);
    ga::engine run{recipe, ga::goal::minimize, 1};
    const auto result = ga::run(run, memetic, {.generations = 0});
    CHECK(result.evaluations == 3 * 4);
    CHECK(memetic(result.best) == result.fitness);
    for (const auto genome : run.population()) {
        CHECK(std::ranges::equal(genome, std::array{0.0, 0.25}));
    }

    candidates.clear();
    const auto unevaluated_result = ga::run(run, memetic, {.generations = 1});
    CHECK(unevaluated_result.evaluations == 3 * 4 + 3);
    CHECK(run.population()[2][0] == 0.9);

    candidates = {{0.5}};
    CHECK_REFUSED("a local search evaluated a genome of length 1, but it must be 2",
                  ga::run(run, memetic, {.generations = 2}));
}
