#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/evaluation/evaluator.hpp>

#include <string>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// What a run keeps for a fitness function that is incremental. For any other it does nothing.
template <engine_state Core, callable F>
class incremental_state {
    using space = typename Core::space_type;

public:
    incremental_state(Core& core, F& fitness) : core_{&core}, fitness_{&fitness} {
        if constexpr (updatable_fitness<F, space>) {
            if constexpr (!number<outcome_t<F, space>> && !Core::is_multi_objective) {
                core.tracker.keep_outcomes();
            }
        }
    }

    /// Returns null if the function is not incremental.
    update_checks* get_checks() {
        if constexpr (updatable_fitness<F, space>) {
            const std::vector<double>& first = core_->first_success.values;
            checks_.fitness_scale =
                get_max_magnitude(std::span{first}.first(first.empty() ? 0 : first.size() - 1));
            return &checks_;
        } else {
            return nullptr;
        }
    }

    /// Evaluates the result in full, and reports the checks of the run. The best genome gets that
    /// value; an archive keeps its own, since rounding must not make its points dominate each
    /// other.
    /// @throws invalid_setting if the values differ by more than rounding
    ANTIPHASE_COLD void finish_run() {
        if constexpr (updatable_fitness<F, space>) {
            auto& tracker = core_->tracker;
            // An observation's value need not be the function's.
            const bool is_verifiable = core_->observation_count == 0;
            if constexpr (Core::is_multi_objective) {
                tracker.for_each_archived([&](auto genome, const std::vector<double>& values) {
                    if (is_verifiable) {
                        verify(genome, values, "for a genome of the archive");
                    }
                });
            } else if (is_verifiable && tracker.get_best().size > 0) {
                const std::vector<double> full =
                    verify(tracker.get_best().get_genomes(),
                           {tracker.get_best_fitness(), tracker.get_best_violation()},
                           "for the best genome");
                tracker.correct_best(full[0], full[1]);
            }
            core_->verification_evaluations += checks_.full_evaluation_count.exchange(0);
        }
    }

private:
    /// Returns the objectives and the violation of a full evaluation.
    std::vector<double> verify(genome_range<const typename Core::store> genome,
                               const std::vector<double>& values, const char* description) {
        reader<space> decoder;
        std::vector<double> full =
            flatten_outcome((*fitness_)(decoder.read(core_->space, genome)[0]));
        ++checks_.full_evaluation_count;
        check_update(
            values, full, get_checks()->fitness_scale, [&] { return description; },
            [] { return "the gene indices of a term, or the update function, are wrong"; });
        return full;
    }

    Core* core_;
    F* fitness_;
    update_checks checks_;
};

}  // namespace antiphase::detail
