#pragma once

#include <antiphase/algorithms/decorators/decorator.hpp>
#include <antiphase/algorithms/multi_objective/front_surrogate.hpp>
#include <antiphase/algorithms/multi_objective/individual_columns.hpp>
#include <antiphase/algorithms/numeric/numeric_optimizer.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Gives a small budget, or the start of it, to `front_surrogate`. The GA then continues from its
/// points.
template <numeric_space Genes, optimizer<typename Genes::store> Inner>
class surrogate_phase : public optimizer_decorator<Genes, Inner> {
    using base = optimizer_decorator<Genes, Inner>;
    using base::inner_;
    using typename base::store;
    using typename base::view;
    // A cache around both has one row for either, whose last columns are the constraints.
    static_assert(label_width == individual_columns::own_count);

public:
    surrogate_phase(const Genes& genes, const start_genomes<Genes>& start,
                    std::size_t population_size, Inner inner)
        : base{std::move(inner)},
          dimension_{numeric_domain{genes}.size()},
          surrogate_{genes, start, population_size} {}

    void generate_candidates(const step_context& context) {
        end_phase_if_due(context);
        if (is_in_phase_) {
            surrogate_.generate_candidates(context);
            candidate_count_ += surrogate_.get_candidates().size - context.late_count;
        } else {
            inner_->generate_candidates(context);
        }
    }

    candidate_batch<store> get_candidates() {
        if (!is_in_phase_) {
            return inner_->get_candidates();
        }
        candidate_batch<store> batch = surrogate_.get_candidates();
        batch.group = derive_group(0, 0);
        return batch;
    }

    update_result update_state(const step_context& context) {
        return is_in_phase_ ? surrogate_.update_state(context) : inner_->update_state(context);
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        if (target_indices.empty()) {
            end_phase_if_due(context);
        }
        is_in_phase_ ? surrogate_.insert_individuals(context, individuals, target_indices)
                     : inner_->insert_individuals(context, individuals, target_indices);
    }

    view get_population() {
        return is_in_phase_ ? surrogate_.get_population() : inner_->get_population();
    }

    optimizer_status get_status() const {
        return is_in_phase_ ? surrogate_.get_status() : inner_->get_status();
    }

    void serialize(serializer auto& archive) {
        archive.algorithm(*inner_);
        if (archive.get_format_version() > 1) {
            archive(is_in_phase_, candidate_count_);
        } else {
            is_in_phase_ = false;
        }
        if (is_in_phase_ && !archive.settings_only()) {
            archive.algorithm(surrogate_);
        }
    }

private:
    /// From about this budget, the GA alone is as good, and costs a thousandth.
    static constexpr std::uint64_t max_budget = 3000;
    /// By then the front has more points than a model, and differential steps refine it better.
    static constexpr std::uint64_t max_evaluations = 600;
    static constexpr std::uint64_t spare_candidates = 20;

    void end_phase_if_due(const step_context& context) {
        // The space is nearly exhausted, or a precheck rejects most of it.
        const bool has_mostly_known_candidates =
            candidate_count_ > 2 * (context.evaluations + context.pending_count) + spare_candidates;
        if (is_in_phase_ &&
            (context.is_noisy || dimension_ > surrogate_model::max_dimension ||
             context.evaluations >= max_evaluations || has_mostly_known_candidates ||
             get_planned_evaluations(context.planned_budget) > max_budget)) {
            inner_->insert_individuals(context, surrogate_.get_population(), {});
            is_in_phase_ = false;
        }
    }

    std::size_t dimension_;
    numeric_optimizer<Genes, front_surrogate> surrogate_;
    bool is_in_phase_ = true;
    std::uint64_t candidate_count_ = 0;  // that the phase has proposed
};

}  // namespace antiphase::detail
