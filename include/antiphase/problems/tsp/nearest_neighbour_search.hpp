#pragma once

#include <antiphase/problems/tsp/travelling_salesman.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

// k-nearest-neighbour search, for coordinates and for distance matrices.
namespace antiphase::detail {

/// The parameters of a query, and its results so far in ascending order of distance.
struct nearest_query {
    problems::city origin = 0;
    std::size_t result_count = 1;

    /// Excludes cities at distance 0 from `origin`.
    bool exclude_coincident = false;

    /// Excludes cities that are nearer to one of these than to `origin`.
    std::vector<problems::city> occluders;
    std::vector<std::pair<double, problems::city>> results;

    bool is_within_radius(double distance) const {
        return results.size() < result_count || distance < results.back().first;
    }
    bool is_candidate(problems::city other, double distance) const {
        return is_within_radius(distance) && other != origin &&
               (distance > 0 || !exclude_coincident);
    }

    void insert_result(problems::city other, double distance) {
        if (results.size() == result_count) {
            results.pop_back();
        }
        const std::pair entry{distance, other};
        results.insert(std::upper_bound(results.begin(), results.end(), entry), entry);
    }
};

/// A k-d tree with an implicit layout: the middle element of a range of `order_` is its root.
class kd_tree {
    using point = problems::point;
    using city = problems::city;

public:
    explicit kd_tree(std::span<const point> points)
        : points_{points}, order_(points.size()), bounding_boxes_(points.size()) {
        std::ranges::iota(order_, 0U);
        build_subtree(0, order_.size());
    }

    void run_query(nearest_query& query) const { search_subtree(0, order_.size(), query); }

private:
    struct bounding_box {
        point low;
        point high;
        std::size_t split_axis;
    };

    void build_subtree(std::size_t first, std::size_t end) {
        if (first == end) {
            return;
        }
        bounding_box bounds{points_[order_[first]], points_[order_[first]], 0};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t i = first; i < end; ++i) {
                bounds.low[axis] = std::min(bounds.low[axis], points_[order_[i]][axis]);
                bounds.high[axis] = std::max(bounds.high[axis], points_[order_[i]][axis]);
            }
            const auto get_extent = [&](std::size_t k) { return bounds.high[k] - bounds.low[k]; };
            bounds.split_axis =
                get_extent(axis) > get_extent(bounds.split_axis) ? axis : bounds.split_axis;
        }
        const std::size_t middle = (first + end) / 2;
        bounding_boxes_[middle] = bounds;
        // The comparison is a total order, so every standard library builds the same tree.
        std::nth_element(order_.data() + first, order_.data() + middle, order_.data() + end,
                         [&](city a, city b) {
                             return std::pair{points_[a][bounds.split_axis], a} <
                                    std::pair{points_[b][bounds.split_axis], b};
                         });
        build_subtree(first, middle);
        build_subtree(middle + 1, end);
    }

    /// Returns whether the box [`low`, `high`] lies entirely beyond the bisector of the origin and
    /// one occluder.
    bool is_occluded(const point& low, const point& high, const nearest_query& query) const {
        const point& origin = points_[query.origin];
        return std::ranges::any_of(query.occluders, [&](city occluder) {
            double min_projection = 0;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const double direction = points_[occluder][axis] - origin[axis];
                const double midpoint = rounded(points_[occluder][axis] + origin[axis]) / 2;
                const double min_term = std::min(direction * rounded(low[axis] - midpoint),
                                                 direction * rounded(high[axis] - midpoint));
                min_projection = rounded(min_projection + rounded(min_term));
            }
            return min_projection > 0;
        });
    }

    void search_subtree(std::size_t first, std::size_t end, nearest_query& query) const {
        if (first == end) {
            return;
        }
        const std::size_t middle = (first + end) / 2;
        const bounding_box& bounds = bounding_boxes_[middle];
        const point& origin = points_[query.origin];
        point closest;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            closest[axis] = std::clamp(origin[axis], bounds.low[axis], bounds.high[axis]);
        }
        if (!query.is_within_radius(compute_squared_distance(origin, closest)) ||
            (query.exclude_coincident && bounds.low == origin && bounds.high == origin) ||
            is_occluded(bounds.low, bounds.high, query)) {
            return;
        }
        const point& node_point = points_[order_[middle]];
        const bool is_left_first = origin[bounds.split_axis] < node_point[bounds.split_axis];
        search_subtree(is_left_first ? first : middle + 1, is_left_first ? middle : end, query);
        const double distance = compute_squared_distance(origin, node_point);
        if (query.is_candidate(order_[middle], distance) &&
            !is_occluded(node_point, node_point, query)) {
            query.insert_result(order_[middle], distance);
        }
        search_subtree(is_left_first ? middle + 1 : first, is_left_first ? end : middle, query);
    }

    std::span<const point> points_;
    std::vector<city> order_;
    std::vector<bounding_box> bounding_boxes_;
};

/// Linear search in a distance matrix. It caches the last row, since consecutive queries have the
/// same origin.
class matrix_scanner {
    using city = problems::city;

public:
    explicit matrix_scanner(const problems::travelling_salesman& problem)
        : problem_{&problem}, row_(problem.size()) {}

    void run_query(nearest_query& query) {
        if (std::exchange(cached_origin_, query.origin) != query.origin) {
            for (city other = 0; other < row_.size(); ++other) {
                row_[other] = get_distance(query.origin, other);
            }
        }
        for (city other = 0; other < row_.size(); ++other) {
            const auto occludes = [&](city occluder) {
                return get_distance(occluder, other) < row_[other];
            };
            if (query.is_candidate(other, row_[other]) &&
                std::ranges::none_of(query.occluders, occludes)) {
                query.insert_result(other, row_[other]);
            }
        }
    }

private:
    double get_distance(city a, city b) const {
        return a == b ? 0 : static_cast<double>(problem_->distance(a, b));
    }

    const problems::travelling_salesman* problem_;
    std::vector<double> row_;
    city cached_origin_ = UINT32_MAX;
};

}  // namespace antiphase::detail
