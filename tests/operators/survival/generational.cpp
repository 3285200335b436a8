#include "support/testing.hpp"

TEST_CASE("elites survive in rank order, and win ties against children") {
    ga::engine run{ga::simple_ga(ga::bits{64}).population(5).elites(2).mutation(ga::bit_flip{0.5}),
                   ga::goal::maximize, 1};
    const ga::bit_string best{run.ask()[3]};
    const ga::bit_string second{run.ask()[1]};
    run.tell({1, 7, not_a_number, 9, 7});
    for (int generation = 0; generation < 3; ++generation) {
        REQUIRE(run.ask().size() == 3);
        run.tell({7, 7, 7});
        CHECK(run.population().size() == 5);
        CHECK(run.population()[0] == best);
        CHECK(run.population()[1] == second);
    }
}

TEST_CASE("the best fitness never worsens with an elite, and does without one") {
    const auto count_regressions = [](int elites) {
        const auto recipe = ga::simple_ga(ga::bits{50})
                                .population(10)
                                .elites(elites)
                                .crossover(ga::uniform{}, 1)
                                .mutation(ga::bit_flip{0.5});
        int count = 0;
        double previous_best = 0;
        ga::maximize(recipe, ones, {.seed = 2, .generations = 100}, [&](const auto& run) {
            count += run.statistics().best < previous_best ? 1 : 0;
            previous_best = run.statistics().best;
        });
        return count;
    };
    CHECK(count_regressions(1) == 0);
    CHECK(count_regressions(0) > 0);
}
