#include "support/fronts.hpp"

#include <antiphase/analysis/front_stagnation.hpp>
#include <antiphase/problems/multi_objective.hpp>

#include <bit>

namespace {

/// The reference for the hypervolume up to 1.1 in each objective.
double sum_by_inclusion_exclusion(const ga::point_list& points) {
    double total = 0;
    for (unsigned subset = 1; subset < 1U << points.size(); ++subset) {
        double volume = std::popcount(subset) % 2 == 1 ? 1 : -1;
        for (std::size_t k = 0; k < points[0].size(); ++k) {
            double worst = 0;
            for (std::size_t i = 0; i < points.size(); ++i) {
                worst = (subset >> i & 1U) != 0 ? std::max(worst, points[i][k]) : worst;
            }
            volume *= 1.1 - worst;
        }
        total += volume;
    }
    return total;
}

}  // namespace

TEST_CASE("the hypervolume of many objectives equals a sum by inclusion and exclusion") {
    const std::size_t objective_count = GENERATE(4U, 6U, 15U);
    ga::point_list points = draw_sphere_points(objective_count, 10);
    points[1][objective_count - 1] = points[0][objective_count - 1];
    points[2] = points[3];
    points[4] = std::vector(objective_count, 1.0);
    const auto [value, error] = ga::estimate_hypervolume(points, std::vector(objective_count, 1.1));
    CHECK(value == Approx(sum_by_inclusion_exclusion(points)).epsilon(1e-10));
    CHECK(error == 0);
}

TEST_CASE("a sampled hypervolume has its stated error, also if it fills little of its box") {
    const bool is_inverted = GENERATE(false, true);
    const std::vector reference(6, is_inverted ? 0.0 : 1.1);
    const ga::goals directions{is_inverted ? ga::goal::maximize : ga::goal::minimize};
    constexpr std::size_t trial_count = 20;
    double chi_square = 0;
    for (std::size_t size = 10; size < 10 + trial_count; ++size) {
        const ga::point_list points = draw_sphere_points(6, size);
        const auto [value, error] = ga::estimate_hypervolume(
            points, reference, directions, {.max_comparisons = 0, .relative_error = 0.02});
        REQUIRE((error > 0 && error < 0.025 * value));
        chi_square += std::pow((value - ga::hypervolume(points, reference, directions)) / error, 2);
    }
    // The quantiles 0.0001 and 0.9999 for 20 degrees of freedom.
    CHECK((chi_square > 4.4 && chi_square < 52.4));
}

TEST_CASE("IGD+ counts only the objectives in which a point is worse") {
    CHECK(ga::igd_plus({{3, 4}, {-9, 7}}, {{0, 0}, {5, 2}}) == (5 + 2) / 2.0);
    CHECK(ga::igd_plus({{3, 4}}, {{0, 0}}, {ga::goal::maximize, ga::goal::minimize}) == 4);
    CHECK(ga::igd_plus({{0, infinity}}, {{0, infinity}}) == 0);
    CHECK_REFUSED("points found is 0", ga::igd_plus({}, {{1, 2}}));
}

TEST_CASE("front_stagnation stops a run after its front has converged, in any units") {
    const double unit = GENERATE(1e-9, 1e9);
    const objective_function problem = [&](std::span<const double> x) {
        const auto [first, second] = ga::problems::dtlz2<2>{6}(x);
        return objective_values{std::vector{first, second * unit}};
    };
    const auto result =
        ga::minimize(ga::nsga2(ga::reals{6, 0, 1}).population(20), problem,
                     {.seed = 1, .generations = 2000}, ga::stop_when{ga::front_stagnation{20}});
    CHECK(result.reason == ga::stop_reason::rule);
    CHECK(result.generations > 20);
    ga::point_list points = ga::points_of(result);
    for (std::vector<double>& point : points) {
        point[1] /= unit;
    }
    CHECK(ga::igd(points, draw_sphere_points(2, 200)) < 0.024);
    CHECK_REFUSED("tolerance is 0", ga::front_stagnation{5, 0});
}
