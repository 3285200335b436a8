#pragma once

#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/multi_objective/point_front.hpp>
#include <antiphase/algorithms/numeric/genome_converter.hpp>
#include <antiphase/algorithms/surrogate/acquisition.hpp>
#include <antiphase/algorithms/surrogate/local_model.hpp>
#include <antiphase/algorithms/surrogate/pending_trials.hpp>
#include <antiphase/engine/constraint_columns.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Bayesian optimization of several objectives. Each has a model around a random point of the
/// front. A candidate maximises the least amount by which its optimistic prediction beats each
/// point of the front in some objective (the maximin improvement of Svenson and Santner, 2016),
/// which both advances the front and fills its largest gaps. Pending candidates count with their
/// predictions.
class front_surrogate {
public:
    static constexpr bool is_multi_objective = true;

    front_surrogate(const numeric_domain& /*domain*/, std::vector<real_vector> start,
                    std::size_t population_size)
        : start_{std::move(start)}, population_size_{population_size} {}

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, numeric_trial& trial) {
        trial.sample.assign(constraint_column_count, 0);
        trial.constraints.clear();
        if (next_start_index_ < start_.size()) {
            trial.label = {};
            trial.x = start_[next_start_index_++];
            return true;
        }
        if (!pending_.begin_proposal(context)) {
            return false;
        }
        if (context.starts_batch || !has_fit_) {
            has_fit_ = fit_models(context);
        }
        if (has_fit_ && context.random.chance(redraw_rate)) {
            redraw_variable(context, trial.x);
        } else if (has_fit_) {
            choose_candidate(context, trial);
        } else {
            context.domain.draw_point(trial.x, context.random);
        }
        pending_.add(trial);
        return true;
    }

    void observe(const numeric_context& /*context*/, const numeric_trial& trial) {
        pending_.remove(trial.label);
        evaluated_point point = trial;
        const std::vector<double> columns(trial.sample.begin(), trial.sample.end());
        const std::span<const double> constraints = read_constraint_columns(columns);
        point.constraints.assign(constraints.begin(), constraints.end());
        add_point(point);
    }

    update_result finish_step(const numeric_context& context, std::size_t result_count) {
        return {generation_counter_.add_step(result_count, context.step)};
    }

    void add_external(const numeric_context& /*context*/, const evaluated_point& point,
                      bool /*is_for_population*/) {
        add_point(point);
    }

    std::span<evaluated_point> get_members() {
        if (std::exchange(are_members_outdated_, false)) {
            known_.select_members(population_size_, members_);
        }
        return members_;
    }

    static std::string_view get_method_name() { return "surrogate search"; }

    /// The GA that follows it has the settings.
    static void serialize_settings(serializer auto& /*archive*/) {}

    void serialize_state(serializer auto& archive, const numeric_domain& domain) {
        std::size_t model_count = locals_.size();
        archive(next_start_index_, generation_counter_, model_count);
        archive.expect(model_count);
        locals_.resize(model_count, local_model{domain.size(), linear_percent});
        for (local_model& local : locals_) {
            archive(local);
        }
        known_.serialize(archive, domain.size());
        pending_.serialize(archive, domain.size());
        if (archive.loading()) {
            models_.clear();
            modelled_count_ = 0;
            are_members_outdated_ = true;
        }
    }

