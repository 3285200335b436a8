#pragma once

#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <type_traits>

// Concepts that detect an operator that takes its genome by value, and so modifies only a copy.
namespace antiphase::detail {

/// `F` has exactly the signature `void(Genomes..., rng&)`.
template <class F, class... Genomes>
concept has_signature = std::convertible_to<F, void (*)(Genomes..., rng&)> || requires {
    static_cast<void (F::*)(Genomes..., rng&) const>(&F::operator());
} || requires { static_cast<void (F::*)(Genomes..., rng&)>(&F::operator()); };

/// False for a generic callable on a space of views, where an `auto` parameter copies only the
/// view.
template <class F, class Space>
concept can_copy_genome =
    std::is_reference_v<edit_t<Space>> || std::is_pointer_v<F> || requires { &F::operator(); };

/// `F` is a unary operator that takes its genome by value.
template <class F, class Space>
concept copies_genome = can_copy_genome<F, Space> && has_signature<F, typename Space::value>;

/// `F` is a binary operator that takes at least one genome by value.
template <class F, class Space, class Value = typename Space::value>
concept copies_either_genome = can_copy_genome<F, Space> &&
                               (has_signature<F, Value, Value> || has_signature<F, Value&, Value> ||
                                has_signature<F, Value, Value&>);

/// `F` is a unary operator that modifies its genome in place and returns void.
template <class F, class Space>
concept edits_in_place =
    std::is_void_v<std::invoke_result_t<F&, edit_t<Space>, rng&>> && !copies_genome<F, Space>;

}  // namespace antiphase::detail
