#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/linear_algebra.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// The weight of each feature, the noise, and the roughness, which lets a model have kinks along
/// the axes. Their logarithms follow the sign of the gradient of the likelihood (Rprop), one step
/// at a time, so no fit pays for a search.
class kernel_parameters {
public:
    /// Of the log-likelihood, by each logarithm.
    struct gradient {
        real_vector weights;
        strict_double noise{};
        strict_double roughness{};
    };

    /// @param is_isotropic whether the axes have no meaning, so that all features have the same
    /// weight and there is no roughness
    kernel_parameters(std::size_t feature_count, bool is_isotropic)
        : weights_(feature_count), is_isotropic_{is_isotropic} {}

    void reset() { *this = {weights_.size(), is_isotropic_}; }

    bool is_isotropic() const { return is_isotropic_; }
    strict_double get_weight(std::size_t i) const { return portable::exp(weights_[i].value); }
    strict_double get_noise() const { return portable::exp(noise_.value); }
    strict_double get_roughness() const {
        return is_isotropic_ ? 0 : portable::exp(roughness_.value);
    }

    ANTIPHASE_NOINLINE void ascend(const gradient& slopes) {
        const std::size_t n = weights_.size();
        strict_double mean;
        for (const logarithm& weight : weights_) {
            mean += weight.value / n;
        }
        for (std::size_t i = 0; i < n; ++i) {
            weights_[i].ascend(slopes.weights[i] - (weights_[i].value - mean) * weight_precision -
                                   mean * mean_precision / n,
                               1, -9, 6);
        }
        noise_.ascend(slopes.noise - simplicity_prior, 2, -25, 0);
        roughness_.ascend(slopes.roughness - simplicity_prior, 2, -20, 3);
    }

    void serialize(serializer auto& archive) {
        const std::size_t size = weights_.size();
        archive(weights_, noise_, roughness_);
        archive.require(weights_.size() == size, "a kernel has another number of features");
    }

private:
    // Weak priors on the logarithms, which decide while there are few points: the weights are
    // normal around their mean and that around 0, and less noise and roughness are more likely.
    static constexpr double weight_precision = 0.15;
    static constexpr double mean_precision = 0.1;
    static constexpr double simplicity_prior = 0.3;

    struct logarithm {
        strict_double value;
        strict_double step{};

        /// The step grows while the sign of `slope` stays, and halves when it changes.
        void ascend(strict_double slope, double max_step, double low, double high) {
            const double sign = slope > 0 ? 1 : -1;
            const strict_double size =
                step == 0 ? strict_double{0.5} : (sign * step > 0 ? 1.3 : 0.5) * abs(step);
            step = sign * clamp(size, 0.1, max_step);
            value = clamp(value + step, low, high);
        }
    };

    std::vector<logarithm> weights_;
    logarithm noise_{-10};
    logarithm roughness_{0};
    bool is_isotropic_;
};

}  // namespace antiphase::detail
