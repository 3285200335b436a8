#include "support/algorithms.hpp"
#include "support/driving.hpp"

#include <array>
#include <set>

namespace {

const ga::reals candidate_space{4, -4, 5};

/// Keeps up to `window` candidates pending, and tells a random one of them each time.
void drive_in_random_order(auto& run, std::size_t window, const auto& fitness) {
    std::vector<typename std::remove_reference_t<decltype(run)>::candidate_type> pending;
    for (ga::rng random{5};;) {
        while (pending.size() < window) {
            auto candidate = run.ask_candidate();
            if (!candidate) {
                break;
            }
            pending.push_back(*candidate);
        }
        if (pending.empty()) {
            return;
        }
        std::swap(pending[random.below(pending.size())], pending.back());
        run.tell_candidate(pending.back().id, fitness(pending.back().genome));
        pending.pop_back();
    }
}

}  // namespace

TEST_CASE("one candidate at a time gives the run of batches") {
    for (const auto& [name, recipe] : list_real_algorithms(candidate_space)) {
        CAPTURE(name);
        ga::engine run{recipe, ga::goal::minimize, 7, {.evaluations = 150}};
        drive_in_random_order(run, 1, shifted_sphere);
        CHECK(to_string(run.result(ga::stop_reason::evaluations)) ==
              to_string(ga::minimize(recipe, shifted_sphere, {.seed = 7, .evaluations = 150})));
    }
}

TEST_CASE(
    "every algorithm has dozens of distinct candidates pending, and learns from late results") {
    for (const auto& [name, recipe] : list_real_algorithms(candidate_space)) {
        CAPTURE(name);
        const std::uint64_t budget = name == "surrogate search" ? 300 : 3000;
        ga::engine run{recipe, ga::goal::minimize, 7, {.evaluations = budget}};
        std::set<std::vector<double>> genomes;
        auto copy = run;
        for (int i = 0; i < 64; ++i) {
            genomes.insert(copy.ask_candidate().value().genome);
        }
        CHECK(genomes.size() == 64);
        double best = infinity;
        drive_in_random_order(run, 48, [&](const std::vector<double>& x) {
            best = std::min(best, shifted_sphere(x));
            return shifted_sphere(x);
        });
        CHECK(run.evaluations() == budget);
        CHECK((run.result().fitness == best && shifted_sphere(run.result().best) == best));
        // Random search reaches 0.1 in 3,000 evaluations with a probability of 2%.
        CHECK((name == "random search" || best < 0.1));
    }
}

TEST_CASE(
    "an unknown or repeated identifier throws, and a cancelled candidate returns its budget") {
    ga::engine run{ga::cma_es(candidate_space), ga::goal::minimize, 1, {.evaluations = 3}};
    const std::array candidates{*run.ask_candidate(), *run.ask_candidate(), *run.ask_candidate()};
    CHECK_FALSE(run.ask_candidate());
    CHECK_REFUSED("candidate 9 was never returned", run.tell_candidate(9, 1));
    CHECK_REFUSED("but 3 are pending", run.ask());
    CHECK_REFUSED("call ask first", run.tell(0, {1}));
    run.tell_candidate(candidates[2].id, 5);
    run.cancel_candidate(candidates[0].id);
    CHECK_REFUSED("was already told or cancelled", run.tell_candidate(candidates[2].id, 1));
    CHECK_REFUSED("was already told or cancelled", run.cancel_candidate(candidates[0].id));
    CHECK(run.ask_candidate().value().id == 3);
    CHECK_FALSE(run.ask_candidate());
    CHECK(run.get_pending_candidates().size() == 2);
    CHECK((run.evaluations() == 1 && run.failed() == 0));
    CHECK(run.result().best == candidates[2].genome);
}

TEST_CASE("a synchronous optimizer waits for its batch, and is not blocked by a cancellation") {
    ga::engine run{make_user_recipe<false>(candidate_space), ga::goal::minimize, 1};
    while (run.ask_candidate()) {
    }
    const auto pending = run.get_pending_candidates();
    REQUIRE(pending.size() == 5);
    run.cancel_candidate(pending[0].id);
    for (const auto& [id, genome] : std::span{pending}.subspan(1)) {
        CHECK_FALSE(run.ask_candidate());
        run.tell_candidate(id, shifted_sphere(genome));
    }
    CHECK((run.ask_candidate() && run.evaluations() == 4));
}

TEST_CASE("the default never has one genome pending twice, and ends when its space is exhausted") {
    ga::engine run{ga::default_recipe(ga::integers{2, 0, 5}), ga::goal::minimize, 1};
    std::multiset<std::vector<int>> genomes;
    drive_in_random_order(run, 20, [&](const std::vector<int>& x) {
        genomes.insert(x);
        return x[0] + x[1];
    });
    CHECK(genomes.size() == 36);
    CHECK(std::set(genomes.begin(), genomes.end()).size() == 36);
}

