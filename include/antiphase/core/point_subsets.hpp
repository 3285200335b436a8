#pragma once

#include <antiphase/core/objective_scale.hpp>
#include <antiphase/core/point_table.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

// Well-spread subsets of normalised points. Ties go to the lower index, so that no result depends
// on the standard library's sorts.
namespace antiphase::detail {

/// Returns the indices from 0 to `points.size() - 1`.
template <point_rows Table>
std::vector<slot> list_indices(const Table& points) {
    std::vector<slot> indices(points.size());
    for (slot i = 0; i < indices.size(); ++i) {
        indices[i] = i;
    }
    return indices;
}

/// Puts `indices` in the leaf order of a k-d tree, in which most consecutive points are close.
template <point_rows Table>
void sort_spatially(const Table& points, std::span<slot> indices) {
    if (indices.size() < 2) {
        return;
    }
    std::size_t axis = 0;
    double max_extent = 0;
    for (std::size_t k = 0; k < points.get_width(); ++k) {
        double low = points[indices[0]][k];
        double high = low;
        for (const slot i : indices) {
            low = std::min(low, points[i][k]);
            high = std::max(high, points[i][k]);
        }
        if (const double extent = rounded(high - low); extent > max_extent) {
            max_extent = extent;
            axis = k;
        }
    }
    const std::size_t half = indices.size() / 2;
    std::nth_element(
        indices.data(), indices.data() + half, indices.data() + indices.size(),
        [&](slot a, slot b) {
            return points[a][axis] != points[b][axis] ? points[a][axis] < points[b][axis] : a < b;
        });
    sort_spatially(points, indices.first(half));
    sort_spatially(points, indices.subspan(half));
}

/// Returns the indices of `size` points, or of all if there are fewer, in O(N log N) time. Each
/// round pairs neighbours, and removes from the closest pairs the point with the larger sum.
/// @param size at least 1
template <point_rows Table>
std::vector<slot> thin_points(const Table& points, std::size_t size) {
    constexpr slot removed = UINT32_MAX;
    std::vector<slot> indices = list_indices(points);
    if (indices.size() > size) {
        sort_spatially(points, std::span{indices});
    }
    std::vector<std::pair<double, slot>> pairs;  // the distance, and the position of the first
    for (slot round = 0; indices.size() > size; ++round) {
        pairs.clear();
        pairs.reserve(indices.size() / 2);
        for (slot i = indices.size() > 2 ? round % 2 : 0; i + 1 < indices.size(); i += 2) {
            pairs.emplace_back(compute_squared_distance(points[indices[i]], points[indices[i + 1]]),
                               i);
        }
        const std::size_t removal_count = std::min((pairs.size() + 1) / 2, indices.size() - size);
        std::nth_element(pairs.data(), pairs.data() + removal_count - 1,
                         pairs.data() + pairs.size());
        for (const auto& [distance, i] : std::span{pairs}.first(removal_count)) {
            const bool is_first_worse =
                compute_sum(points[indices[i]]) > compute_sum(points[indices[i + 1]]);
            indices[is_first_worse ? i : i + 1] = removed;
        }
        std::erase(indices, removed);
    }
    return indices;
}

/// Farthest-point selection: moves from `candidates` to `selected` the point that is farthest from
/// those selected, until there are `size` or no candidate is left.
/// @param gain_factor a distance counts as at most this multiple of the candidate's gain over the
/// selected point, so that a point is not chosen for being far behind the front; 0 for no limit
template <point_rows Table>
void add_farthest_points(const Table& points, std::vector<slot> candidates, std::size_t size,
                         double gain_factor, std::vector<slot>& selected) {
    const double squared_factor = rounded(gain_factor * gain_factor);
    std::vector<double> distances(candidates.size(), objective_scale::max_cost);
    selected.reserve(size);
    for (std::size_t next = 0; selected.size() < size && !candidates.empty();) {
        for (; next < selected.size(); ++next) {
            const std::span<const double> member = points[selected[next]];
            for (std::size_t i = 0; i < candidates.size(); ++i) {
                const std::span<const double> point = points[candidates[i]];
                distances[i] = std::min(distances[i], compute_squared_distance(point, member));
                if (gain_factor > 0) {
                    distances[i] = std::min(distances[i],
                                            squared_factor * compute_squared_gain(point, member));
                }
            }
        }
        const auto farthest = std::ranges::max_element(distances) - distances.begin();
        selected.push_back(candidates.begin()[farthest]);
        candidates.erase(candidates.begin() + farthest);
        distances.erase(distances.begin() + farthest);
    }
}

/// Appends to `selected`, for each objective, the candidate that is best in it, unless it is there
/// already or `selected` has `size` points. The other objectives have a small weight, which
/// excludes dominance-resistant points.
template <point_rows Table>
void add_extreme_points(const Table& points, std::span<const slot> candidates, std::size_t size,
                        std::vector<slot>& selected) {
    for (std::size_t k = 0; k < points.get_width() && selected.size() < size; ++k) {
        const slot best = std::ranges::min(candidates, {}, [&](slot i) {
            return rounded(points[i][k] + rounded(1e-3 * compute_sum(points[i])));
        });
        if (!std::ranges::contains(selected, best)) {
            selected.push_back(best);
        }
    }
}

}  // namespace antiphase::detail
