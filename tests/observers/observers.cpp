#include "support/driving.hpp"

#include <antiphase/watch.hpp>

#include <csignal>
#include <cstdio>

namespace {

const auto observed_ga = ga::simple_ga(ga::bits{20}).population(10);

}  // namespace

TEST_CASE("on-line and off-line performance are the means of all values and of the best so far") {
    const std::vector<double> values{4, not_a_number, 6, 2, 3};
    std::size_t call_count = 0;
    ga::performance metrics;
    ga::minimize(
        observed_ga.population(2), [&](auto) { return values.at(call_count++); },
        {.evaluations = 5}, metrics);
    CHECK(metrics.online() == Approx(15.0 / 4));
    CHECK(metrics.offline() == Approx((4 + 4 + 4 + 2 + 2) / 5.0));
}

TEST_CASE("a history has a correct row for each generation, and does not change the run") {
    ga::history log;
    const auto result =
        ga::maximize(observed_ga, ones, {.seed = 1, .generations = 8}, log, [&](const auto& run) {
            double distance_sum = 0;
            for (const ga::bit_view a : run.population()) {
                for (const ga::bit_view b : run.population()) {
                    distance_sum += static_cast<double>(ga::hamming_distance(a, b));
                }
            }
            const ga::history::row& row = log.rows().back();
            CHECK(row.diversity == Approx(distance_sum / 90 / 20));
            CHECK((row.mean == run.statistics().mean && row.sd == run.statistics().sd &&
                   row.length == 20));
            CHECK(row.generation + 1 == log.rows().size());
        });
    CHECK(result.best == ga::maximize(observed_ga, ones, {.seed = 1, .generations = 8}).best);
    CHECK(log.rows().back().best_ever == result.fitness);
    CHECK(log.operators() == std::vector<std::string>{"crossover", "mutation"});
}

TEST_CASE("each operator has its own success rate, and its name is escaped in CSV") {
    const auto make_bit_setter = [](bool value) {
        return
            [value](ga::bit_span genome, ga::rng& random) { genome.set(random.below(20U), value); };
    };
    ga::history log;
    const auto recipe = observed_ga.population(100).crossover_rate(0).mutation(
        ga::one_of{ga::weighted{1, log.track("=up", make_bit_setter(true))},
                   ga::weighted{1, log.track("a,\"b", make_bit_setter(false))}});
    ga::maximize(recipe, ones, {.seed = 1, .generations = 1}, log);
    const std::vector<double>& success = log.rows()[1].success;
    CHECK((success[0] == 1 && success[1] == 0 && std::isnan(success[2]) && success[3] > 0 &&
           success[3] < 1));

    const temporary_directory directory;
    log.write_csv(directory / "log.csv");
    CHECK(read_file(directory / "log.csv")
              .starts_with("generation,evaluations,best_ever,best,mean,sd,diversity,length,'=up_"
                           "success,\"a,\"\"b_success\","
                           "crossover_success,mutation_success\n0,100,"));
    CHECK(log.csv().find(",20,,,,\n1,200,") != std::string::npos);
}

TEST_CASE("progress that is not written to a terminal has no control characters") {
    const temporary_directory directory;
    std::FILE* const file = std::fopen((directory / "progress").c_str(), "w");
    ga::maximize(
        observed_ga, [](auto) { return 7; }, {.evaluations = 30}, ga::progress_line{file, 0});
    std::fclose(file);
    const std::string text = read_file(directory / "progress");
    CHECK(text.starts_with("generation 0  best 7  "));
    CHECK(text.find("generation 2  best 7  30 evaluations  ") != std::string::npos);
    CHECK(text.find(" left\n") != std::string::npos);
    CHECK(text.find_first_of("\r\x1b") == std::string::npos);
}

TEST_CASE("Ctrl-C ends a run after the current evaluation, and the handler is restored") {
    const auto previous_handler = std::signal(SIGINT, SIG_IGN);
    {
        const ga::ctrl_c stop;
        int call_count = 0;
        const auto result = ga::maximize(
            observed_ga, [&](auto) { return ++call_count == 25 ? std::raise(SIGINT) : call_count; },
            {.stop = &stop});
        CHECK((result.reason == ga::stop_reason::request && result.evaluations == 25 &&
               result.fitness == 24));
    }
    CHECK(std::signal(SIGINT, previous_handler) == SIG_IGN);
}
