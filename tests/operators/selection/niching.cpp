#include "support/line_population.hpp"

namespace {

/// Returns how many times each individual is selected at `pair_position` (0 or 1) of a pair.
std::vector<double> count_pair_members(auto policy, line_population population,
                                       std::size_t pair_position,
                                       std::size_t selection_count = 100'000) {
    std::vector<ga::slot> selected(selection_count);
    ga::rng random{1};
    policy.select(population.get_scores(), selected, random);
    std::vector<double> counts(population.get_scores().size());
    for (std::size_t i = pair_position; i < selection_count; i += 2) {
        ++counts.at(selected[i]);
    }
    return counts;
}

/// Selects individual 0 as the first parent of each group, followed by uniform candidates.
struct fixed_first_parent {
    std::size_t group_size;
    void select(const ga::scores& population, std::span<ga::slot> selected, ga::rng& random) const {
        for (std::size_t i = 0; i < selected.size(); ++i) {
            selected[i] =
                i % group_size == 0 ? 0 : static_cast<ga::slot>(random.below(population.size()));
        }
    }
};

}  // namespace

TEST_CASE("fitness sharing divides each weight by its niche count") {
    const std::vector<double> coordinates{0.1, 0.1, 0.2, 0.9};
    const ga::fitness_sharing sharing{0.2, 1, ga::roulette{}};
    CHECK(compute_chi_square_z(count_pair_members(sharing, {coordinates, {5, 5, 4, 2}}, 0),
                               {2, 2, 2, 2}) < critical_z);
    CHECK(
        compute_chi_square_z(count_pair_members(sharing, {coordinates, {0, 0, 0, not_a_number}}, 0),
                             {0.4, 0.4, 0.5, 0}) < critical_z);
    CHECK(compute_chi_square_z(
              count_pair_members(ga::fitness_sharing{0.2, 2}, {coordinates, {11, 11, 5, 1}}, 0),
              {4, 4, 2, 1}) < critical_z);
}

TEST_CASE("similar mating takes the nearest candidate, and incest prevention a distant one") {
    const line_population population{{0, 0.3, 0.6, 0.9}, {1, 1, 1, 1}};
    CHECK(compute_chi_square_z(
              count_pair_members(ga::similar_mating{2, fixed_first_parent{3}}, population, 1),
              {7, 5, 3, 1}) < critical_z);
    CHECK(
        compute_chi_square_z(
            count_pair_members(ga::incest_prevention{0.5, 2, fixed_first_parent{3}}, population, 1),
            {1, 3, 6, 6}) < critical_z);
}

TEST_CASE("random pairing selects every individual equally often") {
    for (const std::size_t selection_count : {3U, 7U, 8U, 21U}) {
        const auto counts = count_selections(ga::random_pairing{}, std::vector<double>(7),
                                             ga::goal::maximize, selection_count);
        CHECK(std::ranges::max(counts) - std::ranges::min(counts) ==
              (selection_count % 7 == 0 ? 0 : 1));
    }
}
