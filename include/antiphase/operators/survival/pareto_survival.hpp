#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/survival/pareto_sorter.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase {

/// The survival of NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002): the best of the parents and
/// children by front, then by crowding distance. Infeasible individuals rank last, by violation.
class pareto_survival {
public:
    static std::size_t children(std::size_t population_size) { return population_size; }

    void reserve(std::size_t population_size) {
        sorter_.reserve(2 * population_size);
        order_.ensure_capacity(2 * population_size);
    }

    // `survive` and `regrade` are templates so that the sorts are instantiated only when used.
    template <std::same_as<contest> Contest>
    void survive(const Contest& candidates, succession& survivors, rng& /*random*/) {
        const std::size_t parent_count = candidates.parents.size();
        const std::span<slot> order = sort_individuals(
            parent_count + candidates.children.size(),
            [&](slot i) { return candidates.grade_of(i); },
            [&](slot i) {
                return i < parent_count ? candidates.parents.objectives(i)
                                        : candidates.children.objectives(i - parent_count);
            });
        survivors.keep_first(order, parent_count);
    }

    /// Replaces the grades of feasible individuals by their crowded rank, so that any selection can
    /// compare them.
    /// @param population provides the objective values
    /// @param grades one per individual, updated in place
    template <std::same_as<scores> Scores>
    void regrade(const Scores& population, std::span<grade> grades) {
        for (const slot i : sort_individuals(
                 population.size(), [&](slot k) { return grades[k]; },
                 [&](slot k) { return population.objectives(k); })) {
            if (is_feasible(grades[i])) {
                grades[i] = grade_of(sorter_.get_crowded_rank(i), goal::minimize);
            }
        }
    }

    void serialize(serializer auto& archive) { archive.setting("survival", "Pareto"); }

private:
    template <std::invocable<slot> GetGrade, point_source GetPoint>
    std::span<slot> sort_individuals(std::size_t size, GetGrade get_grade, GetPoint get_point) {
        reserve((size + 1) / 2);
        const std::span<slot> order{order_.data(), size};
        auto feasible_end = order.begin();
        auto infeasible = order.end();
        for (slot i = 0; i < size; ++i) {
            *(is_feasible(get_grade(i)) ? feasible_end++ : --infeasible) = i;
        }
        sorter_.sort({order.begin(), feasible_end}, get_point);
        std::sort(infeasible, order.end(), [&](slot a, slot b) {
            return std::pair{get_grade(a), a} < std::pair{get_grade(b), b};
        });
        return order;
    }

    pareto_sorter sorter_;
    detail::buffer<slot> order_;
};

}  // namespace antiphase
