#pragma once

#include <antiphase/analysis/box_union.hpp>
#include <antiphase/core/reference_directions.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/engine/pareto_tracker.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <ranges>
#include <span>
#include <vector>

// Quality indicators of Pareto fronts.
namespace antiphase {

/// Returns the objective vectors of a front.
/// @param result The result of a multi-objective run.
template <std::copy_constructible Genome>
point_list points_of(const front_result<Genome>& result) {
    return result.front | std::views::transform(&front_point<Genome>::objectives) |
           std::ranges::to<point_list>();
}

namespace detail {

inline void check_points(const point_list& points, std::size_t objective_count) {
    for (const std::vector<double>& point : points) {
        count{point.size()}.checked("the number of objectives of a point", objective_count,
                                    objective_count);
        if (std::ranges::any_of(point, is_nan)) {
            throw_error("an objective of a point is nan, but must be a number");
        }
    }
}

inline void check_reference_point(const std::vector<double>& reference) {
    count{reference.size()}.checked("the number of objectives", 2);
    for (const double value : reference) {
        check_finite("an objective of the reference point", value);
    }
}

/// The square of `a - b`, where equal infinities differ by 0.
inline double compute_squared_difference(double a, double b) {
    return a == b ? 0 : (a - b) * (a - b);
}

/// Returns `points`, which must not be empty, with each maximised objective negated.
inline point_table convert_to_costs(const point_list& points, const goals& directions) {
    point_table costs{points[0].size()};
    for (const std::vector<double>& point : points) {
        costs.append(point);
        for (std::size_t k = 0; k < point.size(); ++k) {
            costs[costs.size() - 1][k] = directions[k] == goal::maximize ? -point[k] : point[k];
        }
    }
    return costs;
}

inline void check_goal_count(const goals& directions, std::size_t objective_count) {
    if (directions.size() > 1) {
        count{directions.size()}.checked("the number of goals", objective_count, objective_count);
    }
}

inline void check_fronts(const point_list& approximation, const point_list& true_front) {
    count{approximation.size()}.checked("the number of points found", 1);
    count{true_front.size()}.checked("the number of points of the true front", 1);
    check_points(true_front, true_front[0].size());
    check_points(approximation, true_front[0].size());
    count{true_front[0].size()}.checked("the number of objectives", 1);
}

inline strict_double compute_igd_plus(const point_table& costs, const point_table& targets) {
    strict_double sum;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        double min_squared_distance = 0;
        for (std::size_t i = 0; i < costs.size(); ++i) {
            strict_double squared_distance;
            for (std::size_t k = 0; k < costs.get_width(); ++k) {
                if (costs[i][k] > targets[t][k]) {
                    squared_distance += square(strict_double{costs[i][k]} - targets[t][k]);
                }
            }
            if (i == 0 || squared_distance < min_squared_distance) {
                min_squared_distance = squared_distance;
            }
        }
        sum += sqrt(strict_double{min_squared_distance});
    }
    return sum / targets.size();
}

/// Maintains the area that a set of points with negative coordinates dominates, up to the origin.
class dominated_area {
public:
    double get_area() const { return area_; }

    void add_point(double x, double y) {
        auto next = front_.upper_bound(x);
        double height = next == front_.begin() ? 0 : std::prev(next)->second;
        if (height <= y) {
            return;
        }
        double left = x;
        for (; next != front_.end() && next->second >= y; next = front_.erase(next)) {
            area_ += (next->first - left) * (height - y);
            left = next->first;
            height = next->second;
        }
        area_ += ((next == front_.end() ? 0 : next->first) - left) * (height - y);
        front_[x] = y;
    }

private:
    std::map<double, double> front_;  // y by x of the non-dominated points
    double area_ = 0;
};

}  // namespace detail

