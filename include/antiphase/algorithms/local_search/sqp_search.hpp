#pragma once

#include <antiphase/algorithms/local_search/line_search.hpp>
#include <antiphase/algorithms/local_search/smoothness_probe.hpp>
#include <antiphase/algorithms/local_search/sqp_model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// A quasi-Newton descent from one point, with bounds and constraints, on finite differences. When
/// a line search fails it first fixes the integers, then takes central differences, and then ends.
class sqp_search {
public:
    /// Its matrices are dense, and a step can take the cube of this.
    static constexpr std::size_t max_dimension = 300;

    /// @param start evaluated first, unless it is complete
    /// @param relative_noise as an earlier search measured it, or 0
    ANTIPHASE_COLD sqp_search(const numeric_domain& domain, const evaluated_point& start,
                              strict_double relative_noise)
        : current_{start}, relative_noise_{relative_noise} {
        constexpr double min_integer_range = 16;  // fewer values are too coarse for a gradient
        for (std::size_t i = 0; i < domain.size(); ++i) {
            if (domain.get_kind(i) == gene_kind::real ||
                (domain.get_kind(i) == gene_kind::whole &&
                 domain.get_width(i) >= min_integer_range)) {
                variables_.push_back(i);
            }
        }
        requests_.open(1);
    }

    bool has_converged() const { return stage_ == stage::finished; }
    strict_double get_relative_noise() const { return relative_noise_; }

    /// Returns whether it ended because the model predicted no measurable gain.
    bool is_stationary() const { return is_stationary_; }

    /// Returns the scale of the cost differences that further steps can still exploit.
    strict_double get_cost_spread() const { return recent_gain_; }

    /// Returns whether `label` is that of a point too near another to add to a surrogate model.
    static bool is_difference(const trial_label& label) { return label.parameters[0] != 0; }

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, numeric_trial& trial) {
        if (stage_ == stage::start && current_.is_complete(context.constraint_count)) {
            begin_descent(context);
        }
        if (stage_ == stage::probe || stage_ == stage::gradient) {
            const bool is_proposed = stage_ == stage::probe ? probe_.propose(context, trial)
                                                            : differences_.propose(context, trial);
            trial.label.parameters[0] = static_cast<double>(stage_);
            return is_proposed;
        }
        if (has_converged() || !requests_.issue(context, trial.label)) {
            return false;
        }
        trial.x = current_.x;
        if (stage_ != stage::start) {
            move_along_arc(context, trial.x);
        }
        return true;
    }

    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial) {
        if (is_difference(trial.label)) {
            if (trial.label.parameters[0] == static_cast<double>(stage_)) {
                observe_difference(context, trial);
            }
        } else if (has_converged() || !requests_.accept(trial.label)) {
            return;
        } else if (stage_ == stage::start) {
            current_ = trial;
            begin_descent(context);
        } else {
            observe_step(context, trial);
        }
    }

    void serialize(serializer auto& archive) {
        const std::size_t dimension = current_.x.size();
        archive(stage_, variables_, current_, best_trial_, probe_, differences_, model_, line_,
                requests_, direction_, correction_, last_step_, relative_noise_, recent_gain_,
                step_limit_, correction_count_, iteration_count_, is_central_, is_stationary_);
        const std::size_t n = variables_.size();
        archive.require(
            stage_ <= stage::finished && current_.x.size() == dimension &&
                (n == 0 || std::ranges::max(variables_) < dimension) &&
                (!model_.has_hessian() || model_.has_sizes(n, current_.constraints.size())) &&
                (stage_ != stage::step || (direction_.size() == n && correction_.size() == n)),
            "the quasi-Newton search has inconsistent sizes");
    }

