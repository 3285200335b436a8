#include "support/real_problems.hpp"

#include <cmath>
#include <cstdint>

namespace {

const auto noisy_sphere = [](std::span<const double> x, ga::rng& random) {
    return shifted_sphere(x) + random.normal();
};

const auto noisy_ones = [](ga::bit_view genome, ga::rng& random) {
    return static_cast<double>(genome.count()) + 3 * random.normal();
};

}  // namespace

TEST_CASE("a noisy result is unbiased, and its standard error is right") {
    constexpr int run_count = 60;
    double z_sum = 0;
    double z_squares = 0;
    for (int seed = 1; seed <= run_count; ++seed) {
        const auto result =
            ga::maximize(ga::bits{40}, noisy_ones, {.seed = seed, .evaluations = 2000});
        REQUIRE(result.evaluations == 2000);
        const double z =
            (result.fitness - static_cast<double>(result.best.count())) / result.standard_error;
        z_sum += z;
        z_squares += z * z;
    }
    CHECK(std::abs(z_sum) / std::sqrt(run_count) < 4);
    CHECK((z_squares / run_count > 0.4 && z_squares / run_count < 2));
}

TEST_CASE("repeated evaluation finds a better genome than the luckiest sample") {
    double lucky_sum = 0;
    double selected_sum = 0;
    for (int seed = 1; seed <= 20; ++seed) {
        double lucky_value = infinity;
        double lucky_truth = 0;
        const auto recording = [&](std::span<const double> x, ga::rng& random) {
            const double value = noisy_sphere(x, random);
            lucky_truth = value < lucky_value ? shifted_sphere(x) : lucky_truth;
            lucky_value = std::min(lucky_value, value);
            return value;
        };
        const auto result = ga::minimize(ga::random_search(ga::reals{2, -2, 3}), recording,
                                         {.seed = seed, .evaluations = 5000});
        lucky_sum += lucky_truth;
        selected_sum += shifted_sphere(result.best);
    }
    CHECK(selected_sum < 0.7 * lucky_sum);
}

TEST_CASE("a noisy run has an estimate under every limit, and a lucky sample is not a target") {
    const auto check = [](const ga::run_options& options, ga::stop_reason reason) {
        const auto result = ga::maximize(ga::bits{40}, noisy_ones, options);
        CHECK(result.reason == reason);
        CHECK(std::abs(result.fitness - static_cast<double>(result.best.count())) <
              5 * result.standard_error);
        return result;
    };
    check({.seed = 1, .generations = 20}, ga::stop_reason::generations);
    check({.seed = 1, .stagnation = 10}, ga::stop_reason::stagnation);
    check({.seed = 1, .evaluations = 3000, .max_pending = 30}, ga::stop_reason::evaluations);
    check({.seed = 1, .evaluations = 9000, .target = 44}, ga::stop_reason::evaluations);
    CHECK(check({.seed = 1, .target = 36}, ga::stop_reason::target).fitness >= 36);
}

TEST_CASE("an engine that expects noise estimates its result within the planned budget") {
    const auto recipe = ga::default_recipe<ga::noise::present>(ga::bits{40});
    ga::rng random{1};
    ga::engine by_batches{recipe, ga::goal::maximize, 1, {.evaluations = 3000}};
    auto by_candidates = by_batches;
    while (by_batches.evaluations() < 3000) {
        std::vector<double> values;
        for (const ga::bit_view genome : by_batches.ask()) {
            values.push_back(noisy_ones(genome, random));
        }
        by_batches.tell(values);
        REQUIRE(
            (by_batches.evaluations() > 2700 || std::isnan(by_batches.result().standard_error)));
    }
    while (const auto candidate = by_candidates.ask_candidate()) {
        by_candidates.tell_candidate(candidate->id, noisy_ones(candidate->genome, random));
    }
    for (const auto& result : {by_batches.result(), by_candidates.result()}) {
        CHECK(result.evaluations == 3000);
        CHECK(std::abs(result.fitness - static_cast<double>(result.best.count())) <
              5 * result.standard_error);
    }
}

TEST_CASE("no value of a noisy function is reused, and a deterministic result has no error") {
    const auto recipe = ga::reuse_unchanged(ga::cached(ga::simple_ga(ga::bits{2})));
    CHECK(ga::maximize(recipe, noisy_ones, {.evaluations = 500}).evaluations == 500);
    CHECK(ga::maximize(recipe, ones, {.generations = 2}).standard_error == 0);
}

TEST_CASE("the estimation waits for the pending candidates of the search") {
    const auto recipe = ga::default_recipe<ga::noise::present>(ga::reals{3, -4, 5});
    ga::engine run{recipe, ga::goal::minimize, 1, {.evaluations = 200}};
    double min_value = HUGE_VAL;
    while (run.evaluations() < 200) {
        while (run.ask_candidate()) {
        }
        for (const auto& [id, genome] : run.get_pending_candidates()) {
            min_value = std::min(min_value, shifted_sphere(genome));
            run.tell_candidate(id, shifted_sphere(genome));
        }
    }
    CHECK(run.result().standard_error == 0);
    CHECK(run.result().fitness == min_value);
}

TEST_CASE("cancellations at the end of an estimation do not discard its samples") {
    const auto recipe = ga::default_recipe<ga::noise::present>(ga::reals{3, -4, 5});
    ga::engine run{recipe, ga::goal::minimize, 1, {.evaluations = 400}};
    ga::rng random{2};
    for (int cancel_count = 0; const auto candidate = run.ask_candidate();) {
        if (run.evaluations() == 398 && cancel_count++ < 2) {
            run.cancel_candidate(candidate->id);
        } else {
            run.tell_candidate(candidate->id, noisy_sphere(candidate->genome, random));
        }
    }
    CHECK(run.evaluations() == 400);
    CHECK(run.result().standard_error < 1);
}