private:
    /// The mean weight of the uncertainty is low, since spreading along the front explores too.
    static constexpr double mean_kappa = 0.3;
    /// The whole range of each objective matters, so only outliers are compressed.
    static constexpr std::size_t linear_percent = 90;
    /// The weight of the gain in all objectives, which prefers a point to those that it dominates.
    static constexpr double sum_weight = 0.02;
    /// The least extent of a front, as a fraction of the spread of the data.
    static constexpr double min_extent = 0.1;
    /// The fraction of candidates that `redraw_variable` makes.
    static constexpr double redraw_rate = 0.125;

    static bool is_modelled(double value) {
        return get_magnitude_bits(value) <= get_magnitude_bits(max_modelled_magnitude);
    }

    void add_point(const evaluated_point& point) {
        known_.add_point(point);
        are_members_outdated_ = true;
    }

    const evaluated_point& get_front_point(std::size_t k) const {
        return known_.get_points()[known_.get_front()[k]];
    }

    /// Gives each model the points that it lacks. The last is that of the constraints, whose sum
    /// decides the weights of its variables.
    void update_data(std::size_t objective_count) {
        models_.resize(objective_count + 1);
        for (; modelled_count_ < known_.get_points().size(); ++modelled_count_) {
            const evaluated_point& source = known_.get_points()[modelled_count_];
            const bool has_costs =
                source.rank != failed_grade && source.outcome.size() > objective_count;
            evaluated_point point;
            point.x = source.x;
            point.rank = source.rank;
            for (std::size_t k = 0; k < objective_count; ++k) {
                point.has_cost = has_costs && is_modelled(source.outcome[k]) &&
                                 (is_feasible(source.rank) || !source.constraints.empty());
                point.cost = point.has_cost ? source.outcome[k] : 0;
                models_[k].add_point(point);
            }
            if (has_costs && !source.constraints.empty() &&
                std::ranges::all_of(source.constraints, is_modelled)) {
                point.has_cost = true;
                point.constraints = source.constraints;
                point.cost = 0;
                for (std::size_t j = 0; j < point.constraints.size(); ++j) {
                    point.cost += point.constraints[j] / (j + 1);
                }
                models_.back().add_point(point);
            }
        }
    }

    bool fit_models(numeric_context& context) {
        const std::size_t n = context.domain.size();
        if (known_.get_front().empty() ||
            known_.get_points().size() < 2 * local_model::get_min_points(n)) {
            return false;
        }
        const std::size_t objective_count = std::max(get_front_point(0).outcome.size(), 2UZ) - 1;
        update_data(objective_count);
        locals_.resize(objective_count + 1, local_model{n, linear_percent});
        origin_ = get_front_point(context.random.below(known_.get_front().size())).x;
        for (std::size_t k = 0; k < objective_count; ++k) {
            if (!locals_[k].fit(context.domain, models_[k], origin_, {}, 0)) {
                return false;
            }
        }
        std::size_t constraint_count = 0;
        for (const evaluated_point& point : models_.back().get_points()) {
            constraint_count = std::max(constraint_count, point.constraints.size());
        }
        has_constraint_fit_ =
            constraint_count > 0 &&
            locals_.back().fit(context.domain, models_.back(), origin_, {}, constraint_count);
        return true;
    }

    /// Returns the costs to improve on: those of the front, and the pending predictions.
    std::vector<real_vector> list_references(std::size_t objective_count) const {
        std::vector<real_vector> references;
        for (std::size_t k = 0; k < known_.get_front().size(); ++k) {
            const std::vector<double>& outcome = get_front_point(k).outcome;
            if (outcome.size() > objective_count && std::ranges::all_of(outcome, is_modelled)) {
                references.emplace_back(outcome.begin(), outcome.end() - 1);
            }
        }
        for (const numeric_trial& trial : pending_.get_trials()) {
            if (trial.constraints.size() == objective_count) {
                references.push_back(trial.constraints);
            }
        }
        return references;
    }

    /// Returns the reciprocal of the front's extent in each objective.
    real_vector compute_weights(std::span<const real_vector> references) {
        real_vector weights(models_.size() - 1);
        for (std::size_t k = 0; k < weights.size(); ++k) {
            strict_double low = 1e300;
            strict_double high = -1e300;
            for (const real_vector& costs : references) {
                low = fmin(low, costs[k]);
                high = fmax(high, costs[k]);
            }
            const strict_double spread = models_[k].restore_cost(1) - models_[k].restore_cost(0);
            weights[k] = 1 / fmax(high - low, fmax(min_extent * spread, 1e-150));
        }
        return weights;
    }

    bool predict_costs(const numeric_domain& domain, const real_vector& x, strict_double kappa,
                       real_vector& costs) {
        bool is_new = false;
        costs.resize(models_.size() - 1);
        for (std::size_t k = 0; k < costs.size(); ++k) {
            gaussian_process& process = models_[k].get_process();
            is_new |= locals_[k].predict(domain, process, x);
            costs[k] = models_[k].restore_cost(locals_[k].get_lower_bound(process, kappa));
        }
        return is_new;
    }

    /// A model that has seen one piece of a disconnected front is confident that there is no other.
    /// The variables along which the front extends are those in which its points differ most.
    void redraw_variable(numeric_context& context, real_vector& x) const {
        const numeric_domain& domain = context.domain;
        const real_vector& other =
            get_front_point(context.random.below(known_.get_front().size())).x;
        const auto get_difference = [&](std::size_t i) {
            return abs(origin_[i] - other[i]) / domain.get_width(i);
        };
        std::size_t selected_index = context.random.below(domain.size());
        for (std::size_t k = 0; k < domain.size(); ++k) {
            const std::size_t i = context.random.below(domain.size());
            selected_index =
                get_difference(i) > get_difference(selected_index) ? i : selected_index;
        }
        x = origin_;
        x[selected_index] = domain.draw_value(selected_index, context.random);
        domain.confine(x, context.random);
    }

    /// The trial's `constraints` receive its predicted costs, for as long as it is pending.
    void choose_candidate(numeric_context& context, numeric_trial& trial) {
        const numeric_domain& domain = context.domain;
        const std::vector<real_vector> references = list_references(models_.size() - 1);
        const real_vector weights = compute_weights(references);
        const strict_double kappa = mean_kappa * strict_double{context.random.exponential()};
        real_vector& costs = trial.constraints;
        const auto evaluate = [&](const real_vector& x) {
            if (!predict_costs(domain, x, kappa, costs)) {
                return worst_acquisition;
            }
            strict_double improvement = 1e10;
            for (const real_vector& reference : references) {
                strict_double gain = -1e300;
                strict_double gain_sum;
                for (std::size_t k = 0; k < costs.size(); ++k) {
                    gain = fmax(gain, (reference[k] - costs[k]) * weights[k]);
                    gain_sum += (reference[k] - costs[k]) * weights[k];
                }
                improvement = fmin(improvement, gain + sum_weight * gain_sum);
            }
            if (gaussian_process& process = models_.back().get_process(); has_constraint_fit_) {
                locals_.back().predict(domain, process, x);
                // A penalty, since ranking by violation first would never leave an equality.
                improvement -= locals_.back().compute_violation(process);
            }
            return acquisition{0, to_grade(-improvement)};
        };
        minimize_acquisition(context, origin_, evaluate, trial.x);
        predict_costs(domain, trial.x, 0, costs);
    }

    std::vector<real_vector> start_;
    std::size_t population_size_;
    std::size_t next_start_index_ = 0;
    generation_counter generation_counter_;
    point_front known_;
    pending_trials pending_;
    std::vector<local_model> locals_;  // for each objective, and for the constraints
    // These follow from the above.
    std::vector<surrogate_model> models_;
    std::size_t modelled_count_ = 0;
    std::vector<evaluated_point> members_;
    bool are_members_outdated_ = false;
    real_vector origin_;
    bool has_fit_ = false;
    bool has_constraint_fit_ = false;
};

}  // namespace antiphase::detail
