#pragma once

#include <antiphase/core/ranking.hpp>
#include <antiphase/engine/population.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase {

/// The usual implementation of an optimizer's `insert_individuals`.
/// @param target_indices for each of `individuals`, the member of `members` that it replaces, or
/// `no_index` if it is only information for a cache or a model. If empty, the best of `individuals`
/// replace the worst members, as long as they are not worse.
/// @returns the number of members that were replaced
template <genome_store Store>
ANTIPHASE_COLD std::size_t insert_into(const std::type_identity_t<population_view<Store>>& members,
                                       const population_view<Store>& individuals,
                                       std::span<const slot> target_indices) {
    std::size_t replaced_count = 0;
    for (std::size_t i = 0; i < target_indices.size(); ++i) {
        if (target_indices[i] < members.size) {
            members.copy(target_indices[i], individuals, i);
            ++replaced_count;
        }
    }
    if (target_indices.empty()) {
        detail::buffer<slot> member_order{members.size};
        detail::buffer<slot> order{std::min(members.size, individuals.size)};
        detail::rank_best({members.get_grades(), goal::minimize}, member_order);
        detail::rank_best({individuals.get_grades(), goal::minimize}, order);
        for (const slot index : order) {
            const slot target = member_order[members.size - 1 - replaced_count];
            const grade new_grade = individuals.get_grades()[index];
            if (new_grade == failed_grade || new_grade > members.get_grades()[target]) {
                break;
            }
            members.copy(target, individuals, index);
            ++replaced_count;
        }
    }
    return replaced_count;
}

namespace detail {

/// Returns whether individual `index` of an insertion may influence the search.
inline bool is_for_population(std::span<const slot> target_indices, std::size_t index) {
    return target_indices.empty() || target_indices[index] != no_index;
}

}  // namespace detail
}  // namespace antiphase
