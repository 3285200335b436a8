#include "support/variation.hpp"

#include <antiphase/problems/tsp/tour_ga.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

namespace {

using ga::problems::city;
using ga::problems::metric;
using ga::problems::neighbour_lists;
using ga::problems::point;
using ga::problems::travelling_salesman;

/// Returns clusters of `cluster_size` cities, each offset from its cluster's corner by less than
/// `spread` per axis. With a `spread` of 1 the cities of a cluster coincide.
std::vector<point> generate_clustered_points(std::size_t city_count, std::size_t cluster_size,
                                             int spread, ga::rng& random) {
    std::vector<point> coordinates;
    point corner{};
    while (coordinates.size() < city_count) {
        if (coordinates.size() % cluster_size == 0) {
            corner = {1.0 * random.below(10'000), 1.0 * random.below(10'000), 0};
        }
        coordinates.push_back(
            {corner[0] + random.below(spread), corner[1] + random.below(spread), 0});
    }
    return coordinates;
}

/// Returns a matrix instance that violates the triangle inequality and has many ties.
travelling_salesman make_random_matrix_problem(std::size_t city_count, ga::rng& random) {
    std::vector<std::uint32_t> table(city_count * (city_count - 1) / 2);
    std::generate(table.begin(), table.end(), [&] { return random.below(30U); });
    return {city_count, table};
}

/// `kind` selects 0: a random matrix, 1: uniform points, 2: clusters, 3: coincident clusters.
travelling_salesman make_test_instance(int kind, std::size_t city_count, ga::rng& random) {
    if (kind == 0) {
        return make_random_matrix_problem(city_count, random);
    }
    return travelling_salesman{
        generate_clustered_points(city_count, kind == 1 ? 1 : 15, kind == 2 ? 50 : 1, random),
        metric::euclidean};
}

std::vector<city> make_identity_tour(std::size_t city_count) {
    std::vector<city> tour(city_count);
    std::iota(tour.begin(), tour.end(), 0U);
    return tour;
}

std::vector<city> make_random_tour(std::size_t city_count, ga::rng& random) {
    std::vector<city> tour = make_identity_tour(city_count);
    random.shuffle(tour);
    return tour;
}

bool is_valid_tour(std::span<const city> tour) {
    std::vector<city> sorted(tour.begin(), tour.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted == make_identity_tour(tour.size());
}

double solve_exhaustively(const travelling_salesman& problem) {
    std::vector<city> tour = make_identity_tour(problem.size());
    double min_length = problem(tour);
    while (std::next_permutation(tour.begin() + 1, tour.end())) {
        min_length = std::min(min_length, problem(tour));
    }
    return min_length;
}

}  // namespace

TEST_CASE("geographical distances match TSPLIB's formula") {
    const auto to_radians = [](double x) {
        return 3.141592 * (std::trunc(x) + 5 * (x - std::trunc(x)) / 3) / 180;
    };
    ga::rng random{1};
    std::vector<point> coordinates(60);
    for (point& location : coordinates) {
        location = {random.between(-90, 90), random.between(-180, 180), 0};
    }
    const travelling_salesman problem{coordinates, metric::geographical};
    for (city a = 0; a < coordinates.size(); ++a) {
        for (city b = 0; b < a; ++b) {
            const double q1 =
                std::cos(to_radians(coordinates[a][1]) - to_radians(coordinates[b][1]));
            const double q2 =
                std::cos(to_radians(coordinates[a][0]) - to_radians(coordinates[b][0]));
            const double q3 =
                std::cos(to_radians(coordinates[a][0]) + to_radians(coordinates[b][0]));
            const double arc = std::acos(((1 + q1) * q2 - (1 - q1) * q3) / 2);
            REQUIRE(problem.distance(a, b) == static_cast<std::int64_t>(6378.388 * arc + 1));
        }
    }
}

TEST_CASE("neighbour lists start with the nearest cities, and have an edge out of every cluster") {
    ga::rng random{2};
    const travelling_salesman problem = make_test_instance(GENERATE(0, 1, 2, 3), 150, random);
    const neighbour_lists neighbours{problem};
    for (city from = 0; from < problem.size(); ++from) {
        std::multiset<std::int64_t> distances;
        for (city other = 0; other < problem.size(); ++other) {
            if (other != from) {
                distances.insert(problem.distance(from, other));
            }
        }
        auto expected = distances.begin();
        for (const auto& entry : neighbours[from].first(neighbour_lists::nearest_count)) {
            REQUIRE(problem.distance(from, entry.other) == *expected);
            REQUIRE(entry.distance == *expected++);
        }
    }
    if (!problem.points().empty()) {
        std::set<city> connected_clusters;
        for (city from = 0; from < problem.size(); ++from) {
            if (neighbours[from].back().other / 15 != from / 15) {
                connected_clusters.insert(from / 15);
            }
        }
        CHECK(connected_clusters.size() == 10);
    }
}

TEST_CASE("or_opt and edge_assembly produce valid tours and never increase the length") {
    ga::rng random{3};
    const int kind = GENERATE(0, 1, 2, 3);
    const std::size_t city_count = GENERATE(1U, 2U, 3U, 4U, 5U, 7U, 120U);
    const travelling_salesman problem = make_test_instance(kind, city_count, random);
    const neighbour_lists neighbours{problem};
    const auto check_child = [&](std::span<const city> tour, const std::vector<city>& parent) {
        REQUIRE(is_valid_tour(tour));
        REQUIRE(problem(tour) <= problem(parent));
    };

    const std::vector<city> initial_tour = make_random_tour(city_count, random);
    std::vector<city> local_optimum;
    for_each_mutant(problem.domain(), ga::problems::or_opt{neighbours}, initial_tour, 1,
                    [&](auto tour) {
                        check_child(tour, initial_tour);
                        local_optimum.assign(tour.begin(), tour.end());
                    });
    for_each_mutant(problem.domain(), ga::problems::or_opt{neighbours, 1, 5}, local_optimum, 1,
                    [&](auto tour) { check_child(tour, local_optimum); });
    for_each_mutant(problem.domain(), ga::problems::or_opt{neighbours, 0}, initial_tour, 1,
                    [&](auto tour) { REQUIRE(std::ranges::equal(tour, initial_tour)); });

    const std::vector<city> mate = make_random_tour(city_count, random);
    for (const std::vector<city>& first : {initial_tour, local_optimum, mate}) {
        bool improved = false;
        for_each_offspring_pair(problem.domain(), ga::problems::edge_assembly{neighbours, 3}, 1,
                                first, mate, 20, [&](auto a, auto b) {
                                    check_child(a, first);
                                    check_child(b, mate);
                                    improved |= problem(b) < problem(mate);
                                });
        if (city_count > 100) {
            CHECK(improved == (first != mate));
        }
    }
}

TEST_CASE("or_opt finds the optimal tour of cities on a circle") {
    std::vector<point> coordinates(9);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        const double angle = 0.08 * static_cast<double>(i * i);
        coordinates[i] = {1e6 * std::cos(angle), 1e6 * std::sin(angle), 0};
    }
    const travelling_salesman problem{coordinates};
    ga::rng random{4};
    for_each_mutant(problem.domain(), ga::problems::or_opt{neighbour_lists{problem}, 1, 20},
                    make_random_tour(9, random), 100,
                    [&](auto tour) { REQUIRE(problem(tour) == problem(make_identity_tour(9))); });
}

