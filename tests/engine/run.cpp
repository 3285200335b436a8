#include "support/testing.hpp"

#include <antiphase/problems.hpp>

#include <atomic>
#include <chrono>
#include <set>
#include <thread>

namespace {

const auto ga_of_50 = ga::simple_ga(ga::bits{100}).population(50);

double count_ones(ga::bit_view genome) { return static_cast<double>(genome.count()); }

}  // namespace

TEST_CASE("the result is the best ever evaluated, and every call is counted") {
    std::uint64_t call_count = 0;
    std::size_t max_fitness = 0;
    const auto result = ga::maximize(ga_of_50.mutation(ga::bit_flip{0.5}),
                                     [&](ga::bit_view genome) {
                                         ++call_count;
                                         max_fitness = std::max(max_fitness, genome.count());
                                         return genome.count();
                                     },
                                     {.generations = 50});
    CHECK(result.evaluations == call_count);
    CHECK(result.fitness == static_cast<double>(max_fitness));
    CHECK(ones(result.best) == max_fitness);
    CHECK(ga::maximize(ga_of_50.mutation(ga::bit_flip{0.5}), count_ones,
                       {.seed = result.seed, .generations = 50})
              .best == result.best);
}

TEST_CASE("each limit ends a run, and is named as its reason") {
    using reason = ga::stop_reason;
    const int threads = GENERATE(1, 3);
    std::atomic<int> call_count = 0;
    const auto by_evaluations = ga::maximize(ga_of_50, [&](auto) { return ++call_count; },
                                             {.evaluations = 120, .threads = threads});
    CHECK((by_evaluations.reason == reason::evaluations && by_evaluations.evaluations == 120 &&
           by_evaluations.generations == 1));
    CHECK(call_count == 120);
    CHECK(by_evaluations.fitness == 120);

    const auto by_generations = ga::maximize(ga_of_50, ones, {.generations = 0});
    CHECK((by_generations.reason == reason::generations && by_generations.evaluations == 50));
    const auto by_target = ga::minimize(ga_of_50, ones, {.seed = 1, .target = 10});
    CHECK((by_target.reason == reason::target && by_target.fitness <= 10));
    const auto by_stagnation = ga::maximize(ga_of_50, [](auto) { return 1; }, {.stagnation = 7});
    CHECK((by_stagnation.reason == reason::stagnation && by_stagnation.generations == 7));
    const auto by_rule =
        ga::maximize(ga_of_50, ones, {},
                     ga::stop_when{[](const auto& run) { return run.generation() == 1500; }});
    CHECK((by_rule.reason == reason::rule && by_rule.generations == 1500));
    const auto by_time = ga::maximize(ga_of_50, ones, {.time = 0});
    CHECK((by_time.reason == reason::time && by_time.evaluations >= 1));
}

TEST_CASE("a run with no limit ends, even if it improves indefinitely or misses its target") {
    double increasing_fitness = 0;
    CHECK(ga::maximize(ga_of_50.population(2), [&](auto) { return ++increasing_fitness; }).reason ==
          ga::stop_reason::generations);
    CHECK(ga::maximize(ga_of_50.elites(1), ones, {.target = 101}).reason ==
          ga::stop_reason::stagnation);
}

TEST_CASE(
    "no evaluation starts after the time limit, even if the evaluation time increases abruptly") {
    using namespace std::chrono_literals;
    const int threads = GENERATE(1, 2);
    std::atomic<int> call_count = 0;
    const auto result = ga::maximize(ga_of_50,
                                     [&](ga::bit_view genome) {
                                         if (++call_count > 505) {
                                             std::this_thread::sleep_for(150ms);
                                         }
                                         return genome.count();
                                     },
                                     {.time = 100ms, .threads = threads});
    CHECK(result.reason == ga::stop_reason::time);
    CHECK(call_count <= 505 + threads);
    CHECK(result.evaluations == static_cast<std::uint64_t>(call_count));
}

