#include "support/sequences.hpp"
#include "support/variation.hpp"

#include <antiphase/runtime/any_operator.hpp>

namespace {

/// Returns a mutation that appends `digit` to the first gene, which thus records the sequence of
/// operators applied.
auto make_tagging_mutation(int digit) {
    return [digit](std::span<int> genes, ga::rng&) { genes[0] = 10 * genes[0] + digit; };
}

auto make_tagging_crossover(int digit) {
    return [digit](std::span<int> a, std::span<int> b, ga::rng& random) {
        make_tagging_mutation(digit)(a, random);
        make_tagging_mutation(digit)(b, random);
    };
}

std::uint32_t get_tags(std::span<const int> genes) { return static_cast<std::uint32_t>(genes[0]); }

sequence_histogram sample_mutation_tags(const ga::any_mutation<ga::integers>& mutation) {
    sequence_histogram observed;
    for_each_mutant(ga::integers{1, 0, 9999}, mutation, {0}, 20'000,
                    [&](auto genes) { ++observed[{get_tags(genes)}]; });
    return observed;
}

sequence_histogram sample_crossover_tags(const ga::any_crossover<ga::integers>& crossover,
                                         double rate) {
    sequence_histogram observed;
    for_each_offspring_pair(ga::integers{1, 0, 9999}, crossover, rate, {8}, {9}, 20'000,
                            [&](auto a, auto b) { ++observed[{get_tags(a), get_tags(b)}]; });
    return observed;
}

}  // namespace

TEST_CASE("one_of applies one mutation per child, in proportion to its weight") {
    const ga::one_of choice{
        ga::weighted{0, make_tagging_mutation(1)}, ga::weighted{5, make_tagging_mutation(2)},
        ga::weighted{0.5, make_tagging_mutation(3)}, ga::weighted{0, make_tagging_mutation(4)}};
    CHECK(compute_histogram_z(sample_mutation_tags(choice), {{{2}, 5}, {{3}, 0.5}}) < critical_z);
}

TEST_CASE("one_of applies one crossover per crossed pair, in proportion to its weight") {
    const ga::one_of choice{ga::weighted{3, make_tagging_crossover(1)},
                            ga::weighted{1, make_tagging_crossover(2)}};
    CHECK(compute_histogram_z(sample_crossover_tags(choice, 0.8),
                              {{{81, 91}, 0.6}, {{82, 92}, 0.2}, {{8, 9}, 0.2}}) < critical_z);
}

TEST_CASE("in_turn applies every crossover or none, in order") {
    const ga::in_turn sequence{make_tagging_crossover(1), ga::uniform{1},
                               make_tagging_crossover(2)};
    CHECK(compute_histogram_z(sample_crossover_tags(sequence, 0.3),
                              {{{912, 812}, 0.3}, {{8, 9}, 0.7}}) < critical_z);
}

TEST_CASE("composite mutations can be nested") {
    const ga::in_turn sequence{
        make_tagging_mutation(1),
        ga::one_of{ga::weighted{1, ga::in_turn{make_tagging_mutation(2), make_tagging_mutation(3)}},
                   ga::weighted{2, make_tagging_mutation(4)}},
        make_tagging_mutation(5)};
    CHECK(compute_histogram_z(sample_mutation_tags(sequence), {{{1235}, 1}, {{145}, 2}}) <
          critical_z);
}

TEST_CASE("one_of rejects invalid weights") {
    CHECK_REFUSED("weight is -1", ga::weighted(-1, ga::reset{}));
    CHECK_REFUSED("weight is nan", ga::weighted(not_a_number, ga::reset{}));
    CHECK_REFUSED("the sum of the weights is 0", ga::one_of{ga::weighted{0, ga::reset{}}});
}