TEST_CASE("tour_ga matches exhaustive search, and finds the optimum of a grid") {
    const auto solve = [](const travelling_salesman& problem, int evaluations) {
        const auto result = ga::minimize(ga::problems::tour_ga(problem).population(30), problem,
                                         {.seed = 5, .evaluations = evaluations});
        CHECK(is_valid_tour(result.best));
        return result.fitness;
    };
    ga::rng random{5};
    for (const std::size_t city_count : {1U, 2U, 3U, 4U, 6U, 9U}) {
        for (const int kind : {0, 1, 2}) {
            const travelling_salesman problem = make_test_instance(kind, city_count, random);
            CHECK(solve(problem, 2000) == solve_exhaustively(problem));
        }
    }
    std::vector<point> grid;
    for (int row = 0; row < 12; ++row) {
        for (int column = 0; column < 12; ++column) {
            grid.push_back({10.0 * row, 10.0 * column, 0});
        }
    }
    CHECK(solve(travelling_salesman{grid}, 3000) == 10.0 * static_cast<double>(grid.size()));
}

TEST_CASE("a travelling salesman problem and its operators reject invalid settings") {
    CHECK_REFUSED("cities is 0", travelling_salesman{std::vector<point>{}});
    CHECK_REFUSED("a coordinate is nan", travelling_salesman{{point{not_a_number, 0, 0}}});
    CHECK_REFUSED("3 cities must have 3", travelling_salesman(3, {1, 2}));
    const travelling_salesman problem{3, {1, 2, 3}};
    const neighbour_lists neighbours{problem};
    CHECK_REFUSED("a tour has 2 cities", problem(make_identity_tour(2)));
    CHECK_REFUSED("or_opt rate is 2", ga::problems::or_opt{neighbours, 2});
    CHECK_REFUSED("edge_assembly max_cycle_count is 0", ga::problems::edge_assembly{neighbours, 0});
    CHECK_REFUSED("the space has 4 items",
                  ga::problems::or_opt{neighbours}.reserve(ga::permutations{4}));
}

TEST_CASE("the longest possible tour has an exact length") {
    constexpr double limit = travelling_salesman::max_coordinate(metric::manhattan);
    std::vector<point> points(travelling_salesman::max_cities, {limit, limit, limit});
    for (std::size_t i = 0; i < points.size(); i += 2) {
        points[i] = {1 - limit, -limit, -limit};
    }
    const travelling_salesman problem{points, metric::manhattan};
    CHECK(static_cast<std::int64_t>(problem(make_identity_tour(points.size()))) ==
          std::ssize(points) * (6 * static_cast<std::int64_t>(limit) - 1));
    CHECK_REFUSED("a coordinate is 20000000000", travelling_salesman{{point{2 * limit, 0, 0}}});
}

TEST_CASE("coordinates that rounding would distort require an explicit metric") {
    const std::vector<point> unit_square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    CHECK_REFUSED("4 cities span 1, but must span at least 4", travelling_salesman{unit_square});
    CHECK(travelling_salesman{unit_square, metric::euclidean}.distance(0, 2) == 1);
    const std::vector<point> collinear{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    CHECK(travelling_salesman{collinear}.distance(0, 2) == 2);
}
