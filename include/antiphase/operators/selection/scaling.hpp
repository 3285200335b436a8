#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/core/statistics.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace antiphase {

/// `weigher(population, range)` is called once per step, and returns the function that maps a
/// finite fitness to its weight. A better fitness must not have a lower weight.
template <class S>
concept scaling_policy = std::copy_constructible<S> &&
                         requires(S& policy, const scores& population, const fitness_range& range) {
                             { policy.weigher(population, range)(0.0) } -> std::same_as<double>;
                         };

/// A user-defined scaling: returns a weight >= 0 from a fitness and the population's statistics.
template <class F>
concept scaling_function =
    std::copy_constructible<F> && number<std::invoke_result_t<F&, double, const statistics&>>;

namespace detail {

/// Computes half the improvement of a fitness over a baseline. Halving prevents overflow.
struct half_gain {
    double signed_half;
    double offset;  ///< the baseline times `signed_half`

    double operator()(double fitness) const { return rounded(fitness * signed_half) - offset; }
};

/// A scaling whose weight is the distance from a baseline.
template <class S>
concept linear_scaling = requires(S& policy, const scores& population, const fitness_range& range) {
    { policy.weigher(population, range) } -> std::same_as<half_gain>;
};

inline half_gain make_half_gain(double baseline, goal direction) {
    const double signed_half = direction == goal::maximize ? 0.5 : -0.5;
    return {signed_half, rounded(baseline * signed_half)};
}

}  // namespace detail

/// The weight is `f - min(0, worst)` when maximising and `worst - f` when minimising.
struct no_scaling {
    static auto weigher(const scores& /*population*/, const fitness_range& range) {
        const double baseline =
            range.direction == goal::maximize ? std::min(0.0, range.worst) : range.worst;
        return detail::make_half_gain(baseline, range.direction);
    }

    void serialize(serializer auto& archive) { archive.setting("scaling", "none"); }
};

/// Window scaling (Grefenstette, 1986): the weight is the distance from the worst recent fitness.
class window_scaling {
public:
    /// @param generations the length of the window, including the current generation
    /// @throws invalid_setting if `generations` is not in [1, 1000000]
    explicit window_scaling(count generations = 1)
        : worst_grades_{generations.checked("scaling window", 1, 1'000'000)} {}

    auto weigher(const scores& /*population*/, const fitness_range& range) {
        worst_grades_[step_count_++ % worst_grades_.size()] =
            grade_of(range.worst, range.direction);
        const grade worst =
            *std::max_element(worst_grades_.begin(),
                              worst_grades_.begin() + std::min(step_count_, worst_grades_.size()));
        return detail::make_half_gain(fitness_of(worst, range.direction), range.direction);
    }

    void serialize(serializer auto& archive) {
        archive.setting("scaling window", worst_grades_.size());
        archive(worst_grades_, step_count_);
    }

private:
    detail::buffer<grade> worst_grades_;
    std::size_t step_count_ = 0;
};

/// Sigma scaling (Forrest, 1985): the weight is `1 + (f - mean) / (deviations * sd)`, with the
/// difference negated when minimising. It is 1 if sd is 0.
class sigma_scaling {
public:
    /// @param deviations the number of standard deviations that changes the weight by 1
    /// @param floor the minimum weight
    /// @throws invalid_setting if `deviations` is not in [1e-6, 1e6], or `floor` is not in [0, 1]
    explicit sigma_scaling(double deviations = 2, double floor = 0.1)
        : deviations_{detail::check_range("sigma scaling deviations", deviations, 1e-6, 1e6)},
          floor_{detail::check_probability("sigma scaling floor", floor)} {}

    auto weigher(const scores& population, const fitness_range& range) const {
        const statistics summary = summarize(population);
        return [gain = detail::make_half_gain(summary.mean, range.direction), sd = summary.sd,
                factor = detail::rounded(2 / deviations_), floor = floor_](double fitness) {
            using detail::rounded;
            return sd > 0
                       ? std::max(floor,
                                  1 + rounded(detail::divide_exactly(gain(fitness), sd) * factor))
                       : 1.0;
        };
    }

    void serialize(serializer auto& archive) {
        archive.setting("sigma scaling deviations", deviations_);
        archive.setting("sigma scaling floor", floor_);
    }

private:
    double deviations_;
    double floor_;
};

/// Boltzmann scaling (de la Maza and Tidor, 1993): the weight is `exp(f / temperature)`, or `exp(-f
/// / temperature)` when minimising.
class boltzmann_scaling {
public:
    /// @param temperature in units of fitness; a lower value increases selection pressure
    /// @throws invalid_setting if `temperature` is not positive and finite
    explicit boltzmann_scaling(double temperature)
        : temperature_{detail::check_positive("temperature", temperature)} {}

    auto weigher(const scores& /*population*/, const fitness_range& range) const {
        // Subtracting the best fitness keeps the exponent <= 0, which prevents overflow.
        return [gain = detail::make_half_gain(range.best, range.direction),
                temperature = temperature_](double fitness) {
            return detail::portable::exp(2 * detail::divide_exactly(gain(fitness), temperature));
        };
    }

    void serialize(serializer auto& archive) { archive.setting("temperature", temperature_); }

private:
    double temperature_;
};

}  // namespace antiphase