TEST_CASE("batches and candidates can alternate, and a run completes those that are pending") {
    ga::engine run{ga::simple_ga(ga::bits{40}).population(10), ga::goal::maximize, 1};
    run.tell(0, {1, 2});
    for (int i = 0; i < 25; ++i) {
        const auto candidate = run.ask_candidate().value();
        if (i % 2 == 0) {
            run.tell_candidate(candidate.id, ones(candidate.genome));
        }
    }
    std::uint64_t call_count = 0;
    ga::run(run, [&](ga::bit_view genome) { return ++call_count, genome.count(); },
            {.evaluations = 100});
    CHECK((call_count == 100 - 15 && run.get_pending_candidates().empty()));
    CHECK_FALSE(run.ask().empty());
}

TEST_CASE("an observation can be the result, guides every algorithm, and is not counted") {
    const std::vector<double> near_optimum(4, 1.01);
    for (const auto& [name, recipe] : list_real_algorithms(candidate_space)) {
        for (const std::uint64_t delay : {0U, 30U}) {
            CAPTURE(name, delay);
            ga::engine run{recipe, ga::goal::minimize, 1, {.evaluations = 120}};
            double nearest = infinity;
            while (const auto candidate =
                       (run.evaluations() == delay ? run.add_observation(near_optimum, 0.0004)
                                                   : void(),
                        run.ask_candidate())) {
                // A mutant of the observation shares some of its genes, or is close to it.
                const auto& x = candidate->genome;
                nearest =
                    std::min(nearest, std::ranges::count(x, 1.01) > 0 ? 0 : shifted_sphere(x));
                run.tell_candidate(candidate->id, shifted_sphere(x));
            }
            CHECK((run.evaluations() == 120 && run.result().fitness <= 0.0004));
            CHECK((name == "random search" || nearest < 2));
        }
    }
}

TEST_CASE("observations are validated, replace initial genomes, and are not evaluated again") {
    ga::engine run{ga::simple_ga(ga::integers{1, 0, 9}).population(4), ga::goal::maximize, 1};
    CHECK_THROWS_AS(run.add_observation({12}, 1), ga::invalid_setting);
    run.add_observation({7}, ga::constrained{7.0}.at_most(1, 2));
    CHECK((run.result().best == std::vector{7} && run.evaluations() == 0));
    CHECK(run.ask().size() == 3);

    ga::engine cached{ga::default_recipe(ga::bits{3}), ga::goal::maximize, 1};
    cached.add_observation(ga::bit_string{"111"}, 3);
    drive_in_random_order(cached, 1, ones);
    CHECK(cached.evaluations() == 7);
}

TEST_CASE("candidates and observations have several objectives") {
    ga::engine run{ga::nsga2(ga::reals{1, 0, 1}).population(8),
                   ga::goals{ga::goal::minimize},
                   1,
                   {.evaluations = 200}};
    run.add_observation({0.5}, std::pair{-1, 5});
    drive_in_random_order(run, 20,
                          [](const std::vector<double>& x) { return std::array{x[0], 1 - x[0]}; });
    const auto result = run.result();
    CHECK(result.front.size() >= 8);
    CHECK(result.front[0].objectives == std::vector{-1.0, 5.0});
    CHECK_REFUSED("has 3 objectives, but must have 2", run.add_observation({0.5}, {1, 2, 3}));
}

TEST_CASE("the front has true objectives while a replaced initial population is pending") {
    const auto objectives = [](const std::vector<double>& x) { return std::vector{x[0], -x[0]}; };
    ga::engine run{ga::nsga2(candidate_space).population(6), ga::goals{ga::goal::minimize}, 7};
    for (int i = 0; i < 7; ++i) {
        const auto candidate = run.ask_candidate().value();
        if (i < 4) {
            run.tell_candidate(candidate.id, objectives(candidate.genome));
        }
    }
    const auto result = run.result();
    CHECK(result.front.size() == 4);
    for (const auto& [genome, values] : result.front) {
        CHECK(values == objectives(genome));
    }
}

TEST_CASE("an observation is not overwritten by the survivors that are evaluated again") {
    const auto recipe = ga::reevaluate_survivors(ga::differential_evolution(candidate_space));
    for (int observation_step = 1; observation_step <= 4; ++observation_step) {
        CAPTURE(observation_step);
        ga::engine run{recipe, ga::goal::minimize, 7};
        for (int step = 0; step < observation_step + 2; ++step) {
            if (step == observation_step) {
                run.add_observation({1, 1, 1, 1}, 0.0);
            }
            run_step(run, shifted_sphere);
        }
        CHECK(run.statistics().best == 0);
    }
}