TEST_CASE("invalid options are rejected before any evaluation") {
    int call_count = 0;
    const auto count_calls = [&](auto) { return ++call_count; };
    CHECK_REFUSED("generations is -1,", ga::maximize(ga_of_50, count_calls, {.generations = -1}));
    CHECK_REFUSED("evaluations is 0,", ga::maximize(ga_of_50, count_calls, {.evaluations = 0}));
    CHECK_REFUSED("target is nan", ga::maximize(ga_of_50, count_calls, {.target = not_a_number}));
    CHECK_REFUSED("time is -2,", ga::maximize(ga_of_50, count_calls, {.time = -2}));
    CHECK_REFUSED("threads is -2,", ga::maximize(ga_of_50, count_calls, {.threads = -2}));
    CHECK(call_count == 0);
}

TEST_CASE("a run with only NaN throws") {
    CHECK(get_exception_message<ga::no_result>([] {
              return ga::maximize(ga_of_50, [](auto) { return not_a_number; }, {.generations = 1});
          }) == "there is no result: all 100 evaluations gave NaN");
}

TEST_CASE("an exception from the fitness function propagates, and completed evaluations are kept") {
    struct user_error {};
    const int threads = GENERATE(1, 4);
    std::atomic<std::uint64_t> call_count = 0;
    const auto throw_once = [&](ga::bit_view genome) {
        return ++call_count == 20 ? throw user_error{} : genome.count();
    };
    ga::engine state{ga_of_50, ga::goal::maximize, 1};
    CHECK_THROWS_AS(ga::run(state, throw_once, {.threads = threads}), user_error);
    CHECK(state.evaluations() == call_count - 1);
    CHECK(ga::run(state, throw_once, {.generations = 9}).best ==
          ga::maximize(ga_of_50, ones, {.seed = 1, .generations = 9}).best);
}

TEST_CASE("noisy fitness has one history on any number of threads") {
    const ga::problems::noisy_quartic problem{300};
    const auto record_means = [&](int threads) {
        std::vector<double> means;
        ga::minimize(ga::simple_ga(ga::gray_coded(problem.domain(), 12)), problem,
                     {.seed = 1, .generations = 30, .threads = threads},
                     [&](const auto& run) { means.push_back(run.statistics().mean); });
        return means;
    };
    CHECK(record_means(1).size() == 31);
    CHECK(record_means(2) == record_means(1));
    CHECK(record_means(7) == record_means(1));

    std::set<std::uint64_t> draws;
    ga::minimize(ga_of_50, [&](auto, ga::rng& random) { return draws.insert(random()).second; },
                 {.generations = 9});
    CHECK(draws.size() == 500 + 50);  // the generations, and the estimation of the result
}

TEST_CASE("a batch fitness gets whole batches, and gives the same run") {
    std::vector<std::size_t> sizes;
    const auto evaluate_batch = [&](auto genomes, std::span<double> scores) {
        sizes.push_back(genomes.size());
        std::transform(genomes.begin(), genomes.end(), scores.begin(), ones);
    };
    const ga::run_options options{.seed = 1, .evaluations = 120};
    CHECK(ga::maximize(ga_of_50, ga::batch{evaluate_batch}, options).best ==
          ga::maximize(ga_of_50, ones, options).best);
    CHECK(sizes == std::vector<std::size_t>{50, 50, 20});
    sizes.clear();
    ga::maximize(ga_of_50, ga::batch{evaluate_batch, 32}, options);
    CHECK(sizes == std::vector<std::size_t>{32, 18, 32, 18, 20});
}

TEST_CASE("with all defaults, a run converges and prints its result") {
    const ga::problems::rosenbrock problem;
    const auto result = ga::minimize(ga::gray_coded(problem.domain(), 20), problem, {.seed = 1});
    CHECK(result.fitness < 0.01);
    CHECK(problem(result.best) == result.fitness);
    CHECK(fmt::format("{}", result)
              .starts_with(fmt::format("fitness      {}\nbest         [{}, {}]\n", result.fitness,
                                       result.best[0], result.best[1])));
    CHECK(ga::maximize(ga::bits{100}, ones, {.seed = 1}).fitness == 100);
    CHECK(ga::random_seed() != ga::random_seed());
}
