#pragma once

#include <antiphase/core/point_subsets.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

// Chooses a result's front from its archive, whose points are distinct, mutually non-dominated and
// in lexicographic order.
namespace antiphase::detail {

/// For two objectives: returns `size` points, both ends included, whose least distance along the
/// front is as large as possible.
/// @param size from 2 to `points.size()`
template <point_rows Table>
std::vector<slot> select_along_curve(const Table& points, std::size_t size) {
    std::vector<double> positions(points.size());
    for (std::size_t i = 1; i < points.size(); ++i) {
        positions[i] = positions[i - 1] +
                       sqrt(strict_double{compute_squared_distance(points[i - 1], points[i])});
    }
    std::vector<slot> selected;
    selected.reserve(size);
    const auto select_with_spacing = [&](double spacing) {
        selected.clear();
        for (auto next = positions.begin(); next != positions.end() && selected.size() < size;
             next = std::lower_bound(next + 1, positions.end(), rounded(*next + spacing))) {
            selected.push_back(static_cast<slot>(next - positions.begin()));
        }
        return selected.size() == size;
    };
    strict_double low = 0;
    strict_double high = positions.back();
    for (int iteration = 0; iteration < 64 && high - low > low / 1024; ++iteration) {
        const strict_double middle = (low + high) / 2;
        (select_with_spacing(middle) ? low : high) = middle;
    }
    select_with_spacing(low);
    selected.back() = static_cast<slot>(points.size() - 1);
    return selected;
}

/// Lloyd's algorithm: moves each of `selected` after the first `fixed_count` to the point of
/// `sample` that is nearest to the centre of its cluster.
template <point_rows Table>
void center_in_clusters(const Table& points, const std::vector<slot>& sample,
                        std::size_t fixed_count, std::vector<slot>& selected) {
    constexpr int iteration_count = 16;
    Table centers{points.get_width()};
    for (const slot index : selected) {
        centers.append(points[index]);
    }
    std::vector<std::size_t> clusters(sample.size());
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        for (std::size_t i = 0; i < sample.size(); ++i) {
            double min_distance = objective_scale::max_cost;
            for (std::size_t c = 0; c < centers.size(); ++c) {
                if (const double distance = compute_squared_distance(points[sample[i]], centers[c]);
                    distance < min_distance) {
                    min_distance = distance;
                    clusters[i] = c;
                }
            }
        }
        std::vector<std::size_t> counts(centers.size());
        for (std::size_t i = 0; i < sample.size(); ++i) {
            const std::size_t count = ++counts[clusters[i]];
            for (std::size_t k = 0; clusters[i] >= fixed_count && k < points.get_width(); ++k) {
                const strict_double mean = centers[clusters[i]][k];
                centers[clusters[i]][k] = mean + (points[sample[i]][k] - mean) / count;
            }
        }
    }
    for (std::size_t i = 0; i < sample.size(); ++i) {
        const std::size_t c = clusters[i];
        if (c >= fixed_count &&
            compute_squared_distance(points[sample[i]], centers[c]) <
                compute_squared_distance(points[selected[c]], centers[c]) &&
            !std::ranges::contains(selected, sample[i])) {
            selected[c] = sample[i];
        }
    }
}

/// Returns the distinct archive points that stand for `members`: each member itself, or else the
/// nearest point that dominates it.
template <point_rows Table>
std::vector<slot> find_representatives(const Table& archive, const Table& normalized,
                                       const Table& members, const objective_scale& scale) {
    const std::vector<slot> indices = list_indices(archive);
    Table normalized_members;
    scale.normalize_all(members, normalized_members);
    std::vector<slot> selected;
    selected.reserve(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto end = std::ranges::partition_point(indices, [&](slot index) {
            return !std::ranges::lexicographical_compare(members[i], archive[index]);
        });
        const slot* nearest = nullptr;
        double min_distance = objective_scale::max_cost;
        for (auto next = end; next != indices.begin() && min_distance > 0;) {
            if (dominates_weakly(archive[*--next], members[i])) {
                if (const double distance =
                        compute_squared_distance(normalized[*next], normalized_members[i]);
                    distance < min_distance) {
                    min_distance = distance;
                    nearest = &*next;
                }
            }
        }
        if (nearest != nullptr && !std::ranges::contains(selected, *nearest)) {
            selected.push_back(*nearest);
        }
    }
    return selected;
}

/// Returns the ascending indices of `size` well-spread points of `archive`, or of all of them.
/// @param members the costs of the population, which give the scale of each objective
/// @param follows_members whether the front is to have the distribution of `members`
template <point_rows Table>
std::vector<slot> select_front(const Table& archive, const Table& members, std::size_t size,
                               bool follows_members) {
    constexpr std::size_t max_quadratic_size = 1000;
    constexpr std::size_t sample_factor = 32;
    constexpr double gain_factor = 5;
    if (archive.size() <= size) {
        return list_indices(archive);
    }
    objective_scale scale = find_bounds(archive);
    const objective_scale member_scale = estimate_front_bounds(members);
    for (std::size_t k = 0; k < archive.get_width(); ++k) {
        if (member_scale.highs[k] > member_scale.lows[k]) {
            scale.highs[k] = std::min(scale.highs[k], member_scale.highs[k]);
        }
    }
    Table points;
    scale.normalize_all(archive, points);
    std::vector<slot> selected;
    if (follows_members) {
        selected = find_representatives(archive, points, members, scale);
        selected.resize(std::min(selected.size(), size));
    } else if (archive.get_width() == 2 && size > 1) {
        selected = select_along_curve(points, size);
    } else if (size > max_quadratic_size) {
        selected = thin_points(points, size);
    }
    if (selected.size() < size) {
        std::vector<slot> sample = thin_points(points, sample_factor * size);
        if (!follows_members) {
            add_extreme_points(points, list_indices(points), size, selected);
        }
        const std::size_t fixed_count = selected.size();
        std::erase_if(sample, [&](slot i) { return std::ranges::contains(selected, i); });
        add_farthest_points(points, sample, size, gain_factor, selected);
        if (!follows_members) {
            std::erase_if(sample, [&](slot i) {
                return std::ranges::any_of(selected, [&](slot other) {
                    return is_nearly_dominated(points[i], points[other], 0.05);
                });
            });
            center_in_clusters(points, sample, fixed_count, selected);
        }
    }
    std::ranges::sort(selected);
    return selected;
}

}  // namespace antiphase::detail
