#pragma once

#include <antiphase/engine/batch_progress.hpp>
#include <antiphase/engine/gather_buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Evaluated candidates whose batch has been replaced. Each substitutes for a candidate of the same
/// group in a later batch, which is all that makes a generational optimizer asynchronous.
template <genotype_space Genes>
class late_results {
    using store = typename Genes::store;
    using batch_type = candidate_batch<store>;

public:
    explicit late_results(const Genes& genes) : results_{genes} {}

    std::size_t size() const { return results_.size(); }
    population_view<store> get_view() const { return results_.get_view(); }

    void clear() { results_.reset(); }

    void add(const population_view<store>& source, std::size_t index, slot parent_index,
             std::uint64_t group) {
        results_.append(source, index, parent_index);
        results_.set_last_group(group);
    }

    /// Moves results, oldest first, into the unscored rows of `batch`. With `requires_all`, it does
    /// so only if that completes the batch.
    ANTIPHASE_COLD void substitute(const batch_type& batch, batch_progress& progress,
                                   bool requires_all) {
        if (!batch.accepts_late_results ||
            (requires_all && size() < progress.get_unscored_count())) {
            return;
        }
        const batch_type results = results_.get_batch();
        buffer<std::size_t> target_ends{size()};  // for each result, its row + 1, or 0
        std::size_t first_unmatched = 0;
        for (std::size_t row = 0; row < batch.size; ++row) {
            if (progress.is_scored(row)) {
                continue;
            }
            while (first_unmatched < size() && target_ends[first_unmatched] != 0) {
                ++first_unmatched;
            }
            std::size_t k = first_unmatched;
            while (k < size() &&
                   (target_ends[k] != 0 || results.get_group(k) != batch.get_group(row))) {
                ++k;
            }
            if (k < size()) {
                target_ends[k] = row + 1;
            } else if (requires_all) {
                return;
            }
        }
        results_.remove_if([&](std::size_t k) {
            if (target_ends[k] != 0) {
                results_.scatter(k, batch, target_ends[k] - 1);
                progress.mark_scored({target_ends[k] - 1, 1});
            }
            return target_ends[k] != 0;
        });
    }

    /// Moves to `obsolete` the results whose group `batch` does not have, as after a restart.
    ANTIPHASE_COLD void extract_obsolete(const batch_type& batch, gather_buffer<Genes>& obsolete) {
        if (!batch.accepts_late_results) {
            return;
        }
        const batch_type results = results_.get_batch();
        results_.remove_if([&](std::size_t k) {
            const std::uint64_t offset = results.get_group(k) - batch.group;
            const bool is_obsolete =
                batch.group_offsets.empty()
                    ? offset != 0 && batch.size > 0
                    : std::ranges::find(batch.group_offsets, offset) == batch.group_offsets.end();
            if (is_obsolete) {
                obsolete.append(results, k);
            }
            return is_obsolete;
        });
    }

    void serialize(serializer auto& archive) { archive(results_); }

private:
    gather_buffer<Genes> results_;
};

}  // namespace antiphase::detail
