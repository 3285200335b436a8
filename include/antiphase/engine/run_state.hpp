#pragma once

#include <antiphase/core/grade.hpp>

#include <cstdint>

namespace antiphase::detail {

/// The counters of a run. Checkpoints store them in this order.
struct run_counters {
    std::uint64_t step = 0;         // the number of the open batch, or of the next
    std::uint64_t generations = 0;  // complete ones, including the initial population
    std::uint64_t best_generation = 0;
    std::uint64_t last_evaluated_generation = 0;
    std::uint64_t evaluations = 0;
    std::uint64_t evaluations_before_batch = 0;
    std::uint64_t evaluations_at_generation_end = 0;
    std::uint64_t failures = 0;
    std::uint64_t retries = 0;
};

inline constexpr std::uint64_t default_max_stagnant_generations = 1'000;

/// What the termination criteria read.
struct run_state : run_counters {
    grade best_grade;
    bool is_mid_batch;  // some candidates of the open batch have their scores

    /// Whether nothing has been evaluated since the last generation was completed.
    bool is_at_generation_end() const {
        return generations > 0 && evaluations == evaluations_at_generation_end;
    }

    /// Whether a cache has known every candidate for so long that no new one is to be expected.
    bool is_exhausted() const {
        return generations - last_evaluated_generation > default_max_stagnant_generations;
    }
};

}  // namespace antiphase::detail
