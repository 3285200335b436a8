#pragma once

#include <antiphase/algorithms/decorators/decorator.hpp>
#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/insertion.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

namespace antiphase::detail {

/// Divides time slices among members in proportion to their recent rates of success, by stride
/// scheduling.
template <std::size_t MemberCount>
class slice_scheduler {
public:
    /// @param priorities the factor by which each member's success rate is weighted
    explicit slice_scheduler(const std::array<double, MemberCount>& priorities)
        : priorities_{priorities} {}

    /// Records a slice of member `index`, and returns the member that gets the next one.
    std::size_t finish_slice(std::size_t index, bool was_successful) {
        record& last = records_[index];
        const strict_double gain =
            strict_double{memory_exponent} / (++last.slice_count + prior_slices);
        last.success_rate =
            last.success_rate + gain * (strict_double{was_successful} - last.success_rate);
        if (was_successful) {
            return index;
        }
        strict_double total = 0;
        for (std::size_t i = 0; i < MemberCount; ++i) {
            total += get_weight(i);
        }
        last.virtual_time = last.virtual_time + 1 / (get_weight(index) / total + min_share);
        return static_cast<std::size_t>(
            std::ranges::min_element(records_, {}, &record::virtual_time) - records_.begin());
    }

    void serialize(serializer auto& archive) { archive(records_); }

private:
    /// A slice's weight in the success rate falls with this power of the member's slice count, so
    /// the memory lengthens as successes become rare.
    static constexpr double memory_exponent = 2;
    /// The initial success rate counts as this many slices, so that one failure decides nothing.
    static constexpr std::uint64_t prior_slices = 6;
    /// Added to each share, so that a member can show that it has become the better one.
    static constexpr double min_share = 0.04;

    struct record {
        double success_rate = 0.5;
        double virtual_time = 0;
        std::uint64_t slice_count = 0;
    };

    strict_double get_weight(std::size_t index) const {
        return strict_double{priorities_[index]} * records_[index].success_rate;
    }

    std::array<double, MemberCount> priorities_;
    std::array<record, MemberCount> records_{};
};

/// Returns a slice length in which a member can try each of `move_count` moves once, and which is
/// at least a generation.
inline std::uint64_t get_slice_length(std::size_t move_count) {
    return std::max<std::uint64_t>(move_count, generation_counter::default_size);
}

/// Runs several single-objective optimizers in time slices, and keeps their states in between. A
/// slice is successful if it finds a new best, which each other member receives before its next
/// one.
///
/// The first member evaluates the initial population, and the second has the first slice. The
/// population is that of the member that generated the last batch.
template <genotype_space Genes, optimizer<typename Genes::store>... Members>
    requires(sizeof...(Members) > 1)
class time_slicing_optimizer {
    using store = typename Genes::store;
    using view = population_view<store>;
    static constexpr std::size_t member_count = sizeof...(Members);

public:
    static constexpr optimizer_capabilities capabilities{
        .is_asynchronous = (Members::capabilities.is_asynchronous && ...)};

    /// @param slice_length in evaluations
    /// @param priorities the members' relative shares at equal success rates
    time_slicing_optimizer(const Genes& genes, std::uint64_t slice_length,
                           const std::array<double, member_count>& priorities, Members... members)
        : genes_{genes},
          slice_length_{slice_length},
          members_{std::move(members)...},
          scheduler_{priorities} {}

    void generate_candidates(const step_context& context) {
        if (!context.is_repeated && is_slice_over(context)) {
            start_slice(context);
        }
        visit(active_index_, [&](auto& member) { member.generate_candidates(context); });
    }

    candidate_batch<store> get_candidates() {
        candidate_batch<store> batch{best_};
        visit(active_index_, [&](auto& member) { batch = member.get_candidates(); });
        batch.group = derive_group(batch.group, active_index_);
        return batch;
    }

    update_result update_state(const step_context& context) {
        const view batch = get_candidates();
        slice_candidate_count_ += batch.size;
        if (record_best(batch)) {
            is_slice_successful_ = true;
            best_finder_index_ = active_index_;
            has_best_[active_index_] = true;
        }
        update_result result;
        visit(active_index_, [&](auto& member) { result = member.update_state(context); });
        return {.completes_generation = generation_counter_.add_step(batch.size, context),
                .replacements = result.replacements};
    }

