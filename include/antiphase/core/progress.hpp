#pragma once

#include <cstdint>

namespace antiphase {

/// The planned cost of a run, by which algorithms and schedules pace themselves.
struct budget {
    std::uint64_t evaluations = UINT64_MAX;
    std::uint64_t generations = UINT64_MAX;

    bool is_unlimited() const { return evaluations == UINT64_MAX && generations == UINT64_MAX; }
};

/// A plan that a run with only a time limit made from its measured rate.
struct pacing_decision {
    std::uint64_t evaluations;          ///< identifies the point of the run at which it was made
    std::uint64_t planned_evaluations;  ///< the budget by which the run paced itself from then on

    bool operator==(const pacing_decision&) const = default;
};

/// The state of a population, as passed to a control before each step.
struct progress {
    std::uint64_t generation = 0;  ///< of the parents; the initial population is 0
    std::uint64_t evaluations = 0;
    double spent = 0;              ///< the fraction of the budget that is used, from 0 to 1
    std::uint64_t stagnation = 0;  ///< generations since this population's best last improved
    std::uint64_t children = 0;    ///< of the last step; 0 before the first
    std::uint64_t successes = 0;   ///< those of them that were better than their parent

    double success_rate() const {
        return children == 0 ? 0 : static_cast<double>(successes) / static_cast<double>(children);
    }
};

}  // namespace antiphase
