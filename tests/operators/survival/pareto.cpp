#include "support/sequences.hpp"
#include "support/testing.hpp"

#include <cmath>

namespace {

using objective_rows = std::vector<std::vector<double>>;

ga::pareto_sorter sort_points(const objective_rows& points, item_sequence& order) {
    order = make_identity_permutation(points.size());
    ga::pareto_sorter sorter;
    sorter.reserve(points.size());
    sorter.sort(order, [&](ga::slot i) { return std::span{points[i]}; });
    return sorter;
}

/// Computes the front indices by repeatedly removing the non-dominated points.
std::vector<std::size_t> compute_reference_fronts(const objective_rows& points) {
    std::vector<std::size_t> fronts(points.size());
    item_sequence remaining = make_identity_permutation(points.size());
    for (std::size_t front = 0; !remaining.empty(); ++front) {
        item_sequence dominated;
        for (const ga::slot i : remaining) {
            fronts[i] = front;
            if (std::any_of(remaining.begin(), remaining.end(), [&](ga::slot other) {
                    return points[other] != points[i] &&
                           std::ranges::equal(points[other], points[i], std::less_equal{});
                })) {
                dominated.push_back(i);
            }
        }
        remaining = dominated;
    }
    return fronts;
}

/// A column of identifiers, to which a `succession` can be applied.
struct id_column {
    item_sequence ids;
    void copy(std::size_t to, const id_column& source, std::size_t from) {
        ids[to] = source.ids[from];
    }
};

/// Each row holds two objectives and a violation. The first half of the rows are the parents.
item_sequence select_pareto_survivors(const objective_rows& rows) {
    std::vector<double> costs;
    std::vector<ga::grade> grades;
    for (const auto& row : rows) {
        costs.insert(costs.end(), row.begin(), row.end());
        grades.push_back(row[2] == 0 ? 0 : ga::grade_of_violation(row[2]));
    }
    const std::size_t n = rows.size() / 2;
    const ga::detail::score_context parent_context{0, {}, costs.data(), 2};
    const ga::detail::score_context child_context{1, {}, costs.data() + 3 * n, 2};
    ga::succession survivors;
    survivors.reserve(n);
    ga::rng random{1};
    ga::pareto_survival{}.survive(
        ga::contest{{std::span{grades}.first(n), ga::goal::minimize, &parent_context},
                    {std::span{grades}.last(n), ga::goal::minimize, &child_context},
                    {}},
        survivors, random);
    id_column parents{make_identity_permutation(n)};
    id_column children{make_identity_permutation(2 * n)};
    survivors.apply(parents, children, n);
    std::sort(parents.ids.begin(), parents.ids.end());
    return parents.ids;
}

}  // namespace

TEST_CASE("non-dominated sorting matches a quadratic reference, with ties and duplicates") {
    const std::size_t objectives = GENERATE(1U, 2U, 3U, 5U);
    const int value_count = GENERATE(2, 6, 1'000'000);
    ga::rng random{objectives};
    for (const std::size_t size : {0U, 1U, 2U, 3U, 10U, 40U, 41U, 150U}) {
        objective_rows points(size, std::vector<double>(objectives));
        for (auto& point : points) {
            std::generate(point.begin(), point.end(),
                          [&] { return random.below(value_count) - 1; });
        }
        item_sequence order;
        const ga::pareto_sorter sorter = sort_points(points, order);
        std::vector<std::size_t> fronts(size);
        for (const ga::slot i : order) {
            fronts[i] = sorter.front(i);
        }
        CHECK(fronts == compute_reference_fronts(points));
        CHECK(std::is_sorted(order.begin(), order.end(), [&](ga::slot a, ga::slot b) {
            return std::pair{fronts[a], -sorter.crowding(a)} <
                   std::pair{fronts[b], -sorter.crowding(b)};
        }));
    }
}

TEST_CASE("sorting two objectives reads each point a logarithmic number of times") {
    const double slope = GENERATE(-1.0, 0.0, 1.0);  // one front, some, or one for each point
    constexpr std::size_t size = 1 << 13;
    ga::rng random{1};
    std::vector<std::array<double, 2>> points(size);
    for (auto& point : points) {
        point[0] = random.unit();
        point[1] = slope == 0 ? random.unit() : slope * point[0];
    }
    item_sequence order = make_identity_permutation(size);
    ga::pareto_sorter sorter;
    sorter.reserve(size);
    std::size_t read_count = 0;
    sorter.sort(order,
                [&](ga::slot i) { return ++read_count, std::span<const double>{points[i]}; });
    CHECK(read_count < 20 * 13 * size);
}

TEST_CASE("crowding distances are computed per front, independently of the input order") {
    const objective_rows points{{0, 10}, {1, 9}, {2, 8}, {6, 4}, {10, 0}, {99, 99}};
    const std::vector<double> crowding{infinity, 0.4, 1.0, 1.6, infinity, infinity};
    std::size_t mismatch_count = 0;
    for (const item_sequence& permutation : enumerate_permutations(6)) {
        objective_rows shuffled;
        for (const ga::slot i : permutation) {
            shuffled.push_back(points[i]);
        }
        item_sequence order;
        const ga::pareto_sorter sorter = sort_points(shuffled, order);
        for (std::size_t i = 0; i < 6; ++i) {
            mismatch_count += sorter.crowding(i) != Approx(crowding[permutation[i]]) ? 1U : 0U;
        }
    }
    CHECK(mismatch_count == 0);
}

TEST_CASE("crowding is never NaN") {
    const objective_rows points =
        GENERATE(objective_rows(4, {1, 1}),
                 objective_rows{{-infinity, infinity}, {0, 1}, {1, 0}, {infinity, -infinity}},
                 objective_rows{{-1.7e308, 3, 7}, {0, 2, 7}, {1, 1, 7}, {1.7e308, 0, 7}});
    item_sequence order;
    const ga::pareto_sorter sorter = sort_points(points, order);
    for (const ga::slot i : order) {
        CHECK(sorter.front(i) == 0);
        CHECK(sorter.crowding(i) >= 0);
    }
}

TEST_CASE("Pareto survival keeps the boundary points, then the largest crowding distance") {
    CHECK(select_pareto_survivors(
              {{0, 10, 0}, {1, 9, 0}, {2, 8, 0}, {6, 4, 0}, {10, 0, 0}, {99, 99, 0}}) ==
          item_sequence{0, 3, 4});
}

TEST_CASE("Pareto survival keeps feasible individuals, then the smallest violations") {
    CHECK(select_pareto_survivors(
              {{0, 0, not_a_number}, {0, 0, 5}, {9, 9, 0}, {1, 1, 3}, {8, 8, 0}, {7, 7, 2}}) ==
          item_sequence{2, 4, 5});
}
