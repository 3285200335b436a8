#pragma once

#include <antiphase/algorithms/local_search/finite_differences.hpp>
#include <antiphase/algorithms/local_search/quadratic_program.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace antiphase::detail {

/// The local model of sequential quadratic programming: linear constraints, a BFGS approximation of
/// the Hessian of the Lagrangian, and an L1 merit function (Powell, "A fast algorithm for
/// nonlinearly constrained optimization calculations", 1978). Its unit is each variable's range.
class sqp_model {
public:
    bool has_hessian() const { return hessian_.get_row_count() > 0; }
    void discard_hessian() { hessian_ = {}; }
    strict_double get_curvature(std::size_t k) const { return hessian_[k][k]; }

    /// Sets the gradients, and updates the Hessian if `step` led here from their last point.
    ANTIPHASE_NOINLINE void update(const finite_differences& differences, std::size_t n,
                                   std::size_t m, real_span step) {
        multipliers_.resize(m);
        merit_weights_.resize(m);
        real_vector change = has_hessian() ? compute_lagrangian_gradient() : real_vector(n);
        gradient_.resize(n);
        jacobian_.reset(m, n);
        for (std::size_t k = 0; k < n; ++k) {
            // The known curvature removes most of the bias of a one-sided difference.
            gradient_[k] =
                differences.get_derivative(k, 0) -
                (has_hessian() ? get_curvature(k) * differences.get_offset(k) : strict_double{0});
            for (std::size_t j = 0; j < m; ++j) {
                jacobian_[j][k] = differences.get_derivative(k, 1 + j);
            }
        }
        if (!has_hessian()) {
            reset_hessian();
        } else if (!step.empty()) {
            scale_in_place(change, -1);
            add_scaled(change, 1, compute_lagrangian_gradient());
            update_hessian(step, change);
        }
    }

    /// Returns the step to the minimum of the model, within `lows` and `highs`. If the linearized
    /// constraints are inconsistent, it reduces their violations by only a fraction.
    ANTIPHASE_NOINLINE std::optional<real_vector> compute_step(const evaluated_point& origin,
                                                               real_span lows, real_span highs) {
        factor_ = hessian_;
        if (real_vector scratch; !factorize_cholesky(factor_, scratch)) {
            return std::nullopt;
        }
        quadratic_program program{factor_, jacobian_, lows, highs};
        for (const double fraction : {1.0, 0.5, 0.1, 0.01, 0.0}) {
            limits_.resize(origin.constraints.size());
            for (std::size_t j = 0; j < limits_.size(); ++j) {
                const strict_double excess =
                    origin.constraints[j] + feasibility_margin * compute_norm(jacobian_[j]);
                limits_[j] = 0 - excess * (excess > 0 ? fraction : 1);
            }
            if (program.solve(gradient_, limits_)) {
                multipliers_ = program.get_multipliers();
                for (std::size_t j = 0; j < limits_.size(); ++j) {
                    // The merit has its minimum at the optimum if each exceeds its multiplier.
                    const strict_double min_weight = 1.5 * multipliers_[j];
                    merit_weights_[j] = fmax(min_weight, 0.5 * (merit_weights_[j] + min_weight));
                }
                return program.get_step();
            }
        }
        return std::nullopt;
    }

    /// Returns the step with a second-order correction for the curvature of the constraints that
    /// `trial`, at `step` from `origin`, has shown. It aims slightly inside, to be feasible.
    ANTIPHASE_NOINLINE std::optional<real_vector> correct_step(const evaluated_point& origin,
                                                               const evaluated_point& trial,
                                                               real_span step, real_span lows,
                                                               real_span highs) const {
        quadratic_program program{factor_, jacobian_, lows, highs};
        for (const double overshoot : {correction_overshoot, 0.0}) {
            real_vector limits = limits_;
            for (std::size_t j = 0; j < limits.size(); ++j) {
                const strict_double error =
                    trial.constraints[j] - origin.constraints[j] - compute_dot(jacobian_[j], step);
                limits[j] -= error + overshoot * abs(error);
            }
            if (program.solve(gradient_, limits)) {
                return program.get_step();
            }
        }
        return std::nullopt;
    }

