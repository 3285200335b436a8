#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/move_batch.hpp>
#include <antiphase/engine/stale_genes.hpp>
#include <antiphase/engine/termination.hpp>
#include <antiphase/evaluation/evaluator.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

template <class Core, class F>
concept supports_move_batches =
    batch_move_optimizer<typename decltype(Core::optimizer)::value_type> &&
    !coded_space<typename Core::space_type> && !fitness_wrapper<F> &&
    updatable_fitness<F, typename Core::space_type>;

/// Advances a `batch_move_optimizer` with an incremental function, in time proportional to the
/// genes that change. The best genome is copied only when another individual takes the lead.
template <engine_state Core, callable F>
class batch_move_stepper {
    using space = typename Core::space_type;
    using store = typename Core::store;
    using view = typename Core::view;
    using value = outcome_t<F, space>;

public:
    /// @param worker_count with more than one, whole steps are taken, which evaluate in parallel
    batch_move_stepper(Core& core, F& fitness, std::size_t worker_count = 1)
        : core_{&core},
          fitness_{&fitness},
          updater_{fitness, core.space.size()},
          is_enabled_{worker_count == 1} {}

    /// Makes one step, or as much of it as the limits and `pause_time` allow. Returns false, and
    /// does nothing, if it must be a whole step.
    /// @param on_outcomes called with the outcomes of the step
    bool advance(const termination& limits, double pause_time, update_checks* checks,
                 const auto& on_outcomes) {
        Core& core = *core_;
        if (!is_enabled_ || core.progress.is_open() || core.is_noisy ||
            core.late.size() + core.observations.size() + core.obsolete_results.size() > 0 ||
            !core.optimizer->can_move_batch(core.make_context())) {
            return false;
        }
        if (core.counters.step != next_step_) {
            core.optimizer->start_moves();
            stale_best_genes_.reserve(core.space.genome_bytes());
            stale_best_genes_.mark_all();
        }
        core.counters.evaluations_before_batch = core.counters.evaluations;
        const step_context context = core.make_context();
        core.is_consistent = false;
        core.optimizer->generate_moves(context, batch_);
        core.is_consistent = true;
        stale_best_genes_.mark(batch_.moves[best_row_].changed);

        outcomes_.clear();
        try {
            evaluate_moves(limits.get_remaining_calls(core, core.counters.evaluations),
                           limits.get_deadline(core).limit_to(pause_time), *checks);
        } catch (...) {
            convert_to_whole_step();
            on_outcomes(std::span<const value>{outcomes_});
            throw;
        }
        if (outcomes_.size() < batch_.unscored_rows.size()) {
            convert_to_whole_step();
        } else {
            core.is_consistent = false;
            core.finish_step(core.optimizer->update_with_moves(context, batch_));
            next_step_ = core.counters.step;
            if (const move_batch::move& move = batch_.moves[best_row_]; !move.is_accepted) {
                stale_best_genes_.mark(move.changed);
            }
        }
        on_outcomes(std::span<const value>{outcomes_});
        return true;
    }

private:
    void evaluate_moves(std::uint64_t max_count, const deadline& pause, update_checks& checks) {
        Core& core = *core_;
        const view parents = core.get_population();
        const view children = core.optimizer->get_move_candidates();
        for (const std::size_t row : batch_.unscored_rows) {
            const std::size_t index = outcomes_.size();
            if (index == max_count ||
                (index > 0 && pause.is_set() && pause.has_expired_coarsely())) {
                return;
            }
            const auto child = children.get_genomes()[row];
            const std::span<const std::uint32_t> changed = batch_.moves[row].changed;
            const auto parent_outcome =
                row < parents.size ? core.tracker.get_outcome(parents, row) : std::nullopt;
            outcomes_.push_back(
                parent_outcome ? updater_.evaluate(parents.get_genomes()[row],
                                                   from_constrained<value>(*parent_outcome), child,
                                                   changed, core.counters.evaluations, checks)
                               : (*fitness_)(child));
            core.record(children.get_subview(row, 1),
                        std::span<const value, 1>{&outcomes_.back(), 1},
                        {core.counters.step, index}, [&](store& best, const auto& genome) {
                            if (std::exchange(best_row_, row) != row) {
                                stale_best_genes_.mark_all();
                            }
                            stale_best_genes_.update(best, genome);
                        });
        }
    }

    /// Leaves the state of a whole step whose first candidates have their scores.
    ANTIPHASE_COLD void convert_to_whole_step() {
        core_->optimizer->convert_to_whole_step(batch_);
        core_->progress.open(batch_.unscored_rows.size());
        core_->progress.mark_scored({0, outcomes_.size()});
        next_step_ = UINT64_MAX;
    }

    Core* core_;
    F* fitness_;
    checked_updater<space, F, false> updater_;
    bool is_enabled_;
    move_batch batch_;
    std::vector<value> outcomes_;
    std::uint64_t next_step_ = UINT64_MAX;  // no whole step has intervened if this is the engine's
    std::size_t best_row_ = 0;
    stale_genes stale_best_genes_;  // relative to candidate `best_row_`
};

}  // namespace antiphase::detail
