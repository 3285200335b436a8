#include "support/variation.hpp"

#include <antiphase/serialization/archive.hpp>

#include <algorithm>
#include <set>
#include <span>
#include <tuple>
#include <vector>

namespace {

using plan_space = ga::composite<ga::permutations, ga::integers, ga::reals>;

plan_space make_plan_space() {
    return plan_space{ga::permutations{4}, ga::integers{3, 0, 9}, ga::reals{2, -1, 1}};
}

const plan_space::value first_plan{{0, 1, 2, 3}, {0, 0, 0}, {-0.5, -0.5}};
const plan_space::value second_plan{{3, 2, 1, 0}, {9, 9, 9}, {0.5, 0.5}};

/// A genome type with a hash that always collides.
struct colliding_counter {
    int value;
    static std::size_t hash() { return 1; }
    bool operator==(const colliding_counter&) const = default;
};

/// Has a part of each kind of store, a nested composite and a repair.
auto make_nested_composite() {
    const ga::custom counters{
        [](ga::rng& random) { return colliding_counter{random.below(100)}; },
        [](colliding_counter& a, colliding_counter& b, ga::rng&) { std::swap(a, b); },
        [](colliding_counter& counter, ga::rng&) { ++counter.value; }};
    const auto lists =
        ga::variable_length{[](ga::rng& random) { return random.below(10); }, 1, 3}.at_most(3);
    const auto flags =
        ga::repaired(ga::bits{5}, [](ga::bit_span genome, ga::rng&) { genome.set(0); });
    return ga::composite{ga::gray_coded(ga::reals{2, 0, 15}, 4),
                         ga::parameters{}.integer("size", 1, 9).choice("mode", {"a", "b"}),
                         ga::composite{ga::strings{3, "xyz"}, lists, flags}, counters};
}

}  // namespace

static_assert(ga::genotype_space<plan_space> && !ga::coded_space<plan_space>);
static_assert(std::same_as<ga::view_t<plan_space>,
                           std::tuple<std::span<const std::uint32_t>, std::span<const int>,
                                      std::span<const double>>>);
static_assert(ga::coded_space<decltype(make_nested_composite())>);
// A cache would otherwise hash the addresses in a view.
static_assert(!std::has_unique_object_representations_v<std::tuple<const colliding_counter&>>);
static_assert(!ga::mutation_for<decltype(ga::for_part<0>(ga::gaussian{})), plan_space>);
static_assert(!ga::mutation_for<decltype(ga::for_part<3>(ga::gaussian{})), plan_space>);
static_assert(!ga::crossover_for<ga::uniform, plan_space>);

