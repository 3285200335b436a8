#pragma once

#include "support/testing.hpp"

#include <antiphase/analysis/indicators.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <span>
#include <vector>

/// One type for every multi-objective function on reals, so that the tests compile few engines.
using objective_values = ga::constrained<std::vector<double>>;
using objective_function = std::function<objective_values(std::span<const double>)>;

inline objective_function erase_problem(auto problem) {
    return [problem](std::span<const double> x) {
        const auto values = problem(x);
        return objective_values{std::vector<double>(values.begin(), values.end())};
    };
}

inline double compute_norm(const std::vector<double>& point) {
    return std::sqrt(ga::detail::compute_squared_distance(point, std::vector(point.size(), 0.0)));
}

inline ga::point_list project_on_sphere(ga::point_list points) {
    for (std::vector<double>& point : points) {
        const double norm = compute_norm(point);
        for (double& value : point) {
            value /= norm;
        }
    }
    return points;
}

/// Returns a random point of the positive orthant of the unit sphere.
inline std::vector<double> draw_sphere_point(std::size_t objective_count, ga::rng& random) {
    std::vector<double> point(objective_count);
    double squared_norm = 0;
    for (double& value : point) {
        value = std::abs(random.normal());
        squared_norm += value * value;
    }
    for (double& value : point) {
        value /= std::sqrt(squared_norm);
    }
    return point;
}

inline ga::point_list draw_sphere_points(std::size_t objective_count, std::size_t size) {
    ga::rng random{size};
    ga::point_list points(size);
    std::ranges::generate(points, [&] { return draw_sphere_point(objective_count, random); });
    return points;
}

/// The reference for an archive: the distinct non-dominated points, in lexicographic order.
inline ga::point_list filter_non_dominated(const ga::point_list& points) {
    ga::point_list front;
    for (const std::vector<double>& point : std::set(points.begin(), points.end())) {
        if (std::ranges::none_of(front, [&](auto& other) { return ga::dominates(other, point); })) {
            front.push_back(point);
        }
    }
    return front;
}
