#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/floating.hpp>
#include <antiphase/operators/selection/summary_tree.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace antiphase::detail {

/// How a proportional selection places its pointers.
enum class sampling_method { independent, universal };

/// Selects in O(log N) the same individuals as `weighted_sampler`, for weights of the form `value -
/// baseline`. The value is half the fitness, negated when minimising, or the negated violation if
/// no individual is feasible.
///
/// The sampler's fixed-point weights depend on the best and the worst value, which can change in
/// every step, so they cannot be stored. The tree stores sums of values, from which any cumulative
/// weight follows to within a known error. This is a floating-point filter: a pointer that is
/// farther than that error from both ends of an individual's interval selects it with certainty.
/// For any other pointer `try_sample` fails, which has a probability of about `N^2 / 2^61 * maximum
/// weight / mean weight`.
class linear_weight_tree {
public:
    void reserve(std::size_t size) { tree_.reserve(size); }

    /// `population.get_changes()` must not be null.
    void update(const scores& population) {
        if (!tree_.try_update(population) ||
            get_max_eligible_grade(tree_.get_root().best) != tree_.get_summarizer().max_grade) {
            const grade best = population.best_grade();
            summarizer summarize{get_max_eligible_grade(best), 0};
            summarize.origin = summarize.get_value(best);
            tree_.rebuild(population, summarize);
        }
    }

    /// The best grade of the population.
    grade get_best_grade() const { return tree_.get_root().best; }
    /// The worst grade of the same kind as the best: a finite fitness, or a finite violation.
    grade get_worst_grade() const { return tree_.get_root().worst; }
    /// The value of `get_worst_grade()`.
    double get_worst_value() const { return tree_.get_summarizer().get_value(get_worst_grade()); }

    /// Fills `selected` and advances `random` exactly as `weighted_sampler` would. If it returns
    /// false, `random` is unchanged, and the caller must use that sampler.
    /// @param baseline at most `get_worst_value()`; if every weight is 0, the draws are uniform
    bool try_sample(const scores& population, double baseline, sampling_method method,
                    std::span<slot> selected, rng& random) {
        const summarizer& summarize = tree_.get_summarizer();
        const double best_value = summarize.get_value(get_best_grade());
        const bool is_uniform = best_value == baseline;
        const double max_weight = is_uniform ? 1 : rounded(best_value - baseline);
        const double origin_weight = is_uniform ? 1 : rounded(summarize.origin - baseline);
        // Bounds every term of a sum. Within the limits, no sum overflows and underflow is
        // negligible.
        const double max_term = max_weight + 2 * std::abs(origin_weight);
        if (max_weight < 1e-280 || max_term > 1e280) {
            return false;
        }
        const auto get_weight = [=](const summary& node) {
            return (is_uniform ? 0 : node.sum) + rounded(node.count * origin_weight);
        };
        // The sampler truncates each weight by less than `size * max_weight / 2^62`. A cumulative
        // weight and a pointer each have fewer than 2^8 rounding errors of 2^-53.
        const auto size = static_cast<double>(population.size());
        const double max_error = size * (size * 0x1p-62 * max_weight + 0x1p-44 * max_term);
        const double total_weight = get_weight(tree_.get_root());

        rng next_random = random;
        const bool is_universal = method == sampling_method::universal;
        const double start = is_universal ? next_random.unit() : 0;
        rng local_random = next_random.split();
        for (std::size_t k = 0; k < selected.size(); ++k) {
            double offset = total_weight * (is_universal ? (start + static_cast<double>(k)) /
                                                               static_cast<double>(selected.size())
                                                         : local_random.unit());
            const std::size_t index = tree_.find_index(offset, get_weight);
            if (index == population.size() || offset <= max_error ||
                offset >= get_weight(summarize(population.grades()[index])) - max_error) {
                // The error grows with the distance of the values from the origin.
                if (max_term > 16 * max_weight) {
                    tree_.invalidate();
                }
                return false;
            }
            selected[k] = static_cast<slot>(index);
        }
        if (is_universal) {
            local_random.shuffle(selected);
        }
        random = selected.empty() && is_universal ? random : next_random;
        return true;
    }

private:
    /// All members but `best` cover only the eligible individuals.
    struct summary {
        double sum = 0;  ///< of `value - origin`
        double count = 0;
        grade best = failed_grade;
        grade worst = -failed_grade;

        friend summary operator+(const summary& a, const summary& b) {
            return {a.sum + b.sum, a.count + b.count, std::min(a.best, b.best),
                    std::max(a.worst, b.worst)};
        }
    };

    struct summarizer {
        using summary = linear_weight_tree::summary;
        grade max_grade;  ///< individuals with a higher grade have weight 0
        double origin;    ///< subtracted from each value, so that close values keep their precision

        double get_value(grade value) const {
            if (max_grade == worst_finite_grade) [[likely]] {
                return rounded(fitness_of(value, goal::minimize) * -0.5);
            }
            return max_grade == worst_violation_grade ? rounded(-violation_of(value)) : 0;
        }

        summary operator()(grade value) const {
            return value <= max_grade ? summary{rounded(get_value(value) - origin), 1, value, value}
                                      : summary{.best = value};
        }
    };

    static constexpr grade worst_violation_grade =
        grade_of_violation(std::numeric_limits<double>::max());

    static grade get_max_eligible_grade(grade best) {
        if (is_finite_grade(best)) {
            return worst_finite_grade;
        }
        return !is_feasible(best) && best <= worst_violation_grade ? worst_violation_grade : best;
    }

    summary_tree<summarizer> tree_;
};

}  // namespace antiphase::detail
