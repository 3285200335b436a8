#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/user_function.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace antiphase {

/// `mutate(space, block, random)` mutates a block of children in place, at the policy's own rate.
template <class M, class Space>
concept mutation_policy = requires(M& policy, const Space& space,
                                   genome_range<typename Space::store> block, rng& random) {
    policy.mutate(space, block, random);
    requires std::copy_constructible<M>;
};

/// Mutates one child in place.
template <class F, class Space>
concept mutation_function = detail::edits_in_place<F, Space> && std::copy_constructible<F>;

/// Returns the mutated child.
template <class F, class Space>
concept mutant_function = requires(F& function, edit_t<Space> child, rng& random) {
    { function(child, random) } -> std::same_as<typename Space::value>;
    requires std::copy_constructible<F>;
};

/// Creates a mutation policy for a given space with `mutation_policy_for<Space>()`.
template <class M, class Space>
concept mutation_template = requires(const M& op) { op.template mutation_policy_for<Space>(); };

/// Any form of mutation that a recipe accepts for `Space`.
template <class M, class Space>
concept mutation_for = mutation_policy<M, Space> || mutation_template<M, Space> ||
                       mutation_function<M, Space> || mutant_function<M, Space>;

namespace detail {

/// The default fourth argument of a `local_mutation`.
struct ignore_changes {
    void operator()(std::size_t /*first*/, std::size_t /*count*/) const {}
};

/// A mutation that can report which genes of a block of one genome it may have changed, by calling
/// `on_change(first, count)` for disjoint, ascending ranges.
template <class M, class Space>
concept local_mutation =
    requires(M& policy, const Space& space, genome_range<typename Space::store> block,
             rng& random) { policy.mutate(space, block, random, ignore_changes{}); };

/// A mutation of one gene whose index is drawn without the genome, so that a run can draw its moves
/// ahead and prefetch their data. See `one_gene`. If a move may change other genes, `apply_move`
/// takes the `on_change` of a `local_mutation` as its last argument.
template <class M, class Space>
concept predictable_mutation = requires(M& policy, const Space& space, rng& random) {
    { policy.draw_move(space, random).index } -> std::convertible_to<std::size_t>;
};

/// Adapts a `mutation_function` or `mutant_function` to `mutation_policy`.
template <std::copy_constructible F>
struct mutation_function_adapter {
    F function;

    void reserve(const genotype_space auto& space) { detail::reserve(function, space); }
    void prepare(preparation& context) { antiphase::prepare(function, context); }

    template <genotype_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            if constexpr (mutant_function<F, Space>) {
                store_genome(space, block, i, function(block[i], random));
            } else {
                function(block[i], random);
            }
            space.conform(block[i]);
        }
    }

    void serialize(serializer auto& archive) { archive.part(function); }
};

template <genotype_space Space, mutation_for<Space> M>
auto as_mutation_policy(M op) {
    if constexpr (mutation_policy<M, Space>) {
        return op;
    } else if constexpr (mutation_template<M, Space>) {
        return op.template mutation_policy_for<Space>();
    } else {
        return mutation_function_adapter<M>{std::move(op)};
    }
}

}  // namespace detail
}  // namespace antiphase
