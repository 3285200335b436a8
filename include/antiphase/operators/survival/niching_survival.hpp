#pragma once

#include <antiphase/core/reference_directions.hpp>
#include <antiphase/operators/survival/direction_niches.hpp>
#include <antiphase/operators/survival/hyperplane_normalizer.hpp>
#include <antiphase/operators/survival/pareto_sorter.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// What the survivals with reference directions share: whole fronts survive while they fit, and a
/// derived class chooses from the next one. Infeasible individuals rank last, by violation.
class niching_survival {
public:
    static std::size_t children(std::size_t population_size) { return population_size; }

    /// Replaces the grades of feasible individuals by their front, with ties going to the less
    /// crowded niche.
    template <std::derived_from<niching_survival> Self, std::same_as<scores> Scores>
    void regrade(this Self& self, const Scores& population, std::span<grade> grades) {
        const auto get_point = [&](slot i) { return population.objectives(i); };
        const std::span<slot> feasible =
            self.sort_by_front(population.size(), [&](slot i) { return grades[i]; }, get_point);
        if (feasible.empty()) {
            return;
        }
        self.gather_costs(feasible, get_point);
        const std::size_t width = self.costs_.get_width();
        self.prepare_directions(width, population.size());
        self.associate_points(self.normalizer_.has_scale(width) ? self.normalizer_.get_scale()
                                                                : find_bounds(self.costs_));
        self.count_niche_members(feasible.size());
        for (std::size_t i = 0; i < feasible.size(); ++i) {
            const auto count = static_cast<double>(self.niche_counts_[self.positions_[i].niche]);
            grades[feasible[i]] =
                grade_of(static_cast<double>(self.sorter_.front(feasible[i])) * 0x1p32 + count,
                         goal::minimize);
        }
    }

    template <std::derived_from<niching_survival> Self, std::same_as<contest> Contest>
    void survive(this Self& self, const Contest& candidates, succession& survivors, rng& random) {
        const std::size_t size = candidates.parents.size();
        const auto get_point = [&](slot i) {
            return i < size ? candidates.parents.objectives(i)
                            : candidates.children.objectives(i - size);
        };
        std::span<slot> feasible = self.sort_by_front(
            size + candidates.children.size(), [&](slot i) { return candidates.grade_of(i); },
            get_point);
        if constexpr (Self::ranks_duplicates_last) {
            feasible = self.move_duplicates_back(feasible, get_point);
        }
        if (feasible.size() > size) {
            const auto count_fronts_below = [&](std::size_t front) {
                return static_cast<std::size_t>(std::ranges::count_if(
                    feasible, [&](slot i) { return self.sorter_.front(i) < front; }));
            };
            const std::size_t last_front = self.sorter_.front(feasible[size - 1]);
            const std::size_t certain_count = count_fronts_below(last_front);
            feasible = feasible.first(count_fronts_below(last_front + 1));
            self.gather_costs(feasible, get_point);
            self.prepare_directions(self.costs_.get_width(), size);
            point_table first_front = self.costs_;
            first_front.resize(count_fronts_below(1));
            self.normalizer_.update(first_front, self.find_limits(self.costs_));
            self.associate_points(self.normalizer_.get_scale());
            self.count_niche_members(certain_count);
            std::vector<slot> selected = list_indices(self.costs_);
            selected.resize(certain_count);
            self.select_from_last_front(selected, size, random);
            move_to_front(feasible, selected);
        }
        survivors.keep_first(self.order_, size);
    }

protected:
    // These are by position in the sorted feasible individuals.
    point_table costs_;
    point_table normalized_;
    std::vector<niche_position> positions_;

    direction_niches niches_;
    std::vector<slot> niche_counts_;
    hyperplane_normalizer normalizer_;

private:
    /// Orders all individuals in `order_`, and returns the feasible ones, which come first. Within
    /// a front the order is lexicographic, and then by index.
    template <std::invocable<slot> GetGrade, point_source GetPoint>
    std::span<slot> sort_by_front(std::size_t size, GetGrade get_grade, GetPoint get_point) {
        sorter_.reserve(size);
        order_.resize(size);
        auto feasible_end = order_.begin();
        auto infeasible = order_.end();
        for (slot i = 0; i < size; ++i) {
            *(is_feasible(get_grade(i)) ? feasible_end++ : --infeasible) = i;
        }
        std::sort(infeasible, order_.end(), [&](slot a, slot b) {
            return std::pair{get_grade(a), a} < std::pair{get_grade(b), b};
        });
        sorter_.sort_by_front({order_.begin(), feasible_end}, get_point);
        return {order_.begin(), feasible_end};
    }

    /// Moves all but the last of equal points to the end, and returns the others. So a child
    /// replaces an equal parent, and the search can drift on a plateau.
    template <point_source GetPoint>
    static std::span<slot> move_duplicates_back(std::span<slot> sorted, GetPoint get_point) {
        std::vector<slot> distinct;
        distinct.reserve(sorted.size());
        for (slot i = 0; i < sorted.size(); ++i) {
            if (i + 1 == sorted.size() ||
                !std::ranges::equal(get_point(sorted[i]), get_point(sorted[i + 1]))) {
                distinct.push_back(i);
            }
        }
        move_to_front(sorted, distinct);
        return sorted.first(distinct.size());
    }

    /// @param positions distinct indices into `items`
    template <std::same_as<std::vector<slot>> Positions>
    static void move_to_front(std::span<slot> items, const Positions& positions) {
        Positions remaining(items.begin(), items.end());
        auto next = items.begin();
        for (const slot position : positions) {
            *next++ = std::exchange(remaining[position], UINT32_MAX);
        }
        std::ranges::remove_copy(remaining, next, UINT32_MAX);
    }

    template <point_source GetPoint>
    void gather_costs(std::span<const slot> indices, GetPoint get_point) {
        costs_.reset(get_point(indices[0]).size());
        for (const slot i : indices) {
            costs_.append(get_point(i));
        }
    }

    template <std::same_as<objective_scale> Scale>
    void associate_points(const Scale& scale) {
        scale.normalize_all(costs_, normalized_);
        positions_.resize(costs_.size());
        for (std::size_t i = 0; i < costs_.size(); ++i) {
            positions_[i] = niches_.associate(std::as_const(normalized_)[i]);
        }
    }

    template <std::same_as<std::size_t> Size>
    void count_niche_members(Size point_count) {
        niche_counts_.assign(niches_.size(), 0);
        for (std::size_t i = 0; i < point_count; ++i) {
            ++niche_counts_[positions_[i].niche];
        }
    }

    pareto_sorter sorter_;
    std::vector<slot> order_;
};

}  // namespace antiphase::detail