    /// @param point complete, with the model's number of constraints
    ANTIPHASE_NOINLINE strict_double compute_merit(const evaluated_point& point) const {
        strict_double merit = point.cost;
        for (std::size_t j = 0; j < merit_weights_.size(); ++j) {
            merit += merit_weights_[j] * fmax(point.constraints[j], 0);
        }
        return merit;
    }

    /// Returns the change of the merit that the linear models predict for `step`.
    strict_double predict_change(const evaluated_point& origin, real_span step) const {
        strict_double change = compute_dot(gradient_, step);
        for (std::size_t j = 0; j < merit_weights_.size(); ++j) {
            const strict_double g = origin.constraints[j];
            change +=
                merit_weights_[j] * (fmax(g + compute_dot(jacobian_[j], step), 0) - fmax(g, 0));
        }
        return change;
    }

    /// Returns whether the state has the sizes for `n` variables and `m` constraints.
    bool has_sizes(std::size_t n, std::size_t m) const {
        return gradient_.size() == n && hessian_.get_row_count() == n &&
               hessian_.get_column_count() == n && jacobian_.get_row_count() == m &&
               jacobian_.get_column_count() == n && multipliers_.size() == m &&
               merit_weights_.size() == m;
    }

    void serialize(serializer auto& archive) {
        archive(gradient_, jacobian_, hessian_, factor_, multipliers_, merit_weights_, limits_,
                update_count_);
    }

private:
    /// The distance by which steps stay inside each constraint, against rounding.
    static constexpr double feasibility_margin = 1e-15;
    /// The part of its own size by which a correction aims inside; the error after it is smaller.
    static constexpr double correction_overshoot = 0.1;
    /// The initial Hessian gives a step with this root mean square, as a fraction of each range.
    /// Without constraints it is far too long, since BFGS corrects too small a curvature quickly
    /// and the line search limits the step. With them, it must suit their linearization.
    static constexpr double free_initial_step = 30;
    static constexpr double constrained_initial_step = 0.1;
    /// Powell's limit on how far one update reduces the curvature along a step.
    static constexpr double damping = 0.2;

    real_vector compute_lagrangian_gradient() const {
        real_vector sum = gradient_;
        add_rows(sum, multipliers_, jacobian_);
        return sum;
    }

    void reset_hessian() {
        const std::size_t n = gradient_.size();
        const double step = multipliers_.empty() ? free_initial_step : constrained_initial_step;
        const strict_double curvature = compute_norm(gradient_) / (step * sqrt(strict_double{n}));
        hessian_.reset(n, n);
        for (std::size_t k = 0; k < n; ++k) {
            hessian_[k][k] = curvature > 1e-100 ? curvature : strict_double{1};
        }
        update_count_ = 0;
    }

    /// The BFGS update with Powell's damping, which keeps the Hessian positive definite.
    void update_hessian(real_span s, real_vector& y) {
        const std::size_t n = s.size();
        real_vector product(n);
        add_rows(product, s, hessian_);
        strict_double predicted = compute_dot(s, product);
        strict_double measured = compute_dot(s, y);
        if (!is_finite(predicted) || !is_finite(measured) || predicted < 1e-200) {
            return;
        }
        // Until every direction has been measured, an overestimate scales the whole matrix.
        if (measured > 0 && measured < predicted && update_count_ < 2 * n) {
            const strict_double scale = fmax(measured / predicted, damping);
            scale_in_place(hessian_.get_values(), scale);
            scale_in_place(product, scale);
            predicted *= scale;
        }
        if (measured < damping * predicted) {
            const strict_double theta = (1 - damping) * predicted / (predicted - measured);
            scale_in_place(y, theta);
            add_scaled(y, 1 - theta, product);
            measured = damping * predicted;
        }
        scale_in_place(y, 1 / sqrt(measured));
        scale_in_place(product, 1 / sqrt(predicted));
        for (std::size_t k = 0; k < n; ++k) {
            add_scaled(hessian_[k], y[k], y);
            add_scaled(hessian_[k], -product[k], product);
        }
        ++update_count_;
    }

    real_vector gradient_;
    real_matrix jacobian_;  // a row for each constraint
    real_matrix hessian_;   // both triangles
    real_matrix factor_;    // of the last step
    real_vector multipliers_;
    real_vector merit_weights_;
    real_vector limits_;  // of the linearized constraints in the last step
    std::size_t update_count_ = 0;
};

}  // namespace antiphase::detail
