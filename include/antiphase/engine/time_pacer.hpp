#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/run_options.hpp>
#include <antiphase/evaluation/deadline.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// Gives a run whose only budget is a time limit a planned number of evaluations, extrapolated from
/// the measured rate, or repeats such decisions. The engine stores them.
///
/// The callers offer decision points that do not depend on the clock, on pauses or on the number of
/// workers. Each has its own number of evaluations, `position`, which identifies it in a repeat.
class time_pacer {
public:
    /// @param can_measure false if several engines must make the same decisions
    /// @throws invalid_setting if `options.pacing` cannot apply to `core`
    template <engine_state Core>
    ANTIPHASE_COLD time_pacer(Core& core, const run_options& options, bool can_measure)
        : decisions_{&core.pacing},
          repeated_{options.pacing},
          initial_evaluations_{core.counters.evaluations} {
        if (!core.planned_budget.is_unlimited()) {
            if (!repeated_.empty()) {
                throw_error("pacing is given, so the engine must have no planned budget");
            }
            core.pacing.clear();
        } else if (!repeated_.empty()) {
            if (core.pacing.size() > repeated_.size() ||
                !std::equal(core.pacing.begin(), core.pacing.end(), repeated_.begin())) {
                throw_error("pacing must start with the {} decisions that the resumed run has made",
                            core.pacing.size());
            }
            next_position_ = 0;
        } else if (can_measure && options.time && budget_of(options).is_unlimited()) {
            next_position_ = 0;
        }
        // The first decision is that the run starts without a plan.
        if (next_position_ == 0 && core.pacing.empty()) {
            core.pacing.push_back({0, UINT64_MAX});
        }
    }

    /// @param completed_count the evaluations so far; one in progress counts as a half
    void update_plan(std::uint64_t position, double completed_count, const deadline& time_limit) {
        if (position >= next_position_) [[unlikely]] {
            repeated_.empty() ? measure_rate(position, completed_count, time_limit)
                              : repeat_decisions(position);
        }
    }

private:
    ANTIPHASE_COLD void repeat_decisions(std::uint64_t position) {
        for (next_position_ = UINT64_MAX; decisions_->size() < repeated_.size();) {
            const pacing_decision& next = repeated_[decisions_->size()];
            if (next.evaluations > position) {
                next_position_ = next.evaluations;
                return;
            }
            decisions_->push_back(next);
        }
    }

    ANTIPHASE_COLD void measure_rate(std::uint64_t position, double completed_count,
                                     const deadline& time_limit) {
        const double measured_count = completed_count - static_cast<double>(initial_evaluations_);
        next_position_ = position + 1;
        if (measured_count <= 0) {
            return;
        }
        const double rate = measured_count / std::max(1e-9, get_monotonic_seconds() - start_time_);
        const double remaining = std::clamp(rate * time_limit.get_remaining_seconds(), 1.0, 1e18);
        const auto planned = static_cast<std::uint64_t>(completed_count + remaining);
        const std::uint64_t current = decisions_->back().planned_evaluations;
        if (std::max(planned, current) - std::min(planned, current) > planned / 50) {
            decisions_->push_back({position, planned});
        }
        // Measures more often at both ends of the run, and a few hundred times in all.
        next_position_ += static_cast<std::uint64_t>(std::min(measured_count, remaining) / 8);
    }

    std::vector<pacing_decision>* decisions_;
    std::span<const pacing_decision> repeated_;
    std::uint64_t initial_evaluations_;
    std::uint64_t next_position_ = UINT64_MAX;
    double start_time_ = get_monotonic_seconds();
};

}  // namespace antiphase::detail
