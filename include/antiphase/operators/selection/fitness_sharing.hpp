#pragma once

#include <antiphase/operators/selection/proportional.hpp>
#include <antiphase/operators/selection/selection_decorator.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

namespace antiphase {

/// Fitness sharing (Goldberg and Richardson, 1987). Selects on each individual's proportional
/// weight divided by its niche count, the sum of `1 - (d / sigma_share)^alpha` over the individuals
/// at a distance d < sigma_share. It computes O(N^2) distances.
template <selection Inner = sus<>>
class fitness_sharing : public detail::selection_decorator<Inner> {
public:
    /// @param sigma_share the niche radius
    /// @param alpha the exponent of the sharing function
    /// @param inner the selection to apply to the shared fitness
    /// @throws invalid_setting if `sigma_share` or `alpha` is not positive and finite
    explicit fitness_sharing(double sigma_share, double alpha = 1, Inner inner = Inner())
        : detail::selection_decorator<Inner>{std::move(inner)},
          sigma_share_{detail::check_positive("sharing radius", sigma_share)},
          alpha_{detail::check_positive("sharing alpha", alpha)} {}

    void reserve(std::size_t population_size) {
        niche_counts_.ensure_capacity(population_size);
        grades_.ensure_capacity(population_size);
        detail::reserve(this->inner_, population_size);
    }

    void select(const scores& population, std::span<slot> selected, rng& random) {
        niche_counts_.ensure_capacity(population.size());
        grades_.ensure_capacity(population.size());
        compute_niche_counts(population);
        const fitness_range range = range_of(population);
        const auto compute_weight = no_scaling::weigher(population, range);
        const bool all_weights_zero = compute_weight(range.best) == 0;
        for (std::size_t i = 0; i < population.size(); ++i) {
            grades_[i] = population.grades()[i];
            if (detail::is_finite_grade(grades_[i])) {
                const double raw_weight =
                    all_weights_zero ? 1 : compute_weight(population.fitness(i));
                grades_[i] = grade_of(raw_weight / niche_counts_[i], goal::maximize);
            }
        }
        this->inner_.select(
            population.regraded({grades_.data(), population.size()}, goal::maximize), selected,
            random);
    }

    void serialize(serializer auto& archive) {
        archive.setting("sharing radius", sigma_share_);
        archive.setting("sharing alpha", alpha_);
        archive.part(this->inner_);
    }

private:
    void compute_niche_counts(const scores& population) {
        for (std::size_t i = 0; i < population.size(); ++i) {
            niche_counts_[i] = 1;
            for (std::size_t j = 0; j < i; ++j) {
                const double relative_distance =
                    detail::divide_exactly(population.distance(i, j), sigma_share_);
                if (relative_distance < 1) {
                    const double sharing =
                        1 - (alpha_ == 1 ? relative_distance
                                         : detail::portable::pow(relative_distance, alpha_));
                    niche_counts_[i] += detail::rounded(sharing);
                    niche_counts_[j] += detail::rounded(sharing);
                }
            }
        }
    }

    double sigma_share_;
    double alpha_;
    detail::buffer<double> niche_counts_;
    detail::buffer<grade> grades_;
};

}  // namespace antiphase
