#pragma once

#include <antiphase/algorithms/cma_es/cma_search.hpp>
#include <antiphase/algorithms/numeric/request_set.hpp>
#include <antiphase/algorithms/surrogate/surrogate_model.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// CMA-ES that evaluates only the most promising samples of a generation, and ranks the others by a
/// model in the metric of its own distribution. The evaluated fraction follows the error of the
/// model, as in Bajer, Pitra, Repicky and Holena, "Gaussian process surrogate models for the CMA
/// evolution strategy" (2019).
class assisted_cma {
public:
    assisted_cma(const numeric_domain& domain, const cma_settings& settings)
        : search_{domain, settings}, parameters_{domain.size(), true} {}

    cma_search& get_search() { return search_; }
    const cma_search& get_search() const { return search_; }
    bool has_converged() const { return search_.has_converged(); }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (samples_.empty()) {
            return search_.propose(context, trial);
        }
        if (!requests_.issue(context, trial.label)) {
            return false;
        }
        trial.x = samples_[trial.label.index].x;
        trial.label.parameters[0] = 1;
        return true;
    }

    /// @param model has `trial` already; null if no fit is allowed
    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial,
                                    surrogate_model* model) {
        if (trial.label.parameters[0] == 0) {
            if (samples_.empty()) {
                search_.observe(context, trial);
                if (search_.is_between_generations() && ++unassisted_count_ > retry_delay_) {
                    advance_generation(context, model);
                }
            }
        } else if (!samples_.empty() && requests_.accept(trial.label)) {
            numeric_trial& sample = samples_[trial.label.index];
            error_sum_ += trial.has_cost
                              ? fmin(abs(trial.cost - sample.cost) / predicted_spread_, max_error)
                              : strict_double{max_error};
            static_cast<evaluated_point&>(sample) = trial;
            if (requests_.is_complete()) {
                advance_generation(context, model);
            }
        }
    }

    void serialize(serializer auto& archive) {
        archive(search_, parameters_, samples_, requests_, predicted_spread_, error_, error_sum_,
                unassisted_count_, retry_delay_);
        const std::size_t n = search_.get_distribution().get_mean().size();
        require_dimension(archive, samples_, n);
        archive.require(
            (samples_.empty() || requests_.size() <= samples_.size()) &&
                std::ranges::all_of(samples_, [n](const auto& s) { return s.sample.size() == n; }),
            "a generation of CMA-ES has inconsistent sizes");
    }

