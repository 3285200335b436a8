#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/scores.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/operators/user_function.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace antiphase {

/// The maximum number of pairs in a block that is passed to a crossover.
inline constexpr std::size_t max_pairs_per_block = 128;

/// A block of parent pairs and the storage for their children. Child i descends from `parent(i)`
/// and its mate `parent(i ^ 1)`.
template <genome_store Store>
struct matings {
    const Store& parents;                  ///< the whole parent population
    std::span<const slot> parent_indices;  ///< one index into `parents` per child
    genome_range<Store> children;          ///< the output

    /// The number of pairs.
    std::size_t pairs() const { return parent_indices.size() / 2; }

    /// The genome of the parent of child `i`.
    decltype(auto) parent(std::size_t i) const {
        ANTIPHASE_ASSERT(i < parent_indices.size() && parent_indices[i] < parents.size());
        return parents[parent_indices[i]];
    }

    /// Returns a sub-block.
    /// @param offset the index of its first child, which must be even
    /// @param size its number of children, which must be even
    matings part(std::size_t offset, std::size_t size) const {
        ANTIPHASE_ASSERT(offset % 2 == 0 && size % 2 == 0 &&
                         offset + size <= parent_indices.size());
        return {parents, parent_indices.subspan(offset, size), children.subrange(offset, size)};
    }

    /// Copies both parents of a pair to its children.
    /// @param pair an index less than `pairs()`
    void clone(std::size_t pair) const {
        for (const std::size_t i : {2 * pair, 2 * pair + 1}) {
            children.store().assign(children.first() + i, parent(i));
        }
    }
};

// The crossover and mutation concepts test copy-constructibility last. Copying a tuple that holds
// an `any_crossover` tests whether the tuple is a crossover, which would otherwise be recursive.

/// `cross(space, block, rate, random)` writes every child of `block`. Each pair is crossed with
/// probability `rate`, and otherwise copied.
template <class C, class Space>
concept crossover_policy = requires(C& policy, const Space& space,
                                    const matings<typename Space::store>& block, rng& random) {
    policy.cross(space, block, 1.0, random);
    requires std::copy_constructible<C>;
};

/// Recombines two children in place. They are initialised as copies of their parents.
template <class F, class Space>
concept crossover_function =
    std::is_void_v<std::invoke_result_t<F&, edit_t<Space>, edit_t<Space>, rng&>> &&
    !detail::copies_either_genome<F, Space> && std::copy_constructible<F>;

/// Returns one child from `(parent, mate, random)`, and is called once for each child of a pair.
template <class F, class Space>
concept child_function =
    requires(F& function, edit_t<Space> child, view_t<Space> parent, rng& random) {
        { function(child, child, random) } -> std::same_as<typename Space::value>;
        function(parent, parent, random);
        requires std::copy_constructible<F>;
    };

/// Creates a crossover policy for a given space with `crossover_policy_for<Space>()`.
template <class C, class Space>
concept crossover_template = requires(const C& op) { op.template crossover_policy_for<Space>(); };

/// Any form of crossover that a recipe accepts for `Space`.
template <class C, class Space>
concept crossover_for = crossover_policy<C, Space> || crossover_template<C, Space> ||
                        crossover_function<C, Space> || child_function<C, Space>;

namespace detail {

/// For each pair, calls `cross(index of its first child)` with probability `rate`, and otherwise
/// copies the parents.
template <genome_store Store, std::invocable<std::size_t> Cross>
void for_each_crossed_pair(const matings<Store>& block, double rate, rng& random, Cross cross) {
    for (std::size_t pair = 0; pair < block.pairs(); ++pair) {
        if (random.chance(rate)) {
            cross(2 * pair);
        } else {
            block.clone(pair);
        }
    }
}

/// Adapts a `crossover_function` or `child_function` to `crossover_policy`.
template <std::copy_constructible F>
struct crossover_function_adapter {
    F recombine;

    void reserve(const genotype_space auto& space) { detail::reserve(recombine, space); }
    void prepare(preparation& context) { antiphase::prepare(recombine, context); }

    template <genotype_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) {
        for_each_crossed_pair(block, rate, random, [&](std::size_t i) {
            if constexpr (child_function<F, Space>) {
                for (const std::size_t k : {i, i + 1}) {
                    store_genome(space, block.children, k,
                                 recombine(block.parent(k), block.parent(k ^ 1), random));
                }
            } else {
                block.clone(i / 2);
                recombine(block.children[i], block.children[i + 1], random);
            }
            space.conform(block.children[i]);
            space.conform(block.children[i + 1]);
        });
    }

    void serialize(serializer auto& archive) { archive.part(recombine); }
};

template <genotype_space Space, crossover_for<Space> C>
auto as_crossover_policy(C op) {
    if constexpr (crossover_policy<C, Space>) {
        return op;
    } else if constexpr (crossover_template<C, Space>) {
        return op.template crossover_policy_for<Space>();
    } else {
        return crossover_function_adapter<C>{std::move(op)};
    }
}

}  // namespace detail
}  // namespace antiphase
