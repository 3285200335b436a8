#include "support/list_space.hpp"

TEST_CASE("every evaluated genome is repaired, including initial and start genomes") {
    const auto limit_to_five_ones = [](ga::bit_span genome, ga::rng& random) {
        while (genome.count() > 5) {
            genome.set(random.below(genome.size()), false);
        }
    };
    const auto recipe = ga::simple_ga(ga::repaired(ga::bits{70}, limit_to_five_ones))
                            .population(9)
                            .start_from({ga::bit_string{std::string(70, '1')}});
    CHECK(ga::maximize(recipe, ones, {.seed = 1, .generations = 30}).fitness == 5);
}

TEST_CASE("repairs compose, apply to the genes of a coded space, and stay within the space") {
    const auto set_first = [](auto genes, ga::rng&) { genes[0] = 2.4; };
    const auto scale_second = [](auto genes, ga::rng&) { genes[1] = 100 * genes[0]; };
    const auto space = ga::repaired(
        ga::repaired(ga::parameters{}.integer("n", 0, 9).real("x", 0, 500).real("y", 0, 1),
                     set_first),
        scale_second);
    ga::engine run{ga::simple_ga(space).population(3), ga::goal::minimize, 1};
    for (int step = 0; step < 3; ++step) {
        for (const ga::parameter_view p : run.ask()) {
            CHECK(p["n"] == 2);
            CHECK(p["x"] == 200);
        }
        run.tell({1, 2, 3});
    }

    const auto repair_one_genome = [](const auto& repaired_space) {
        auto genomes = repaired_space.make_store(1);
        ga::rng random{1};
        repaired_space.repair(ga::genome_range{genomes}, random);
        return repaired_space.own(genomes[0]);
    };
    CHECK(repair_one_genome(ga::repaired(ga::reals{1, 0, 1}, set_first)) == std::vector{1.0});
    CHECK(repair_one_genome(
              ga::repaired(make_list_space().at_most(6), [](item_sequence& genes, ga::rng&) {
                  genes = make_identity_permutation(9);
              })) == make_identity_permutation(6));
    CHECK_REFUSED("twice",
                  repair_one_genome(ga::repaired(
                      ga::permutations{3}, [](auto order, ga::rng&) { order[0] = order[1]; })));
}
