#pragma once

#include <antiphase/detail/errors.hpp>
#include <antiphase/detail/has_member.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/in_place.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

// Shared by the adapters of user-defined crossovers and mutations.
namespace antiphase::detail {

ANTIPHASE_DEFINE_HAS_MEMBER(thread_safe_in_copies);

template <std::destructible Policy>
consteval bool get_thread_safety() {
    if constexpr (requires {
                      typename std::bool_constant<Policy::thread_safe_in_copies>;
                      requires std::same_as<decltype(Policy::thread_safe_in_copies), const bool>;
                  }) {
        return Policy::thread_safe_in_copies;
    } else {
        static_assert(!has_member_thread_safe_in_copies<Policy>,
                      "thread_safe_in_copies of a policy must be a public static constexpr bool");
        return false;
    }
}

/// Whether copies of `Policy` may process different blocks concurrently, with the same result as
/// one instance.
template <class Policy>
concept thread_safe_in_copies = get_thread_safety<Policy>();

/// Throws `invalid_setting` if `space` has a fixed length that differs from that of `genome`. A
/// fixed-length store copies that many genes without checking.
template <genotype_space Space>
void check_length(const Space& space, const auto& genome, const char* source) {
    if constexpr (requires { space.get_parts(); }) {
        for_each_index<Space::part_count>([&](auto k) {
            check_length(std::get<k>(space.get_parts()), std::get<k>(genome), source);
        });
    } else if constexpr (requires { space.size(); }) {
        if (genome.size() != space.size()) {
            throw_error("{} a genome of length {}, but it must be {}", source, genome.size(),
                        space.size());
        }
    }
}

/// Stores a genome that a user-defined operator returned as element `i` of `block`.
template <genotype_space Space>
void store_genome(const Space& space, genome_range<typename Space::store> block, std::size_t i,
                  typename Space::value genome) {
    check_length(space, genome, "an operator returned");
    block.store().assign(block.first() + i, std::move(genome));
}

}  // namespace antiphase::detail
