#pragma once

#include <antiphase/core/point_subsets.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/engine/front_result.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <span>
#include <vector>

namespace antiphase {
namespace detail {

/// Returns the front with each objective mapped from its best and worst finite value to 0 and 1.
template <std::copy_constructible Genome>
point_table normalize_front(const front_result<Genome>& run_result) {
    count{run_result.front.size()}.checked("the number of points of the front", 1);
    point_table costs{run_result.front[0].objectives.size()};
    for (const front_point<Genome>& point : run_result.front) {
        count{point.objectives.size()}.checked("the number of objectives of a point",
                                               costs.get_width(), costs.get_width());
        costs.append(point.objectives);
        for (std::size_t k = 0; k < std::min(costs.get_width(), run_result.directions.size());
             ++k) {
            costs[costs.size() - 1][k] *= run_result.directions[k] == goal::maximize ? -1 : 1;
        }
    }
    point_table normalized;
    find_bounds(costs).normalize_all(costs, normalized);
    return normalized;
}

/// Returns the point with the least augmented Chebyshev value.
/// @param weights from 0 to 1
template <point_rows Table>
slot find_chebyshev_point(const Table& points, std::span<const double> weights) {
    return std::ranges::min(list_indices(points), {}, [&](slot i) {
        double max_term = 0;
        for (std::size_t k = 0; k < weights.size(); ++k) {
            max_term = std::max(max_term, rounded(weights[k] * points[i][k]));
        }
        return std::pair{max_term, compute_sum(points[i])};
    });
}

}  // namespace detail

/// Returns the point of the front whose largest weighted shortfall is least. A shortfall is the
/// distance from the front's best value of an objective, as a fraction of the front's range.
/// @param weights the importance of each objective; only their ratios matter
/// @throws invalid_setting unless there is one finite weight of at least 0 for each objective, and
/// one is above 0
template <std::copy_constructible Genome,
          std::ranges::input_range Weights = std::initializer_list<double>>
    requires number<std::ranges::range_value_t<Weights>>
front_point<Genome> select_compromise(const front_result<Genome>& run_result,
                                      const Weights& weights) {
    const detail::point_table points = detail::normalize_front(run_result);
    std::vector<double> values;
    values.reserve(points.get_width());
    for (const auto weight : weights) {
        values.push_back(detail::check_non_negative("a weight", static_cast<double>(weight)));
    }
    count{values.size()}.checked("the number of weights", points.get_width(), points.get_width());
    const double max_weight =
        detail::check_positive("the largest weight", std::ranges::max(values));
    for (double& weight : values) {
        weight = detail::divide_exactly(weight, max_weight);
    }
    return run_result.front[detail::find_chebyshev_point(points, values)];
}

/// Returns the knee of the front: the point with the least sum of shortfalls. A flat or concave
/// front has no knee, and gives the compromise for equal weights.
/// @throws invalid_setting if the front is empty
template <std::copy_constructible Genome>
front_point<Genome> select_compromise(const front_result<Genome>& run_result) {
    constexpr double min_bulge = 0.02;
    const detail::point_table points = detail::normalize_front(run_result);
    const std::vector<slot> indices = detail::list_indices(points);
    const auto get_sum = [&](slot i) { return detail::compute_sum(points[i]); };
    const slot knee = std::ranges::min(indices, {}, get_sum);
    for (std::size_t k = 0; k < points.get_width(); ++k) {
        const slot end = std::ranges::max(indices, {}, [&](slot i) { return points[i][k]; });
        if (points[end][k] > 0 && get_sum(end) < detail::rounded(get_sum(knee) + min_bulge)) {
            return select_compromise(run_result, std::vector(points.get_width(), 1.0));
        }
    }
    return run_result.front[knee];
}

}  // namespace antiphase
