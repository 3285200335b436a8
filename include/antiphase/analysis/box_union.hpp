#pragma once

#include <antiphase/core/point_subsets.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// The volume of a union of boxes in the unit cube, each from the origin to a corner.
namespace antiphase::detail {

inline strict_double compute_box_volume(std::span<const double> corner) {
    strict_double volume = 1;
    for (const double side : corner) {
        volume *= side;
    }
    return volume;
}

/// The WFG algorithm (While, Bradstreet and Barone, 2012), with a limit on its work.
template <point_rows Table>
class exact_box_union {
public:
    /// @param max_comparisons the most pairs of corners to compare
    explicit exact_box_union(std::uint64_t max_comparisons) : max_comparisons_{max_comparisons} {}

    /// Returns the volume, or nothing if that takes too many comparisons.
    std::optional<double> compute(const Table& corners) {
        levels_.resize(corners.get_width() + 1);
        levels_.back().corners = corners;
        const double volume = compute_level(corners.get_width());
        return comparison_count_ <= max_comparisons_ ? std::optional{volume} : std::nullopt;
    }

private:
    struct level {
        Table corners;
        std::vector<slot> order;
    };

    /// In descending order of the last side, each box adds that side times the part of its base
    /// that the earlier bases do not cover.
    strict_double compute_level(std::size_t width) {
        const Table& corners = levels_[width].corners;
        if (corners.size() <= 1) {
            return corners.size() == 0 ? strict_double{} : compute_box_volume(corners[0]);
        }
        std::vector<slot>& order = levels_[width].order;
        order.resize(corners.size());
        for (slot i = 0; i < order.size(); ++i) {
            order[i] = i;
        }
        const std::size_t last = width - 1;
        std::ranges::sort(order, [&](slot a, slot b) {
            return corners[a][last] != corners[b][last] ? corners[a][last] > corners[b][last]
                                                        : a < b;
        });
        strict_double volume;
        Table& overlaps = levels_[last].corners;
        for (std::size_t i = 0; i < order.size() && comparison_count_ <= max_comparisons_; ++i) {
            const std::span<const double> base = corners[order[i]].first(last);
            overlaps.reset(last);
            for (const slot earlier : std::span{order}.first(i)) {
                add_overlap(overlaps, base, corners[earlier]);
            }
            volume += (compute_box_volume(base) - compute_level(last)) * corners[order[i]][last];
        }
        return volume;
    }

    /// Adds the intersection of two boxes to `overlaps`, in which no box contains another.
    void add_overlap(Table& overlaps, std::span<const double> a, std::span<const double> b) {
        std::size_t size = overlaps.size();
        overlaps.resize(size + 1);
        const std::span<double> corner = overlaps[size];
        for (std::size_t k = 0; k < corner.size(); ++k) {
            corner[k] = std::min(a[k], b[k]);
        }
        for (std::size_t i = size; i-- > 0;) {
            ++comparison_count_;
            if (dominates_weakly(corner, overlaps[i])) {
                return overlaps.resize(size);
            }
            if (dominates_weakly(overlaps[i], corner)) {
                std::ranges::swap_ranges(overlaps[i], overlaps[--size]);
            }
        }
        std::ranges::swap_ranges(corner, overlaps[size]);
        overlaps.resize(size + 1);
    }

    std::vector<level> levels_;  // by the number of sides
    std::uint64_t max_comparisons_;
    std::uint64_t comparison_count_ = 0;
};

struct volume_estimate {
    double mean;
    double variance;  ///< of one sample
    std::uint64_t sample_count;
};

/// Monte Carlo estimation, with a fixed seed. Sampling the cube suits a union that fills much of
/// it; sampling the boxes (Karp and Luby, 1983) keeps the relative error bounded for a small one.
template <point_rows Table>
class sampled_box_union {
public:
    explicit sampled_box_union(const Table& corners)
        : corners_{corners}, cumulative_volumes_(corners.size()), point_(corners.get_width()) {
        strict_double sum;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            cumulative_volumes_[i] = sum += compute_box_volume(corners[i]);
        }
    }

    /// A pilot sample chooses the method and the sample size, and is not part of the estimate.
    volume_estimate estimate(double relative_error) {
        constexpr std::uint64_t min_sample_count = 2000;
        constexpr std::uint64_t max_box_tests = 200'000'000;
        const volume_estimate cube = run_trials(min_sample_count, true);
        const volume_estimate boxes = run_trials(min_sample_count, false);
        const bool samples_cube = cube.mean > 0.1 && cube.variance < boxes.variance;
        const volume_estimate& pilot = samples_cube ? cube : boxes;
        const strict_double tolerance = square(strict_double{pilot.mean} * relative_error);
        const std::uint64_t max_count = max_box_tests / corners_.size();
        const std::uint64_t count = pilot.variance < tolerance * max_count
                                        ? static_cast<std::uint64_t>(pilot.variance / tolerance)
                                        : max_count;
        return run_trials(std::max(count, min_sample_count), samples_cube);
    }

private:
    /// Returns a sample from 0 to 1.
    double draw_sample(bool samples_cube) {
        const auto box =
            std::ranges::upper_bound(cumulative_volumes_.begin(), cumulative_volumes_.end() - 1,
                                     rounded(random_.unit()) * cumulative_volumes_.back());
        const auto corner = corners_[static_cast<std::size_t>(box - cumulative_volumes_.begin())];
        for (std::size_t k = 0; k < point_.size(); ++k) {
            point_[k] = strict_double{random_.unit()} * (samples_cube ? 1 : corner[k]);
        }
        std::size_t cover_count = 0;
        for (std::size_t i = 0; i < corners_.size() && (!samples_cube || cover_count == 0); ++i) {
            cover_count += dominates_weakly(point_, corners_[i]) ? 1U : 0U;
        }
        return cover_count == 0 ? 0 : divide_exactly(1, static_cast<double>(cover_count));
    }

    volume_estimate run_trials(std::uint64_t count, bool samples_cube) {
        strict_double sum;
        strict_double squared_sum;
        for (std::uint64_t i = 0; i < count; ++i) {
            const strict_double sample = draw_sample(samples_cube);
            sum += sample;
            squared_sum += square(sample);
        }
        // The added 1 keeps the variance above 0 when a rare value has not occurred.
        const strict_double variance = (squared_sum + 1 - square(sum) / count) / count;
        const strict_double factor = samples_cube ? 1 : cumulative_volumes_.back();
        return {sum / count * factor, variance * square(factor), count};
    }

    const Table& corners_;
    std::vector<double> cumulative_volumes_;
    std::vector<double> point_;
    rng random_{0};
};

}  // namespace antiphase::detail
