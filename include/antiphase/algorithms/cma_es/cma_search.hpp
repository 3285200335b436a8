#pragma once

#include <antiphase/algorithms/cma_es/augmented_lagrangian.hpp>
#include <antiphase/algorithms/cma_es/cma_distribution.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// One run of CMA-ES: it samples, ranks each generation, and detects convergence. A sample outside
/// the bounds is evaluated at the nearest point inside, and penalized for the distance.
class cma_search {
public:
    ANTIPHASE_COLD cma_search(const numeric_domain& domain, const cma_settings& settings)
        : distribution_{domain, settings} {}

    cma_distribution& get_distribution() { return distribution_; }
    const cma_distribution& get_distribution() const { return distribution_; }
    std::size_t get_lambda() const { return distribution_.get_constants().lambda; }
    bool has_converged() const { return has_converged_; }
    bool is_between_generations() const { return result_count_ == 0; }

    /// Returns the last complete generation, if `is_between_generations`.
    std::span<const numeric_trial> get_generation() const { return results_; }
    grade get_median_grade() const { return median_grade_; }

    /// Returns the scale of the cost differences that further generations can still exploit.
    strict_double get_cost_spread() const { return cost_spread_; }

    /// Starts at `point`, and reduces sigma until the samples are about as good as it is.
    void refine(const evaluated_point& point) {
        distribution_.set_mean(point.x);
        calibration_grade_ = point.rank;
    }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (issued_count_ >= get_lambda() && !context.starts_batch) {
            return false;
        }
        ++issued_count_;
        draw_trial(context, trial);
        return true;
    }

    ANTIPHASE_NOINLINE void draw_trial(numeric_context& context, numeric_trial& trial) {
        distribution_.draw_sample(context.random, trial.sample);
        trial.x = trial.sample;
        context.domain.confine(trial.x, context.random);
        trial.label = {.request = distribution_.get_generation()};
    }

    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial) {
        if (results_.size() <= result_count_) {
            results_.resize(result_count_ + 1);
        }
        results_[result_count_++] = trial;
        if (result_count_ >= get_lambda() && !has_converged_) {
            finish_generation(context);
        }
    }

    /// Returns the key by which `point` ranks, apart from the bounds.
    grade get_merit(const evaluated_point& point, std::size_t constraint_count) const {
        return point.is_complete(constraint_count) &&
                       lagrangian_.get_constraint_count() == constraint_count
                   ? to_grade(lagrangian_.compute_value(point))
                   : point.rank;
    }

    /// Returns the number of generations without progress after which the run has converged.
    std::uint64_t get_max_stagnation() const {
        return 10 + 30 * distribution_.get_mean().size() / get_lambda();
    }

    void serialize(serializer auto& archive) {
        archive(distribution_, lagrangian_, results_, result_count_, issued_count_,
                calibration_grade_, best_grade_, median_grade_, best_median_grade_,
                stagnant_generations_, cost_spread_, has_converged_);
        const std::size_t n = distribution_.get_mean().size();
        require_dimension(archive, results_, n);
        archive.require(
            result_count_ <= results_.size() &&
                std::ranges::all_of(results_, [n](const auto& r) { return r.sample.size() == n; }),
            "a generation of CMA-ES has inconsistent sizes");
    }

