#pragma once

#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/algorithms/multi_objective/real_variation.hpp>
#include <antiphase/algorithms/multi_objective/resampling.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace antiphase::detail {

template <genotype_space Genes>
auto make_extra_variation() {
    if constexpr (real_space<Genes>) {
        return real_variation<Genes>{};
    } else {
        return nullptr;
    }
}

/// The multi-objective default: a GA, some of whose offspring it replaces by differential steps,
/// repairs, repeated evaluations or random genomes.
template <genotype_space Genes, optimizer<typename Genes::store> Inner>
class front_optimizer : public optimizer_decorator<Genes, Inner> {
    using base = optimizer_decorator<Genes, Inner>;
    using base::inner_;
    using typename base::store;
    using typename base::view;

public:
    front_optimizer(const Genes& genes, Inner inner) : base{std::move(inner)}, genes_{genes} {}

    void generate_candidates(const step_context& context) {
        constexpr std::uint64_t stream_key = UINT64_MAX;  // the GA's keys count up from 0
        inner_->generate_candidates(context);
        add_columns();
        const candidate_batch<store> batch = inner_->get_candidates();
        const bool is_initial = batch.parent_indices.empty();
        for (std::size_t i = 0; i < batch.size; ++i) {
            individual_columns{batch, i}.reset(is_initial ? variation_kind::none
                                                          : variation_kind::genetic);
        }
        if (is_initial) {
            return;
        }
        rng random = context.random.keyed(stream_key);
        if constexpr (real_space<Genes>) {
            variation_.replace_offspring(genes_, inner_->get_population(), batch, random);
        }
        // If the cache knew the whole of the last batch, the search needs other genomes.
        const std::uint64_t issued_count = context.evaluations + context.pending_count;
        if (context.is_noisy) {
            resampler_.replace_offspring(context, inner_->get_population(), batch);
        } else if (std::exchange(issued_count_, issued_count) == issued_count) {
            genes_.randomize(batch.get_mutable_genomes(), random);
            repair(genes_, batch.get_mutable_genomes(), random);
        }
    }

    update_result update_state(const step_context& context) {
        add_columns();
        if (context.is_noisy) {
            resampler_.merge_samples(inner_->get_population(), inner_->get_candidates());
        }
        if constexpr (real_space<Genes>) {
            variation_.record_candidates(genes_, inner_->get_candidates());
        }
        const update_result result = inner_->update_state(context);
        const view members = inner_->get_population();
        if constexpr (real_space<Genes>) {
            variation_.record_survivors(members);
        }
        for (std::size_t i = 0; i < members.size; ++i) {
            individual_columns{members, i}.set_kind(variation_kind::none);
        }
        return result;
    }

    optimizer_status get_status() const {
        optimizer_status status = inner_->get_status();
        status.method = "adaptive niching";
        status.uses_constraints = real_space<Genes>;
        // Up to three objectives the archive covers the front densely, and gives a better spread.
        status.spreads_population = objective_count_ > 3;
        return status;
    }

    /// Format version 1 has the state of NSGA-II, which is that of the GA alone.
    void serialize(serializer auto& archive) {
        archive.algorithm(*inner_);
        if (archive.get_format_version() > 1) {
            archive(issued_count_, resampler_);
            if constexpr (real_space<Genes>) {
                variation_.serialize(archive, genes_);
            }
        }
        add_columns();
    }

private:
    void add_columns() {
        constexpr std::size_t width =
            individual_columns::own_count + (real_space<Genes> ? constraint_column_count : 0);
        for (population<store>* const rows :
             {inner_->get_population().owner, inner_->get_candidates().owner}) {
            rows->strategy_parameters.ensure_width(rows->size(), width);
        }
        objective_count_ = inner_->get_population().owner->get_objective_count();
    }

    Genes genes_;
    [[no_unique_address]] decltype(make_extra_variation<Genes>()) variation_{};
    member_resampler<store> resampler_;
    std::uint64_t issued_count_ = 0;  // before the last batch
    std::size_t objective_count_ = 0;
};

/// A cache that also opens a checkpoint of format version 1 that was written without one. The
/// batch that is open in that checkpoint bypasses the cache.
template <genotype_space Genes, optimizer<typename Genes::store> Inner>
class upgrading_cache : public caching_optimizer<Genes, Inner> {
    using base = caching_optimizer<Genes, Inner>;
    using uncached = optimizer_decorator<Genes, Inner>;

public:
    using base::base;

    void generate_candidates(const step_context& context) {
        is_bypassed_ = false;
        base::generate_candidates(context);
    }

    candidate_batch<typename Genes::store> get_candidates() {
        return is_bypassed_ ? uncached::get_candidates() : base::get_candidates();
    }

    update_result update_state(const step_context& context) {
        return is_bypassed_ ? uncached::update_state(context) : base::update_state(context);
    }

    void serialize(serializer auto& archive) {
        if (archive.get_format_version() == 1) {
            uncached::serialize(archive);
            is_bypassed_ = true;
        } else {
            base::serialize(archive);
            archive(is_bypassed_);
        }
    }

private:
    bool is_bypassed_ = false;
};

}  // namespace antiphase::detail
