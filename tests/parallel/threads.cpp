// Its own program, so that it can also be built with the thread sanitizer.
#include "support/driving.hpp"

#include <antiphase/islands.hpp>

#include <atomic>
#include <chrono>
#include <thread>

namespace {

/// An executor that starts a thread for each task.
struct thread_per_task_executor {
    int run_count = 0;

    static std::size_t concurrency() { return 3; }
    void run(std::size_t n, const ga::executor_task& task) {
        ++run_count;
        std::vector<std::thread> threads;
        threads.reserve(n);
        for (std::size_t i = 0; i < n; ++i) {
            threads.emplace_back(task, i);
        }
        std::ranges::for_each(threads, &std::thread::join);
    }
};

const auto variable_time_fitness = [](const auto& genome, ga::rng& random) {
    std::this_thread::sleep_for(std::chrono::microseconds{random.below(40)});
    return hash_fitness(genome) + random.unit();
};

std::vector<std::uint64_t> record_run(const auto& recipe, const auto& fitness,
                                      ga::run_options options) {
    std::vector<std::uint64_t> trace;
    options.seed = 1;
    options.generations = 12;
    const auto result = ga::maximize(recipe, fitness, options, [&](const auto& run) {
        trace.push_back(ga::detail::compute_hash(run.genotypes()));
    });
    trace.insert(trace.end(),
                 {result.evaluations, result.failed, ga::detail::compute_hash(result.best)});
    return trace;
}

void check_thread_independence(const auto& recipe, const auto& fitness) {
    const auto serial_trace = record_run(recipe, fitness, {});
    CHECK(record_run(recipe, fitness, {.threads = 2}) == serial_trace);
    CHECK(record_run(recipe, fitness, {.threads = 7}) == serial_trace);
    thread_per_task_executor executor;
    CHECK(record_run(recipe, fitness, {.executor = executor}) == serial_trace);
    CHECK(executor.run_count > 0);
}

const auto threaded_ga = ga::simple_ga(ga::bits{50}).population(12);

}  // namespace

TEST_CASE("a run is the same on any threads, with noise, delays, islands and retries") {
    check_thread_independence(ga::islands(4, threaded_ga).migration(3), variable_time_fitness);
    const auto failing = [](ga::bit_view genome, ga::rng& random) {
        return random.chance(0.3) ? throw std::runtime_error{"crash"}
                                  : variable_time_fitness(genome, random);
    };
    check_thread_independence(threaded_ga, ga::guarded{failing, ga::on_failure::worst, 1});
}

TEST_CASE("a run is the same when threads also generate the offspring") {
    check_thread_independence(ga::simple_ga(ga::permutations{1500}).population(41), hash_fitness);
    check_thread_independence(ga::simple_ga(ga::reals{1000, 0, 1}).population(41), hash_fitness);
}

TEST_CASE("threads share the work, and a slow evaluation blocks only its own thread") {
    // The first call returns only when all the others of its batch have been made.
    std::atomic<int> call_count = 0;
    const auto blocking_fitness = [&](auto) {
        for (const bool first = call_count++ == 0; first && call_count < 12;) {
            std::this_thread::yield();
        }
        return 0;
    };
    CHECK(
        ga::maximize(threaded_ga, blocking_fitness, {.generations = 0, .threads = 2}).evaluations ==
        12);
}

TEST_CASE("a run inside a fitness function does not wait for the outer run") {
    const auto inner = [](ga::bit_view genome) {
        return ga::maximize(threaded_ga, hash_fitness,
                            {.seed = genome.count(), .generations = 2, .threads = 3})
            .fitness;
    };
    CHECK(record_run(threaded_ga, inner, {.threads = 3}) == record_run(threaded_ga, inner, {}));
}

TEST_CASE("another thread can stop a run") {
    ga::stop_request stop;
    std::atomic<int> call_count = 0;
    std::thread stopping_thread{[&] {
        while (call_count < 100) {
            std::this_thread::yield();
        }
        stop.request();
    }};
    const auto result = ga::maximize(threaded_ga, [&](auto) { return ++call_count; },
                                     {.generations = 1e15, .threads = 2, .stop = &stop});
    stopping_thread.join();
    CHECK(result.reason == ga::stop_reason::request);
    CHECK(result.fitness == call_count);
}
