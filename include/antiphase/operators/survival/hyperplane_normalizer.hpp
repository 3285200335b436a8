#pragma once

#include <antiphase/core/objective_scale.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The normalisation of NSGA-III. The best value ever seen of each objective maps to 0, and the
/// intercept of the hyperplane through the extreme points maps to 1.
class hyperplane_normalizer {
public:
    /// Returns whether `update` has been called with `objective_count` objectives.
    bool has_scale(std::size_t objective_count) const {
        return scale_.lows.size() == objective_count;
    }
    const objective_scale& get_scale() const { return scale_; }

    /// @param front the non-dominated points of the parents and the offspring
    /// @param limits the bounds of the points from which `front` was taken. No intercept exceeds
    /// them, and they stand in for a front without extent.
    template <point_rows Table>
    void update(const Table& front, const objective_scale& limits) {
        const std::size_t width = front.get_width();
        if (!has_scale(width) || extremes_.get_width() != width) {
            scale_ = limits;
            extremes_.reset(width);
        }
        for (std::size_t k = 0; k < width; ++k) {
            scale_.lows[k] = std::min(scale_.lows[k], limits.lows[k]);
        }
        const std::vector<double> intercepts = find_intercepts(update_extremes(front));
        const objective_scale bounds = intercepts.empty() ? estimate_front_bounds(front) : limits;
        for (std::size_t k = 0; k < width; ++k) {
            const strict_double low = scale_.lows[k];
            const strict_double max_extent = limits.highs[k] - low;
            const strict_double extent = intercepts.empty()
                                             ? bounds.highs[k] - low
                                             : (scale_.highs[k] - low) * intercepts[k];
            scale_.highs[k] = extent > max_extent * 1e-6 && extent < max_extent
                                  ? double{low + extent}
                                  : limits.highs[k];
        }
    }

    void serialize(serializer auto& archive) {
        archive(scale_.lows, scale_.highs, extremes_);
        archive.require(scale_.lows.size() == scale_.highs.size(),
                        "the ideal point and the nadir point differ in size");
    }

private:
    /// For each axis, keeps the point with the least achievement scalarising function among the
    /// previous extremes and `front`. Returns those points in the previous scale.
    template <point_rows Table>
    Table update_extremes(const Table& front) {
        constexpr double off_axis_tolerance = 1e-3;
        Table points = extremes_;
        for (std::size_t i = 0; i < front.size(); ++i) {
            points.append(front[i]);
        }
        Table normalized;
        scale_.normalize_all(points, normalized);
        const std::size_t width = front.get_width();
        std::vector<double> min_values(width, objective_scale::max_cost);
        std::vector<std::size_t> best_indices(width);
        for (std::size_t i = 0; i < points.size(); ++i) {
            double largest = 0;
            double second = 0;
            for (const double value : normalized[i]) {
                second = std::max(second, std::min(largest, value));
                largest = std::max(largest, value);
            }
            for (std::size_t k = 0; k < width; ++k) {
                const double off_axis = normalized[i][k] == largest ? second : largest;
                const double value = std::max(
                    normalized[i][k], off_axis < off_axis_tolerance ? 0 : rounded(off_axis * 1e6));
                if (value < min_values[k]) {
                    min_values[k] = value;
                    best_indices[k] = i;
                }
            }
        }
        Table normalized_extremes{width};
        extremes_.reset(width);
        for (const std::size_t i : best_indices) {
            extremes_.append(points[i]);
            normalized_extremes.append(normalized[i]);
        }
        return normalized_extremes;
    }

    /// Solves `rows * x = 1` by Gauss-Jordan elimination, and returns 1 / x. It is empty unless
    /// the hyperplane exists and has positive intercepts.
    template <point_rows Table>
    static std::vector<double> find_intercepts(Table rows) {
        constexpr double tolerance = 1e-9;
        const std::size_t size = rows.size();
        std::vector<double> values(size, 1);
        for (std::size_t k = 0; k < size; ++k) {
            std::size_t pivot = k;
            for (std::size_t i = k + 1; i < size; ++i) {
                pivot = std::abs(rows[i][k]) > std::abs(rows[pivot][k]) ? i : pivot;
            }
            if (std::abs(rows[pivot][k]) < tolerance) {
                return {};
            }
            std::ranges::swap_ranges(rows[k], rows[pivot]);
            std::swap(values[k], values[pivot]);
            for (std::size_t i = 0; i < size; ++i) {
                const strict_double factor = i == k ? 0 : divide_exactly(rows[i][k], rows[k][k]);
                values[i] = values[i] - factor * values[k];
                for (std::size_t j = k; j < size; ++j) {
                    rows[i][j] = rows[i][j] - factor * rows[k][j];
                }
            }
        }
        for (std::size_t k = 0; k < size; ++k) {
            const double reciprocal = divide_exactly(values[k], rows[k][k]);
            if (!is_finite(reciprocal) || reciprocal < tolerance) {
                return {};
            }
            values[k] = divide_exactly(1, reciprocal);
        }
        return values;
    }

    objective_scale scale_;
    point_table extremes_;  // one for each axis, not normalised
};

}  // namespace antiphase::detail
