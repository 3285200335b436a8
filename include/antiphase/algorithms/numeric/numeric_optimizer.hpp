#pragma once

#include <antiphase/algorithms/insertion.hpp>
#include <antiphase/algorithms/numeric/genome_converter.hpp>
#include <antiphase/algorithms/start_genomes.hpp>
#include <antiphase/detail/heap_value.hpp>
#include <antiphase/engine/constraint_columns.hpp>
#include <antiphase/engine/gather_buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// The optimizer that runs a numeric method on the genomes of a space.
///
/// While candidates are pending, a batch has one candidate, so the engine discards none that the
/// method has proposed, and each is proposed with all results so far.
template <numeric_space Genes, numeric_method Method>
class numeric_optimizer {
    using store = typename Genes::store;
    using view = population_view<store>;
    static constexpr bool is_multi_objective = requires { requires Method::is_multi_objective; };

public:
    static constexpr optimizer_capabilities capabilities{.is_multi_objective = is_multi_objective};

    /// The method is constructed from the domain, the start points and `settings`.
    ANTIPHASE_COLD numeric_optimizer(const Genes& genes, const start_genomes<Genes>& start,
                                     const auto&... settings)
        : genes_{genes},
          start_{start},
          domain_{genes},
          method_{new Method{domain_, convert_start_genomes(), settings...}} {}

    ANTIPHASE_NOINLINE void generate_candidates(const step_context& step) {
        numeric_context context = make_context(step, step.random);
        candidate_count_ = 0;
        // Late results need rows to replace. These genomes are not evaluated.
        for (std::size_t i = 0; i < step.late_count; ++i) {
            trial_.label = {};
            domain_.draw_point(trial_.x, context.random);
            append_trial();
        }
        const std::size_t max_count =
            step.pending_count + step.late_count > 0
                ? 1
                : std::max<std::size_t>(1, max_batch_bytes / genes_.genome_bytes());
        for (context.starts_batch = true; candidate_count_ < max_count;
             context.starts_batch = false) {
            trial_.parent = no_index;
            if (!method_->propose(context, trial_)) {
                break;
            }
            append_trial();
        }
        repair(genes_, get_candidates().get_mutable_genomes(), context.random);
    }

    candidate_batch<store> get_candidates() {
        return {{candidates_, 0, candidate_count_}, {parent_indices_.data(), candidate_count_}};
    }

    ANTIPHASE_NOINLINE update_result update_state(const step_context& step) {
        numeric_context context = make_context(step, step.random.keyed(1));
        const view batch = get_candidates();
        for (std::size_t i = 0; i < batch.size; ++i) {
            read_point(batch, i, context, trial_);
            read_label(batch.get_strategy_parameters(i), trial_);
            method_->observe(context, trial_);
        }
        return method_->finish_step(context, batch.size);
    }

    ANTIPHASE_COLD void insert_individuals(const step_context& step, const view& individuals,
                                           std::span<const slot> target_indices) {
        numeric_context context = make_context(step, step.random.keyed(2));
        for (std::size_t i = 0; i < individuals.size; ++i) {
            read_point(individuals, i, context, trial_);
            const std::span<evaluated_point> members = method_->get_members();
            if (!target_indices.empty() && target_indices[i] < members.size()) {
                members[target_indices[i]] = trial_;
            }
            method_->add_external(context, trial_, is_for_population(target_indices, i));
            if (target_indices.empty()) {
                replace_worst_member(trial_);
            }
        }
    }

    /// Converts only the members that have changed since the last call.
    view get_population() {
        const std::span<const evaluated_point> members = method_->get_members();
        if (population_.size() < members.size()) {
            population_ = population{genes_.make_store(members.size())};
            member_ids_.assign(members.size(), UINT64_MAX);
        }
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (std::exchange(member_ids_[i], members[i].id) != members[i].id) {
                write_variables(domain_, genes_, members[i].x, population_.genomes[i]);
                population_.grades[i] = members[i].rank;
                population_.outcomes.ensure_width(population_.size(), members[i].outcome.size());
                if constexpr (!is_multi_objective) {
                    clear_outcome(view{population_}, i);  // a precheck's rejection has no outcome
                }
                std::ranges::copy(members[i].outcome, population_.outcomes.get_row(i));
            }
        }
        return {population_, 0, members.size()};
    }

    optimizer_status get_status() const {
        return {.method = method_->get_method_name(), .uses_constraints = true};
    }

    void serialize(serializer auto& archive) {
        method_->serialize_settings(archive);
        start_.serialize(archive);
        archive.state_version(2);
        std::size_t capacity = candidates_.size();
        archive(capacity, candidate_count_, constraint_count_, last_id_);
        archive.expect(capacity);
        if (archive.loading()) {
            allocate_candidates(capacity);
            population_ = population{genes_.make_store(0)};
        }
        const std::size_t width = candidates_.strategy_parameters.width;
        candidates_.serialize(archive, genes_);
        archive.fixed(parent_indices_);
        archive.require(candidate_count_ <= capacity &&
                            constraint_count_ <= constraint_values::max_size &&
                            candidates_.strategy_parameters.width == width,
                        "the batch of a numeric method has inconsistent sizes");
        method_->serialize_state(archive, domain_);
    }

