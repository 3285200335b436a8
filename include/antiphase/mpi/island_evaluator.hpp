#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/mpi/master_worker_evaluator.hpp>
#include <antiphase/mpi/rank_placement.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Evaluates the candidates of this rank's islands, and tells the engine the outcomes of all ranks.
/// It also knows whether this rank's copies of the other islands are current. While the islands are
/// not distributed, it is a `master_worker_evaluator`.
template <engine_state Core, fitness_for<typename Core::space_type> F>
class island_evaluator : public master_worker_evaluator<typename Core::space_type, F> {
    using base = master_worker_evaluator<typename Core::space_type, F>;

public:
    using typename base::job;
    using typename base::outcome;

    /// @param has_observers whether rank 0 may have a pause time, which all ranks then follow
    island_evaluator(mpi::channel& channel, Core& core, const rank_placement& placement, F& fitness,
                     const run_options& options, bool has_observers)
        : base{channel, core.space, fitness, options},
          channel_{&channel},
          core_{&core},
          placement_{placement},
          max_evaluations_{budget_of(options).evaluations},
          has_observers_{has_observers} {}

    /// Returns whether an evaluation on any rank has thrown `cancelled`.
    bool is_cancelled() const { return is_cancelled_; }

    bool are_islands_current() const { return are_islands_current_; }

    /// Every rank must call it after a step, with the same `shares_islands` on rank 0.
    void finish_step(bool shares_islands) {
        are_islands_current_ = false;
        run_or_invalidate([&] {
            if (has_observers_) {
                broadcast_values(*channel_, shares_islands);
            }
            if (shares_islands) {
                share_islands();
            }
        });
    }

    void share_islands() {
        if (!are_islands_current_) {
            core_->optimizer->share_islands();
            are_islands_current_ = true;
        }
    }

    /// If an evaluation throws on any rank, all ranks update their copies before they throw.
    template <std::invocable<std::size_t, std::span<const outcome>> OnOutcomes>
    void evaluate_batch(const job& batch, batch_part part, const OnOutcomes& on_outcomes) {
        if (!placement_.is_distributed()) {
            return base::evaluate_batch(batch, part, on_outcomes);
        }
        are_islands_current_ = false;
        std::exception_ptr local_error;
        std::string first_error_message;
        run_or_invalidate([&] {
            const std::string local_message = evaluate_local_islands(batch, part, local_error);
            for (const std::string& message : channel_->exchange_messages(local_message)) {
                std::string error_message = read_message(message, batch, on_outcomes);
                if (first_error_message.empty()) {
                    first_error_message = std::move(error_message);
                }
            }
            if (!first_error_message.empty()) {
                share_islands();
            }
        });
        if (local_error) {
            std::rethrow_exception(local_error);
        }
        if (!first_error_message.empty()) {
            throw mpi::remote_error{first_error_message};
        }
    }

private:
    /// An exception from `action` leaves copies that are out of date, and must not be saved.
    void run_or_invalidate(const std::invocable auto& action) {
        try {
            action();
        } catch (...) {
            core_->is_consistent = false;
            throw;
        }
    }

    /// Returns the unscored parts of this rank's islands. A pause leaves a gap on every rank, and
    /// the engine asks only for the first; if the budget covers all of them, they proceed together.
    std::vector<batch_part> find_local_parts(const job& batch, batch_part part) const {
        const bool is_budget_sufficient = (max_evaluations_ - core_->counters.evaluations) /
                                              core_->progress.get_unscored_count() >=
                                          batch.max_calls;
        const auto get_offset = [&](std::size_t rank) {
            return core_->optimizer->get_batch_offset(placement_.get_first_island(rank));
        };
        const std::size_t end = std::min(get_offset(channel_->get_rank() + 1),
                                         is_budget_sufficient ? SIZE_MAX : part.get_end());
        std::vector<batch_part> parts;
        for (std::size_t row = get_offset(channel_->get_rank()); row < end; ++row) {
            if (core_->progress.is_scored(row)) {
                continue;
            }
            if (parts.empty() || parts.back().get_end() != row) {
                parts.push_back({row, 0});
            }
            ++parts.back().size;
        }
        return parts;
    }