private:
    ANTIPHASE_NOINLINE void finish_generation(const numeric_context& context) {
        results_.resize(get_lambda());
        result_count_ = issued_count_ = 0;
        if (calibration_grade_ != failed_grade && reduce_sigma(context.domain)) {
            return;
        }
        if (lagrangian_.get_constraint_count() != context.constraint_count) {
            lagrangian_.initialize(results_, context.constraint_count);
        }
        const std::vector<slot> order = rank_results(context);
        if (context.constraint_count > 0) {
            update_lagrangian(context, order);
        }
        const bool is_degenerate = !distribution_.update(context.domain, results_, order);
        has_converged_ = is_degenerate || (is_stagnant(order) && !context.step.is_noisy);
        // The adaptation fails if most candidates of a generation are from earlier distributions.
        if (const auto late_count = static_cast<std::size_t>(std::ranges::count_if(
                results_,
                [&](const numeric_trial& trial) {
                    return trial.label.request + 1 != distribution_.get_generation();
                }));
            2 * late_count > get_lambda() && 2 * context.step.pending_count > get_lambda()) {
            distribution_.set_lambda(std::min(2 * get_lambda(), 2 * context.step.pending_count));
        }
    }

    /// Returns false, and ends the calibration, if a sample is as good as the start point.
    bool reduce_sigma(const numeric_domain& domain) {
        constexpr double min_sigma = 1e-12;
        const auto is_as_good = [&](const auto& trial) { return trial.rank <= calibration_grade_; };
        if (std::ranges::any_of(results_, is_as_good)) {
            calibration_grade_ = failed_grade;
            return false;
        }
        distribution_.scale_sigma(domain, 0.25);
        has_converged_ = distribution_.get_sigma() < min_sigma;
        return true;
    }

    /// A sample that is one standard deviation outside a bound loses the share of two variables in
    /// the spread of the costs. The penalty thus needs no scale and shrinks with the distribution.
    std::vector<slot> rank_results(const numeric_context& context) {
        const std::size_t lambda = get_lambda();
        const std::size_t n = context.domain.size();
        std::vector<grade> merits(lambda);
        for (std::size_t k = 0; k < lambda; ++k) {
            merits[k] = get_merit(results_[k], context.constraint_count);
        }
        std::vector<slot> order = rank_grades(merits);
        const auto get_cost = [&](std::size_t k) { return fitness_of(merits[k], goal::minimize); };
        std::size_t middle = lambda / 2;
        while (middle > 0 && !is_finite(get_cost(order[middle]))) {
            --middle;
        }
        while (middle + 1 < lambda && merits[order[middle]] == merits[order[0]] &&
               is_finite(get_cost(order[middle + 1]))) {
            ++middle;
        }
        const strict_double spread = strict_double{get_cost(order[middle])} - get_cost(order[0]);
        cost_spread_ = is_finite(spread) ? spread : strict_double{0};
        const strict_double weight = (cost_spread_ > 0 ? cost_spread_ : strict_double{1}) * 2 / n;
        bool is_penalized = false;
        for (std::size_t k = 0; k < lambda; ++k) {
            const strict_double excess = compute_bound_excess(context.domain, results_[k].sample);
            if (excess > 0 && is_finite(get_cost(k))) {
                merits[k] = to_grade(get_cost(k) + weight * excess);
                is_penalized = true;
            }
        }
        return is_penalized ? rank_grades(merits) : order;
    }

    /// Returns the squared distance of `sample` from the bounds, in standard deviations.
    strict_double compute_bound_excess(const numeric_domain& domain, real_span sample) const {
        strict_double sum;
        for (std::size_t i = 0; i < sample.size(); ++i) {
            const strict_double excess =
                fmax(domain.get_low(i) - sample[i], sample[i] - domain.get_high(i)) -
                (domain.get_kind(i) == gene_kind::real ? 0 : 0.5);
            if (excess > 0) {
                sum += square(excess / distribution_.get_deviation(i));
            }
        }
        return sum;
    }

    /// The values at the new mean are estimated by recombining those of the selected samples.
    void update_lagrangian(const numeric_context& context, std::span<const slot> order) {
        const cma_constants& c = distribution_.get_constants();
        evaluated_point mean;
        mean.constraints.resize(context.constraint_count);
        strict_double weight_sum;
        for (std::size_t k = 0; k < c.mu; ++k) {
            if (const numeric_trial& trial = results_[order[k]];
                trial.is_complete(context.constraint_count)) {
                weight_sum += c.weights[k];
                mean.cost += c.weights[k] * trial.cost;
                add_scaled(mean.constraints, c.weights[k], trial.constraints);
            }
        }
        if (weight_sum > 0) {
            mean.has_cost = true;
            mean.cost /= weight_sum;
            scale_in_place(mean.constraints, 1 / weight_sum);
            lagrangian_.update(mean, context.domain.size());
        }
    }

    /// Returns whether neither the best nor the median has improved for long, or for a few
    /// generations if most candidates are equally good.
    bool is_stagnant(std::span<const slot> order) {
        constexpr std::uint64_t max_flat_generations = 5;
        constexpr std::uint64_t extra_generations = 40;  // in which C may still be adapting
        const auto get_grade = [&](std::size_t rank) { return results_[order[rank]].rank; };
        const auto update_record = [this](grade& record, grade current) {
            if (is_clearly_better(current, record)) {
                record = current;
                stagnant_generations_ = 0;
            }
        };
        ++stagnant_generations_;
        median_grade_ = get_grade(order.size() / 2);
        update_record(best_grade_, get_grade(0));
        update_record(best_median_grade_, median_grade_);
        const bool is_flat = are_nearly_equal(get_grade(0), get_grade(order.size() * 2 / 3));
        return stagnant_generations_ >
               (is_flat ? max_flat_generations : extra_generations + get_max_stagnation());
    }

    cma_distribution distribution_;
    augmented_lagrangian lagrangian_;
    std::vector<numeric_trial> results_;
    std::size_t result_count_ = 0;  // of the current generation
    std::size_t issued_count_ = 0;
    grade calibration_grade_ = failed_grade;
    grade best_grade_ = failed_grade;
    grade median_grade_ = failed_grade;
    grade best_median_grade_ = failed_grade;
    std::uint64_t stagnant_generations_ = 0;
    strict_double cost_spread_ = 1e300;
    bool has_converged_ = false;
};

}  // namespace antiphase::detail
