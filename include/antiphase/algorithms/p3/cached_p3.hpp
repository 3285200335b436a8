#pragma once

#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/algorithms/p3/p3.hpp>
#include <antiphase/algorithms/p3/updatable_hash.hpp>
#include <antiphase/engine/move_batch.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace antiphase::detail {

/// P3 with a fitness cache, as a `batch_move_optimizer`. A move updates its cache key, and its
/// candidate is evaluated where it is.
template <std::derived_from<bits> Genes>
class cached_p3 : public caching_optimizer<Genes, p3_optimizer<Genes>> {
    using base = caching_optimizer<Genes, p3_optimizer<Genes>>;
    using base::inner_;
    using view = population_view<bit_store>;

public:
    using base::base;

    /// A repair may change any gene.
    bool can_move_batch(const step_context& context) const
        requires(!requires(const Genes& genes, bit_store& store, rng& random) {
            genes.repair(genome_range{store}, random);
        })
    {
        return context.generation > 0;
    }

    ANTIPHASE_COLD void start_moves() {
        inner_->start_moves();
        for (std::size_t row = 0; row < parent_hashes_.size(); ++row) {
            parent_hashes_[row] = updatable_hash{inner_->get_string(row)};
        }
    }

    void generate_moves(const step_context& context, move_batch& batch) {
        inner_->generate_moves(context, batch);
        const view candidates = get_move_candidates();
        batch.unscored_rows.clear();
        this->find_misses(
            context,
            [&](std::size_t row) {
                child_hashes_[row] = parent_hashes_[row];
                child_hashes_[row].update(inner_->get_string(row), candidates.get_genomes()[row],
                                          batch.moves[row].changed);
                return child_hashes_[row].get_value();
            },
            [&](std::size_t row) { batch.unscored_rows.push_back(row); });
    }

    view get_move_candidates() { return inner_->get_candidates(); }

    update_result update_with_moves(const step_context& context, move_batch& batch) {
        const view candidates = get_move_candidates();
        for (std::size_t row = 0; row < candidates.size; ++row) {
            const std::size_t miss = this->source_indices_[row];
            if (miss == genome_index<Genes>::absent) {
                continue;
            }
            if (batch.unscored_rows[miss] == row) {
                this->cache_.insert(candidates, row, child_hashes_[row].get_value());
            } else {
                candidates.owner->copy_score(row, *candidates.owner, batch.unscored_rows[miss]);
            }
        }
        const update_result result = inner_->update_with_moves(context, batch);
        for (std::size_t row = 0; row < candidates.size; ++row) {
            if (batch.moves[row].is_accepted) {
                parent_hashes_[row] = child_hashes_[row];
            }
        }
        return result;
    }

    ANTIPHASE_COLD void convert_to_whole_step(const move_batch& batch) {
        this->misses_.reset(batch.unscored_rows.size());
        for (const std::size_t row : batch.unscored_rows) {
            this->misses_.append_candidate(inner_->get_candidates(), row);
        }
    }

private:
    std::array<updatable_hash, p3_optimizer<Genes>::max_climbers> parent_hashes_;
    std::array<updatable_hash, p3_optimizer<Genes>::max_climbers> child_hashes_;
};

}  // namespace antiphase::detail