    /// Returns a message: an error message, a cancellation flag, a count of checks, and runs of
    /// outcomes.
    std::string evaluate_local_islands(const job& batch, batch_part part,
                                       std::exception_ptr& error) {
        double pause_seconds = batch.pause_time.get_remaining_seconds();
        if (has_observers_) {
            broadcast_values(*channel_, pause_seconds);
        }
        const deadline pause_time =
            has_observers_ && pause_seconds < deadline::never
                ? batch.time_limit.limit_to(get_monotonic_seconds() + pause_seconds)
                : batch.time_limit;
        const job local_batch{batch, batch.genomes, batch.time_limit, pause_time, batch.parents};
        // Every rank adds the checks of all ranks when it reads their messages.
        const std::uint64_t earlier_check_count =
            batch.parents != nullptr ? batch.parents->checks.full_evaluation_count.load() : 0;
        archive output;
        std::string error_message;
        bool is_cancelled = false;
        try {
            for (const batch_part local_part : find_local_parts(batch, part)) {
                this->get_local_evaluator().evaluate_batch(
                    local_batch, local_part,
                    [&](std::size_t first, std::span<const outcome> evaluated) {
                        std::vector<outcome> outcomes(evaluated.begin(), evaluated.end());
                        transfer_outcomes(output, batch, first, outcomes);
                    });
                if (pause_time.has_expired()) {
                    break;
                }
            }
        } catch (const cancelled&) {
            is_cancelled = true;
        } catch (...) {
            error = std::current_exception();
            error_message = channel_->record_exception(error);
        }
        std::uint64_t check_count =
            batch.parents != nullptr
                ? batch.parents->checks.full_evaluation_count.exchange(earlier_check_count) -
                      earlier_check_count
                : 0;
        return serialize_to_bytes(error_message, is_cancelled, check_count) + output.written();
    }

    /// Returns the error message of the rank that sent `message`, which is empty if it had none.
    std::string read_message(
        const std::string& message, const job& batch,
        function_ref<void, std::size_t, std::span<const outcome>> on_outcomes) {
        archive input{message};
        std::string error_message;
        bool is_cancelled = false;
        std::uint64_t check_count = 0;
        input(error_message, is_cancelled, check_count);
        if (batch.parents != nullptr) {
            batch.parents->checks.full_evaluation_count += check_count;
        }
        is_cancelled_ |= is_cancelled;
        for (std::vector<outcome> outcomes; !input.at_end();) {
            std::size_t first = 0;
            transfer_outcomes(input, batch, first, outcomes);
            on_outcomes(first, outcomes);
        }
        return error_message;
    }

    /// Transfers consecutive outcomes, with those of their genomes that the engine may copy.
    void transfer_outcomes(archive& bytes, const job& batch, std::size_t& first,
                           std::vector<outcome>& outcomes) const {
        std::vector<std::size_t> offsets;
        if (!bytes.loading()) {
            offsets = find_copied_genomes(outcomes, batch.direction);
        }
        bytes(first, outcomes, offsets);
        for (const std::size_t offset : offsets) {
            bytes.genome(core_->get_genes(), batch.genomes.store(),
                         batch.genomes.first() + first + offset);
        }
    }

    /// Returns the offsets of a possible first success, first failure and new best.
    std::vector<std::size_t> find_copied_genomes(const std::vector<outcome>& outcomes,
                                                 [[maybe_unused]] goal direction) const {
        std::vector<std::size_t> offsets;
        const auto add_offset = [&](auto position) {
            if (position != outcomes.end()) {
                offsets.push_back(static_cast<std::size_t>(position - outcomes.begin()));
            }
        };
        if (core_->first_success.values.empty()) {
            add_offset(std::ranges::find_if_not(outcomes, has_nan<outcome>));
        }
        if (core_->first_failure.values.empty()) {
            add_offset(std::ranges::find_if(outcomes, has_nan<outcome>));
        }
        if constexpr (one_objective<outcome>) {
            const auto get_grade = [&](const outcome& value) {
                return grade_of_outcome(value, direction);
            };
            const auto best = std::ranges::min_element(outcomes, {}, get_grade);
            if (get_grade(*best) <= core_->tracker.get_best_grade()) {
                add_offset(best);
            }
        } else {
            offsets.resize(outcomes.size());  // any of them may enter the Pareto archive
            for (std::size_t i = 0; i < offsets.size(); ++i) {
                offsets[i] = i;
            }
        }
        return offsets;
    }

    mpi::channel* channel_;
    Core* core_;
    rank_placement placement_;
    std::uint64_t max_evaluations_;
    bool has_observers_;
    bool is_cancelled_ = false;
    bool are_islands_current_ = true;
};

}  // namespace antiphase::detail
