#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <cstddef>
#include <span>

namespace antiphase::detail {

/// Turns a cost and its constraints into one smooth function whose minimum is the constrained one.
/// Each constraint has a multiplier gamma and a penalty factor omega, which adapt to its scale as
/// in Atamna, Auger and Hansen, "Augmented Lagrangian Constraint Handling for CMA-ES" (2016).
class augmented_lagrangian {
public:
    /// @param point complete, with as many constraints as the last `initialize` had
    ANTIPHASE_NOINLINE strict_double compute_value(const evaluated_point& point) const {
        strict_double value = point.cost;
        for (std::size_t j = 0; j < std::min(gamma_.size(), point.constraints.size()); ++j) {
            const strict_double g = fmax(point.constraints[j], -gamma_[j] / omega_[j]);
            value += g * (gamma_[j] + 0.5 * omega_[j] * g);
        }
        return value;
    }

    std::size_t get_constraint_count() const { return gamma_.size(); }

    /// Scales each penalty so that it varies over `trials` a few times as much as the cost.
    ANTIPHASE_COLD void initialize(std::span<const numeric_trial> trials,
                                   std::size_t constraint_count) {
        const auto compute_spread = [&](auto get_value) {
            strict_double low = 1e300;
            strict_double high = -1e300;
            for (const numeric_trial& trial : trials) {
                if (trial.is_complete(constraint_count)) {
                    low = fmin(low, get_value(trial));
                    high = fmax(high, get_value(trial));
                }
            }
            return high - low > 1e-50 ? high - low : strict_double{1};
        };
        const strict_double cost_spread = compute_spread([](const auto& p) { return p.cost; });
        gamma_.assign(constraint_count, 0);
        omega_.resize(constraint_count);
        for (std::size_t j = 0; j < constraint_count; ++j) {
            omega_[j] = limit_penalty(
                initial_penalty * cost_spread /
                square(compute_spread([j](const auto& p) { return p.constraints[j]; })));
        }
        previous_mean_ = {};
    }

    /// @param mean the cost and the constraints at the mean of the distribution
    ANTIPHASE_NOINLINE void update(const evaluated_point& mean, std::size_t dimension) {
        // The paper's d_gamma and k_2. k_1 and chi are those of Dufosse and Hansen (2021).
        constexpr double d_gamma = 5;
        constexpr double k_1 = 10;
        constexpr double k_2 = 5;
        const strict_double chi = portable::pow(2, 1 / sqrt(strict_double{dimension}));
        if (previous_mean_.is_complete(gamma_.size())) {
            const strict_double change = abs(compute_value(mean) - compute_value(previous_mean_));
            for (std::size_t j = 0; j < gamma_.size(); ++j) {
                const strict_double g = mean.constraints[j];
                const bool is_active = omega_[j] * g > -gamma_[j];
                gamma_[j] = clamp(gamma_[j] + omega_[j] * g / d_gamma, 0, 1e100);
                if (is_active) {
                    const bool is_too_weak = omega_[j] * square(g) < k_1 * change / dimension ||
                                             k_2 * abs(g - previous_mean_.constraints[j]) < abs(g);
                    omega_[j] =
                        limit_penalty(is_too_weak ? omega_[j] * sqrt(sqrt(chi)) : omega_[j] / chi);
                }
            }
        }
        previous_mean_ = mean;
    }

    void serialize(serializer auto& archive) {
        archive(gamma_, omega_, previous_mean_);
        archive.require(gamma_.size() == omega_.size(), "a constraint has no penalty factor");
    }

private:
    static constexpr double initial_penalty = 10;

    static strict_double limit_penalty(strict_double omega) { return clamp(omega, 1e-100, 1e100); }

    real_vector gamma_;
    real_vector omega_;
    evaluated_point previous_mean_;
};

}  // namespace antiphase::detail
