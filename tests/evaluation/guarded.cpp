#include "support/driving.hpp"

#include <vector>

namespace {

const auto ga_of_10 = ga::simple_ga(ga::bits{30}).population(10);

/// Of every three calls, the first throws and the second gives NaN.
struct flaky_fitness {
    int* call_count;
    double operator()(ga::bit_view genome) const {
        const int phase = (*call_count)++ % 3;
        return phase == 0   ? throw std::runtime_error{"no licence"}
               : phase == 1 ? not_a_number
                            : hash_fitness(genome);
    }
};

}  // namespace

TEST_CASE("failures count as worst, are retried, or stop the run, as chosen") {
    int call_count = 0;
    const auto run = [&](ga::on_failure action, int retries, int evaluations) {
        call_count = 0;
        return ga::maximize(ga_of_10, ga::guarded{flaky_fitness{&call_count}, action, retries},
                            {.seed = 1, .generations = 5, .evaluations = evaluations});
    };
    const auto worst = run(ga::on_failure::worst, 0, 999);
    CHECK((worst.evaluations == 60 && worst.failed == 40 && worst.retries == 0));
    CHECK(worst.fitness == hash_fitness(worst.best));

    const auto retried = run(ga::on_failure::stop, 2, 999);
    CHECK((call_count == 180 && retried.evaluations == 180 && retried.failed == 120 &&
           retried.retries == 120));
    CHECK(retried.best == ga::maximize(ga_of_10, hash_fitness, {.seed = 1, .generations = 5}).best);

    CHECK((run(ga::on_failure::worst, 2, 47).evaluations == 47 && call_count == 47));
    CHECK(get_exception_message<std::runtime_error>(
              [&] { return run(ga::on_failure::stop, 0, 999); }) == "no licence");
    CHECK_THROWS_AS(run(ga::on_failure::stop, 1, 999), ga::evaluation_failed);
    CHECK(get_exception_message<ga::no_result>([&] {
              return run(ga::on_failure::worst, 0, 2);
          }).ends_with("no licence"));
}

TEST_CASE("a multi-objective evaluation that throws is excluded from the front") {
    const auto partial_objectives = [](std::span<const double> x) {
        return x[0] < 0.7 ? throw 0 : std::vector{x[0], 1 - x[0]};
    };
    const auto result =
        ga::minimize(ga::reals{1, 0, 1}, ga::guarded{partial_objectives, ga::on_failure::worst},
                     {.seed = 1, .generations = 5});
    CHECK(result.failed > 50);
    CHECK(result.front.size() > 50);
    CHECK(result.front[0].objectives[0] >= 0.7);
}

TEST_CASE("a guarded batch function loses only the genomes that fail") {
    const auto evaluate_all = [](auto genomes, std::span<double> scores) {
        for (std::size_t i = 0; i < genomes.size(); ++i) {
            scores[i] = genomes[i][0]   ? throw std::runtime_error{"failure"}
                        : genomes[i][1] ? not_a_number
                                        : hash_fitness(genomes[i]);
        }
    };
    const auto evaluate_one = [](ga::bit_view genome) {
        return genome[0] || genome[1] ? not_a_number : hash_fitness(genome);
    };
    const ga::run_options options{.seed = 1, .generations = 5};
    CHECK(to_string(ga::maximize(
              ga_of_10, ga::guarded{ga::batch{evaluate_all}, ga::on_failure::worst, 1}, options)) ==
          to_string(ga::maximize(ga_of_10, ga::guarded{evaluate_one, ga::on_failure::worst, 1},
                                 options)));
}
