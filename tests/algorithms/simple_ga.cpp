#include "support/testing.hpp"

TEST_CASE("any population from 1 runs, and invalid sizes are rejected") {
    const auto recipe = ga::simple_ga(ga::bits{1});
    for (const std::uint64_t size : {1U, 2U, 3U, 257U}) {
        CHECK(ga::maximize(recipe.population(size), ones, {.seed = 1, .generations = 4})
                  .evaluations == 5 * size);
    }
    CHECK_REFUSED("population is 0, but must be a whole number from 1", recipe.population(0));
    CHECK_REFUSED("population is -5,", recipe.population(-5));
    CHECK_REFUSED("elites is -1,", recipe.elites(-1));
    CHECK_REFUSED("elites is 11, but must be a whole number from 0 to 9",
                  ga::maximize(recipe.elites(11).population(10), ones));
    CHECK_REFUSED("crossover rate is 1.2,", recipe.crossover(ga::one_point{}, 1.2));
    CHECK_REFUSED("must fit in 1 TiB",
                  ga::maximize(ga::simple_ga(ga::bits{1e9}).population(1e6), ones));
}

TEST_CASE("without elites, a rate of 1 makes the whole population alternate") {
    const ga::bit_string start{"1101000"};
    const auto recipe = ga::simple_ga(ga::bits{7})
                            .population(3)
                            .mutation(ga::bit_flip{1})
                            .start_from({start, start, start});
    ga::maximize(recipe, ones, {.seed = 1, .generations = 5}, [&](const auto& run) {
        for (const ga::bit_view genome : run.population()) {
            CHECK(ga::hamming_distance(genome, start) == run.generation() % 2 * 7);
        }
    });
}

TEST_CASE("a warm start begins with the given genomes") {
    const auto space = ga::gray_coded(ga::reals{2, -1, 1}, 30);
    const auto distance = [](std::span<const double> x) {
        return std::abs(x[0] - 0.25) + std::abs(x[1] - 1);
    };
    const auto recipe = ga::simple_ga(space).population(2);
    const auto first =
        ga::minimize(recipe.start_from({{0.25, 1}}), distance, {.seed = 1, .generations = 0});
    CHECK(first.fitness < 1e-8);
    CHECK(ga::minimize(recipe.start_from({first.best}), distance, {.evaluations = 1}).best ==
          first.best);

    const ga::engine source{recipe, ga::goal::minimize, 1};
    const ga::engine warm_started{recipe.start_from(source.population()), ga::goal::minimize, 2};
    CHECK(warm_started.genotypes()[1] == source.genotypes()[1]);

    CHECK_REFUSED("variable 1 of a given genome is 2, but must be in [-1, 1]",
                  recipe.start_from({{0, 2}}));
    CHECK_REFUSED("variable 0 of a given genome is nan", recipe.start_from({{not_a_number, 0}}));
    CHECK_REFUSED("has 3 variables, but must have 2", recipe.start_from({{0, 0, 0}}));
    CHECK_REFUSED("start_from has 3 genomes",
                  ga::minimize(recipe.start_from(std::vector(3, first.best)), distance));
    CHECK_REFUSED("has 2 bits, but must have 3",
                  ga::simple_ga(ga::bits{3}).start_from(std::vector{"01"}));
}

TEST_CASE("a user's operators are called at the rates of the recipe") {
    int selection_count = 0;
    int crossover_count = 0;
    int mutation_count = 0;
    const auto recipe =
        ga::simple_ga(ga::bits{70})
            .population(10)
            .elites(1)
            .selection([&](const ga::scores& scores, ga::rng&) {
                return ++selection_count, scores.best();
            })
            .crossover([&](auto a, auto b, auto&) { crossover_count += a == b ? 1 : 0; }, 1)
            .mutation([&](ga::bit_span genome, ga::rng&) {
                ++mutation_count;
                genome.words()[0] = genome.words()[1] = UINT64_MAX;
            });
    CHECK(ga::maximize(recipe, ones, {.seed = 1, .generations = 3}).fitness == 70);
    CHECK(selection_count == 30);
    CHECK(crossover_count == 15);
    CHECK(mutation_count == 27);
    CHECK_REFUSED("a selection returned -1, but must return a position from 0 to 9",
                  ga::maximize(recipe.selection([](auto&, auto&) { return -1; }), ones));
}