protected:
    const Genes& get_genes() const { return genes_; }
    const start_genomes<Genes>& get_start_genomes() const { return start_; }
    const numeric_domain& get_domain() const { return domain_; }
    Method& get_method() { return *method_; }

private:
    /// Limits a batch with one candidate for each variable to linear memory.
    static constexpr std::size_t max_batch_bytes = std::size_t{1} << 24;

    std::vector<real_vector> convert_start_genomes() const {
        std::vector<real_vector> points(start_.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            read_variables(domain_, std::span{start_.get_genomes()[i]}, points[i]);
        }
        return points;
    }

    numeric_context make_context(const step_context& step, rng random) const {
        return {domain_, step, random, constraint_count_};
    }

    ANTIPHASE_COLD void allocate_candidates(std::size_t capacity) {
        population<store> rows{genes_.make_store(capacity)};
        // With several objectives, the constraint columns take the place of the sample.
        rows.strategy_parameters.ensure_width(
            capacity,
            label_width + (is_multi_objective ? constraint_column_count : domain_.size()));
        buffer<slot> parent_indices{capacity};
        for (std::size_t i = 0; i < std::min(capacity, candidates_.size()); ++i) {
            rows.copy(i, candidates_, i);
            parent_indices[i] = parent_indices_[i];
        }
        candidates_ = std::move(rows);
        parent_indices_ = std::move(parent_indices);
    }

    void append_trial() {
        if (candidate_count_ == candidates_.size()) {
            allocate_candidates(candidate_count_ + candidate_count_ / 2 + 1);
        }
        write_variables(domain_, genes_, trial_.x, candidates_.genomes[candidate_count_]);
        write_label(trial_, view{candidates_}.get_strategy_parameters(candidate_count_));
        parent_indices_[candidate_count_++] = trial_.parent;
    }

    void read_point(const view& individuals, std::size_t index, numeric_context& context,
                    evaluated_point& point) {
        read_variables(domain_, individuals.get_genomes()[index], point.x);
        point.rank = individuals.get_grades()[index];
        point.id = ++last_id_;
        if constexpr (is_multi_objective) {
            const double* const row =
                individuals.owner->outcomes.get_row(individuals.first + index);
            point.outcome.assign(row, row + individuals.owner->outcomes.width);
            point.constraints.clear();
            return;
        }
        read_outcome({individuals, index, context.step.direction}, context.step.direction, point);
        if (point.has_cost) {
            constraint_count_ = std::max(constraint_count_, point.constraints.size());
        }
        context.constraint_count = constraint_count_;
    }

    void replace_worst_member(const evaluated_point& point) {
        evaluated_point* worst = nullptr;
        for (evaluated_point& member : method_->get_members()) {
            if (member.id == point.id) {
                return;
            }
            worst = worst == nullptr || member.rank >= worst->rank ? &member : worst;
        }
        if (worst != nullptr && point.rank != failed_grade && point.rank <= worst->rank) {
            *worst = point;
        }
    }

    Genes genes_;
    start_genomes<Genes> start_;
    numeric_domain domain_;
    heap_value<Method> method_;
    numeric_trial trial_;
    population<store> candidates_{genes_.make_store(0)};
    buffer<slot> parent_indices_;
    std::size_t candidate_count_ = 0;
    std::size_t constraint_count_ = 0;
    std::uint64_t last_id_ = 0;
    population<store> population_{genes_.make_store(0)};  // a copy of the method's members
    std::vector<std::uint64_t> member_ids_;               // of its rows
};

}  // namespace antiphase::detail
