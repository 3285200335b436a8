#pragma once

#include <antiphase/algorithms/cma_es/cma_constants.hpp>
#include <antiphase/algorithms/cma_es/covariance.hpp>
#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// Up to this many variables, CMA-ES learns the full covariance matrix.
inline constexpr std::size_t max_full_covariance_dimension = 200;

struct cma_settings {
    std::size_t lambda;
    double initial_sigma;  // as a fraction of each variable's range
    bool has_full_covariance;
};

/// The search distribution of the (mu/mu_w, lambda)-CMA-ES with negative weights, in the notation
/// of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016). Steps are in units of each
/// variable's range. Samples may lie outside the bounds.
class cma_distribution {
public:
    ANTIPHASE_COLD cma_distribution(const numeric_domain& domain, const cma_settings& settings)
        : n_{domain.size()},
          constants_{n_, settings.lambda, settings.has_full_covariance},
          covariance_{n_, settings.has_full_covariance},
          sigma_{settings.initial_sigma} {
        update_scales(domain);
    }

    const cma_constants& get_constants() const { return constants_; }
    std::uint64_t get_generation() const { return generation_; }
    const real_vector& get_mean() const { return mean_; }
    void set_mean(const real_vector& mean) { mean_ = mean; }
    strict_double get_sigma() const { return sigma_; }

    void scale_sigma(const numeric_domain& domain, strict_double factor) {
        sigma_ *= factor;
        update_scales(domain);
    }

    ANTIPHASE_COLD void set_lambda(std::size_t lambda) {
        constants_ = {n_, lambda, covariance_.is_full()};
    }

    /// Returns the standard deviation of variable `i`.
    strict_double get_deviation(std::size_t i) const {
        return scales_[i] * covariance_.get_standard_deviation(i);
    }

    ANTIPHASE_NOINLINE void draw_sample(rng& random, real_vector& sample) {
        for (strict_double& z : z_w_) {
            z = random.normal();
        }
        sample.resize(n_);
        covariance_.transform(z_w_, sample);
        for (std::size_t i = 0; i < n_; ++i) {
            sample[i] = mean_[i] + scales_[i] * sample[i];
        }
    }

    /// Computes the z from which `draw_sample` would have made `sample`.
    void whiten(real_span sample, std::span<strict_double> z) const {
        compute_step(sample, z);
        covariance_.inverse_transform(z);
    }

    /// Performs one generation. A sample from another one is injected as in Hansen, "Injecting
    /// External Solutions Into CMA-ES" (2011).
    /// @param order the indices of `lambda` trials, best first
    /// @returns false if the distribution has degenerated
    ANTIPHASE_NOINLINE bool update(const numeric_domain& domain,
                                   std::span<const numeric_trial> trials,
                                   std::span<const slot> order) {
        compute_steps(trials, order);
        ++generation_;
        for (std::size_t i = 0; i < n_; ++i) {
            mean_[i] += scales_[i] * y_w_[i];
        }
        const strict_double path_length = update_step_size_path();
        update_covariance(path_length);
        sigma_ *=
            portable::exp(fmin(1, constants_.c_sigma / constants_.d_sigma * (path_length - 1)));
        // The factorization is O(n^3), so it is amortized over generations.
        if (generation_ % (1 + n_ / 32) == 0 && !covariance_.update_factor()) {
            return false;
        }
        update_scales(domain);
        return has_effective_step(domain);
    }

    void serialize(serializer auto& archive) {
        std::size_t lambda = constants_.lambda;
        transfer_fixed(archive, mean_, p_sigma_, p_c_, scales_);
        archive(covariance_, sigma_, p_sigma_deficit_, generation_, lambda);
        archive.require(lambda >= 2 && lambda <= max_stored_lambda, "lambda is out of range");
        set_lambda(lambda);
    }

private:
    static constexpr std::size_t max_stored_lambda = 10'000'000;

    ANTIPHASE_NOINLINE void compute_step(real_span sample, std::span<strict_double> y) const {
        for (std::size_t i = 0; i < n_; ++i) {
            y[i] = (sample[i] - mean_[i]) / scales_[i];
        }
    }

