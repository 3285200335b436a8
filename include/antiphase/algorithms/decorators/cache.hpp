#pragma once

#include <antiphase/algorithms/decorators/decorator.hpp>
#include <antiphase/algorithms/decorators/fitness_cache.hpp>
#include <antiphase/core/settings.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase {
namespace detail {

/// Removes from each batch the candidates whose score is cached, and all but one of equal ones.
template <genotype_space Genes, optimizer<typename Genes::store> Inner>
class caching_optimizer : public optimizer_decorator<Genes, Inner> {
    using base = optimizer_decorator<Genes, Inner>;
    using typename base::store;
    using typename base::view;
    using index_type = genome_index<Genes>;

protected:
    using base::inner_;

public:
    caching_optimizer(const Genes& genes, Inner inner, std::size_t capacity)
        : base{std::move(inner)}, misses_{genes}, cache_{genes, capacity}, batch_index_{genes} {}

    void generate_candidates(const step_context& context) {
        inner_->generate_candidates(context);
        const candidate_batch<store> batch = inner_->get_candidates();
        misses_.reset(batch.size);
        find_misses(
            context, [&](std::size_t i) { return index_type::compute_key(batch.get_genomes()[i]); },
            [&](std::size_t i) { misses_.append_candidate(batch, i); });
    }

    candidate_batch<store> get_candidates() {
        return misses_.get_batch_like(inner_->get_candidates());
    }

    update_result update_state(const step_context& context) {
        insert_all(context, misses_.get_view());
        const candidate_batch<store> batch = inner_->get_candidates();
        // A duplicate takes the result of its first occurrence, but keeps its own lineage.
        for (std::size_t i = 0, next_row = 0; i < batch.size; ++i) {
            if (const std::size_t row = source_indices_[i]; row == next_row) {
                misses_.scatter(next_row++, batch, i);
            } else if (row != index_type::absent) {
                batch.owner->genomes.assign(batch.first + i, misses_.get_view().get_genomes()[row]);
                batch.owner->copy_score(batch.first + i, *misses_.get_view().owner, row);
            }
        }
        return inner_->update_state(context);
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        insert_all(context, individuals);
        inner_->insert_individuals(context, individuals, target_indices);
    }

    optimizer_status get_status() const {
        optimizer_status status = inner_->get_status();
        status.caches_fitness = true;
        return status;
    }

    void serialize(serializer auto& archive) {
        archive(cache_);
        archive.algorithm(*inner_);
        archive(misses_, source_indices_, cache_.get_outcome_width());
        if (archive.get_format_version() > 1) {
            archive(repair_count_);
        }
    }

protected:
    /// Writes the cached scores of the inner batch, and calls `on_miss(index)` for each other
    /// candidate that is the first of its kind.
    template <std::invocable<std::size_t> GetKey, std::invocable<std::size_t> OnMiss>
    void find_misses(const step_context& context, GetKey get_key, OnMiss on_miss) {
        if (std::exchange(repair_count_, context.repair_count) != context.repair_count) {
            cache_.expire_failures();
        }
        const view batch = inner_->get_candidates();
        source_indices_.ensure_capacity(batch.size);
        batch_index_.clear();
        for (std::size_t i = 0, miss_count = 0; i < batch.size; ++i) {
            const std::uint64_t key = get_key(i);
            source_indices_[i] = is_bypassed(context)           ? miss_count
                                 : cache_.lookup(batch, i, key) ? index_type::absent
                                                                : batch_index_.add(batch, i, key);
            if (source_indices_[i] == miss_count) {
                on_miss(i);
                ++miss_count;
            }
        }
    }

    static bool is_bypassed(const step_context& context) {
        return context.is_noisy || !cacheable<view_t<Genes>>;
    }

    void insert_all(const step_context& context, const view& individuals) {
        for (std::size_t i = 0; !is_bypassed(context) && i < individuals.size; ++i) {
            cache_.insert(individuals, i, index_type::compute_key(individuals.get_genomes()[i]));
        }
    }

    gather_buffer<Genes> misses_;
    fitness_cache<Genes> cache_;
    index_type batch_index_;
    buffer<std::size_t>
        source_indices_;  // for each inner candidate its row of `misses_`, or absent
    std::uint64_t repair_count_ = 0;
};

}  // namespace detail

/// Returns a recipe with the same run as `inner`, in which a genome that is among the last
/// `capacity` distinct ones is not evaluated again. With a noisy function it has no effect.
/// @throws invalid_setting unless `capacity` is from 1 to 10^9
template <recipe Recipe>
auto cached(const Recipe& inner, count capacity = 100'000) {
    using genes = genotype_t<typename Recipe::space_type>;
    if constexpr (detail::cacheable<view_t<genes>>) {
        const std::size_t size = capacity.checked("cache capacity", 1, detail::max_population);
        return detail::decorate_recipe(inner, [size](const genes& space, auto algorithm) {
            return detail::caching_optimizer{space, std::move(algorithm), size};
        });
    } else {
        static_assert(false,
                      "a cache needs a genome, or genes, that are numbers or have hash() and ==");
        return inner;
    }
}

}  // namespace antiphase
