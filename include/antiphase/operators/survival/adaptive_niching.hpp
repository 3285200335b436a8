#pragma once

#include <antiphase/operators/survival/niching_survival.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// The survival of the multi-objective default. Each reference direction that the front reaches
/// keeps its best point, which spreads a regular front as NSGA-III does. The other rows go to the
/// largest gaps, which covers inverted, disconnected and degenerate fronts.
class adaptive_niching : public niching_survival {
public:
    void serialize(serializer auto& archive) {
        // The default of format version 1 had `pareto_survival`, which has no state.
        if (archive.get_format_version() == 1) {
            normalizer_ = {};
            return archive.setting("survival", "Pareto");
        }
        archive.setting("survival", "adaptive niching");
        archive(normalizer_);
    }

private:
    friend niching_survival;
    static constexpr bool ranks_duplicates_last = true;

    /// With up to three objectives, filling gaps converges faster than following directions. From
    /// six to ten, the lattice that fits is so coarse that filling gaps spreads better.
    static std::size_t get_direction_percentage(std::size_t objective_count) {
        return objective_count <= 3 ? 10 : objective_count >= 6 && objective_count <= 10 ? 60 : 100;
    }

    template <std::same_as<std::size_t> Size>
    void prepare_directions(Size objective_count, Size population_size) {
        if (niches_.get_width() != objective_count) {
            point_table directions{objective_count};
            generate_directions(
                directions, std::clamp<std::size_t>(
                                population_size * get_direction_percentage(objective_count) / 100,
                                1, max_direction_count));
            niches_.assign(directions);
        }
    }

    template <point_rows Table>
    static objective_scale find_limits(const Table& costs) {
        return estimate_front_bounds(costs);
    }

    /// The penalty-based boundary intersection (Zhang and Li, 2007); lower is better.
    double compute_penalized_length(slot i) const {
        constexpr double distance_penalty = 5;
        return positions_[i].length +
               distance_penalty * sqrt(strict_double{positions_[i].squared_distance});
    }

    template <std::same_as<std::vector<slot>> Indices>
    void select_from_last_front(Indices& selected, std::size_t size, rng& /*random*/) {
        constexpr slot absent = UINT32_MAX;
        constexpr double outlier_ratio = 0.02;
        const double gain_factor = costs_.get_width() <= 3 ? 1 : 3;
        Indices others = list_indices(costs_);
        others.erase(others.begin(), others.begin() + std::ssize(selected));
        Indices winners(niches_.size(), absent);  // of each empty niche
        for (const slot i : others) {
            if (slot& winner = winners[positions_[i].niche];
                niche_counts_[positions_[i].niche] == 0 &&
                (winner == absent ||
                 compute_penalized_length(i) < compute_penalized_length(winner))) {
                winner = i;
            }
        }
        // A direction that misses the front must not keep a point for being far behind it.
        std::erase_if(winners, [&](slot i) {
            return i == absent || std::ranges::any_of(others, [&](slot other) {
                       return is_nearly_dominated(normalized_[i], normalized_[other],
                                                  outlier_ratio);
                   });
        });
        if (selected.size() + winners.size() <= size) {
            selected.insert(selected.end(), winners.begin(), winners.end());
            std::erase_if(others, [&](slot i) { return std::ranges::contains(winners, i); });
        } else {
            others = winners;
        }
        add_farthest_points(normalized_, others, size, gain_factor, selected);
    }
};

}  // namespace antiphase::detail
