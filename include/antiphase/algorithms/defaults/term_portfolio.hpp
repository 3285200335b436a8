#pragma once

#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/algorithms/decorators/time_slicing.hpp>
#include <antiphase/algorithms/p3/p3.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Annealing on terms, which shares its budget with P3 where that pays. P3 finds structure that
/// spans many terms, and so saves evaluations, but takes several times as long for each. It
/// therefore joins only on short genomes, and only if the run is limited by a count and not by time
/// alone.
template <optimizer<bit_store> Annealer>
class term_portfolio : public Annealer {
    using view = population_view<bit_store>;
    using sliced = time_slicing_optimizer<bits, p3_optimizer<bits>, Annealer>;

public:
    /// @param successor the annealer that shares with P3; it has no start genomes
    term_portfolio(const bits& genes, const start_genomes<bits>& start, Annealer annealer,
                   Annealer successor)
        : Annealer{std::move(annealer)} {
        if (genes.size() <= max_shared_length) {
            shared_.emplace(genes,
                            sliced{genes,
                                   get_slice_length(genes.size()),
                                   priorities,
                                   {genes, start},
                                   std::move(successor)},
                            cache_capacity);
        }
    }

    void generate_candidates(const step_context& context) {
        if (!std::exchange(is_decided_, true)) {
            is_shared_ = shared_ && !context.planned_budget.is_unlimited();
        }
        is_shared_ ? shared_->generate_candidates(context) : Annealer::generate_candidates(context);
    }

    candidate_batch<bit_store> get_candidates() {
        return is_shared_ ? shared_->get_candidates() : Annealer::get_candidates();
    }

    update_result update_state(const step_context& context) {
        return is_shared_ ? shared_->update_state(context) : Annealer::update_state(context);
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        if (shared_ && (is_shared_ || !is_decided_)) {
            shared_->insert_individuals(context, individuals, target_indices);
        }
        if (!is_shared_) {
            Annealer::insert_individuals(context, individuals, target_indices);
        }
    }

    view get_population() {
        return is_shared_ ? shared_->get_population() : Annealer::get_population();
    }

    optimizer_status get_status() const {
        return is_shared_ ? shared_->get_status() : Annealer::get_status();
    }

    bool can_move_in_place(const step_context& context) const {
        return !is_shared_ && static_cast<const Annealer&>(*this).can_move_in_place(context);
    }

    void serialize(serializer auto& archive) {
        Annealer::serialize(archive);
        archive(is_decided_, is_shared_);
        archive.require(!is_shared_ || shared_);
        if (is_shared_ && !archive.settings_only()) {
            archive.algorithm(*shared_);
        }
    }

private:
    /// P3's linkage learning takes quadratic time, and on longer genomes needs millions of
    /// evaluations.
    static constexpr std::size_t max_shared_length = 1024;
    /// P3 needs many local optima before its first success.
    static constexpr std::array<double, 2> priorities{2, 1};
    static constexpr std::size_t cache_capacity = std::size_t{1} << 17;

    std::optional<caching_optimizer<bits, sliced>> shared_;
    bool is_decided_ = false;
    bool is_shared_ = false;
};

}  // namespace antiphase::detail
