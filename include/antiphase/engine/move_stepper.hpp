#pragma once

#include <antiphase/engine/batch_move_stepper.hpp>
#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/stale_genes.hpp>
#include <antiphase/engine/termination.hpp>
#include <antiphase/evaluation/evaluator.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace antiphase::detail {

template <class Core, class F>
concept supports_moves =
    !Core::is_multi_objective && move_optimizer<typename decltype(Core::optimizer)::value_type> &&
    fixed_length_store<typename Core::store> && !coded_space<typename Core::space_type> &&
    !fitness_wrapper<F> && !block_fitness<F> && plain_fitness<F, typename Core::space_type>;

/// Advances a `move_optimizer` without copying a genome, for a move or for a new best. Its
/// individual, its candidate and the best genome differ only in genes whose indices are known.
/// This primary template is for the runs that must take whole steps.
template <engine_state Core, callable F>
class move_stepper {
public:
    move_stepper(Core& /*core*/, F& /*fitness*/, std::size_t /*worker_count*/ = 1) {}

    static bool advance(const termination& /*limits*/, double /*pause_time*/,
                        update_checks* /*checks*/, const auto& /*on_outcomes*/) {
        return false;
    }
};

template <engine_state Core, callable F>
    requires supports_move_batches<Core, F>
class move_stepper<Core, F> : public batch_move_stepper<Core, F> {
public:
    using batch_move_stepper<Core, F>::batch_move_stepper;
};

template <engine_state Core, callable F>
    requires supports_moves<Core, F>
class move_stepper<Core, F> {
    using space = typename Core::space_type;
    using store = typename Core::store;
    using view = typename Core::view;
    using value = outcome_t<F, space>;
    static constexpr bool is_incremental = updatable_fitness<F, space>;

public:
    move_stepper(Core& core, F& fitness, std::size_t /*worker_count*/ = 1)
        : core_{&core}, fitness_{&fitness} {}

    /// Makes moves up to the end of the generation, a limit or `pause_time`. Returns false, and
    /// does nothing, if the next step must be a whole one.
    /// @param on_outcomes called with the outcomes of the moves
    bool advance(const termination& limits, double pause_time, update_checks* checks,
                 const auto& on_outcomes) {
        Core& core = *core_;
        if (core.progress.is_open() || core.is_noisy ||
            core.late.size() + core.observations.size() + core.obsolete_results.size() > 0 ||
            !core.optimizer->can_move_in_place(core.make_context()) ||
            (core.counters.step != next_step_ && !synchronize())) {
            return false;
        }
        outcome_count_ = 0;
        try {
            make_moves(
                std::min<std::uint64_t>(
                    outcomes_.size(), limits.get_remaining_calls(core, core.counters.evaluations)),
                limits.get_target(), limits.get_deadline(core).limit_to(pause_time), checks);
        } catch (...) {
            // The state is now that of a whole step whose candidate awaits its score.
            core.progress.open(1);
            update_best(core.get_population().get_genomes()[0]);
            on_outcomes(std::span<const value>{outcomes_.data(), outcome_count_});
            throw;
        }
        update_best(core.get_population().get_genomes()[0]);
        next_step_ = core.counters.step;
        on_outcomes(std::span<const value>{outcomes_.data(), outcome_count_});
        return true;
    }

private:
    using plan = decltype(std::declval<Core&>().optimizer->plan_move(rng{0}));
    struct no_updater {};

    static constexpr std::size_t max_moves = 128;  // in one call of `advance`
    static constexpr std::size_t min_prefetched_genes = 2048;

    /// Establishes the invariants after whole steps. Returns false if the parent's value is
    /// unknown.
    ANTIPHASE_COLD bool synchronize() {
        const view parent = core_->get_population();
        if constexpr (is_incremental) {
            const auto outcome = core_->tracker.get_outcome(parent, 0);
            if (!outcome) {
                return false;
            }
            parent_value_ = from_constrained<value>(*outcome);
            updater_.emplace(*fitness_, core_->space.size());
            updater_->start_moves(parent.get_genomes()[0]);
        }
        view{core_->optimizer->get_candidates()}.copy(0, parent, 0);
        changed_.ensure_capacity(core_->space.size());
        stale_best_genes_.reserve(core_->space.genome_bytes());
        stale_best_genes_.mark_all();
        return true;
    }

