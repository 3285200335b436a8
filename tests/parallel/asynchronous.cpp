#include "support/driving.hpp"
#include "support/real_problems.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/watch.hpp>

#include <atomic>
#include <chrono>
#include <latch>
#include <thread>

namespace {

const auto asynchronous_recipe = ga::default_recipe(ga::reals{4, -4, 5});

/// A sphere whose duration varies with the genome, so that results arrive out of order.
struct uneven_sphere {
    std::atomic<std::uint64_t>* call_count;

    double operator()(std::span<const double> x) const {
        ++*call_count;
        std::this_thread::sleep_for(std::chrono::microseconds{ga::detail::compute_hash(x) % 300});
        return shifted_sphere(x);
    }
};

/// Runs its tasks on `thread_count` threads, or one after another if that is 0.
struct test_executor {
    std::size_t thread_count;

    static std::size_t concurrency() { return 4; }

    void run(std::size_t task_count, const ga::executor_task& task) const {
        std::vector<std::jthread> threads;
        for (std::size_t i = 0; i < task_count; ++i) {
            if (thread_count == 0) {
                task(i);
            } else {
                threads.emplace_back(task, i);
            }
        }
    }
};

}  // namespace

TEST_CASE("the seed and max_pending fix the run under every limit, on any workers") {
    std::atomic<std::uint64_t> call_count = 0;
    const test_executor parallel_executor{4};
    const test_executor serial_executor{0};
    for (ga::run_options options :
         {ga::run_options{.evaluations = 400}, ga::run_options{.generations = 3},
          ga::run_options{.target = 0.01}}) {
        options.seed = 7;
        options.max_pending = 16;
        const auto describe_run = [&](int thread_count, ga::executor_ref executor = {}) {
            options.threads = thread_count;
            options.executor = executor;
            call_count = 0;
            ga::history history;
            const auto result =
                ga::minimize(asynchronous_recipe, uneven_sphere{&call_count}, options, history);
            CHECK(result.evaluations == call_count);
            return to_string(result) + history.csv();
        };
        const std::string expected = describe_run(1);
        CHECK(describe_run(3) == expected);
        CHECK(describe_run(32) == expected);
        CHECK(describe_run(1, parallel_executor) == expected);
        CHECK(describe_run(1, serial_executor) == expected);
    }
}

TEST_CASE("all workers evaluate at once, although the algorithm has one candidate in a batch") {
    constexpr int thread_count = 12;
    for (const auto ordering : {ga::result_order::identifier, ga::result_order::completion}) {
        std::latch all_started{thread_count};
        std::atomic<int> call_count = 0;
        const auto fitness = [&](std::span<const double> x) {
            if (const int call = call_count++; call >= 50 && call < 50 + thread_count) {
                all_started.arrive_and_wait();
            }
            return shifted_sphere(x);
        };
        const auto result = ga::minimize(ga::hill_climbing(ga::reals{4, -4, 5}), fitness,
                                         {.evaluations = 200,
                                          .threads = thread_count,
                                          .max_pending = 100,
                                          .ordering = ordering});
        CHECK((result.evaluations == 200 && call_count == 200));
    }
}

TEST_CASE("in completion order, one slow evaluation does not hold up the others") {
    std::atomic<int> call_count = 0;
    std::latch others_finished{1};
    const auto fitness = [&](std::span<const double> x) {
        const int call = call_count++;
        if (call == 0) {
            others_finished.wait();
        } else if (call == 299) {
            others_finished.count_down();
        }
        return shifted_sphere(x);
    };
    const auto result =
        ga::minimize(asynchronous_recipe, fitness,
                     {.evaluations = 300, .threads = 2, .ordering = ga::result_order::completion});
    CHECK((result.evaluations == 300 && result.fitness < 1));
}

TEST_CASE("an interrupted asynchronous run loses no evaluation, and continues identically") {
    const temporary_directory directory;
    std::atomic<std::uint64_t> call_count = 0;
    const uneven_sphere sphere{&call_count};
    ga::run_options options{.seed = 3, .evaluations = 300, .threads = 4, .max_pending = 16};
    const auto expected = ga::minimize(asynchronous_recipe, sphere, options);
    call_count = 0;

    std::atomic<bool> has_thrown = false;
    ga::stop_request stop;
    const auto interrupting = [&](std::span<const double> x) {
        if (call_count >= 50 && !has_thrown.exchange(true)) {
            throw std::runtime_error{"crash"};
        }
        if (call_count >= 150) {
            stop.request();
        }
        return sphere(x);
    };
    const auto resume = [&] {
        return ga::minimize(asynchronous_recipe, interrupting, options,
                            ga::checkpoint{directory / "run"});
    };
    CHECK_THROWS_WITH(resume(), "crash");
    options.stop = &stop;
    const auto stopped = resume();
    CHECK(stopped.reason == ga::stop_reason::request);
    CHECK(stopped.evaluations + stopped.verification_evaluations == call_count);
    options.stop = nullptr;
    const auto result = resume();
    CHECK((result.best == expected.best && result.evaluations == 300));
    CHECK(call_count == 300 + stopped.verification_evaluations + result.verification_evaluations);
}

TEST_CASE("an asynchronous run checks its options and respects a time limit of zero") {
    CHECK_REFUSED("max_pending is 0,",
                  ga::minimize(asynchronous_recipe, shifted_sphere, {.max_pending = 0}));
    const auto result = ga::minimize(asynchronous_recipe, shifted_sphere,
                                     {.time = 0, .threads = 2, .max_pending = 8});
    CHECK((result.reason == ga::stop_reason::time && result.evaluations == 1));
}

TEST_CASE("candidates that were pending before a run do not exceed its budget") {
    ga::engine run{ga::simple_ga(ga::reals{3, -4, 5}).population(5), ga::goal::minimize, 1};
    for (int i = 0; i < 40; ++i) {
        REQUIRE(run.ask_candidate());
    }
    std::atomic<std::uint64_t> call_count = 0;
    const auto fitness = [&](std::span<const double> x) { return ++call_count, x[0]; };
    // The target ends the run after one batch, and it then evaluates the queued candidates.
    const auto result =
        ga::run(run, fitness, {.evaluations = 10, .target = 5, .threads = 3, .max_pending = 40});
    CHECK(result.evaluations == 10);
    CHECK(call_count == 10);
}

TEST_CASE("the candidate interface does not repeat an evaluation that a run has received") {
    ga::engine state{ga::simple_ga(ga::bits{40}).population(10), ga::goal::maximize, 3};
    std::uint64_t call_count = 0;
    const auto fitness = [&](ga::bit_view genome) { return ++call_count, genome.count(); };
    ga::run(state, fitness, {.generations = 3, .max_pending = 8});
    REQUIRE(call_count > state.evaluations());

    CHECK(state.get_pending_candidates().empty());
    CHECK(state.ask_candidate().has_value());
    CHECK(state.evaluations() == call_count);
}
