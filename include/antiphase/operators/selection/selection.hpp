#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/scores.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/errors.hpp>
#include <antiphase/random/rng.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace antiphase {

/// `select(population, selected, random)` fills `selected` with the indices of all the parents of a
/// step; elements 2k and 2k + 1 form a pair. The optional `reserve(population_size)` is called
/// before the first step.
template <class S>
concept selection_policy = std::copy_constructible<S> &&
                           requires(S& policy, const scores& population, std::span<slot> selected,
                                    rng& random) { policy.select(population, selected, random); };

/// Returns the index of one parent.
template <class F>
concept selection_function =
    std::copy_constructible<F> && std::integral<std::invoke_result_t<F&, const scores&, rng&>>;

/// Any form of selection that a recipe accepts.
template <class S>
concept selection = selection_policy<S> || selection_function<S>;

namespace detail {

/// Computes `condition ? if_true : if_false` without a branch, for unpredictable conditions.
ANTIPHASE_INLINE inline std::size_t select_branchless(bool condition, std::size_t if_true,
                                                      std::size_t if_false) {
    return if_false ^ ((if_false ^ if_true) & -static_cast<std::size_t>(condition));
}

/// Throws `invalid_setting` unless `index`, which a selection returned, is in the population.
template <std::integral Index>
void check_parent_index(Index index, std::size_t population_size) {
    if (static_cast<std::size_t>(index) >= population_size) [[unlikely]] {
        throw_error("a selection returned {}, but must return a position from 0 to {}", index,
                    population_size - 1);
    }
}

/// Adapts a `selection_function` to `selection_policy`.
template <selection_function F>
struct selection_function_adapter {
    F function;

    void reserve(std::size_t population_size) { detail::reserve(function, population_size); }
    void prepare(preparation& context) { antiphase::prepare(function, context); }

    void select(const scores& population, std::span<slot> selected, rng& random) {
        for (slot& parent : selected) {
            const auto index = function(population, random);
            check_parent_index(index, population.size());
            parent = static_cast<slot>(index);
        }
    }

    void serialize(serializer auto& archive) { archive.part(function); }
};

template <selection S>
auto as_selection_policy(S op) {
    if constexpr (selection_policy<S>) {
        return op;
    } else {
        return selection_function_adapter<S>{std::move(op)};
    }
}

template <selection S>
using selection_policy_t = decltype(as_selection_policy(std::declval<S>()));

}  // namespace detail
}  // namespace antiphase