    /// Without `hot`, GCC estimates that the term loop is rare, and optimizes it for size.
    [[gnu::hot, gnu::noinline, gnu::flatten]] void make_moves(
        std::size_t max_count, grade target, const deadline pause,
        [[maybe_unused]] update_checks* checks) {
        Core& core = *core_;
        const view parent = core.get_population();
        const view child = core.optimizer->get_candidates();
        const auto parent_genome = parent.get_genomes()[0];
        const auto child_genome = child.get_genomes()[0];
        std::uint32_t* const changed_data = changed_.data();
        plan_moves(max_count);
        for (bool is_done = false; !is_done;) {
            core.counters.evaluations_before_batch = core.counters.evaluations;
            const step_context context = core.make_context();
            std::size_t range_count = 0;
            core.is_consistent = false;
            core.optimizer->generate_move(context, plans_[core.counters.step % max_moves],
                                          [&](std::size_t first, std::size_t count) {
                                              for (std::size_t i = first; i < first + count; ++i) {
                                                  changed_data[range_count++] =
                                                      static_cast<std::uint32_t>(i);
                                              }
                                          });
            core.is_consistent = true;
            std::size_t changed_count = 0;
            for (const std::uint32_t index : std::span{changed_data, range_count}) {
                changed_data[changed_count] = index;
                changed_count += has_same_gene(parent_genome, child_genome, index) ? 0U : 1U;
            }
            const std::span<const std::uint32_t> changed{changed_data, changed_count};

            value& outcome = outcomes_[outcome_count_];
            if constexpr (is_incremental) {
                outcome = updater_->evaluate(parent_genome, parent_value_, child_genome, changed,
                                             context.evaluations, *checks);
            } else {
                rng unused_noise{context.random};
                outcome = call_fitness<space>(*fitness_, child_genome, unused_noise);
            }
            ++outcome_count_;
            bool is_new_best = false;
            core.record(child, std::span<const value, 1>{&outcome, 1}, {core.counters.step, 0},
                        [&](store& /*best*/, const auto& /*genome*/) { is_new_best = true; });

            core.is_consistent = false;
            const move_result result = core.optimizer->update_with_move(context);
            core.finish_step(result);
            if (result.is_accepted != is_new_best) {
                // The best genome and the individual part here.
                is_best_deferred_ |= is_new_best;
                update_best(is_new_best ? child_genome : parent_genome,
                            is_new_best ? changed : changed.first(0));
            }
            is_best_deferred_ |= is_new_best && result.is_accepted;
            if (result.is_accepted || is_new_best) {
                stale_best_genes_.mark(changed);
            }
            if (result.is_accepted) {
                copy_genes(parent.get_mutable_genomes()[0], child_genome, changed);
                parent.owner->copy_score(0, *child.owner, 0);
                if constexpr (is_incremental) {
                    parent_value_ = outcome;
                    updater_->accept_move();
                }
            } else {
                copy_genes(child.get_mutable_genomes()[0], parent_genome, changed);
            }
            is_done = result.completes_generation || outcome_count_ == max_count ||
                      core.tracker.get_best_grade() <= target ||
                      (pause.is_set() && pause.has_expired_coarsely());
        }
    }

    /// Plans the moves of the next `count` steps, as far as that has not been done.
    void plan_moves(std::size_t count) {
        const std::uint64_t first = std::max(planned_step_, core_->counters.step);
        planned_step_ = std::max(first, core_->counters.step + count);
        for (std::uint64_t step = first; step < planned_step_; ++step) {
            plans_[step % max_moves] = core_->optimizer->plan_move(core_->streams.keyed(step));
        }
        if constexpr (requires(plan next) { next.move.index; }) {
            if (core_->space.size() > min_prefetched_genes) {
                prefetch_moves(first, planned_step_);
            }
        }
    }

    /// Here the cache misses of many moves overlap, where each move would wait for its own.
    void prefetch_moves(std::uint64_t first, std::uint64_t end) const {
        const auto parent = core_->get_population().get_genomes()[0];
        const auto child = view{core_->optimizer->get_candidates()}.get_genomes()[0];
        for (std::uint64_t step = first; step < end; ++step) {
            const std::size_t index = plans_[step % max_moves].move.index;
            prefetch_gene(parent, index);
            prefetch_gene(child, index);
            if constexpr (is_incremental) {
                updater_->prefetch(index);
            }
        }
    }

    /// While the individual is the best genome, the tracker's copy is not updated for each move.
    /// This brings it up to date from `genome`, which is the individual but for `changed`.
    void update_best(const auto& genome, std::span<const std::uint32_t> changed = {}) {
        if (!std::exchange(is_best_deferred_, false)) {
            return;
        }
        stale_best_genes_.mark(changed);
        stale_best_genes_.update(core_->tracker.get_best().owner->genomes, genome);
    }

    static auto deduce_updater() {
        if constexpr (is_incremental) {
            return std::optional<checked_updater<space, F, true>>{};
        } else {
            return no_updater{};
        }
    }

    Core* core_;
    F* fitness_;
    decltype(deduce_updater()) updater_;
    value parent_value_{};
    std::uint64_t next_step_ = UINT64_MAX;  // the invariants hold if this is the engine's step
    buffer<std::uint32_t> changed_;
    stale_genes stale_best_genes_;
    bool is_best_deferred_ = false;
    buffer<plan> plans_{max_moves};  // a ring, indexed by step
    std::uint64_t planned_step_ = 0;
    std::array<value, max_moves> outcomes_{};
    std::size_t outcome_count_ = 0;
};

}  // namespace antiphase::detail