    /// Computes the steps y in the order of their rank, their weights in the update of C, and the
    /// weighted means `y_w_` and `z_w_` of the best `mu`.
    void compute_steps(std::span<const numeric_trial> trials, std::span<const slot> order) {
        const cma_constants& c = constants_;
        const strict_double n = n_;
        const strict_double max_injected_length = sqrt(n) + 2 * n / (n + 2);
        steps_.reset(c.lambda + 1, n_);
        step_weights_.resize(c.lambda + 1);
        for (std::size_t k = 0; k < c.lambda; ++k) {
            const numeric_trial& trial = trials[order[k]];
            const bool is_injected = trial.label.request != generation_;
            compute_step(trial.sample, steps_[k]);
            step_weights_[k] = c.c_mu * c.weights[k];
            if (is_injected || k >= c.mu) {
                std::ranges::copy(steps_[k], z_w_.begin());
                covariance_.inverse_transform(z_w_);
                const strict_double length = compute_norm(z_w_);
                if (k >= c.mu) {
                    step_weights_[k] *= n / (square(length) + 1e-9);
                } else if (length > max_injected_length) {
                    scale_in_place(steps_[k], max_injected_length / length);
                }
            }
        }
        std::ranges::fill(y_w_, 0);
        add_rows(y_w_, real_span{c.weights}.first(c.mu), steps_);
        z_w_ = y_w_;
        covariance_.inverse_transform(z_w_);
    }

    /// Computes `path = (1 - c) path + h sqrt(c (2 - c) mu_eff) step`.
    void accumulate_path(real_vector& path, strict_double c, bool h, real_span step) const {
        scale_in_place(path, 1 - c);
        if (h) {
            add_scaled(path, sqrt(c * (2 - c) * constants_.mu_eff), step);
        }
    }

    /// Updates `p_sigma`, and returns norm(p_sigma) / E[norm(N(0, I))].
    strict_double update_step_size_path() {
        accumulate_path(p_sigma_, constants_.c_sigma, true, z_w_);
        // The deficit is set to 0 before it becomes subnormal, which -ffast-math would flush.
        const double deficit = p_sigma_deficit_ * square(1 - constants_.c_sigma);
        p_sigma_deficit_ = deficit < 1e-20 ? 0 : deficit;
        return compute_norm(p_sigma_) / constants_.chi_n;
    }

    void update_covariance(strict_double path_length) {
        const cma_constants& c = constants_;
        // While sigma is far too small, p_c is stalled so that C does not grow in its place.
        const bool h_sigma =
            path_length / sqrt(1 - p_sigma_deficit_) < 1.4 + 2 / strict_double{n_ + 1};
        accumulate_path(p_c_, c.c_c, h_sigma, y_w_);
        std::ranges::copy(p_c_, steps_[c.lambda].begin());
        step_weights_[c.lambda] = c.c_1;
        const strict_double delta = h_sigma ? strict_double{0} : c.c_c * (2 - c.c_c);
        covariance_.update(1 + c.c_1 * delta - c.c_1 - c.c_mu * c.weight_sum, step_weights_,
                           steps_);
    }

    /// A discrete variable has a minimal standard deviation, so that rounding can still change it.
    /// It falls with n, so that most samples of a converged distribution change none.
    ANTIPHASE_NOINLINE void update_scales(const numeric_domain& domain) {
        const strict_double min_discrete_deviation = clamp(constants_.mu_eff / n_, 0.1, 0.2);
        for (std::size_t i = 0; i < n_; ++i) {
            scales_[i] = fmax(sigma_ * domain.get_width(i), 1e-300);
            if (domain.get_kind(i) != gene_kind::real) {
                scales_[i] = fmax(scales_[i],
                                  min_discrete_deviation / covariance_.get_standard_deviation(i));
            }
        }
    }

    /// Returns false if no coordinate can change any more, or one has diverged.
    bool has_effective_step(const numeric_domain& domain) const {
        constexpr double max_deviation = 1e4;
        constexpr double min_deviation = 1e-100;
        constexpr double min_relative_step = 1e-15;
        bool can_move = false;
        for (std::size_t i = 0; i < n_; ++i) {
            const strict_double deviation = sigma_ * covariance_.get_standard_deviation(i);
            if (!is_finite(deviation) || !is_finite(mean_[i]) || deviation > max_deviation) {
                return false;
            }
            can_move |= deviation > min_deviation &&
                        deviation * domain.get_width(i) > min_relative_step * abs(mean_[i]);
        }
        return can_move;
    }

    std::size_t n_;
    cma_constants constants_;
    covariance_matrix covariance_;
    strict_double sigma_;
    strict_double p_sigma_deficit_ = 1;  // (1 - c_sigma)^(2 * generation)
    std::uint64_t generation_ = 0;
    real_vector mean_ = real_vector(n_);
    real_vector p_sigma_ = mean_;
    real_vector p_c_ = mean_;
    real_vector scales_ = mean_;  // sigma in the units of each variable
    // These hold no state between calls.
    real_vector y_w_ = mean_;
    real_vector z_w_ = mean_;
    real_matrix steps_;  // the last row is p_c
    real_vector step_weights_;
};

}  // namespace antiphase::detail