    /// The results that a member had pending at the end of its slice arrive here too.
    ANTIPHASE_COLD void insert_individuals(const step_context& context, const view& individuals,
                                           std::span<const slot> target_indices) {
        const bool is_new_best = record_best(individuals);
        visit(active_index_, [&](auto& member) {
            member.insert_individuals(context, individuals, target_indices);
        });
        if (is_new_best) {
            has_best_[active_index_] = is_for_population(target_indices, individuals.find_best());
            share_best(context);
        }
    }

    view get_population() {
        view individuals{best_};
        visit(active_index_, [&](auto& member) { individuals = member.get_population(); });
        return individuals;
    }

    optimizer_status get_status() const {
        const auto statuses = std::apply(
            [](const auto&... member) { return std::array{member.get_status()...}; }, members_);
        optimizer_status status{statuses[best_finder_index_].method};
        for (const optimizer_status& member_status : statuses) {
            status.overflow_count += member_status.overflow_count;
            status.uses_constraints |= member_status.uses_constraints;
        }
        return status;
    }

    /// Format 1 has only the first member, whose slice ends with its stored batch.
    void serialize(serializer auto& archive) {
        if (archive.get_format_version() == 1) {
            std::get<0>(members_).serialize(archive);
            best_.grades[0] = failed_grade;
            record_best(std::get<0>(members_).get_population());
            has_best_[0] = true;
            active_index_ = best_finder_index_ = 0;
            is_initial_slice_ = false;
            return;
        }
        archive.setting("time-sliced optimizers", member_count);
        std::apply([&](auto&... member) { (archive.algorithm(member), ...); }, members_);
        best_.serialize(archive, genes_);
        archive(scheduler_, generation_counter_, active_index_, best_finder_index_, slice_start_,
                slice_candidate_count_, is_slice_successful_, is_initial_slice_);
        for (bool& flag : has_best_) {
            archive(flag);
        }
        archive.require(active_index_ < member_count && best_finder_index_ < member_count);
    }

private:
    /// A slice also ends after this many candidates for each of its evaluations, since a cache may
    /// answer all of them.
    static constexpr std::uint64_t max_candidates_per_evaluation = 8;
    /// A member does not see the results that are pending when its slice ends, so a slice is at
    /// least this many times as long as their number.
    static constexpr std::uint64_t min_windows_per_slice = 8;

    void visit(std::size_t index, const auto& visitor) {
        std::apply(
            [&](auto&... member) {
                std::size_t i = 0;
                ((i++ == index ? visitor(member) : void()), ...);
            },
            members_);
    }

    bool is_slice_over(const step_context& context) const {
        if (is_initial_slice_) {
            return slice_candidate_count_ > 0;
        }
        const std::uint64_t length =
            std::max(slice_length_, min_windows_per_slice * context.pending_count);
        return context.evaluations >= slice_start_ + length ||
               slice_candidate_count_ >= max_candidates_per_evaluation * length;
    }

    ANTIPHASE_COLD void start_slice(const step_context& context) {
        active_index_ = std::exchange(is_initial_slice_, false)
                            ? 1
                            : scheduler_.finish_slice(active_index_, is_slice_successful_);
        slice_start_ = context.evaluations;
        slice_candidate_count_ = 0;
        is_slice_successful_ = false;
        share_best(context);
    }

    void share_best(const step_context& context) {
        if (best_.grades[0] != failed_grade && !std::exchange(has_best_[active_index_], true)) {
            visit(active_index_,
                  [&](auto& member) { member.insert_individuals(context, best_, {}); });
        }
    }

    /// Returns whether `individuals` has a new best.
    bool record_best(const view& individuals) {
        if (individuals.size == 0) {
            return false;
        }
        const std::size_t index = individuals.find_best();
        if (individuals.get_grades()[index] >= best_.grades[0]) {
            return false;
        }
        view{best_}.copy(0, individuals, index);
        has_best_ = {};
        return true;
    }

    Genes genes_;
    std::uint64_t slice_length_;
    std::tuple<Members...> members_;
    slice_scheduler<member_count> scheduler_;
    population<store> best_{genes_.make_store(1)};
    std::array<bool, member_count> has_best_{};  // whether each member has seen `best_`
    generation_counter generation_counter_;
    std::size_t active_index_ = 0;
    std::size_t best_finder_index_ = 0;
    std::uint64_t slice_start_ = 0;  // in evaluations of the run
    std::uint64_t slice_candidate_count_ = 0;
    bool is_slice_successful_ = false;
    bool is_initial_slice_ = true;
};

}  // namespace antiphase::detail
