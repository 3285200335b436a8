#include "support/driving.hpp"

#include <antiphase/islands.hpp>

namespace {

const auto island_ga = ga::simple_ga(ga::bits{40}).population(6).elites(1);

/// Marks with `x` each of four islands without variation that has the best genome of the first
/// island after `migration_count` migrations.
std::string map_spread(int migration_count, const auto& apply_topology) {
    const auto static_ga = island_ga.crossover_rate(0).mutation(ga::bit_flip{0});
    const auto source_ga = static_ga.start_from({ga::bit_string{std::string(40, '1')}});
    ga::engine run{
        apply_topology(ga::islands{source_ga, static_ga, static_ga, static_ga}.migration(3, 1)),
        ga::goal::maximize, 1};
    ga::run(run, ones, {.generations = 3 * migration_count + 2});
    std::string spread = "....";
    for (std::size_t i = 0; i < 24; ++i) {
        spread[i / 6] = run.population()[i].count() == 40 ? 'x' : spread[i / 6];
    }
    return spread;
}

}  // namespace

TEST_CASE("one island is equivalent to its recipe") {
    CHECK(hash_each_generation(ga::islands(1, island_ga).migration(2), hash_fitness, 30) ==
          hash_each_generation(island_ga, hash_fitness, 30));
}

TEST_CASE("migrants follow the topology, one route at a time") {
    const auto keep_default_topology = [](const auto& model) { return model; };
    CHECK(map_spread(0, keep_default_topology) == "x...");
    CHECK(map_spread(2, keep_default_topology) == "xxx.");
    CHECK(map_spread(1, [](const auto& model) { return model.topology(ga::fully_connected{}); }) ==
          "xxxx");
    CHECK(map_spread(9, [](const auto& model) {
              return model.topology({{0, 3}, {3, 2}, {1, 0}});
          }) == "x.xx");
}

TEST_CASE("each island has its own rates and its own random stream") {
    const auto single = island_ga.population(1).elites(0);
    ga::engine run{ga::islands{single.mutation(ga::bit_flip{0}), single.mutation(ga::bit_flip{1})},
                   ga::goal::maximize, 1};
    CHECK_FALSE(run.ask()[0] == run.ask()[1]);
    run_step(run, ones);
    CHECK(ga::hamming_distance(run.ask()[0], run.population()[0]) == 0);
    CHECK(ga::hamming_distance(run.ask()[1], run.population()[1]) == 40);
}

TEST_CASE("invalid islands are rejected") {
    CHECK_REFUSED("islands is 0,", ga::islands(0, island_ga));
    CHECK_REFUSED("the end of a route is 2,", ga::islands(2, island_ga).topology({{0, 2}}));
    CHECK_REFUSED("island 1 has another space",
                  ga::islands{island_ga, ga::simple_ga(ga::bits{41})});
}

TEST_CASE("islands that restart keep their populations between steps") {
    const auto restarting_ga = ga::with_restarts(island_ga.survival(ga::steady_state{}), 1);
    const auto long_running_ga =
        ga::with_restarts(island_ga.population(60).survival(ga::steady_state{}), 1000);
    ga::engine run{ga::islands{long_running_ga, restarting_ga}, ga::goal::maximize, 1};
    bool was_restarting = false;
    for (int step = 0; step < 300; ++step) {
        run_step(run, ones);
        const bool is_restarting = run.ask().size() > 6;
        REQUIRE_FALSE((is_restarting && std::exchange(was_restarting, is_restarting)));
        was_restarting = is_restarting;
    }
}
