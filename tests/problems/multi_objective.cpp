#include "support/testing.hpp"

#include <antiphase/analysis/indicators.hpp>
#include <antiphase/problems.hpp>

#include <cmath>
#include <fstream>
#include <functional>
#include <numbers>

namespace {

using biobjective_function = std::function<std::array<double, 2>(std::span<const double>)>;

ga::point_list read_published_front(const std::string& name, std::size_t objective_count = 2) {
    std::ifstream file{get_data_directory() + "fronts/" + name + ".pf"};
    ga::point_list points;
    for (std::vector<double> point; file >> point.emplace_back();) {
        if (point.size() == objective_count) {
            points.push_back(std::exchange(point, {}));
        }
    }
    REQUIRE(std::ssize(points) >= 1000);
    return points;
}

/// Returns the objectives at x[0] = `first_value` and x[i] = `other_value` for i > 0.
std::vector<double> evaluate_at(const auto& problem, double first_value, double other_value) {
    std::vector<double> x(problem.domain().size(), other_value);
    x[0] = first_value;
    const auto values = problem(x);
    return {values.begin(), values.end()};
}

/// Returns the non-dominated points among 1,001 equally spaced values of x[0].
ga::point_list compute_front(const auto& problem) {
    ga::point_list points;
    for (int i = 0; i <= 1000; ++i) {
        const std::vector<double> point = evaluate_at(problem, i / 1000.0, 0);
        if (points.empty() || point[1] < points.back()[1]) {
            points.push_back(point);
        }
    }
    return points;
}

double compute_median_igd(const ga::reals& domain, const biobjective_function& problem,
                          const ga::point_list& reference_front) {
    std::vector<double> distances;
    for (std::uint64_t seed = 1; seed <= 11; ++seed) {
        const auto result = ga::minimize(ga::nsga2(domain).population(100), problem,
                                         {.seed = seed, .evaluations = 25'000});
        distances.push_back(ga::igd(ga::points_of(result), reference_front));
    }
    std::sort(distances.begin(), distances.end());
    return distances[5];
}

}  // namespace

TEST_CASE("the ZDT problems match their formulas outside the Pareto set") {
    using namespace ga::problems;
    const auto get_f2 = [](const auto& problem) { return evaluate_at(problem, 0.25, 0.5)[1]; };
    CHECK(get_f2(zdt1{}) == Approx(5.5 - std::sqrt(0.25 * 5.5)));
    CHECK(get_f2(zdt2{}) == Approx(5.5 - 0.0625 / 5.5));
    CHECK(get_f2(zdt3{}) == Approx(5.5 - std::sqrt(0.25 * 5.5) - 0.25));
    CHECK(get_f2(zdt4{}) == Approx(3.25 - std::sqrt(0.25 * 3.25)));
    const double f1 = 1 - std::exp(-1.0);
    CHECK(evaluate_at(zdt6{}, 0.25, 0.0625)[0] == Approx(f1));
    CHECK(evaluate_at(zdt6{}, 0.25, 0.0625)[1] == Approx(5.5 - f1 * f1 / 5.5));
    CHECK(zdt1{}.domain().size() == 30);
    CHECK(std::ranges::equal(zdt4{3}.domain().lows(), std::array{0, -5, -5}));
    CHECK_REFUSED("variables is 1", zdt1{1});
}

TEST_CASE("DTLZ2 objectives lie on a sphere of radius 1 + g") {
    const std::vector<double> values = evaluate_at(ga::problems::dtlz2<3>{}, 1.0 / 3, 0);
    const double radius = 1 + 10 * 0.25;
    CHECK(values[0] == Approx(radius * std::sqrt(0.75)));
    CHECK(values[1] == 0);
    CHECK(values[2] == Approx(radius / 2));
    CHECK_REFUSED("variables is 2", ga::problems::dtlz2<3>{2});
}

TEST_CASE("the problems reproduce the published Pareto fronts") {
    NEEDS_DATA();
    const auto compute_max_error = [](const auto& problem, const std::string& name) {
        double max_error = 0;
        for (const auto& point : read_published_front(name)) {
            max_error =
                std::max(max_error, std::abs(evaluate_at(problem, point[0], 0)[1] - point[1]));
        }
        return max_error;
    };
    CHECK(compute_max_error(ga::problems::zdt1{}, "ZDT1") < 1e-5);
    CHECK(compute_max_error(ga::problems::zdt3{}, "ZDT3") < 1e-5);
    CHECK(compute_max_error(ga::problems::zdt4{}, "ZDT4") < 1e-5);

    double max_error = 0;
    for (const auto& point : read_published_front("DTLZ2.3D", 3)) {
        std::vector<double> x(12, 0.5);
        x[0] = std::atan2(point[2], std::hypot(point[0], point[1])) * 2 / std::numbers::pi;
        x[1] = std::atan2(point[1], point[0]) * 2 / std::numbers::pi;
        const auto values = ga::problems::dtlz2<3>{}(x);
        max_error = std::max(max_error, ga::igd({{values.begin(), values.end()}}, {point}));
    }
    CHECK(max_error < 1e-5);
}

TEST_CASE("NSGA-II's median IGD from the computed fronts of ZDT1 and ZDT3 is under 0.006") {
    const ga::problems::zdt1 zdt1;
    const ga::problems::zdt3 zdt3;
    CHECK(compute_median_igd(zdt1.domain(), zdt1, compute_front(zdt1)) < 0.006);
    CHECK(compute_median_igd(zdt3.domain(), zdt3, compute_front(zdt3)) < 0.006);
}

TEST_CASE("NSGA-II's median IGD from the published fronts of ZDT1 and ZDT3 is under 0.006") {
    NEEDS_DATA();
    const ga::problems::zdt1 zdt1;
    const ga::problems::zdt3 zdt3;
    CHECK(compute_median_igd(zdt1.domain(), zdt1, read_published_front("ZDT1")) < 0.006);
    CHECK(compute_median_igd(zdt3.domain(), zdt3, read_published_front("ZDT3")) < 0.006);
}

TEST_CASE("DTLZ1 to DTLZ7 have the values of another implementation") {
    // From pymoo, with 4 objectives.
    const std::vector x{0.99, 0.3, 0.97, 0.45, 0.2, 0.8};
    const auto check = [&](const auto& problem, const std::vector<double>& expected) {
        for (std::size_t k = 0; k < expected.size(); ++k) {
            CHECK(problem(x)[k] == Approx(expected[k]).epsilon(1e-9));
        }
    };
    check(ga::problems::dtlz1<4>{6}, {31.58186625, 0.97675875, 75.970125, 1.09625});
    check(ga::problems::dtlz2<4>{6},
          {0.00077958672237, 0.016531096525, 0.0084323753785, 1.1823541179});
    check(ga::problems::dtlz3<4>{6}, {0.14454493774, 3.0650680026, 1.5634657943, 219.22295167});
    check(ga::problems::dtlz4<4>{6},
          {0.98960204908, 0.074056407748, 8.0337555326e-53, 0.64304718561});
    check(ga::problems::dtlz5<4>{6},
          {0.0085572678746, 0.010768885269, 0.012481752236, 1.1823541179});
    check(ga::problems::dtlz6<4>{6},
          {0.012095963941, 0.048613996115, 0.031057070657, 3.7520638648});
    check(ga::problems::dtlz7<4>{6}, {0.99, 0.3, 0.97, 22.683506299});
    CHECK(ga::problems::dtlz1<5>{}.domain().size() == 9);
    CHECK(ga::problems::dtlz2{}.domain().size() == 12);
    CHECK(ga::problems::dtlz7<>{}.domain().size() == 22);
}
