#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/survival/survival.hpp>
#include <antiphase/spaces/identity.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace antiphase::detail {

/// Counts the children that an operator changed, and those of them that are better than their
/// parent.
struct success_counter {
    std::uint64_t changed = 0;
    std::uint64_t improved = 0;
};

/// Behaves as `Policy` does, and updates a `success_counter`.
template <genotype_space Space, std::copy_constructible Policy>
class counting_operator {
    using store = typename Space::store;

public:
    counting_operator(Policy inner, std::shared_ptr<success_counter> counter)
        : inner_{std::move(inner)}, counter_{std::move(counter)} {}

    void reserve(const Space& space) { detail::reserve(inner_, space); }

    void prepare(preparation& context) {
        context.requires_progress = true;
        if (context.outcome != nullptr) {
            for (std::size_t i = 0; i < context.outcome->children.size(); ++i) {
                const bool changed = is_changed_[context.first_child + i];
                counter_->changed += changed ? 1U : 0U;
                counter_->improved += changed && context.outcome->improves(i) ? 1U : 0U;
            }
        }
        is_changed_.ensure_capacity(context.first_child + context.parent_indices.size());
        std::fill_n(is_changed_.data() + context.first_child, context.parent_indices.size(), false);
        antiphase::prepare(inner_, context);
    }

    void cross(const Space& space, const matings<store>& block, double rate, rng& random)
        requires crossover_policy<Policy, Space>
    {
        inner_.cross(space, block, rate, random);
        for (std::size_t i = 0; i < block.children.size(); ++i) {
            record_change(block.children, i, block.parent(i));
        }
    }

    void mutate(const Space& space, genome_range<store> block, rng& random)
        requires mutation_policy<Policy, Space>
    {
        if (!originals_ || originals_->size() < block.size()) {
            originals_.emplace(space.make_store(block.size()));
        }
        for (std::size_t i = 0; i < block.size(); ++i) {
            originals_->assign(i, block[i]);
        }
        inner_.mutate(space, block, random);
        for (std::size_t i = 0; i < block.size(); ++i) {
            record_change(block, i, std::as_const(*originals_)[i]);
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("an operator", "tracked by a history");
        archive.part(inner_);
        archive(is_changed_);
    }

private:
    /// Genomes that cannot be compared count as changed.
    void record_change(genome_range<store> block, std::size_t i,
                       [[maybe_unused]] view_t<Space> original) {
        if constexpr (comparable<view_t<Space>>) {
            is_changed_[block.first() + i] = !are_genomes_equal(block.read_only()[i], original);
        } else {
            is_changed_[block.first() + i] = true;
        }
    }

    Policy inner_;
    std::shared_ptr<success_counter> counter_;
    buffer<bool> is_changed_;
    std::optional<store> originals_;
};

/// Becomes a `counting_operator` when the space is known.
template <std::copy_constructible Operator>
struct tracked_operator {
    Operator op;
    std::shared_ptr<success_counter> counter;

    template <genotype_space Space>
        requires crossover_for<Operator, Space>
    auto crossover_policy_for() const {
        return wrap<Space>(as_crossover_policy<Space>(op));
    }

    template <genotype_space Space>
        requires mutation_for<Operator, Space>
    auto mutation_policy_for() const {
        return wrap<Space>(as_mutation_policy<Space>(op));
    }

    template <genotype_space Space, std::copy_constructible Policy>
    counting_operator<Space, Policy> wrap(Policy policy) const {
        return {std::move(policy), counter};
    }
};

}  // namespace antiphase::detail
