#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/survival/replacement_table.hpp>

#include <algorithm>
#include <cstddef>

// Niching survivals: a child competes only with similar individuals, which preserves several
// optima.
namespace antiphase {

/// Deterministic crowding (Mahfoud, 1992). Two siblings are matched with their parents so as to
/// minimise the total distance, and each replaces its match unless it is worse. It is intended for
/// use with `random_pairing`.
class crowding {
public:
    static std::size_t children(std::size_t population_size) { return population_size; }
    void reserve(std::size_t population_size) { table_.reserve(population_size); }

    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        const std::size_t child_count = candidates.children.size();
        for (std::size_t i = 0; i < child_count; i += 2) {
            // The distance from `child` to the first parent minus that to the second.
            const auto compute_distance_difference = [&](std::size_t child) {
                return candidates.children.distance(child, candidates.parents,
                                                    candidates.parent_indices[i]) -
                       candidates.children.distance(child, candidates.parents,
                                                    candidates.parent_indices[i + 1]);
            };
            const bool is_swapped = compute_distance_difference(i) >
                                    (i + 1 < child_count ? compute_distance_difference(i + 1) : 0);
            for (std::size_t child = i; child < std::min(i + 2, child_count); ++child) {
                table_.assign_unless_worse(
                    candidates, candidates.parent_indices[is_swapped ? child ^ 1 : child], child);
            }
        }
        table_.commit_replacements(survivors);
    }

    void serialize(serializer auto& archive) { archive.setting("survival", "crowding"); }

private:
    detail::replacement_table table_;
};

/// Restricted tournament replacement (Harik, 1995): each child replaces the nearest of several
/// random parents, unless it is worse.
class restricted_tournament {
public:
    /// @param window the number of parents that are compared, drawn with replacement
    /// @throws invalid_setting if `window` is not in [1, 1e9]
    explicit restricted_tournament(count window = 20)
        : window_{window.checked("crowding window", 1, detail::max_population)} {}

    static std::size_t children(std::size_t population_size) { return population_size; }
    void reserve(std::size_t population_size) { table_.reserve(population_size); }

    void survive(const contest& candidates, succession& survivors, rng& random) {
        for (std::size_t child = 0; child < candidates.children.size(); ++child) {
            std::size_t nearest = 0;
            double min_distance = 0;
            for (std::size_t k = 0; k < window_; ++k) {
                const std::size_t other = random.below(candidates.parents.size());
                const double distance =
                    candidates.children.distance(child, candidates.parents, other);
                if (k == 0 || distance < min_distance) {
                    nearest = other;
                    min_distance = distance;
                }
            }
            table_.assign_unless_worse(candidates, nearest, child);
        }
        table_.commit_replacements(survivors);
    }

    void serialize(serializer auto& archive) { archive.setting("crowding window", window_); }

private:
    std::size_t window_;
    detail::replacement_table table_;
};

}  // namespace antiphase
