#pragma once

#include <antiphase/algorithms/differential_evolution/de_search.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The method of `differential_evolution`. It shrinks the population over the run's budget, and
/// restarts from random points after convergence.
class de_method {
public:
    ANTIPHASE_COLD de_method(const numeric_domain& domain, std::vector<real_vector> start,
                             const de_settings& settings)
        : settings_{settings}, start_{std::move(start)}, search_{domain, settings} {}

    bool propose(numeric_context& context, numeric_trial& trial) {
        restart_if_converged(context.domain);
        if (search_.get_trial_count() == 0) {
            search_.set_max_trials(plan_trials(context));
        }
        if (!search_.propose(context, trial)) {
            return false;
        }
        if (next_start_index_ < start_.size()) {
            trial.x = start_[next_start_index_++];
        }
        trial.label.attempt = attempt_;
        return true;
    }

    void observe(numeric_context& context, const numeric_trial& trial) {
        if (trial.label.attempt == attempt_ && !search_.has_converged()) {
            const std::uint64_t trial_count = search_.get_trial_count();
            search_.observe(context, trial);
            has_new_generation_ |= search_.get_trial_count() > trial_count;
        }
    }

    update_result finish_step(const numeric_context& /*context*/, std::size_t /*result_count*/) {
        const bool completes_generation = std::exchange(has_new_generation_, false);
        return {completes_generation, completes_generation && search_.has_converged()};
    }

    /// The point is about to replace a member, which a restart must not discard afterwards.
    void add_external(const numeric_context& context, const evaluated_point& /*point*/,
                      bool is_for_population) {
        if (is_for_population) {
            restart_if_converged(context.domain);
        }
    }

    std::span<evaluated_point> get_members() { return search_.get_members(); }
    static std::string_view get_method_name() { return "differential evolution (L-SHADE)"; }

    void serialize_settings(serializer auto& archive) const {
        archive.setting("method", get_method_name());
        archive.setting("population", settings_.initial_size);
        archive.setting("final population", settings_.final_size);
        archive.setting("scale factor", settings_.scale_factor.value_or(-1));
        archive.setting("crossover rate", settings_.crossover_rate.value_or(-1));
    }

    void serialize_state(serializer auto& archive, const numeric_domain& /*domain*/) {
        std::size_t remaining_start_count = start_.size() - next_start_index_;
        archive(search_, attempt_, remaining_start_count);
        next_start_index_ = start_.size() - std::min(start_.size(), remaining_start_count);
    }

private:
    void restart_if_converged(const numeric_domain& domain) {
        if (search_.has_converged()) {
            search_ = {domain, settings_};
            ++attempt_;
        }
    }

    /// Returns the trials that remain of the budget or, if none do, the paper's 10,000 n.
    std::uint64_t plan_trials(const numeric_context& context) const {
        const step_context& step = context.step;
        const auto [evaluations, generations] = step.planned_budget;
        double trials = 1e18;
        if (evaluations != UINT64_MAX && evaluations > step.evaluations) {
            trials = static_cast<double>(evaluations - step.evaluations);
        }
        if (generations != UINT64_MAX && generations >= step.generation) {
            // The size decays exponentially with the generation, so this is its mean.
            const strict_double first = settings_.initial_size;
            const strict_double last = settings_.final_size;
            const strict_double mean_size =
                first > last ? (first - last) / portable::log(first / last) : first;
            trials = fmin(trials, first + mean_size * (generations - step.generation + 1));
        }
        return trials < 1e18 ? static_cast<std::uint64_t>(trials) : 10'000 * context.domain.size();
    }

    de_settings settings_;
    std::vector<real_vector> start_;
    de_search search_;
    std::uint64_t attempt_ = 1;
    std::size_t next_start_index_ = 0;
    bool has_new_generation_ = false;
};

}  // namespace antiphase::detail
