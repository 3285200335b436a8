#include "support/list_space.hpp"
#include "support/variation.hpp"

#include <antiphase/runtime/any_operator.hpp>

namespace {

sequence_histogram sample_mutants(const ga::any_mutation<list_space>& mutation,
                                  const item_sequence& genes,
                                  const list_space& space = make_list_space()) {
    sequence_histogram observed;
    for_each_mutant(space, mutation, genes, 10'000,
                    [&](const item_sequence& child) { ++observed[child]; });
    return observed;
}

}  // namespace

TEST_CASE(
    "a gene is inserted, deleted or duplicated with the given probability, at a uniform index") {
    const double rate = GENERATE(0.0, 0.3, 1.0);
    const std::uint32_t length = GENERATE(2U, 5U);
    const item_sequence genes = make_identity_permutation(length);
    sequence_histogram inserted{{genes, 1 - rate}};
    sequence_histogram deleted = inserted;
    sequence_histogram duplicated = inserted;
    const auto insert_gene = [&](std::uint32_t index, std::uint32_t gene) {
        item_sequence longer = genes;
        longer.insert(longer.begin() + index, gene);
        return longer;
    };
    for (std::uint32_t index = 0; index <= length; ++index) {
        inserted[insert_gene(index, 100)] = inserted[insert_gene(index, 101)] =
            rate / 2 / (length + 1);
    }
    for (const std::uint32_t gene : genes) {
        item_sequence shorter = genes;
        std::erase(shorter, gene);
        deleted[shorter] = duplicated[insert_gene(gene, gene)] = rate / length;
    }
    CHECK(compute_histogram_z(sample_mutants(ga::gene_insertion{rate}, genes), inserted) <
          critical_z);
    CHECK(compute_histogram_z(sample_mutants(ga::gene_deletion{rate}, genes), deleted) <
          critical_z);
    CHECK(compute_histogram_z(sample_mutants(ga::gene_duplication{rate}, genes), duplicated) <
          critical_z);
}

TEST_CASE("deletion does not change a genome of the minimum length") {
    CHECK(sample_mutants(ga::gene_deletion{1}, {7}).begin()->first == item_sequence{7});
    const sequence_histogram observed =
        sample_mutants(ga::gene_deletion{1}, {7, 8, 9}, make_list_space(3, 5).at_least(3));
    CHECK(compute_histogram_z(observed, {{{7, 8, 9}, 1}}) < critical_z);
}

TEST_CASE("reset redraws each gene of a variable-length genome independently") {
    const auto get_probability = [](std::uint32_t gene) { return gene < 100 ? 0.7 : 0.15; };
    sequence_histogram expected;
    for (const std::uint32_t a : {0U, 100U, 101U}) {
        for (const std::uint32_t b : {1U, 100U, 101U}) {
            expected[{a, b}] = get_probability(a) * get_probability(b);
        }
    }
    CHECK(compute_histogram_z(sample_mutants(ga::reset{0.3}, {0, 1}), expected) < critical_z);
}

TEST_CASE("variable-length mutations accept a genome that a preceding operator emptied") {
    const auto clear_genes = [](item_sequence& genes, ga::rng&) { genes.clear(); };
    const sequence_histogram observed =
        sample_mutants(ga::in_turn{clear_genes, ga::gene_duplication{1}, ga::gene_deletion{1},
                                   ga::reset{}, ga::gene_insertion{1}},
                       {1, 2, 3});
    CHECK(compute_histogram_z(observed, {{{100}, 1}, {{101}, 1}}) < critical_z);
}