/// Returns the inverted generational distance: the mean Euclidean distance from a point of the true
/// front to the nearest point of the approximation. Lower is better. A point with an infinite
/// coordinate is infinitely far from every point that does not have the same one.
/// @param approximation The front to assess.
/// @param true_front The reference front.
/// @throws invalid_setting If a list is empty, if the points differ in size, or if one has a NaN.
inline double igd(const point_list& approximation, const point_list& true_front) {
    detail::check_fronts(approximation, true_front);
    point_list sorted = approximation;
    std::ranges::sort(sorted);
    double sum = 0;
    for (const std::vector<double>& target : true_front) {
        double min_squared_distance = detail::infinity;
        // Scans outwards along the first objective, until that objective alone exceeds the minimum.
        const auto scan_points = [&](const auto& points) {
            for (const std::vector<double>& point : points) {
                const double first_term = detail::compute_squared_difference(point[0], target[0]);
                if (first_term >= min_squared_distance) {
                    return;
                }
                double squared_distance = first_term;
                for (std::size_t k = 1; k < point.size(); ++k) {
                    squared_distance += detail::compute_squared_difference(point[k], target[k]);
                }
                min_squared_distance = std::min(min_squared_distance, squared_distance);
            }
        };
        const auto middle = std::ranges::lower_bound(sorted, target);
        scan_points(std::ranges::subrange{middle, sorted.end()});
        scan_points(std::ranges::subrange{sorted.begin(), middle} | std::views::reverse);
        sum += std::sqrt(min_squared_distance);
    }
    return sum / static_cast<double>(true_front.size());
}

/// Returns IGD+ (Ishibuchi, Masuda, Tanigaki and Nojima, 2015): as `igd`, but a distance counts
/// only the objectives in which the approximation is worse. Unlike IGD, it never prefers a
/// dominated set.
/// @param approximation The front to assess.
/// @param true_front The reference front.
/// @param directions The goal of each objective, or one goal for all.
/// @throws invalid_setting As `igd`, or if the number of goals is wrong.
inline double igd_plus(const point_list& approximation, const point_list& true_front,
                       const goals& directions = {goal::minimize}) {
    detail::check_fronts(approximation, true_front);
    detail::check_goal_count(directions, true_front[0].size());
    return detail::compute_igd_plus(detail::convert_to_costs(approximation, directions),
                                    detail::convert_to_costs(true_front, directions));
}

/// The limits on the work for a hypervolume of four or more objectives.
struct hypervolume_options {
    /// The exact algorithm is abandoned for sampling after this many comparisons of points.
    std::uint64_t max_comparisons = 30'000'000;
    /// The standard error that sampling aims at, as a fraction of the value. It takes at least
    /// 2,000 samples, and otherwise at most 2e8 divided by the number of points.
    double relative_error = 1e-3;
};

struct hypervolume_estimate {
    double value;
    double standard_error;  ///< 0 if `value` is exact
};

namespace detail {

/// Sweeps boxes of 2 or 3 sides in O(N log N).
inline double sweep_boxes(const point_table& corners) {
    // Negated, and in reverse order of the objectives.
    std::vector<std::array<double, 3>> costs(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (std::size_t k = 0; k < corners.get_width(); ++k) {
            costs[i][2 - k] = -corners[i][k];
        }
    }
    std::sort(costs.begin(), costs.end());
    double volume = 0;
    if (corners.get_width() == 2) {
        for (double height = 0; const auto& [unused, x, y] : costs) {
            volume += x * std::min(0.0, y - height);
            height = std::min(height, y);
        }
        return volume;
    }
    dominated_area cross_section;
    for (std::size_t i = 0; i < costs.size(); ++i) {
        cross_section.add_point(costs[i][1], costs[i][2]);
        // A slice without thickness is skipped, since its area may have overflowed to infinity.
        if (const double thickness = (i + 1 < costs.size() ? costs[i + 1][0] : 0) - costs[i][0];
            thickness > 0) {
            volume += cross_section.get_area() * thickness;
        }
    }
    return volume;
}

/// @param corners at least one, with finite sides above 0
inline hypervolume_estimate measure_boxes(point_table corners, const hypervolume_options& options) {
    // Scaling by powers of two is exact, and keeps the products from overflowing.
    std::vector<double> longest_sides(corners.get_width());
    int exponent = 0;
    for (std::size_t k = 0; k < corners.get_width(); ++k) {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            longest_sides[k] = std::max(longest_sides[k], corners[i][k]);
        }
        int side_exponent = 0;
        longest_sides[k] = std::frexp(longest_sides[k], &side_exponent);
        exponent += side_exponent;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            corners[i][k] = std::ldexp(corners[i][k], -side_exponent);
        }
    }
    if (const auto volume =
            exact_box_union<point_table>{options.max_comparisons}.compute(corners)) {
        return {std::ldexp(*volume, exponent), 0};
    }
    // Sampling needs the bounding box to be the unit cube.
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (std::size_t k = 0; k < corners.get_width(); ++k) {
            corners[i][k] = divide_exactly(corners[i][k], longest_sides[k]);
        }
    }
    const strict_double significand = compute_box_volume(longest_sides);
    const volume_estimate estimate = sampled_box_union{corners}.estimate(options.relative_error);
    const strict_double error = sqrt(strict_double{estimate.variance} / estimate.sample_count);
    return {std::ldexp(double{significand * estimate.mean}, exponent),
            std::ldexp(double{significand * error}, exponent)};
}

}  // namespace detail

