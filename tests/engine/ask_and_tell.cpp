#include "support/testing.hpp"

#include <array>
#include <cmath>
#include <numeric>

TEST_CASE("maximize is a loop over ask and tell") {
    const auto recipe = ga::simple_ga(ga::bits{70}).population(31).elites(4);
    ga::engine run{recipe, ga::goal::maximize, 7};
    for (int step = 0; step <= 20; ++step) {
        std::vector<std::size_t> scores;
        for (const auto genome : run.ask()) {
            scores.push_back(genome.count());
        }
        run.tell(scores);
    }
    const auto manual_result = run.result();
    const auto run_result = ga::maximize(recipe, ones, {.seed = 7, .generations = 20});
    CHECK(manual_result.best == run_result.best);
    CHECK(manual_result.generations == 20);
    CHECK(manual_result.evaluations == 31 + 20 * 27);
    CHECK(run_result.evaluations == manual_result.evaluations);
    CHECK(manual_result.reason == ga::stop_reason::none);
}

TEST_CASE("NaN ranks last in every order, and is counted") {
    std::array<std::size_t, 4> order{0, 1, 2, 3};
    const std::array<double, 4> values{not_a_number, 1, 2, 3};
    do {
        for (const ga::goal direction : {ga::goal::minimize, ga::goal::maximize}) {
            ga::engine run{ga::simple_ga(ga::bits{8}).population(4), direction, 1};
            run.tell({values[order[0]], values[order[1]], values[order[2]], values[order[3]]});
            CHECK(run.result().fitness == (direction == ga::goal::maximize ? 3 : 1));
            CHECK(run.result().failed == 1);
        }
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("scores told in any order give the same run") {
    const auto recipe = ga::simple_ga(ga::bits{12}).population(9);
    ga::engine shuffled{recipe, ga::goal::maximize, 3};
    ga::rng random{1};
    for (int step = 0; step <= 5; ++step) {
        const auto genomes = shuffled.ask();
        std::vector<std::size_t> order(genomes.size());
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
        for (const std::size_t i : order) {
            shuffled.tell(i, std::array{genomes[i].count() / 3});
        }
    }
    const auto expected = ga::maximize(recipe, [](auto genome) { return genome.count() / 3; },
                                       {.seed = 3, .generations = 5});
    CHECK(shuffled.result().best == expected.best);
    CHECK(shuffled.result().evaluations == expected.evaluations);
}

TEST_CASE("misuse of tell is rejected, and leaves the state unchanged") {
    ga::engine run{ga::simple_ga(ga::bits{8}).population(3), ga::goal::maximize, 1};
    CHECK(get_exception_message<ga::no_result>([&] { return run.result(); }) ==
          "there is no result before the first evaluation");
    CHECK_REFUSED("tell has 2 scores, but must have 3", run.tell({1, 2}));
    CHECK_REFUSED("2 scores from position 2", run.tell(2, {1, 2}));
    run.tell(0, {5});
    CHECK_REFUSED("position 0, which already has one", run.tell(0, {6}));
    CHECK(run.ask().size() == 2);
    run.tell({1, 2});
    CHECK_REFUSED("call ask first", run.tell({1, 2, 3}));
    CHECK(run.result().fitness == 5);
    CHECK(run.result().evaluations == 3);
}

TEST_CASE("the views of a coded batch all stay valid until tell") {
    const auto space = ga::gray_coded(ga::reals{40, -1, 1}, 20);
    ga::engine run{ga::simple_ga(space).population(300), ga::goal::minimize, 1};
    const auto batch = run.ask();
    const std::vector<std::span<const double>> views(batch.begin(), batch.end());
    CHECK(run.population().size() == 300);
    for (std::size_t i = 0; i < views.size(); ++i) {
        REQUIRE(std::vector(views[i].begin(), views[i].end()) == space.decode(run.batch()[i]));
    }
}

TEST_CASE("a copy of an engine continues as the original does") {
    ga::engine original{ga::simple_ga(ga::bits{200}).selection(ga::roulette{ga::window_scaling{4}}),
                        ga::goal::maximize, 5};
    ga::run(original, ones, {.evaluations = 1234});
    auto copy = original;
    const auto expected = ga::run(original, ones, {.generations = 30});
    CHECK(ga::run(copy, ones, {.generations = 30}).best == expected.best);
    CHECK_REFUSED("the resumed engine has seed 5", ga::run(copy, ones, {.seed = 6}));
}

TEST_CASE("the views of a coded batch keep their contents when a part is told") {
    ga::engine run{ga::simple_ga(ga::gray_coded(ga::reals{1, 0, 100}, 12)).population(6),
                   ga::goal::maximize, 1};
    const auto views = run.ask();
    std::vector<double> values;
    for (const auto genome : views) {
        values.push_back(genome[0]);
    }
    for (std::size_t i = 0; i < views.size(); ++i) {
        REQUIRE(run.ask()[0][0] == values[i]);
        REQUIRE(views[i][0] == values[i]);
        run.tell(i, {views[i][0]});
    }
    CHECK(run.result().best[0] == run.result().fitness);
}
