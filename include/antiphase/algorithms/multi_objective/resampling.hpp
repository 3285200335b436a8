#pragma once

#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/multi_objective/individual_columns.hpp>
#include <antiphase/core/objective_scale.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// For a noisy function, makes each member's costs a mean of repeated evaluations. Half of each
/// batch evaluates the least sampled members again. The last fifth of the budget evaluates only
/// members and discards their earlier samples, which selection has biased.
template <genome_store Store>
class member_resampler {
    using view = population_view<Store>;

public:
    /// Overwrites candidates at the end of `offspring` with copies of members.
    void replace_offspring(const step_context& context, const view& members,
                           const candidate_batch<Store>& offspring) {
        const std::uint64_t planned = get_planned_evaluations(context.planned_budget, members.size);
        const bool is_final = context.evaluations >= planned - planned / 5;
        std::vector<std::pair<double, slot>> order;
        order.reserve(members.size);
        for (slot i = 0; i < members.size; ++i) {
            if (const individual_columns member{members, i};
                members.get_grades()[i] != failed_grade) {
                member.get_id() =
                    member.get_id() > 0 ? member.get_id() : static_cast<double>(++id_count_);
                order.emplace_back(
                    is_final ? member.get_final_sample_count() : member.get_extra_sample_count(),
                    i);
            }
        }
        std::ranges::sort(order);
        const std::size_t count = order.empty() ? 0
                                  : is_final    ? offspring.size
                                                : offspring.size / 2;
        for (std::size_t j = 0; j < count; ++j) {
            const std::size_t row = offspring.size - count + j;
            const slot source = order[j % order.size()].second;
            offspring.owner->genomes.assign(offspring.first + row, members.get_genomes()[source]);
            offspring.parent_indices[row] = source;
            const individual_columns sample{offspring, row};
            sample.reset(is_final ? variation_kind::final_sample : variation_kind::sample);
            sample.get_id() = individual_columns{members, source}.get_id();
        }
    }

    /// Adds each sample to the mean of its member, and marks it as failed so that it cannot
    /// survive.
    static void merge_samples(const view& members, const view& candidates) {
        for (std::size_t i = 0; i < candidates.size; ++i) {
            const individual_columns sample{candidates, i};
            if (sample.get_id() == 0 ||
                std::exchange(candidates.get_grades()[i], failed_grade) == failed_grade) {
                continue;
            }
            for (std::size_t j = 0; j < members.size; ++j) {
                if (individual_columns{members, j}.get_id() == sample.get_id()) {
                    add_sample(members, j, candidates, i);
                }
            }
        }
    }

    void serialize(serializer auto& archive) { archive(id_count_); }

private:
    static void add_sample(const view& members, std::size_t index, const view& samples,
                           std::size_t sample_index) {
        const individual_columns member{members, index};
        double& final_count = member.get_final_sample_count();
        final_count =
            individual_columns{samples, sample_index}.has_kind(variation_kind::final_sample)
                ? final_count + 1
                : 0;
        double& extra_count = member.get_extra_sample_count();
        extra_count = final_count > 0 ? final_count - 1 : extra_count + 1;
        // A row has the costs and then the violation.
        double* const means = members.owner->outcomes.get_row(members.first + index);
        const double* const values = samples.owner->outcomes.get_row(samples.first + sample_index);
        const strict_double weight = 1 / (strict_double{extra_count} + 1);
        for (std::size_t k = 0; k < members.owner->outcomes.width; ++k) {
            means[k] = extra_count == 0 || !is_finite(values[k]) || !is_finite(means[k])
                           ? (extra_count == 0 ? values[k] : std::max(means[k], values[k]))
                           : double{(1 - weight) * means[k] + weight * values[k]};
        }
        const double violation = members.owner->get_violation(members.first + index);
        members.get_grades()[index] = violation > 0 ? grade_of_violation(violation) : 0;
    }

    std::uint64_t id_count_ = 0;
};

}  // namespace antiphase::detail