/// Returns the volume that the points dominate up to a reference point, and its standard error. It
/// is exact for up to three objectives, and for more while that is affordable; otherwise it is
/// sampled with a fixed seed. A point contributes only if it is better than `reference` in every
/// objective, so one with an infinitely bad objective contributes 0. If a contributing point has
/// an infinitely good objective, the result is infinite.
/// @param points Points of 2 or more objectives. They may dominate each other.
/// @param reference A finite point with as many objectives.
/// @param directions The goal of each objective, or one goal for all.
/// @param options The limits on the work.
/// @throws invalid_setting If a size is wrong, a point has a NaN, `reference` is not finite, or
/// `options.relative_error` is not above 0.
inline hypervolume_estimate estimate_hypervolume(const point_list& points,
                                                 const std::vector<double>& reference,
                                                 const goals& directions = {goal::minimize},
                                                 const hypervolume_options& options = {}) {
    detail::check_reference_point(reference);
    detail::check_goal_count(directions, reference.size());
    detail::check_points(points, reference.size());
    detail::check_positive("relative_error", options.relative_error);
    detail::point_table corners{reference.size()};
    std::vector<double> corner(reference.size());
    for (const std::vector<double>& point : points) {
        for (std::size_t k = 0; k < corner.size(); ++k) {
            corner[k] = (reference[k] - point[k]) * (directions[k] == goal::maximize ? -1 : 1);
        }
        if (std::ranges::min(corner) <= 0) {
            continue;
        }
        if (!detail::is_finite(std::ranges::max(corner))) {
            return {detail::infinity, 0};
        }
        corners.append(corner);
    }
    if (corners.size() == 0) {
        return {0, 0};
    }
    return reference.size() <= 3 ? hypervolume_estimate{detail::sweep_boxes(corners), 0}
                                 : detail::measure_boxes(std::move(corners), options);
}

/// Returns the value of `estimate_hypervolume`. Higher is better.
/// @param points Points of 2 or more objectives.
/// @param reference A finite point with as many objectives.
/// @param directions The goal of each objective, or one goal for all.
/// @throws invalid_setting If a size is wrong, a point has a NaN, or `reference` is not finite.
inline double hypervolume(const point_list& points, const std::vector<double>& reference,
                          const goals& directions = {goal::minimize}) {
    return estimate_hypervolume(points, reference, directions).value;
}

/// Returns the hypervolume of a run's front under that run's goals.
/// @param result The result of a multi-objective run.
/// @param reference A finite point with as many objectives.
/// @throws invalid_setting If `reference` has the wrong size or is not finite.
template <std::copy_constructible Genome>
double hypervolume(const front_result<Genome>& result, const std::vector<double>& reference) {
    return hypervolume(points_of(result), reference, goals{std::span{result.directions}});
}

}  // namespace antiphase