private:
    enum class stage : std::uint64_t { start, probe, gradient, step, finished };

    static constexpr std::size_t max_corrections = 2;

    strict_double get_noise() const { return relative_noise_ * abs(current_.cost); }

    ANTIPHASE_COLD void begin_descent(numeric_context& context) {
        const auto is_real = [&](std::size_t i) {
            return context.domain.get_kind(i) == gene_kind::real;
        };
        if (variables_.empty() || !current_.is_complete(context.constraint_count)) {
            stage_ = stage::finished;
        } else if (relative_noise_ == 0 && std::ranges::any_of(variables_, is_real)) {
            probe_ = {context, current_};
            stage_ = stage::probe;
        } else {
            begin_gradient(context);
        }
    }

    void observe_difference(numeric_context& context, const numeric_trial& trial) {
        if (stage_ == stage::gradient) {
            differences_.observe(context.domain, trial);
            if (differences_.is_complete()) {
                begin_step(context);
            }
        } else if (probe_.observe(trial); probe_.is_complete()) {
            relative_noise_ = probe_.get_relative_noise();
            if (relative_noise_ > 0) {
                begin_gradient(context);
            } else {
                stage_ = stage::finished;
            }
        }
    }

    /// A one-sided difference is most accurate where its errors from noise and curvature are equal.
    ANTIPHASE_NOINLINE void begin_gradient(const numeric_context& context) {
        constexpr double min_relative_step = 1e-11;  // leaves five digits of a variable
        const strict_double max_step = fmax(1e-6, 10 * sqrt(relative_noise_));
        real_vector steps(variables_.size(), sqrt(relative_noise_));
        for (std::size_t k = 0; model_.has_hessian() && k < steps.size(); ++k) {
            const std::size_t i = variables_[k];
            const strict_double min_step =
                min_relative_step * fmin(1, abs(current_.x[i]) / context.domain.get_width(i)) +
                1e-30;
            steps[k] = clamp(sqrt(get_noise() / fmax(model_.get_curvature(k), 1e-100)), min_step,
                             max_step);
        }
        // A central difference has no error from curvature, so a longer step reduces that of noise.
        scale_in_place(steps, is_central_ ? 5 : 1);
        differences_.start(context.domain, current_, variables_, steps, is_central_);
        stage_ = differences_.is_complete() ? stage::finished : stage::gradient;
    }

    std::pair<real_vector, real_vector> get_step_bounds(const numeric_domain& domain) const {
        std::pair<real_vector, real_vector> bounds;
        for (const std::size_t i : variables_) {
            bounds.first.push_back((domain.get_low(i) - current_.x[i]) / domain.get_width(i));
            bounds.second.push_back((domain.get_high(i) - current_.x[i]) / domain.get_width(i));
        }
        return bounds;
    }

    ANTIPHASE_NOINLINE void begin_step(numeric_context& context) {
        model_.update(differences_, variables_.size(), current_.constraints.size(),
                      std::exchange(last_step_, {}));
        const auto [lows, highs] = get_step_bounds(context.domain);
        const std::optional<real_vector> step = model_.compute_step(current_, lows, highs);
        const strict_double slope =
            step ? model_.predict_change(current_, *step) : strict_double{0};
        is_stationary_ = step && -slope <= 100 * get_noise();
        if (!step || -slope <= (is_feasible(current_.rank) ? double{get_noise()} : 0) ||
            compute_norm(*step) < 1e-30) {
            return handle_failure(context);
        }
        direction_ = *step;
        correction_.assign(direction_.size(), 0);
        correction_count_ = 0;
        // Beyond length 1, the step would cross any constraint that limits it.
        line_ = current_.constraints.empty()
                    ? line_search{slope, get_noise(),
                                  fmin(1, step_limit_ / compute_norm(direction_)), 1e6}
                    : line_search{slope, get_noise(), 1, 1};
        best_trial_.has_cost = false;
        stage_ = stage::step;
        requests_.open(1);
    }

    void move_along_arc(numeric_context& context, real_vector& x) const {
        const numeric_domain& domain = context.domain;
        const strict_double t = line_.get_length();
        for (std::size_t k = 0; k < variables_.size(); ++k) {
            const std::size_t i = variables_[k];
            const strict_double shift =
                t * (direction_[k] + t * correction_[k]) * domain.get_width(i);
            // A step to a bound reaches it exactly.
            const strict_double bound = shift < 0 ? domain.get_low(i) : domain.get_high(i);
            x[i] = abs(x[i] + shift - bound) < 1e-12 * abs(shift) ? bound : x[i] + shift;
        }
        domain.confine(x, context.random);
    }

    real_vector compute_step_to(const numeric_domain& domain, const evaluated_point& point) const {
        real_vector step;
        for (const std::size_t i : variables_) {
            step.push_back((point.x[i] - current_.x[i]) / domain.get_width(i));
        }
        return step;
    }

    void observe_step(numeric_context& context, const numeric_trial& trial) {
        std::optional<strict_double> change;
        if (trial.is_complete(current_.constraints.size())) {
            change = model_.compute_merit(trial) - model_.compute_merit(current_);
        }
        const bool is_improvement = line_.is_improvement(change);
        if (is_improvement && (!best_trial_.has_cost ||
                               model_.compute_merit(trial) < model_.compute_merit(best_trial_))) {
            best_trial_ = trial;
        }
        const bool was_accepted = best_trial_.has_cost && correction_count_ > 0;
        if ((change && !is_feasible(trial.rank) && try_correction(context.domain, trial)) ||
            (!was_accepted && line_.advance(change))) {
            return requests_.open(1);
        }
        if (!best_trial_.has_cost) {
            return handle_failure(context);
        }
        const strict_double gain =
            model_.compute_merit(current_) - model_.compute_merit(best_trial_);
        recent_gain_ = iteration_count_++ == 0 ? gain : fmax(gain, 0.5 * recent_gain_);
        last_step_ = compute_step_to(context.domain, best_trial_);
        step_limit_ = fmax(2 * compute_norm(last_step_), 0.25 * step_limit_);
        std::swap(current_, best_trial_);
        begin_gradient(context);
    }

    bool try_correction(const numeric_domain& domain, const evaluated_point& trial) {
        if (line_.get_length() != 1 || correction_count_ >= max_corrections) {
            return false;
        }
        const auto [lows, highs] = get_step_bounds(domain);
        std::optional<real_vector> step =
            model_.correct_step(current_, trial, compute_step_to(domain, trial), lows, highs);
        if (!step) {
            return false;
        }
        add_scaled(*step, -1, direction_);
        // A correction longer than the step shows that the linearization does not reach this far.
        if (compute_norm(*step) > compute_norm(direction_)) {
            return false;
        }
        correction_ = *step;
        ++correction_count_;
        return true;
    }

    ANTIPHASE_COLD void handle_failure(const numeric_context& context) {
        const auto is_integer = [&](std::size_t i) {
            return context.domain.get_kind(i) != gene_kind::real;
        };
        if (std::erase_if(variables_, is_integer) > 0) {
            model_.discard_hessian();
        } else if (std::exchange(is_central_, true)) {
            stage_ = stage::finished;
            return;
        }
        is_stationary_ = false;
        begin_gradient(context);
    }

    stage stage_ = stage::start;
    std::vector<std::size_t> variables_;
    evaluated_point current_;
    evaluated_point best_trial_;  // of this line search, if it has a cost
    smoothness_probe probe_;
    finite_differences differences_;
    sqp_model model_;
    line_search line_;
    request_set requests_;  // of the start point or one step
    real_vector direction_;
    real_vector correction_;
    real_vector last_step_;  // empty if the gradient is taken again at the same point
    strict_double relative_noise_;
    strict_double recent_gain_ = 1e300;
    // The length of a first trial: a tenth of each range, and then twice the last step.
    strict_double step_limit_ = 0.1 * sqrt(strict_double{current_.x.size()});
    std::size_t correction_count_ = 0;
    std::size_t iteration_count_ = 0;
    bool is_central_ = false;
    bool is_stationary_ = false;
};

}  // namespace antiphase::detail
