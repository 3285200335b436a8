#pragma once

#include <antiphase/core/point_table.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase::detail {

/// An affine map of each objective, after which distances do not depend on its unit.
struct objective_scale {
    /// Larger magnitudes, infinities included, are clamped so that differences stay finite.
    static constexpr double max_cost = 1e300;
    static constexpr double max_normalized = 1e9;

    std::vector<double> lows;   ///< map to 0
    std::vector<double> highs;  ///< map to 1

    static double clamp_cost(double cost) { return rounded(std::clamp(cost, -max_cost, max_cost)); }

    /// An objective without extent maps to -1, 0 or 1.
    double normalize(std::size_t k, double cost) const {
        const double offset = rounded(clamp_cost(cost) - lows[k]);
        const double extent = rounded(highs[k] - lows[k]);
        if (extent < 1e-290) {
            return offset > 0 ? 1 : offset < 0 ? -1 : 0;
        }
        const double limit = rounded(std::min(extent, 1e298) * max_normalized);
        return divide_exactly(std::clamp(offset, -limit, limit), extent);
    }

    /// Overwrites `normalized` with the images of `points`.
    template <point_rows Table>
    void normalize_all(const Table& points, Table& normalized) const {
        normalized.reset(points.get_width());
        normalized.resize(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            for (std::size_t k = 0; k < points.get_width(); ++k) {
                normalized[i][k] = normalize(k, points[i][k]);
            }
        }
    }
};

/// Returns the bounds of the finite values of each objective; [0, 0] if it has none.
template <point_rows Table>
objective_scale find_bounds(const Table& points) {
    constexpr double max_cost = objective_scale::max_cost;
    objective_scale scale{std::vector(points.get_width(), max_cost),
                          std::vector(points.get_width(), -max_cost)};
    for (std::size_t k = 0; k < points.get_width(); ++k) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (is_finite(points[i][k])) {
                scale.lows[k] = std::min(scale.lows[k], std::max(points[i][k], -max_cost));
                scale.highs[k] = std::max(scale.highs[k], std::min(points[i][k], max_cost));
            }
        }
        if (scale.lows[k] > scale.highs[k]) {
            scale.lows[k] = scale.highs[k] = 0;
        }
    }
    return scale;
}

/// Returns whether the gain of `point` over `other` is less than `ratio` times their distance. Such
/// a point is dominance-resistant: slightly better in one objective and far worse in another.
inline bool is_nearly_dominated(std::span<const double> point, std::span<const double> other,
                                double ratio) {
    return compute_squared_gain(point, other) <
           rounded(rounded(ratio * ratio) * compute_squared_distance(point, other));
}

/// Returns the bounds of `points`, without the nearly dominated ones that would set an upper bound.
/// It takes time linear in the number of points.
template <point_rows Table>
objective_scale estimate_front_bounds(Table points) {
    constexpr double outlier_ratio = 0.02;
    constexpr int max_round_count = 64;
    objective_scale scale = find_bounds(points);
    Table normalized;
    for (int round = 0; round < max_round_count; ++round) {
        scale.normalize_all(points, normalized);
        const std::size_t old_size = points.size();
        for (std::size_t k = 0; k < points.get_width() && points.size() > 1; ++k) {
            std::size_t worst = 0;
            for (std::size_t i = 1; i < points.size(); ++i) {
                worst = normalized[i][k] > normalized[worst][k] ? i : worst;
            }
            for (std::size_t i = 0; i < points.size(); ++i) {
                if (is_nearly_dominated(normalized[worst], normalized[i], outlier_ratio)) {
                    for (Table* const table : {&points, &normalized}) {
                        std::ranges::swap_ranges((*table)[worst], (*table)[table->size() - 1]);
                        table->resize(table->size() - 1);
                    }
                    break;
                }
            }
        }
        if (points.size() == old_size) {
            break;
        }
        const objective_scale remaining = find_bounds(points);
        for (std::size_t k = 0; k < points.get_width(); ++k) {
            // An objective in which the remaining points are equal keeps its last extent.
            if (remaining.highs[k] > remaining.lows[k]) {
                scale.highs[k] = remaining.highs[k];
            }
        }
    }
    return scale;
}

}  // namespace antiphase::detail