private:
    /// Errors are relative to the spread of the predictions. One outlier counts at most this.
    static constexpr double max_error = 3;
    /// A larger generation has more samples than a model has points.
    static constexpr std::size_t max_lambda = 64;
    /// The evaluated fraction of a generation. All are evaluated before the error is as large as
    /// that between two unrelated samples.
    static constexpr double fraction_per_error = 0.7;
    static constexpr double min_fraction = 0.1;
    static constexpr double error_learning_rate = 0.3;
    /// In 10 variables this is twice the terms of a quadratic. A fit is cubic in the points.
    static constexpr std::size_t points_per_variable = 12;
    static constexpr std::size_t max_points = 160;
    /// The model must rank whole generations, so only outliers are compressed.
    static constexpr std::size_t linear_percent = 80;

    /// One fit both completes the current generation and orders the next.
    ANTIPHASE_NOINLINE void advance_generation(numeric_context& context, surrogate_model* model) {
        const bool is_usable = model != nullptr && search_.get_lambda() <= max_lambda &&
                               context.step.pending_count <= search_.get_lambda() &&
                               model->get_points().size() > 2 * context.domain.size();
        std::optional<cma_distribution> metric;
        if (is_usable && fit_model(context, *model)) {
            metric = search_.get_distribution();
        }
        const bool was_assisted = !samples_.empty();
        for (std::size_t k = 0; k < samples_.size(); ++k) {
            if (metric && k >= requests_.size()) {
                predict_result(*model, *metric, samples_[k]);
            }
            search_.observe(context, samples_[k]);
        }
        if (was_assisted) {
            error_ +=
                error_learning_rate * (std::exchange(error_sum_, 0) / requests_.size() - error_);
        }
        samples_.clear();
        unassisted_count_ = 0;
        const auto count = static_cast<std::size_t>(
            std::llround(fmax(min_fraction, fraction_per_error * error_) * search_.get_lambda()));
        if (!metric || has_converged() || (was_assisted && count >= search_.get_lambda())) {
            // A model that does not help is tried again ever more rarely.
            retry_delay_ = is_usable ? 2 * retry_delay_ + 1 : retry_delay_;
            return;
        }
        retry_delay_ = was_assisted ? retry_delay_ / 2 : retry_delay_;
        screen_samples(context, *model, *metric);
        requests_.open(std::clamp<std::size_t>(count, 1, samples_.size()));
    }

    /// Uses the points that are nearest to the mean.
    bool fit_model(const numeric_context& context, surrogate_model& model) {
        const std::vector<evaluated_point>& points = model.get_points();
        const std::size_t n = context.domain.size();
        real_matrix whitened{points.size(), n};
        std::vector<grade> distances(points.size());
        for (std::size_t k = 0; k < points.size(); ++k) {
            search_.get_distribution().whiten(points[k].x, whitened[k]);
            distances[k] = to_grade(compute_dot(whitened[k], whitened[k]));
        }
        const std::vector<slot> nearest =
            rank_grades(distances, std::min(points_per_variable * n, max_points));
        gaussian_process::training_data& data = model.get_process().get_data();
        data.caps.assign(n, 1e100);
        data.features.reset(n, nearest.size());
        for (std::size_t k = 0; k < nearest.size(); ++k) {
            for (std::size_t i = 0; i < n; ++i) {
                data.features[i][k] = clamp(whitened[nearest[k]][i], -1e50, 1e50);
            }
        }
        if (!model.fit(nearest, context.constraint_count, parameters_, linear_percent)) {
            parameters_.reset();
            return false;
        }
        const std::uint64_t generation = search_.get_distribution().get_generation();
        // Adapting costs more than the fit, and is urgent only at first.
        if (generation < 10 || generation % 3 == 0) {
            model.get_process().adapt(parameters_);
        }
        return true;
    }

    ANTIPHASE_NOINLINE static void predict_result(surrogate_model& model,
                                                  const cma_distribution& metric,
                                                  evaluated_point& point) {
        real_vector features(point.x.size());
        metric.whiten(point.x, features);
        model.get_process().predict(features, point.constraints);
        point.cost = model.restore_cost(point.constraints[0]);
        point.constraints.erase(point.constraints.begin());
        strict_double violation;
        for (const strict_double value : point.constraints) {
            violation += fmax(value, 0);
        }
        point.has_cost = is_finite(point.cost + violation);
        point.rank = violation > 0 ? grade_of_violation(violation) : to_grade(point.cost);
    }

    void screen_samples(numeric_context& context, surrogate_model& model,
                        const cma_distribution& metric) {
        std::vector<numeric_trial> samples(search_.get_lambda());
        std::vector<grade> merits;
        strict_double mean;
        for (numeric_trial& sample : samples) {
            search_.draw_trial(context, sample);
            predict_result(model, metric, sample);
            merits.push_back(search_.get_merit(sample, context.constraint_count));
            mean += sample.cost / samples.size();
        }
        predicted_spread_ = 1e-150;
        for (const slot k : rank_grades(merits)) {
            predicted_spread_ += abs(samples[k].cost - mean) / samples.size();
            samples_.push_back(std::move(samples[k]));
        }
    }

    cma_search search_;
    kernel_parameters parameters_;
    std::vector<numeric_trial> samples_;  // best prediction first; empty without a model
    request_set requests_;                // of the first samples
    strict_double predicted_spread_;
    strict_double error_ = 0.5;
    strict_double error_sum_;  // of this generation
    std::uint64_t unassisted_count_ = 0;
    std::uint64_t retry_delay_ = 0;
};

}  // namespace antiphase::detail
