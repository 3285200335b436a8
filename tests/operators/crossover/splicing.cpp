#include "support/list_space.hpp"
#include "support/variation.hpp"

namespace {

/// Crosses the genes 0, 1, ... with 50, 51, ...
template <ga::callable Visitor>
void for_each_spliced_pair(auto crossover, std::size_t j, std::size_t k, double rate,
                           Visitor visit) {
    item_sequence mate(k);
    std::iota(mate.begin(), mate.end(), 50U);
    for_each_offspring_pair(make_list_space(), crossover, rate, make_identity_permutation(j), mate,
                            4400, visit);
}

/// Returns the prefix lengths. Fails the test unless the children are those prefixes with exchanged
/// suffixes.
std::pair<std::uint32_t, std::uint32_t> find_prefix_lengths(const item_sequence& x,
                                                            const item_sequence& y, std::uint32_t j,
                                                            std::uint32_t k) {
    const auto a = static_cast<std::uint32_t>(
        std::count_if(x.begin(), x.end(), [](std::uint32_t gene) { return gene < 50; }));
    const auto b = static_cast<std::uint32_t>(a + k - x.size());
    bool spliced = y.size() == b + j - a;
    for (std::uint32_t i = 0; i < std::max(x.size(), y.size()); ++i) {
        spliced &= i >= x.size() || x[i] == (i < a ? i : 50 + b + i - a);
        spliced &= i >= y.size() || y[i] == (i < b ? 50 + i : a + i - b);
    }
    if (!spliced) {
        FAIL("the children are not prefixes with exchanged suffixes");
    }
    return {a, b};
}

}  // namespace

TEST_CASE("cut and splice draws each cut point uniformly") {
    const std::uint32_t j = GENERATE(1U, 2U, 3U, 7U);
    const std::uint32_t k = GENERATE(1U, 2U, 3U, 5U);
    std::vector<double> counts(j * k);
    for_each_spliced_pair(ga::cut_and_splice{}, j, k, 1,
                          [&](const item_sequence& x, const item_sequence& y) {
                              const auto [a, b] = find_prefix_lengths(x, y, j, k);
                              ++counts.at(b < k ? a * k + b : j * k);
                          });
    CHECK(compute_uniform_z(counts) < critical_z);
}

// H. Stringer, Behavior of Variable-Length Genetic Algorithms Under Random Selection, 2007.
TEST_CASE("cut and splice gives Stringer's probabilities for lengths 1 to 5") {
    std::vector<double> length_classes(3);
    std::vector<double> mean_comparisons(2);
    for (std::size_t mating = 0; mating < 25; ++mating) {
        const std::size_t j = 1 + mating / 5;
        const std::size_t k = 1 + mating % 5;
        const auto space = make_list_space();
        auto parents = space.make_store(2);
        auto children = space.make_store(2);
        parents.assign(0, make_identity_permutation(j));
        parents.assign(1, make_identity_permutation(k));
        constexpr ga::slot parent_indices[] = {0, 1};
        ga::rng random{mating};
        for (int i = 0; i < 4000; ++i) {
            ga::cut_and_splice::cross(space, {parents, parent_indices, ga::genome_range{children}},
                                      1, random);
            const std::size_t min_child_length = std::min(children[0].size(), children[1].size());
            ++length_classes[min_child_length > std::min(j, k)   ? 0
                             : min_child_length < std::min(j, k) ? 1
                                                                 : 2];
            ++mean_comparisons[children[0].size() < 3 ? 0 : 1];
        }
    }
    CHECK(compute_chi_square_z(length_classes, {0.1827, 0.2913, 0.5260}) < critical_z);
    CHECK(compute_chi_square_z(mean_comparisons, {0.442967, 1 - 0.442967}) < critical_z);
}

TEST_CASE("similar-length crossover cuts at one uniform fraction, and bounds the child lengths") {
    const std::uint32_t j = GENERATE(1U, 2U, 3U, 7U);
    const std::uint32_t k = GENERATE(1U, 2U, 3U, 12U);
    std::vector<double> overlaps;
    for (std::uint32_t cell = 0; cell < j * k; ++cell) {
        const double a = std::floor(1.0 * cell / k);
        const double b = cell % k;
        overlaps.push_back(
            std::max(0.0, std::min((a + 1) * k, (b + 1) * j) - std::max(a * k, b * j)));
    }
    std::vector<double> counts(j * k);
    bool within_lengths = true;
    for_each_spliced_pair(ga::similar_length_crossover{}, j, k, 1,
                          [&](const item_sequence& x, const item_sequence& y) {
                              const auto [a, b] = find_prefix_lengths(x, y, j, k);
                              ++counts.at(a * k + b);
                              within_lengths &= std::min(x.size(), y.size()) >= std::min(j, k);
                          });
    CHECK(within_lengths);
    CHECK(compute_chi_square_z(counts, overlaps) < critical_z);
}

TEST_CASE("cut and splice crosses each pair with the given probability") {
    const double rate = GENERATE(0.0, 0.3, 1.0);
    std::vector<double> crossed(2);
    for_each_spliced_pair(ga::cut_and_splice{}, 4, 3, rate,
                          [&](const item_sequence& x, const item_sequence&) {
                              ++crossed[x == make_identity_permutation(4) ? 0 : 1];
                          });
    CHECK(compute_chi_square_z(crossed, {1 - rate, rate}) < critical_z);
}
