#pragma once

#include <antiphase/core/point_subsets.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace antiphase {

/// Points in objective space.
using point_list = std::vector<std::vector<double>>;

namespace detail {

inline constexpr std::size_t max_direction_count = 10'000'000;
inline constexpr std::size_t max_objective_count = 1000;

/// Returns the size of a simplex lattice, or some number above `max_direction_count`.
constexpr std::size_t count_lattice_points(std::size_t objective_count,
                                           std::size_t partition_count) {
    std::size_t size = 1;
    for (std::size_t k = 1; k < objective_count && size <= max_direction_count; ++k) {
        size = size * (partition_count + k) / k;
    }
    return size;
}

/// Returns the most partitions whose lattice has at most `size` points; 0 if there is none.
/// @param objective_count at least 2
constexpr std::size_t find_partition_count(std::size_t objective_count, std::size_t size) {
    std::size_t partition_count = 0;
    while (count_lattice_points(objective_count, partition_count + 1) <= size) {
        ++partition_count;
    }
    return partition_count;
}

/// Appends a simplex lattice, contracted by `factor` towards its centre. With no partitions it is
/// the centre.
template <point_rows Table>
void append_lattice(Table& points, std::size_t partition_count, strict_double factor) {
    const std::size_t width = points.get_width();
    std::vector<std::size_t> parts(width);
    parts[0] = partition_count;
    factor = partition_count == 0 ? strict_double{0} : factor;
    for (;;) {
        points.resize(points.size() + 1);
        for (std::size_t k = 0; k < width; ++k) {
            points[points.size() - 1][k] =
                factor * parts[k] / std::max<std::size_t>(partition_count, 1) +
                (1 - factor) / width;
        }
        std::size_t first = 0;
        while (first + 1 < width && parts[first] == 0) {
            ++first;
        }
        if (first + 1 == width) {
            return;
        }
        ++parts[first + 1];
        parts[0] = std::exchange(parts[first], 0) - 1;
    }
}

/// Fills the empty table `points` as `make_reference_directions` describes.
template <point_rows Table>
void generate_directions(Table& points, std::size_t max_size) {
    const std::size_t width = points.get_width();
    const std::size_t outer = width < 2 ? 0 : find_partition_count(width, max_size);
    append_lattice(points, outer, 1);
    // With fewer partitions than objectives, every point so far is on the boundary.
    if (outer > 0 && outer < width && points.size() < max_size) {
        append_lattice(points, find_partition_count(width, max_size - points.size()), 0.5);
    }
    if (width >= 2 && points.size() * 100 < max_size * 85) {
        Table pool = points;
        std::vector<slot> selected = list_indices(pool);
        append_lattice(pool, outer + 1, 1);
        add_farthest_points(pool, list_indices(pool), max_size, 0, selected);
        for (const slot index : std::span{selected}.subspan(points.size())) {
            points.append(pool[index]);
        }
    }
}

template <point_rows Table>
point_list convert_to_list(const Table& points) {
    point_list list;
    list.reserve(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        list.emplace_back(points[i].begin(), points[i].end());
    }
    return list;
}

}  // namespace detail

/// Returns the lattice of Das and Dennis (1998): every point whose coordinates are multiples of
/// 1 / `partition_count` and sum to 1.
/// @throws invalid_setting unless `objective_count` is from 2 to 1,000, `partition_count` is at
/// least 1, and the lattice has at most 10^7 points
template <std::same_as<point_list> List = point_list>
List make_simplex_lattice(count objective_count, count partition_count) {
    detail::point_table points{
        objective_count.checked("objective_count", 2, detail::max_objective_count)};
    const std::size_t partitions =
        partition_count.checked("partition_count", 1, detail::max_direction_count);
    if (detail::count_lattice_points(points.get_width(), partitions) >
        detail::max_direction_count) {
        detail::throw_error("partition_count is {}, which gives more than {} points", partitions,
                            detail::max_direction_count);
    }
    detail::append_lattice(points, partitions, 1);
    return detail::convert_to_list(points);
}

/// Returns the directions that `nsga3` uses with a population of `max_size`: the largest simplex
/// lattice that fits and, if that has no interior point, the largest second one at half the scale.
/// If those are under 85% of `max_size`, well-spread points of the next finer lattice complete it.
/// @throws invalid_setting unless `objective_count` is from 2 to 1,000 and `max_size` from 1 to
/// 10^7
template <std::same_as<point_list> List = point_list>
List make_reference_directions(count objective_count, count max_size) {
    detail::point_table points{
        objective_count.checked("objective_count", 2, detail::max_objective_count)};
    detail::generate_directions(points,
                                max_size.checked("max_size", 1, detail::max_direction_count));
    return detail::convert_to_list(points);
}

}  // namespace antiphase
