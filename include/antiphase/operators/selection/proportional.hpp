#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/selection/linear_weight_tree.hpp>
#include <antiphase/operators/selection/scaling.hpp>
#include <antiphase/operators/selection/selection.hpp>
#include <antiphase/operators/selection/weighted_sampler.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>

namespace antiphase {
namespace detail {

/// The base of fitness-proportional selections. Only finite values are scaled. NaN and the worst
/// infinity have weight 0 unless no individual is better; the best infinity receives all the
/// weight. If no individual is feasible, the weight is `worst violation - violation`.
template <std::copy_constructible Scaling>
class proportional_selection {
    static_assert(scaling_policy<Scaling> || scaling_function<Scaling>,
                  "a scaling must be a built-in one or be callable as (double fitness, const "
                  "antiphase::statistics&), returning a weight");

public:
    explicit proportional_selection(Scaling scaling) : scaling_{std::move(scaling)} {}

    void reserve(std::size_t population_size) {
        sampler_.reserve(population_size);
        if constexpr (linear_scaling<Scaling>) {
            tree_.reserve(population_size);
        }
        weights_.ensure_capacity(scaling_policy<Scaling> ? 0 : population_size);
        detail::reserve(scaling_, population_size);
    }

    void prepare(preparation& context) { antiphase::prepare(scaling_, context); }

protected:
    template <sampling_method Method>
    void select_parents(const scores& population, std::span<slot> selected, rng& random) {
        if constexpr (linear_scaling<Scaling>) {
            if (!is_incremental_step(population, selected.size())) {
                build_sampler(population);
            } else if (sample_tree_or_build_sampler(population, Method, selected, random)) {
                return;
            }
        } else {
            build_sampler(population);
        }
        if constexpr (Method == sampling_method::universal) {
            sampler_.sample_universal(selected, random);
        } else {
            sampler_.sample_independent(selected, random);
        }
    }

    void serialize_settings(serializer auto& archive, const char* name) {
        archive.setting("selection", name);
        archive.part(scaling_);
    }

private:
    /// Returns true if it has filled `selected`, and otherwise builds `sampler_`. A scaling can
    /// have state, so its `weigher` is called at most once.
    ANTIPHASE_NOINLINE bool sample_tree_or_build_sampler(const scores& population,
                                                         sampling_method method,
                                                         std::span<slot> selected, rng& random) {
        tree_.update(population);
        if (!is_finite_grade(tree_.get_best_grade())) {
            if (tree_.try_sample(population, tree_.get_worst_value(), method, selected, random)) {
                return true;
            }
            build_sampler(population);
            return false;
        }
        const goal direction = population.direction();
        const fitness_range range{direction, fitness_of(tree_.get_best_grade(), direction),
                                  fitness_of(tree_.get_worst_grade(), direction)};
        const half_gain compute_weight = scaling_.weigher(population, range);
        if (tree_.try_sample(population, compute_weight.offset, method, selected, random)) {
            return true;
        }
        build_from_weigher(population, range, compute_weight);
        return false;
    }

    void build_sampler(const scores& population) {
        const std::span<const grade> grades = population.grades();
        grade best = failed_grade;
        grade worst = -failed_grade;
        for (const grade grade_value : grades) {
            best = std::min(best, grade_value);
            worst = std::max(worst, grade_value);
        }
        if (!is_feasible(best) && is_finite(violation_of(best))) {
            build_from_violations(grades, best);
        } else if (!is_finite_grade(best)) {
            build_uniform(grades, best);
        } else if constexpr (scaling_policy<Scaling>) {
            const goal direction = population.direction();
            const fitness_range range = is_finite_grade(worst)
                                            ? fitness_range{direction, fitness_of(best, direction),
                                                            fitness_of(worst, direction)}
                                            : range_of(population);
            build_from_weigher(population, range, scaling_.weigher(population, range));
        } else if constexpr (scaling_function<Scaling>) {
            build_from_function(population);
        }
    }

    void build_from_weigher(const scores& population, const fitness_range& range,
                            const std::invocable<double> auto& compute_weight) {
        const double max_weight = compute_weight(range.best);
        if (max_weight == 0) {
            return build_uniform(population.grades(), worst_finite_grade);
        }
        sampler_.build(population.size(), max_weight, [population, compute_weight](std::size_t i) {
            if (population.grades()[i] > worst_finite_grade) [[unlikely]] {
                return 0.0;
            }
            return compute_weight(population.fitness(i));
        });
    }

    void build_from_function(const scores& population) {
        const statistics summary = summarize(population);
        weights_.ensure_capacity(population.size());
        double max_weight = 0;
        for (std::size_t i = 0; i < population.size(); ++i) {
            weights_[i] = 0;
            if (is_finite_grade(population.grades()[i])) {
                const auto weight = static_cast<double>(scaling_(population.fitness(i), summary));
                weights_[i] = check_non_negative("scaling function result", weight);
                max_weight = std::max(max_weight, weight);
            }
        }
        if (max_weight == 0) {
            return build_uniform(population.grades(), worst_finite_grade);
        }
        sampler_.build(population.size(), max_weight, [&](std::size_t i) { return weights_[i]; });
    }

    void build_from_violations(std::span<const grade> grades, grade best) {
        const grade limit = grade_of_violation(std::numeric_limits<double>::max());
        grade worst = best;
        for (const grade grade_value : grades) {
            worst = grade_value <= limit ? std::max(worst, grade_value) : worst;
        }
        const double max_weight = violation_of(worst) - violation_of(best);
        if (max_weight == 0) {
            return build_uniform(grades, best);
        }
        sampler_.build(grades.size(), max_weight, [=](std::size_t i) {
            return violation_of(worst) - violation_of(std::min(worst, grades[i]));
        });
    }

    void build_uniform(std::span<const grade> grades, grade worst_eligible) {
        sampler_.build(grades.size(), 1,
                       [=](std::size_t i) { return grades[i] <= worst_eligible ? 1.0 : 0.0; });
    }

    Scaling scaling_;
    buffer<double> weights_;
    weighted_sampler sampler_;
    linear_weight_tree tree_;
};

}  // namespace detail

/// Roulette-wheel selection (Holland, 1975): independent draws in proportion to scaled fitness.
template <std::copy_constructible Scaling = no_scaling>
class roulette : public detail::proportional_selection<Scaling> {
public:
    /// @param scaling a `scaling_policy` or `scaling_function`. If it returns a negative or
    ///     non-finite weight, `select` throws `invalid_setting`.
    explicit roulette(Scaling scaling = Scaling())
        : detail::proportional_selection<Scaling>{std::move(scaling)} {}

    void select(const scores& population, std::span<slot> selected, rng& random) {
        this->template select_parents<detail::sampling_method::independent>(population, selected,
                                                                            random);
    }

    void serialize(serializer auto& archive) { this->serialize_settings(archive, "roulette"); }
};

/// Stochastic universal sampling (Baker, 1987). The expected counts are those of `roulette`, and
/// each individual is selected the floor or the ceiling of its expected count.
template <std::copy_constructible Scaling = no_scaling>
class sus : public detail::proportional_selection<Scaling> {
public:
    /// @param scaling as for `roulette`
    explicit sus(Scaling scaling = Scaling())
        : detail::proportional_selection<Scaling>{std::move(scaling)} {}

    void select(const scores& population, std::span<slot> selected, rng& random) {
        this->template select_parents<detail::sampling_method::universal>(population, selected,
                                                                          random);
    }

    void serialize(serializer auto& archive) { this->serialize_settings(archive, "sus"); }
};

}  // namespace antiphase
