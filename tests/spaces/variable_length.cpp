#include "support/list_space.hpp"
#include "support/random_genomes.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <bit>

namespace {

/// Returns a recipe that applies cut-and-splice to every pair, and no mutation.
auto make_splicing_recipe(const list_space& space, const ga::any_selection& selection) {
    return ga::simple_ga(space)
        .selection(selection)
        .crossover(ga::cut_and_splice{}, 1)
        .mutation(ga::any_mutation<list_space>{ga::gene_insertion{0}});
}

double get_list_length(const item_sequence& genes) { return static_cast<double>(genes.size()); }

/// Returns the frequency of each result of truncating the genome 0..5 to the maximum length.
sequence_histogram count_truncation_results(const list_space& space) {
    auto genomes = space.make_store(6000);
    for (std::size_t i = 0; i < genomes.size(); ++i) {
        genomes.assign(i, make_identity_permutation(6));
    }
    ga::rng random{1};
    CHECK(space.settle(ga::genome_range{genomes}, random) == genomes.size());
    sequence_histogram observed;
    for (const item_sequence& genes : ga::genome_range{genomes}) {
        ++observed[genes];
    }
    return observed;
}

}  // namespace

TEST_CASE("initial list lengths are uniform") {
    std::vector<double> counts(7);
    for_each_random_genome(make_list_space(2, 5),
                           [&](const item_sequence& genes) { ++counts.at(genes.size()); });
    CHECK(compute_chi_square_z(counts, {0, 0, 1, 1, 1, 1, 0}) < critical_z);
}

TEST_CASE("truncation keeps a prefix, or a uniformly random subsequence") {
    CHECK(compute_histogram_z(count_truncation_results(make_list_space(1, 3).at_most(3)),
                              {{{0, 1, 2}, 1}}) < critical_z);
    sequence_histogram subsets;
    for (unsigned subset_mask = 0; subset_mask < 64; ++subset_mask) {
        item_sequence subsequence = make_identity_permutation(6);
        std::erase_if(subsequence,
                      [&](std::uint32_t gene) { return (subset_mask >> gene & 1) == 0; });
        subsets[subsequence] = std::popcount(subset_mask) == 3 ? 1 : 0;
    }
    CHECK(compute_histogram_z(
              count_truncation_results(make_list_space(1, 3).at_most(3, ga::overflow::cut_random)),
              subsets) < critical_z);
}

TEST_CASE("repeated cut and splice stays within the length limits") {
    const auto policy = GENERATE(ga::overflow::cut_right, ga::overflow::cut_random);
    const std::size_t min_length = GENERATE(1U, 3U);
    const auto recipe =
        make_splicing_recipe(make_list_space(3, 5).at_least(min_length).at_most(8, policy),
                             ga::random_selection{})
            .start_from({make_identity_permutation(min_length), make_identity_permutation(5)});
    std::vector<int> length_counts(20);
    const auto result = ga::maximize(
        recipe, [&](const item_sequence& genes) { return ++length_counts.at(genes.size()); },
        {.seed = 1, .generations = 100});
    for (std::size_t length = 0; length < length_counts.size(); ++length) {
        CHECK((length_counts[length] > 0) == (length >= min_length && length <= 8));
    }
    CHECK(fmt::format("{}", result).find("overflows") != std::string::npos);
}

TEST_CASE("every overflow is counted") {
    std::uint64_t overflow_count = 0;
    const auto append_genes = [&](item_sequence& genes, ga::rng& random) {
        genes.resize(genes.size() + random.below(3U));
        overflow_count += genes.size() > 6 ? 1U : 0U;
    };
    const auto recipe = make_splicing_recipe(make_list_space().at_most(6), ga::tournament{})
                            .population(7)
                            .crossover_rate(0)
                            .mutation(ga::any_mutation<list_space>{append_genes});
    const auto result = ga::maximize(recipe, get_list_length, {.seed = 1, .generations = 20});
    CHECK(overflow_count > 0);
    CHECK(result.overflows == overflow_count);
}

TEST_CASE("lists grow without a maximum length, and each bloat control limits the growth") {
    // Fitness increases with length.
    const auto compute_mean_length = [](const ga::any_selection& selection) {
        double sum = 0;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const auto recipe = make_splicing_recipe(make_list_space(), selection);
            ga::engine run{recipe, ga::goal::maximize, seed};
            CHECK(ga::run(run, get_list_length, {.generations = 12}).overflows == 0);
            sum += run.statistics().mean / 5;
        }
        return sum;
    };
    const double baseline_length = compute_mean_length(ga::tournament{});
    CHECK(baseline_length > 30);
    CHECK(compute_mean_length(ga::parsimony{2}) < 3);
    CHECK(compute_mean_length(ga::periodic_random{4, 3}) < baseline_length / 2);
    CHECK(compute_mean_length(ga::shorter_mating{4}) < baseline_length / 2);
}

TEST_CASE("the default operators for lists find both the length and the genes") {
    const auto generate_bit = [](ga::rng& random) { return random.chance(0.5); };
    const std::vector<bool> expected{true,  true, false, true, false,
                                     false, true, false, true, true};
    const ga::variable_length space{generate_bit, 1, 3};
    const auto result = ga::minimize(
        ga::simple_ga(space),
        [&](const std::vector<bool>& genes) { return space.distance(genes, expected); },
        {.seed = GENERATE(1U, 2U, 3U), .target = 0});
    CHECK(result.best == expected);
}

TEST_CASE("variable_length rejects invalid lengths") {
    CHECK_REFUSED("minimum initial length is 0", make_list_space(0, 5));
    CHECK_REFUSED("maximum initial length is 2", make_list_space(3, 2));
    CHECK_REFUSED("at_most length is 4", make_list_space().at_most(4));
    CHECK_REFUSED("at_least length is 2", make_list_space().at_least(2));
    CHECK_REFUSED("a given genome is 0", make_list_space().check({}));
    CHECK_REFUSED("a given genome is 9",
                  make_list_space().at_most(8).check(make_identity_permutation(9)));
}
