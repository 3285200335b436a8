#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/survival/pareto_sorter.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Elitist survival that gives each genome size an equal part of the population: the best of every
/// size survive first, then the second best, and so on. Neither bloat nor small genomes can then
/// take over. Sizes far above that of the best genome come after those, and duplicates last.
class size_niching {
public:
    static std::size_t children(std::size_t population_size) { return (population_size + 1) / 2; }
    static std::size_t generation_size(std::size_t population_size) { return population_size; }

    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        select_survivors(candidates, survivors, INT64_MIN,
                         [&](slot i) { return candidates.grade_of(i); });
    }

    void serialize(serializer auto& archive) { archive.setting("survival", "size niching"); }

protected:
    /// @param get_grade compares individuals, parents first; equal grades mark duplicates
    /// @param min_dominated_grade the size limit also covers every individual with a lower grade
    template <std::invocable<slot> GetGrade>
    void select_survivors(const contest& candidates, succession& survivors,
                          grade min_dominated_grade, GetGrade get_grade) {
        const std::size_t parent_count = candidates.parents.size();
        const std::size_t total = parent_count + candidates.children.size();
        entries_.ensure_capacity(total);
        for (slot i = 0; i < total; ++i) {
            const std::size_t size = i < parent_count
                                         ? candidates.parents.length(i)
                                         : candidates.children.length(i - parent_count);
            entries_[i] = {get_grade(i), static_cast<slot>(size), ~i};
        }
        survivors.keep_first(rank_entries(total, min_dominated_grade), parent_count);
    }

private:
    static constexpr std::size_t min_size_margin = 16;

    struct entry {
        grade key;
        slot size;
        slot inverted_index;  // a child wins a tie, so the population can drift on a plateau

        auto operator<=>(const entry&) const = default;
    };

    /// Returns the indices of the entries, in the order of survival.
    ANTIPHASE_NOINLINE std::span<slot> rank_entries(std::size_t total, grade min_dominated_grade) {
        const std::span entries{entries_.data(), total};
        std::sort(entries.begin(), entries.end());
        std::size_t best_size = entries[0].size;
        std::size_t largest_size = 0;
        for (const entry& individual : entries) {
            largest_size = std::max<std::size_t>(largest_size, individual.size);
            best_size = individual.key < min_dominated_grade ? largest_size : best_size;
        }
        const std::size_t max_size = best_size + best_size / 2 + min_size_margin;
        niche_counts_.grow_to(largest_size + 1);
        std::fill_n(niche_counts_.data(), largest_size + 1, 0);
        // A counting sort by tier, which keeps the order of the grades within a tier.
        const std::size_t oversized_tier = total;
        const std::size_t duplicate_tier = total + 1;
        const std::size_t failed_tier = total + 2;
        tiers_.ensure_capacity(total);
        tier_offsets_.ensure_capacity(failed_tier + 2);
        std::fill_n(tier_offsets_.data(), failed_tier + 2, 0);
        for (std::size_t k = 0; k < total; ++k) {
            const auto [key, size, inverted_index] = entries[k];
            const bool is_duplicate =
                k > 0 && key == entries[k - 1].key && size == entries[k - 1].size;
            tiers_[k] = static_cast<slot>(key == failed_grade ? failed_tier
                                          : is_duplicate      ? duplicate_tier
                                          : size > max_size   ? oversized_tier
                                                              : niche_counts_[size]++);
            ++tier_offsets_[tiers_[k] + 1];
        }
        for (std::size_t tier = 0; tier < failed_tier; ++tier) {
            tier_offsets_[tier + 1] += tier_offsets_[tier];
        }
        order_.ensure_capacity(total);
        for (std::size_t k = 0; k < total; ++k) {
            order_[tier_offsets_[tiers_[k]]++] = ~entries[k].inverted_index;
        }
        return {order_.data(), total};
    }

    buffer<entry> entries_;
    buffer<slot> niche_counts_;
    buffer<slot> tiers_;
    buffer<slot> tier_offsets_;
    buffer<slot> order_;
};

/// `size_niching` for several objectives. Individuals are compared by their non-dominated front.
class pareto_size_niching : public size_niching {
public:
    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        const std::size_t parent_count = candidates.parents.size();
        const std::size_t total = parent_count + candidates.children.size();
        grades_.ensure_capacity(total);
        for (std::size_t i = 0; i < total; ++i) {
            grades_[i] = candidates.grade_of(i);
        }
        assign_ranks(candidates.parents, candidates.children, {grades_.data(), total});
        select_survivors(candidates, survivors, grade_of(1, goal::minimize),
                         [&](slot i) { return grades_[i]; });
    }

    void regrade(const scores& population, std::span<grade> grades) {
        assign_ranks(population, population, grades);
    }

private:
    /// Replaces each feasible grade by the front index plus a fraction from a hash of the
    /// objectives, so that only duplicates tie and no part of a front is preferred.
    ANTIPHASE_NOINLINE void assign_ranks(const scores& first, const scores& second,
                                         std::span<grade> grades) {
        const auto get_point = [&](slot i) {
            return i < first.size() ? first.objectives(i) : second.objectives(i - first.size());
        };
        sorter_.reserve(grades.size());
        feasible_indices_.ensure_capacity(grades.size());
        std::size_t feasible_count = 0;
        for (slot i = 0; i < grades.size(); ++i) {
            feasible_indices_[feasible_count] = i;
            feasible_count += is_feasible(grades[i]) ? 1U : 0U;
        }
        const std::span indices{feasible_indices_.data(), feasible_count};
        sorter_.sort_by_front(indices, get_point);
        for (const slot i : indices) {
            std::uint64_t hash = 0;
            for (const double objective : get_point(i)) {
                hash = splitmix::hash(hash + std::bit_cast<std::uint64_t>(objective));
            }
            const std::uint64_t rank = std::uint64_t{sorter_.front(i)} << 24 | hash >> 40;
            grades[i] = grade_of(static_cast<double>(rank) * 0x1p-24, goal::minimize);
        }
    }

    pareto_sorter sorter_;
    buffer<slot> feasible_indices_;
    buffer<grade> grades_;
};

}  // namespace antiphase::detail
