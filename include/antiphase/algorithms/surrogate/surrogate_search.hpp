#pragma once

#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/surrogate/acquisition.hpp>
#include <antiphase/algorithms/surrogate/local_model.hpp>
#include <antiphase/algorithms/surrogate/pending_trials.hpp>

#include <cstddef>

namespace antiphase::detail {

/// Bayesian optimization for few evaluations. Each candidate minimises a lower confidence bound of
/// a model of the points nearest to the best, with a random weight of the uncertainty. Pending
/// candidates count as known, so that the next ones go elsewhere.
class surrogate_search {
public:
    explicit surrogate_search(const numeric_domain& domain)
        : local_{domain.size(), linear_percent} {}

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, surrogate_model& model,
                                    const evaluated_point& best, numeric_trial& trial) {
        if (!pending_.begin_proposal(context)) {
            return false;
        }
        const numeric_domain& domain = context.domain;
        if (model.get_points().size() >= local_model::get_min_points(domain.size()) &&
            local_.fit(domain, model, best.x, pending_.get_trials(), context.constraint_count)) {
            gaussian_process& process = model.get_process();
            const strict_double kappa = draw_kappa(context);
            real_vector origin = best.x;
            const std::size_t forced = change_option(context, origin);
            const auto evaluate = [&](const real_vector& x) {
                return (forced == none || x[forced] == origin[forced]) &&
                               local_.predict(domain, process, x)
                           ? acquisition{to_grade(local_.compute_violation(process)),
                                         to_grade(local_.get_lower_bound(process, kappa))}
                           : worst_acquisition;
            };
            minimize_acquisition(context, origin, evaluate, trial.x);
        } else {
            domain.draw_point(trial.x, context.random);
        }
        pending_.add(trial);
        return true;
    }

    void observe(const numeric_trial& trial) { pending_.remove(trial.label); }

    void serialize(serializer auto& archive, std::size_t dimension) {
        archive(local_);
        pending_.serialize(archive, dimension);
    }

private:
    /// Only the better points matter, and the others can be worse by orders of magnitude.
    static constexpr std::size_t linear_percent = 60;

    static constexpr std::size_t none = SIZE_MAX;

    /// An option that has had only bad values of the other variables looks bad, and the model would
    /// never try it again. Some candidates therefore have another option of one choice, and the
    /// best predicted values for it. Returns the index of that choice, or `none`.
    static std::size_t change_option(numeric_context& context, real_vector& x) {
        constexpr double rate = 0.25;
        const numeric_domain& domain = context.domain;
        std::size_t selected_index = none;
        for (std::size_t i = 0, count = 0; i < domain.size(); ++i) {
            if (domain.get_kind(i) == gene_kind::label && context.random.below(++count) == 0) {
                selected_index = i;
            }
        }
        if (selected_index == none || !context.random.chance(rate)) {
            return none;
        }
        const strict_double previous = x[selected_index];
        x[selected_index] = domain.draw_other_option(selected_index, previous, context.random);
        domain.confine(x, context.random);
        return x[selected_index] != previous ? selected_index : none;  // it may be inactive
    }

    /// The weight of the uncertainty is exponential, so some candidates exploit and some explore.
    /// Its mean falls to half at the end of the budget, when a discovery could not be refined.
    static strict_double draw_kappa(numeric_context& context) {
        constexpr double initial_mean = 1.4;
        const strict_double used_fraction = strict_double{context.step.evaluations} /
                                            get_planned_evaluations(context.step.planned_budget);
        return initial_mean * (1 - 0.5 * fmin(used_fraction, 1)) * context.random.exponential();
    }

    local_model local_;
    pending_trials pending_;
};

}  // namespace antiphase::detail
