#pragma once

#include <antiphase/algorithms/numeric/request_set.hpp>

#include <array>
#include <cstddef>

namespace antiphase::detail {

/// Tests whether finite differences work at a point. It evaluates four more at a small, even
/// spacing, whose fourth difference is the numerical noise (More and Wild, "Estimating
/// computational noise", 2011).
class smoothness_probe {
public:
    smoothness_probe() = default;

    ANTIPHASE_COLD smoothness_probe(numeric_context& context, const evaluated_point& origin)
        : origin_{origin.x}, step_(origin.x.size()) {
        const numeric_domain& domain = context.domain;
        for (std::size_t i = 0; i < step_.size(); ++i) {
            const bool is_upward = origin_[i] - domain.get_low(i) < 0.5 * domain.get_width(i);
            if (domain.get_kind(i) == gene_kind::real) {
                step_[i] = domain.get_width(i) * (is_upward ? spacing : -spacing) *
                           context.random.between(0.5, 1);
                // The rounding error of a float must be a small part of the step.
                const strict_double min_step =
                    fmin(64 * domain.get_resolution(i, origin_[i]), domain.get_width(i) / 8);
                step_[i] = fmax(abs(step_[i]), min_step) * (is_upward ? 1 : -1);
            }
        }
        record_values(0, origin);
        requests_.open(4);
    }

    bool is_complete() const { return requests_.is_complete(); }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (!requests_.issue(context, trial.label)) {
            return false;
        }
        trial.x = origin_;
        add_scaled(trial.x, static_cast<double>(trial.label.index + 1), step_);
        context.domain.confine(trial.x, context.random);
        return true;
    }

    void observe(const numeric_trial& trial) {
        if (requests_.accept(trial.label)) {
            record_values(trial.label.index + 1, trial);
        }
    }

    /// Returns the noise relative to the value, or 0 if the function is flat or rough here.
    ANTIPHASE_COLD strict_double get_relative_noise() const {
        constexpr double min_noise = 2e-16;
        constexpr double max_noise_to_change = 0.01;
        const auto& f = values_;
        // The squares of the coefficients add up to 70.
        const strict_double noise = abs(f[0] - 4 * f[1] + 6 * f[2] - 4 * f[3] + f[4]) / 8.4;
        const strict_double change = abs(f[4] - f[0]);
        const bool has_plateau = f[0] == f[1] || f[1] == f[2] || f[2] == f[3] || f[3] == f[4];
        return has_failure_ || has_plateau || noise > max_noise_to_change * change
                   ? strict_double{0}
                   : fmax(min_noise, noise / (abs(f[0]) + change));
    }

    void serialize(serializer auto& archive) {
        archive(origin_, step_, values_, has_failure_, requests_);
        archive.require(origin_.size() == step_.size() && requests_.size() < values_.size(),
                        "the smoothness probe has inconsistent sizes");
    }

private:
    /// As a fraction of each range. Single-precision values still differ at this distance.
    static constexpr double spacing = 1e-5;

    void record_values(std::size_t index, const evaluated_point& point) {
        has_failure_ |= !point.has_cost;
        values_[index] = point.has_cost ? point.cost : strict_double{0};
        // A problem of feasibility alone has a constant cost.
        for (std::size_t j = 0; point.has_cost && j < point.constraints.size(); ++j) {
            values_[index] += point.constraints[j] / (j + 1);
        }
    }

    real_vector origin_;
    real_vector step_;
    std::array<strict_double, 5> values_{};
    bool has_failure_ = false;
    request_set requests_;
};

}  // namespace antiphase::detail
