#pragma once

#include <antiphase/core/progress.hpp>
#include <antiphase/engine/optimizer.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// Tracks the stagnation and the success rate of one population, for controls and restarts.
class progress_tracker {
public:
    void record_grades(std::span<const grade> grades, const step_context& context) {
        if (const grade lowest =
                grades.empty() ? failed_grade : scores{grades, context.direction}.best_grade();
            lowest < best_grade_) {
            best_grade_ = lowest;
            best_generation_ = context.generation;
        }
    }

    ANTIPHASE_NOINLINE void record_successes(const contest& generations) {
        offspring_count_ = generations.children.size();
        success_count_ = 0;
        for (std::size_t i = 0; i < offspring_count_; ++i) {
            success_count_ += generations.improves(i) ? 1U : 0U;
        }
    }

    /// Both of the above, for a step of one child.
    void record_move(grade child, grade parent, const step_context& context) {
        if (child < best_grade_) {
            best_grade_ = child;
            best_generation_ = context.generation;
        }
        offspring_count_ = 1;
        success_count_ = child < parent ? 1 : 0;
    }

    /// Returns the number of complete generations before `generation` without a new best.
    std::uint64_t get_stagnation(std::uint64_t generation) const {
        return generation - std::min(generation, best_generation_ + 1);
    }

    progress get_progress(const step_context& context) const {
        const auto get_fraction = [](std::uint64_t used, std::uint64_t limit) {
            return limit == UINT64_MAX ? 0
                   : used >= limit     ? 1
                                       : static_cast<double>(used) / static_cast<double>(limit);
        };
        const budget& planned = context.planned_budget;
        const std::uint64_t generation = context.generation - 1;
        return {generation,
                context.evaluations,
                std::max(get_fraction(context.evaluations, planned.evaluations),
                         get_fraction(generation, planned.is_unlimited() ? default_max_generations
                                                                         : planned.generations)),
                get_stagnation(context.generation),
                offspring_count_,
                success_count_};
    }

    void serialize(serializer auto& archive) {
        archive(best_grade_, best_generation_, offspring_count_, success_count_);
    }

private:
    grade best_grade_ = failed_grade;
    std::uint64_t best_generation_ = 0;
    std::uint64_t offspring_count_ = 0;
    std::uint64_t success_count_ = 0;
};

}  // namespace antiphase::detail
