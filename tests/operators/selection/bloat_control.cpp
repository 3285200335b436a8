#include "support/list_space.hpp"
#include "support/selection.hpp"

#include <antiphase/runtime/any_operator.hpp>

namespace {

/// Returns how many times each ordered pair mates, among genomes of lengths 1, 2, 3 and 4.
std::vector<double> count_matings(ga::any_selection selection, const std::vector<ga::grade>& grades,
                                  ga::goal direction = ga::goal::maximize,
                                  std::uint64_t generation = 0) {
    const list_space space = make_list_space();
    auto genomes = space.make_store(4);
    for (std::size_t i = 0; i < 4; ++i) {
        genomes.assign(i, make_identity_permutation(i + 1));
    }
    const ga::detail::score_context context{
        generation, ga::detail::make_probe(space, ga::genome_range{std::as_const(genomes)})};
    std::vector<ga::slot> selected(40'000);
    ga::rng random{generation};
    selection.select({grades, direction, &context}, selected, random);
    std::vector<double> counts(16);
    for (std::size_t i = 0; i < selected.size(); i += 2) {
        ++counts.at(4 * selected[i] + selected[i + 1]);
    }
    return counts;
}

std::vector<double> compute_joint_probabilities(const std::vector<double>& first,
                                                const std::vector<double>& second) {
    std::vector<double> probabilities(16);
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
        probabilities[i] = first[i / 4] * second[i % 4];
    }
    return probabilities;
}

}  // namespace

TEST_CASE("parsimony selects on fitness penalised by length") {
    const ga::parsimony selection{2, ga::roulette{}};
    const auto check_weights = [&](const std::vector<ga::grade>& grades, ga::goal direction,
                                   const std::vector<double>& weights) {
        CHECK(compute_chi_square_z(count_matings(selection, grades, direction),
                                   compute_joint_probabilities(weights, weights)) < critical_z);
    };
    constexpr auto minimize = ga::goal::minimize;
    constexpr auto maximize = ga::goal::maximize;
    check_weights(make_grades({10, 10, 10, 15}, maximize), maximize, {8, 6, 4, 7});
    check_weights(make_grades({10, 10, 10, 5}, minimize), minimize, {4, 2, 0, 3});
    check_weights({ga::grade_of_violation(1e-9), ga::failed_grade, ga::grade_of(7, maximize),
                   ga::grade_of(10, maximize)},
                  maximize, {0, 0, 1, 2});
}

TEST_CASE("periodic random selection is uniform in the last generations of each period") {
    const std::uint64_t generation = GENERATE(range(0U, 11U));
    const std::vector<double> weights =
        generation % 5 >= 3 ? std::vector<double>{1, 1, 1, 1} : std::vector<double>{1, 3, 5, 7};
    CHECK(compute_chi_square_z(count_matings(ga::periodic_random{5, 2},
                                             make_grades({1, 2, 3, 4}, ga::goal::maximize),
                                             ga::goal::maximize, generation),
                               compute_joint_probabilities(weights, weights)) < critical_z);
}

TEST_CASE("shorter mating pairs each parent with its shortest candidate") {
    const auto counts = count_matings(ga::shorter_mating{3, ga::random_selection{}},
                                      make_grades({1, 2, 3, 4}, ga::goal::maximize));
    CHECK(compute_chi_square_z(
              counts, compute_joint_probabilities({1, 1, 1, 1}, {64 - 27, 27 - 8, 8 - 1, 1})) <
          critical_z);
}

TEST_CASE("bloat controls reject invalid settings, and genomes without a length") {
    CHECK_REFUSED("parsimony cost is -1", ga::parsimony{-1});
    CHECK_REFUSED("period is 0", ga::periodic_random(0, 0));
    CHECK_REFUSED("duration is 6", ga::periodic_random(5, 6));
    CHECK_REFUSED("mating candidates is 0", ga::shorter_mating{0});
    CHECK_REFUSED("must have size()", count_selections(ga::parsimony{1}, {1, 2}));
}
