#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/engine/optimizer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Groups small steps into generations, for limits, observers and schedules.
class generation_counter {
public:
    /// The generation size of algorithms that have no generations of their own.
    static constexpr std::uint64_t default_size = 100;

    explicit generation_counter(std::uint64_t generation_size = default_size)
        : generation_size_{generation_size} {}

    /// Counts a step, and returns whether it completes a generation. The first step always does.
    bool add_step(std::size_t candidate_count, const step_context& context) {
        count_ += candidate_count;
        const bool is_complete = count_ >= generation_size_ || context.generation == 0;
        count_ = is_complete ? 0 : count_;
        return is_complete;
    }

    void serialize(serializer auto& archive) { archive(count_); }

private:
    std::uint64_t generation_size_;
    std::uint64_t count_ = 0;
};

/// Returns the evaluations that `planned` allows, with generations of `generation_size`.
inline std::uint64_t get_planned_evaluations(
    const budget& planned, std::uint64_t generation_size = generation_counter::default_size) {
    const std::uint64_t generations =
        planned.is_unlimited() ? default_max_generations : planned.generations;
    return generations >= planned.evaluations / generation_size
               ? planned.evaluations
               : (generations + 1) * generation_size;
}

}  // namespace antiphase::detail
