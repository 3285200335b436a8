#pragma once

#include <antiphase/algorithms/cma_es/cma_search.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace antiphase::detail {

/// CMA-ES for a noisy function. Whenever the median of its generations has stopped improving, it
/// doubles the population, which averages out more of the noise. Each generation evaluates the
/// mean, which is a better estimate of the optimum than any sample.
class noisy_cma {
public:
    noisy_cma(const numeric_domain& domain, const cma_settings& settings)
        : search_{domain, settings} {}

    cma_search& get_search() { return search_; }
    bool has_converged() const { return search_.has_converged(); }

    static bool is_mean(const trial_label& label) { return label.parameters[0] != 0; }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (!std::exchange(is_mean_due_, false)) {
            return search_.propose(context, trial);
        }
        trial.x = search_.get_distribution().get_mean();
        context.domain.confine(trial.x, context.random);
        trial.label = {.parameters = {1}};
        return true;
    }

    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial,
                                    std::uint64_t remaining_evaluations) {
        if (is_mean(trial.label)) {
            return;
        }
        search_.observe(context, trial);
        if (!search_.is_between_generations()) {
            return;
        }
        is_mean_due_ = true;
        medians_.push_back(search_.get_median_grade());
        if (medians_.size() < search_.get_max_stagnation()) {
            return;
        }
        const std::size_t lambda = search_.get_lambda();
        if (!is_improving() && min_generations * 2 * lambda < remaining_evaluations) {
            search_.get_distribution().set_lambda(2 * lambda);
            // Selection by noise alone has let the distribution shrink.
            search_.get_distribution().scale_sigma(context.domain, 2);
        }
        medians_.clear();
    }

    void serialize(serializer auto& archive) { archive(search_, medians_, is_mean_due_); }

private:
    /// A larger population needs this many generations to make use of it.
    static constexpr std::uint64_t min_generations = 20;

    /// Returns whether later medians beat earlier ones in 85% of all pairs; chance gives 50%.
    bool is_improving() const {
        const std::size_t half = medians_.size() / 2;
        std::size_t win_count = 0;
        for (std::size_t early = 0; early < half; ++early) {
            for (std::size_t late = half; late < 2 * half; ++late) {
                win_count += medians_[late] < medians_[early] ? 1U : 0U;
            }
        }
        return 20 * win_count > 17 * half * half;
    }

    cma_search search_;
    std::vector<grade> medians_;  // since the last test
    bool is_mean_due_ = false;
};

}  // namespace antiphase::detail
