#pragma once

#include <antiphase/operators/survival/niching_survival.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase {

/// The survival of NSGA-III (Deb and Jain, 2014): the best of the parents and children by front,
/// and then those whose reference directions have the fewest survivors. Infeasible individuals rank
/// last, by violation.
class reference_point_survival : public detail::niching_survival {
public:
    /// The result's front follows the reference directions too.
    static constexpr bool spreads_population = true;

    /// Uses `make_reference_directions` for the size of the population.
    reference_point_survival() = default;

    /// @param directions rays from the ideal point in normalised objective space, in which each
    /// objective runs from its best value, 0, to its worst on the front, 1
    /// @throws invalid_setting if there is none, if their sizes differ, or unless each has finite
    /// coordinates of at least 0, and one above 0
    template <std::same_as<point_list> List = point_list>
    explicit reference_point_survival(const List& directions) {
        count{directions.size()}.checked("the number of reference directions", 1);
        const std::size_t width = directions[0].size();
        detail::point_table table{width};
        for (const auto& direction : directions) {
            count{direction.size()}.checked("the size of a reference direction", width, width);
            double largest = 0;
            for (const double value : direction) {
                largest = std::max(largest, detail::check_non_negative(
                                                "a coordinate of a reference direction", value));
            }
            detail::check_positive("the largest coordinate of a reference direction", largest);
            table.append(direction);
            for (double& value : table[table.size() - 1]) {
                value = detail::divide_exactly(value, largest);
                given_coordinates_.push_back(value);
            }
        }
        niches_.assign(table);
    }

    void serialize(serializer auto& archive) {
        archive.setting("survival", "reference points");
        archive.setting("reference directions", given_coordinates_);
        archive(normalizer_);
    }

private:
    friend niching_survival;
    static constexpr bool ranks_duplicates_last = false;

    template <std::same_as<std::size_t> Size>
    void prepare_directions(Size objective_count, Size population_size) {
        if (niches_.get_width() == objective_count) {
            return;
        }
        if (!given_coordinates_.empty()) {
            detail::throw_error(
                "a reference direction has {} coordinates, but there are {} objectives",
                niches_.get_width(), objective_count);
        }
        detail::point_table directions{objective_count};
        detail::generate_directions(directions,
                                    std::min(population_size, detail::max_direction_count));
        niches_.assign(directions);
    }

    template <detail::point_rows Table>
    static detail::objective_scale find_limits(const Table& costs) {
        return detail::find_bounds(costs);
    }

    /// The paper draws a least crowded niche again and again. Giving each candidate the count that
    /// its niche will have at its turn, and sorting once, has the same distribution.
    template <std::same_as<std::vector<slot>> Indices>
    void select_from_last_front(Indices& selected, std::size_t size, rng& random) {
        constexpr slot absent = UINT32_MAX;
        Indices candidates = detail::list_indices(costs_);
        candidates.erase(candidates.begin(), candidates.begin() + std::ssize(selected));
        random.shuffle(candidates);
        Indices nearest(niches_.size(), absent);  // of each empty niche
        for (const slot i : candidates) {
            if (slot& best = nearest[positions_[i].niche];
                niche_counts_[positions_[i].niche] == 0 &&
                (best == absent ||
                 positions_[i].squared_distance < positions_[best].squared_distance)) {
                best = i;
            }
        }
        std::vector<std::pair<std::uint64_t, typename Indices::value_type>> turns;
        turns.reserve(candidates.size());
        for (const slot i : candidates) {
            const slot niche = positions_[i].niche;
            const std::uint64_t turn =
                nearest[niche] == i ? 0
                                    : niche_counts_[niche]++ + (nearest[niche] == absent ? 0 : 1);
            turns.emplace_back(turn << 32 | random() >> 32, i);
        }
        std::sort(turns.begin(), turns.end());
        selected.reserve(size);
        for (const auto& [turn, i] : std::span{turns}.first(size - selected.size())) {
            selected.push_back(i);
        }
    }

    std::vector<double> given_coordinates_;  // empty if the directions are generated
};

}  // namespace antiphase