TEST_CASE("a composite samples its parts uniformly and independently") {
    const ga::composite space{ga::permutations{3}, ga::integers{1, 0, 4}, ga::bits{1}};
    auto genomes = space.make_store(12'000);
    ga::rng random{1};
    space.randomize(ga::genome_range{genomes}, random);
    std::vector<double> counts(60);
    for (const auto& [order, level, flag] : ga::genome_range{genomes}.read_only()) {
        const std::size_t rank = 2 * order[0] + (order[1] < order[2] ? 0 : 1);
        ++counts.at((5 * rank + static_cast<std::size_t>(level[0])) * 2 + flag.count());
    }
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("the hash, equality, distance and text of a composite genome use every part") {
    const plan_space space = make_plan_space();
    std::vector plans(4, first_plan);
    std::get<0>(plans[1]) = std::get<0>(second_plan);
    std::get<1>(plans[2])[2] = 1;
    std::get<2>(plans[3]) = std::get<2>(second_plan);
    const double expected_distances[] = {0, 1.0 / 3, 1.0 / 9, 0.5 / 3};
    std::set<std::uint64_t> hashes;
    for (std::size_t i = 0; i < plans.size(); ++i) {
        const plan_space::view genome = plans[i];
        hashes.insert(ga::detail::compute_hash(genome));
        CHECK(ga::detail::compute_hash(genome) == ga::detail::compute_hash(plans[i]));
        CHECK(ga::detail::are_genomes_equal(genome, plan_space::view{first_plan}) == (i == 0));
        CHECK(space.distance(genome, first_plan) == Approx(expected_distances[i]));
    }
    CHECK(hashes.size() == plans.size());
    CHECK(space.size() == 9);
    CHECK(ga::detail::describe(first_plan) == "([0, 1, 2, 3], [0, 0, 0], [-0.5, -0.5])");
}

TEST_CASE("an error about a composite genome names its part") {
    const plan_space space = make_plan_space();
    const auto encode = [&](const auto& genome) {
        return ga::detail::encode_genome(space, genome);
    };
    CHECK(encode(std::tuple{std::vector{0, 1, 2, 3}, std::array{0.0, 0.0, 0.0},
                            std::vector{-0.5F, -0.5F}}) == first_plan);
    CHECK_REFUSED("in part 0 of a composite genome: a given genome has the item 1 twice",
                  encode(plan_space::value{{0, 1, 1, 3}, {0, 0, 0}, {0, 0}}));
    CHECK_REFUSED("in part 1 of a composite genome: gene 2 of a given genome is 2.5",
                  encode(std::tuple{std::vector{0, 1, 2, 3}, std::vector{0.0, 0.0, 2.5},
                                    std::vector{0.0, 0.0}}));
    CHECK_REFUSED("in part 2 of a composite genome: a given genome has 1 variables",
                  encode(plan_space::value{{0, 1, 2, 3}, {0, 0, 0}, {0}}));

    const auto mutate = [&](auto function) {
        for_each_mutant(space, ga::detail::as_mutation_policy<plan_space>(function), first_plan, 1,
                        [](const auto& child) { CHECK(std::get<1>(child)[0] == 9); });
    };
    mutate([](auto genome, ga::rng&) { std::get<1>(genome)[0] = 100; });
    CHECK_REFUSED("in part 2 of a composite genome: an operator set variable 1 to NaN",
                  mutate([](auto genome, ga::rng&) { std::get<2>(genome)[1] = not_a_number; }));
    CHECK_REFUSED(
        "an operator returned a genome of length 1, but it must be 3",
        mutate([](auto, ga::rng&) { return plan_space::value{{0, 1, 2, 3}, {0}, {0, 0}}; }));
}

TEST_CASE("a composite pair is crossed in all parts or in none, with the probability of the rate") {
    const auto exchange = [](auto a, auto b, ga::rng&) { std::ranges::swap_ranges(a, b); };
    const auto crossover = ga::detail::as_crossover_policy<plan_space>(
        ga::for_part<2>(exchange).for_part<0>(exchange).for_part<1>(ga::uniform{1}));
    constexpr std::size_t pairs_per_block = 11;
    std::vector<double> index_counts(pairs_per_block);
    std::vector<double> crossed_counts(pairs_per_block + 1);
    std::size_t pair_index = 0;
    std::size_t crossed_count = 0;
    std::size_t mixed_count = 0;
    for_each_offspring_pair(
        make_plan_space(), crossover, 0.3, first_plan, second_plan, 33'000,
        [&](const plan_space::view& a, const plan_space::view& b) {
            const auto is_equal = ga::detail::are_genomes_equal<plan_space::view>;
            const bool is_crossed = is_equal(a, second_plan) && is_equal(b, first_plan);
            mixed_count +=
                is_crossed || (is_equal(a, first_plan) && is_equal(b, second_plan)) ? 0U : 1U;
            index_counts[pair_index] += is_crossed ? 1 : 0;
            crossed_count += is_crossed ? 1U : 0U;
            if (++pair_index == pairs_per_block) {
                ++crossed_counts[crossed_count];
                pair_index = crossed_count = 0;
            }
        });
    CHECK(mixed_count == 0);
    CHECK(compute_uniform_z(index_counts) < critical_z);
    CHECK(compute_chi_square_z(crossed_counts, binomial(pairs_per_block, 0.3)) < critical_z);
}

TEST_CASE("for_part replaces one mutation, and the other parts keep their defaults") {
    const auto mutation =
        ga::detail::as_mutation_policy<plan_space>(ga::for_part<1>(ga::reset{1.0}));
    // The default inverts an order with probability 0.1, and mutates each of 2 reals with 0.5.
    std::vector<double> counts(6);
    std::size_t unchanged_level_count = 0;
    for_each_mutant(
        make_plan_space(), mutation, first_plan, 10'000, [&](const plan_space::view& child) {
            const auto& [order, levels, reals] = child;
            unchanged_level_count += static_cast<std::size_t>(std::ranges::count(levels, 0));
            ++counts[(std::ranges::is_sorted(order) ? 0 : 3) +
                     static_cast<std::size_t>(std::ranges::count(reals, -0.5))];
        });
    CHECK(unchanged_level_count == 0);
    CHECK(compute_chi_square_z(counts, {9, 18, 9, 1, 2, 1}) < critical_z);
}

TEST_CASE("a neighbour of a composite differs in one part, chosen by its number of genes") {
    const plan_space space = make_plan_space();
    std::vector<double> counts(8);
    for_each_mutant(space, ga::default_neighbour(space), first_plan, 9000,
                    [&](const plan_space::view& child) {
                        const auto [order, levels, reals] = space.own(child);
                        ++counts[(order != std::get<0>(first_plan) ? 1U : 0U) +
                                 (levels != std::get<1>(first_plan) ? 2U : 0U) +
                                 (reals != std::get<2>(first_plan) ? 4U : 0U)];
                    });
    CHECK(compute_chi_square_z(counts, {0, 4, 3, 0, 2, 0, 0, 0}) < critical_z);
}

TEST_CASE("the default's move on a logarithmic integer reaches its neighbours") {
    const auto space = ga::parameters{}.real("ignored", 0, 1).log_integer("width", 1, 1000);
    const ga::detail::leaf_moves<ga::mixed_genes> moves{space.genes()};
    auto genomes = space.genes().make_store(1);
    const std::vector start = space.encode(space.point({0.5, 2}));
    ga::rng random{1};
    std::vector<double> counts(11);
    for (int i = 0; i < 5000; ++i) {
        genomes.assign(0, start);
        moves.apply_move(space.genes(), ga::genome_range{genomes}, 0, random);
        ++counts.at(static_cast<std::size_t>(ga::detail::decode_log_integer(genomes[0][1])));
    }
    // From 2, the maximum step is 1, 2, 4 or 8, which gives 2, 3, 5 or 9 other values.
    std::vector<double> expected(11);
    for (const std::size_t max_value : {3U, 4U, 6U, 10U}) {
        for (std::size_t value = 1; value <= max_value; ++value) {
            expected[value] += value == 2 ? 0 : 1 / static_cast<double>(max_value - 1);
        }
    }
    CHECK(compute_chi_square_z(counts, expected) < critical_z);
}

TEST_CASE("a nested composite with coded parts is encoded, varied, stored and decoded") {
    const auto space = make_nested_composite();
    const auto& genes = space.genes();
    using value = std::remove_const_t<decltype(space)>::value;
    const value start{{3, 12},
                      std::get<1>(space.get_parts()).point({7, 1}),
                      {"zyx", {1, 2, 3}, ga::bit_string{"01001"}},
                      {5}};
    auto genomes = genes.make_store(3);
    CHECK(!genomes.holds(0));
    genomes.assign(0, ga::detail::encode_genome(space, start));
    CHECK(genomes.holds(0));
    const auto format_genome = [&](const auto& rows, std::size_t index) {
        return ga::detail::describe(ga::detail::decode_genome(space, rows, index));
    };
    CHECK(format_genome(genomes, 0)
              .starts_with("([3, 12], size = 7, mode = b, (zyx, [1, 2, 3], 01001), "));

    genomes.assign(1, genomes[0]);
    const ga::genome_range child{genomes, 1, 1};
    ga::rng random{1};
    ga::detail::as_mutation_policy<ga::genotype_t<decltype(space)>>(
        ga::for_part<2>(ga::for_part<1>(ga::gene_insertion{1})))
        .mutate(genes, child, random);
    CHECK(genes.settle(child, random) == 1);
    genes.repair(child, random);
    CHECK(std::get<1>(std::get<2>(child[0])).size() == 3);
    CHECK(std::get<2>(std::get<2>(child[0]))[0]);
    CHECK(std::get<3>(child[0]).value == 6);

    ga::archive output;
    output.genomes(genes, genomes);
    auto loaded = genes.make_store(3);
    ga::archive{output.written()}.genomes(genes, loaded);
    CHECK(format_genome(loaded, 1) == format_genome(genomes, 1));
    CHECK(!loaded.holds(2));

    // Genomes that differ only in a part whose hash collides are compared.
    loaded.assign(1, loaded[0]);
    const auto rows = ga::genome_range{loaded}.read_only();
    CHECK(ga::detail::are_genomes_identical(rows[0], rows[1]));
    std::get<3>(loaded[1]).value = 0;
    CHECK(!ga::detail::are_genomes_identical(rows[0], rows[1]));
    CHECK(ga::detail::genome_index<ga::genotype_t<decltype(space)>>::compares_genomes);
}

TEST_CASE("gene indices run over the parts of a composite in order") {
    const ga::composite space{ga::bits{70},
                              ga::composite{ga::integers{40, 0, 9}, ga::box<float>{2, -1, 1}}};
    auto genomes = space.make_store(2);
    std::get<0>(genomes[1]).flip(69);
    std::get<0>(std::get<1>(genomes[1]))[0] = 1;
    std::get<0>(std::get<1>(genomes[1]))[39] = 1;
    std::get<1>(std::get<1>(genomes[1]))[1] = -0.0F;
    const auto rows = ga::genome_range{genomes}.read_only();
    ga::detail::gene_index_list changed;
    CHECK(!ga::detail::find_changed_genes(rows[0], rows[1], 3, changed));
    REQUIRE(ga::detail::find_changed_genes(rows[0], rows[1], 4, changed));
    CHECK(changed == ga::detail::gene_index_list{69, 70, 109, 111});
    ga::detail::copy_genes(genomes[0], rows[1], std::span{changed}.first(3));
    CHECK(ga::detail::has_same_gene(rows[0], rows[1], 109));
    CHECK(!ga::detail::has_same_gene(rows[0], rows[1], 111));
}

TEST_CASE("the gene indices of coded reals in a composite are those of their variables") {
    const ga::composite space{ga::gray_coded(ga::reals{2, 0, 15}, 4), ga::strings{2, "xy"},
                              ga::parameters{}.boolean("a").boolean("b")};
    auto genomes = space.genes().make_store(2);
    std::get<0>(genomes[1]).flip(5);
    std::get<1>(genomes[1])[0] = 1;
    std::get<2>(genomes[1])[1] = 1;
    auto decoded = space.make_store(2);
    space.decode(ga::genome_range{genomes}.read_only(), decoded);
    ga::detail::gene_index_list changed;
    REQUIRE(ga::detail::find_changed_genes(std::as_const(decoded)[0], std::as_const(decoded)[1], 6,
                                           changed));
    CHECK(changed == ga::detail::gene_index_list{1, 2, 5});
    CHECK(ga::detail::get_gene_count(space) == 6);
}
