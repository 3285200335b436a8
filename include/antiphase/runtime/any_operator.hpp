#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/selection/selection.hpp>
#include <antiphase/runtime/polymorphic.hpp>
#include <antiphase/serialization/archive.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

// Operators wrapped at run time. Each is one more policy, which makes one indirect call a block.
namespace antiphase {

namespace detail {

/// Holds a policy of any type, with the optional hooks of a policy and one call that takes `Args`.
template <std::copy_constructible Capacity, std::destructible... Args>
class erased_policy {
public:
    void reserve(const Capacity& capacity) { policy_->reserve(capacity); }
    void prepare(preparation& context) { policy_->prepare(context); }
    void serialize(archive& stored) { policy_->serialize(stored); }

protected:
    /// `Invoke` is a lambda without captures that takes the policy and `Args`.
    template <std::copy_constructible Policy, std::semiregular Invoke>
    erased_policy(Policy policy, Invoke /*invoke*/)
        : policy_{model<Policy, Invoke>{std::move(policy)}} {}

    void invoke(Args... args) { policy_->invoke(args...); }

private:
    struct interface {
        virtual ~interface() = default;
        virtual void reserve(const Capacity& capacity) = 0;
        virtual void prepare(preparation& context) = 0;
        virtual void serialize(archive& stored) = 0;
        virtual void invoke(Args... args) = 0;
    };

    template <std::copy_constructible Policy, std::semiregular Invoke>
    struct model final : interface {
        explicit model(Policy wrapped) : policy{std::move(wrapped)} {}

        void reserve(const Capacity& capacity) override { detail::reserve(policy, capacity); }
        void prepare(preparation& context) override { antiphase::prepare(policy, context); }
        void serialize(archive& stored) override { stored.part(policy); }
        void invoke(Args... args) override { Invoke{}(policy, args...); }

        Policy policy;
    };

    polymorphic<interface> policy_;
};

}  // namespace detail

/// Holds any selection.
struct any_selection : detail::erased_policy<std::size_t, const scores&, std::span<slot>, rng&> {
    template <other_than<any_selection> S>
        requires(selection<S>)
    any_selection(S wrapped)
        : erased_policy{detail::as_selection_policy(std::move(wrapped)),
                        [](auto& policy, auto&... args) { policy.select(args...); }} {}

    void select(const scores& population, std::span<slot> parent_indices, rng& random) {
        invoke(population, parent_indices, random);
    }
};

/// Holds any crossover for `Space`.
template <genotype_space Space>
struct any_crossover : detail::erased_policy<Space, const Space&,
                                             const matings<typename Space::store>&, double, rng&> {
    template <other_than<any_crossover> C>
        requires(crossover_for<C, Space>)
    any_crossover(C wrapped)
        : any_crossover::erased_policy{detail::as_crossover_policy<Space>(std::move(wrapped)),
                                       [](auto& policy, auto&... args) { policy.cross(args...); }} {
    }

    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) {
        this->invoke(space, block, rate, random);
    }
};

/// Holds any mutation for `Space`.
template <genotype_space Space>
struct any_mutation
    : detail::erased_policy<Space, const Space&, genome_range<typename Space::store>, rng&> {
    template <other_than<any_mutation> M>
        requires(mutation_for<M, Space>)
    any_mutation(M wrapped)
        : any_mutation::erased_policy{detail::as_mutation_policy<Space>(std::move(wrapped)),
                                      [](auto& policy, auto&... args) { policy.mutate(args...); }} {
    }

    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        this->invoke(space, block, random);
    }
};

}  // namespace antiphase
