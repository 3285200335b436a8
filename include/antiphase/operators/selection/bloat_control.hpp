#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/selection/random_selection.hpp>
#include <antiphase/operators/selection/selection_decorator.hpp>
#include <antiphase/operators/selection/tournament.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// Selection decorators that limit bloat. They affect only parent selection: the result of a run is
// still the best individual by unmodified fitness.
namespace antiphase {

/// Linear parsimony pressure: selects on fitness penalised by `cost * length`.
template <selection Inner = tournament>
class parsimony : public detail::selection_decorator<Inner> {
public:
    /// @param cost the penalty per gene
    /// @param inner the selection to apply to the penalised fitness
    /// @throws invalid_setting if `cost` is negative or not finite
    explicit parsimony(double cost, Inner inner = Inner())
        : detail::selection_decorator<Inner>{std::move(inner)},
          cost_{detail::check_non_negative("parsimony cost", cost)} {}

    void reserve(std::size_t population_size) {
        grades_.ensure_capacity(population_size);
        detail::reserve(this->inner_, population_size);
    }

    void select(const scores& population, std::span<slot> selected, rng& random) {
        grades_.ensure_capacity(population.size());
        const double cost = population.direction() == goal::maximize ? -cost_ : cost_;
        for (std::size_t i = 0; i < population.size(); ++i) {
            const double penalty =
                detail::rounded(cost * static_cast<double>(population.length(i)));
            grades_[i] = is_feasible(population.grades()[i])
                             ? grade_of(population.fitness(i) + penalty, population.direction())
                             : population.grades()[i];
        }
        this->inner_.select(
            population.regraded({grades_.data(), population.size()}, population.direction()),
            selected, random);
    }

    void serialize(serializer auto& archive) {
        archive.setting("parsimony cost", cost_);
        archive.part(this->inner_);
    }

private:
    double cost_;
    detail::buffer<grade> grades_;
};

/// Selects uniformly at random at the end of each period. With cut-and-splice crossover and a
/// maximum length, the mean length then decreases.
template <selection Inner = tournament>
class periodic_random : public detail::selection_decorator<Inner> {
public:
    /// @param period the length of a period in generations
    /// @param duration the number of generations of random selection in each period
    /// @param inner the selection of the other generations
    /// @throws invalid_setting if `period` is less than 1, or `duration` is not in [0, period]
    periodic_random(count period, count duration, Inner inner = Inner())
        : detail::selection_decorator<Inner>{std::move(inner)},
          period_{period.checked("period", 1)},
          duration_{duration.checked("duration", 0, period_)} {}

    void reserve(std::size_t population_size) { detail::reserve(this->inner_, population_size); }

    void select(const scores& population, std::span<slot> selected, rng& random) {
        if (population.generation() % period_ >= period_ - duration_) {
            random_selection::select(population, selected, random);
        } else {
            this->inner_.select(population, selected, random);
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("random selection period", period_);
        archive.setting("random selection duration", duration_);
        archive.part(this->inner_);
    }

private:
    std::uint64_t period_;
    std::uint64_t duration_;
};

}  // namespace antiphase
