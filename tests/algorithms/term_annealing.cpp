#include "support/algorithms.hpp"
#include "support/driving.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/problems.hpp>

#include <array>
#include <cmath>

TEST_CASE("the additive form of a problem has the problem's values") {
    const auto check_same_values = [](const auto& problem) {
        const auto fitness = problem.to_additive();
        ga::rng random{1};
        ga::bit_string genome{problem.domain().size()};
        for (int i = 0; i < 300; ++i) {
            const ga::bit_view view = genome;
            REQUIRE(std::abs(fitness(view) - problem(view)) < 1e-12);
            genome.flip(random.below(genome.size()));
        }
    };
    ga::problems::max_sat weighted{5};
    weighted.add_clause({1, -2, 1}, 7);
    weighted.add_clause({}, 2);
    weighted.add_clause({3});
    weighted.add_clause({-1, 5}, 1LL << 33);
    weighted.add_clause({-1, 2, -4, 5}, 3);
    weighted.add_hard_clause({-3, 4});
    weighted.add_hard_clause({2, -1});
    check_same_values(weighted);
    check_same_values(ga::problems::random_3sat(70, 300, 1));
    check_same_values(ga::problems::trap{20, 4});
    check_same_values(ga::problems::scattered_trap{15, 5, 1});
    check_same_values(ga::problems::nk_landscape{70, 3, 1});
    for (const int side : {1, 2, 9}) {
        check_same_values(ga::problems::ising_torus{side});
    }
}

TEST_CASE("the term mutation has the stated distribution") {
    const ga::bits space{4};
    const ga::detail::term_mutation mutation{
        ga::term_structure{std::vector<std::vector<int>>{{0, 2}, {}}}};
    constexpr int sample_count = 200'000;
    std::array<double, 16> counts{};
    ga::rng random{1};
    for (int i = 0; i < sample_count; ++i) {
        auto store = space.make_store(1);
        store.assign(0, ga::bit_string{4});
        mutation.mutate(space, ga::genome_range{store}, random);
        ++counts[store[0].words()[0]];
    }
    // The first term is chosen with probability 1/16, and then flips no bit with probability 1/8.
    const double single_flip = (1 - 7.0 / 128) / 4;
    std::array<double, 16> expected{};
    expected[0b0001] = expected[0b0100] = single_flip + 1.0 / 128;
    expected[0b0010] = expected[0b1000] = single_flip;
    expected[0b0101] = 5.0 / 128;
    for (std::size_t mask = 0; mask < 16; ++mask) {
        CAPTURE(mask);
        const double mean = sample_count * expected[mask];
        CHECK(std::abs(counts[mask] - mean) <= 5 * std::sqrt(mean));
    }
}

TEST_CASE("the default uses the terms of an additive function on bits as linkage") {
    const ga::problems::scattered_trap problem{20, 5, 3};
    for (int seed = 1; seed <= 5; ++seed) {
        // Linkage learning needs about 10,000 evaluations.
        const auto result = ga::maximize(problem.domain(), problem.to_additive(),
                                         {.seed = seed, .evaluations = 8000, .target = 100});
        CHECK(result.fitness == 100);
    }
    // P3 joins only a run with a budget.
    const auto unlimited =
        ga::maximize(problem.domain(), problem.to_additive(), {.seed = 1, .target = 100});
    CHECK(unlimited.method == "annealing on terms");
    CHECK(unlimited.fitness == 100);
    CHECK_REFUSED("a term has the gene index 99, but the genome has 50 genes",
                  ga::default_recipe(ga::bits{50}, problem.to_additive()));
}

TEST_CASE("the default for an additive function gives the run of the full function, and resumes") {
    // The shorter genome is shared with P3, and the longer is annealed in place, past its descent.
    const int length = GENERATE(150, 1100);
    const auto problem = ga::problems::random_3sat(length, 640, 2);
    const auto fitness = problem.to_additive();
    const auto recipe = ga::default_recipe(problem.domain(), fitness);
    const ga::run_options options{.seed = 4, .evaluations = 14'000};
    const auto expected = ga::maximize(recipe, problem, options);
    CHECK(ga::maximize(recipe.start_from({expected.best}), fitness, {.evaluations = 2}).fitness ==
          expected.fitness);

    const temporary_directory directory;
    const auto path = directory / "run";
    const ga::stop_when interruption{[](const auto& run) { return run.generation() == 120; }};
    ga::maximize(problem.domain(), fitness, options, ga::checkpoint{path}, interruption);
    const auto resumed = ga::maximize(problem.domain(), fitness, options, ga::checkpoint{path});
    CHECK(resumed.resumed > 0);
    CHECK(resumed.fitness == expected.fitness);
    CHECK(resumed.best == expected.best);
}
