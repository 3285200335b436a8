#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/problems/tsp/metrics.hpp>
#include <antiphase/spaces/permutations.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::problems {

/// A zero-based city index.
using city = std::uint32_t;

/// The symmetric travelling salesman problem, with integer distances. Copies share their data.
class travelling_salesman {
public:
    static constexpr goal aim = goal::minimize;
    // With these two limits, every tour length is below 2^53 and so exact as a double.
    static constexpr std::size_t max_cities = 100'000;
    static constexpr double max_coordinate(metric distance_metric) {
        return distance_metric == metric::crystallography_1 ||
                       distance_metric == metric::crystallography_2
                   ? 1e8
                   : 1e10;
    }

    /// Constructs an instance with `metric::euclidean`.
    /// @param coordinates The coordinates of each city.
    /// @throws invalid_setting as the next constructor does, or if the cities are so close together
    /// that rounding to integers would dominate the distances.
    explicit travelling_salesman(std::vector<point> coordinates)
        : travelling_salesman{std::move(coordinates), metric::euclidean} {
        check_resolution();
    }

    /// Constructs an instance whose distances are computed on demand, in O(n) memory.
    /// @param coordinates The coordinates of each city.
    /// @param distance_metric The distance function.
    /// @throws invalid_setting unless there are 1 to `max_cities` cities, and every coordinate is
    /// within +-`max_coordinate(distance_metric)`.
    explicit travelling_salesman(std::vector<point> coordinates, metric distance_metric)
        : size_{count{coordinates.size()}.checked("cities", 1, max_cities)},
          metric_{distance_metric} {
        for (point& location : coordinates) {
            for (const double x : location) {
                detail::check_range("a coordinate", x, -max_coordinate(distance_metric),
                                    max_coordinate(distance_metric));
            }
            location = distance_metric == metric::geographical
                           ? detail::project_to_unit_sphere(location)
                           : location;
        }
        points_ = move_to_storage(std::move(coordinates));
    }

    /// Constructs an instance from a distance matrix.
    /// @param city_count The number of cities n, from 1 to `max_cities`.
    /// @param lower_triangle The n (n - 1) / 2 distances (1, 0), (2, 0), (2, 1), (3, 0), ...
    /// @throws invalid_setting if `city_count` or the number of distances is invalid.
    travelling_salesman(count city_count, std::vector<std::uint32_t> lower_triangle)
        : size_{city_count.checked("cities", 1, max_cities)} {
        if (lower_triangle.size() != size_ * (size_ - 1) / 2) {
            detail::throw_error("there are {} distances, but {} cities must have {}",
                                lower_triangle.size(), size_, size_ * (size_ - 1) / 2);
        }
        lower_triangle_ = move_to_storage(std::move(lower_triangle));
    }

    /// Returns the number of cities.
    std::size_t size() const { return size_; }

    /// Returns the search space.
    permutations domain() const { return permutations{size_}; }

    /// Returns the coordinates, projected to the unit sphere for `metric::geographical`; empty for
    /// a distance matrix.
    std::span<const point> points() const { return points_; }

    /// Returns the distance between two cities.
    /// @param a, b Cities less than `size()`, which must differ for a distance matrix.
    ANTIPHASE_INLINE std::int64_t distance(city a, city b) const {
        ANTIPHASE_ASSERT(a < size_ && b < size_);
        ANTIPHASE_ASSERT(a != b || !points_.empty());
        if (!points_.empty()) {
            return detail::compute_distance(metric_, points_[a], points_[b]);
        }
        const std::size_t row = std::max(a, b);
        return lower_triangle_[row * (row - 1) / 2 + std::min(a, b)];
    }

    /// Returns the length of a closed tour.
    /// @param tour A permutation of the cities.
    /// @throws invalid_setting if its length differs from `size()`.
    double operator()(std::span<const city> tour) const {
        if (tour.size() != size_) {
            detail::throw_error("a tour has {} cities, but must have {}", tour.size(), size_);
        }
        std::int64_t length = size_ > 1 ? distance(tour.back(), tour.front()) : 0;
        for (std::size_t i = 1; i < size_; ++i) {
            length += distance(tour[i - 1], tour[i]);
        }
        return static_cast<double>(length);
    }

private:
    /// Throws if distances are rounded and the typical spacing of the cities, extent / sqrt(n), is
    /// below `min_spacing`.
    void check_resolution() const {
        constexpr double min_spacing = 2;
        double extent = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::ranges::minmax(points_, {}, [axis](const point& p) { return p[axis]; });
            extent = std::max(extent, high[axis] - low[axis]);
        }
        const double min_extent = min_spacing * std::sqrt(static_cast<double>(size_));
        if (extent >= min_extent) {
            return;
        }
        // Neighbours in index order and distances to city 0 are a linear-time sample of all pairs.
        for (city i = 1; i < size_; ++i) {
            for (const city j : {city{0}, i - 1}) {
                const double exact_distance =
                    std::sqrt(detail::compute_squared_distance(points_[i], points_[j]));
                if (exact_distance != static_cast<double>(distance(i, j))) {
                    detail::throw_error(
                        "the coordinates of {} cities span {}, but must span at least {:.3g}, "
                        "because distances are rounded to integers ({} becomes {}); scale the "
                        "coordinates up, or pass metric::euclidean to accept the rounding",
                        size_, extent, min_extent, exact_distance, distance(i, j));
                }
            }
        }
    }

    /// Moves `values` into `storage_`, and returns a view of them.
    template <std::semiregular T>
    std::span<const T> move_to_storage(std::vector<T> values) {
        const auto shared = std::make_shared<const std::vector<T>>(std::move(values));
        storage_ = shared;
        return *shared;
    }

    std::size_t size_;
    metric metric_ = metric::euclidean;
    std::shared_ptr<const void> storage_;
    std::span<const point> points_;
    std::span<const std::uint32_t> lower_triangle_;
};

}  // namespace antiphase::problems
