#include "support/testing.hpp"

#include <antiphase/analysis/indicators.hpp>

#include <cmath>

namespace {

ga::point_list make_grid_points(std::size_t size, std::size_t objectives, ga::rng& random) {
    ga::point_list points(size, std::vector<double>(objectives));
    for (auto& point : points) {
        std::generate(point.begin(), point.end(), [&] { return random.below(12) - 2; });
    }
    return points;
}

/// Counts the unit cells from -2 up to the reference that some point dominates.
double count_dominated_cells(const ga::point_list& points, const std::vector<double>& reference) {
    double cells = 0;
    for (int cell = 0; cell < (reference.size() == 2 ? 100 : 1000); ++cell) {
        const std::array corner{cell % 10 - 2, cell / 10 % 10 - 2, cell / 100 - 2};
        cells += std::any_of(points.begin(), points.end(),
                             [&](const auto& point) {
                                 bool covers = true;
                                 for (std::size_t k = 0; k < point.size(); ++k) {
                                     covers &= point[k] <= corner[k] && corner[k] < reference[k];
                                 }
                                 return covers;
                             })
                     ? 1
                     : 0;
    }
    return cells;
}

}  // namespace

TEST_CASE("hypervolume equals a count of cells, with ties and points beyond the reference") {
    const auto reference = GENERATE(std::vector{8.0, 6.0}, std::vector{7.0, 8.0, 6.0});
    ga::rng random{1};
    for (std::size_t trial = 0; trial < 150; ++trial) {
        ga::point_list points = make_grid_points(trial % 30, reference.size(), random);
        const double cells = count_dominated_cells(points, reference);
        CHECK(ga::hypervolume(points, reference) == cells);

        std::vector<ga::goal> directions(reference.size(), ga::goal::minimize);
        directions[1] = ga::goal::maximize;
        std::vector<double> mirrored = reference;
        mirrored[1] = -mirrored[1];
        for (auto& point : points) {
            point[1] = -point[1];
        }
        CHECK(ga::hypervolume(points, mirrored, ga::goals{directions}) == cells);
    }
}

TEST_CASE("IGD is the mean distance from the true front to the nearest point found") {
    CHECK(ga::igd({{0, 0}, {50, 50}}, {{3, 4}, {0, 1}}) == 3);
    ga::rng random{2};
    const ga::point_list result = make_grid_points(17, 3, random);
    const ga::point_list true_front = make_grid_points(40, 3, random);
    double mean = 0;
    for (const auto& t : true_front) {
        double nearest = infinity;
        for (const auto& f : result) {
            nearest = std::min(nearest, std::hypot(f[0] - t[0], f[1] - t[1], f[2] - t[2]));
        }
        mean += nearest / 40;
    }
    CHECK(ga::igd(result, true_front) == Approx(mean));
    CHECK(ga::igd(true_front, true_front) == 0);
}

TEST_CASE("indicators reject invalid points") {
    CHECK_REFUSED("points found is 0", ga::igd({}, {{1, 2}}));
    CHECK_REFUSED("true front is 0", ga::igd({{1, 2}}, {}));
    CHECK_REFUSED("objectives of a point is 3", ga::igd({{1, 2, 3}}, {{1, 2}}));
    CHECK_REFUSED("a point is nan", ga::hypervolume({{1, not_a_number}}, {2, 2}));
    CHECK_REFUSED("objectives is 1", ga::hypervolume({}, {1}));
    CHECK_REFUSED("goals is 2",
                  ga::hypervolume({}, {1, 1, 1}, {ga::goal::minimize, ga::goal::maximize}));
}

TEST_CASE("a point with an infinitely bad objective adds no hypervolume") {
    CHECK(ga::hypervolume({{0, infinity}, {1, 1}, {infinity, 0}}, {2, 3}) == 2);
    CHECK(ga::hypervolume({{-infinity, infinity}, {-infinity, 3}}, {2, 3}) == 0);
    CHECK(ga::hypervolume({{0, 0, infinity}, {1, 1, 1}}, {2, 3, 4}) == 6);
    CHECK(ga::hypervolume({{9, -infinity}, {1, 2}}, {0, 0}, {ga::goal::maximize}) == 2);
}

TEST_CASE("an unbounded or overflowing hypervolume is infinite") {
    CHECK(ga::hypervolume({{-infinity, 1}, {-infinity, 1}}, {2, 3}) == infinity);
    CHECK(ga::hypervolume({{1, 1, 1}, {1, infinity, 1}}, {0, 0, 0}, {ga::goal::maximize}) ==
          infinity);
    CHECK(ga::hypervolume({{-1e200, -1e200, 0}, {-1e201, -1e199, 0}}, {1, 1, 1}) == infinity);
    CHECK_REFUSED("reference point is inf", ga::hypervolume({{1, 1}}, {2, infinity}));
}

TEST_CASE("in IGD, an infinite point is near only to an equal one") {
    CHECK(ga::igd({{0, infinity}, {3, 4}, {-infinity, 0}, {infinity, 0}}, {{0, 0}}) == 5);
    CHECK(ga::igd({{0, infinity}}, {{0, 0}}) == infinity);
    CHECK(ga::igd({{2, infinity}, {-infinity, 1}}, {{0, infinity}, {-infinity, 5}}) == 3);
}

TEST_CASE("the hypervolume of a result follows the run's goals") {
    ga::front_result<int> result{};
    result.front = {{0, {2, 3}}, {0, {1, 1}}};
    result.directions = {ga::goal::maximize, ga::goal::minimize};
    CHECK(ga::hypervolume(result, {0, 4}) == 4);
}
