#pragma once

#include <antiphase/core/grade.hpp>

#include <cstdint>
#include <span>

namespace antiphase {

/// An index into a population.
using slot = std::uint32_t;

namespace detail {

/// A copy from one generation into the other.
struct individual_move {
    slot from;
    slot to;
};

/// How a population differs from its previous revision, so that a selection can update its state
/// instead of rebuilding it. A reader that does not have revision `revision - 1` or `revision` of
/// the same `grades` must rebuild.
struct population_changes {
    const grade* grades = nullptr;  ///< identifies the population; null if any grade may differ
    std::uint64_t revision = 0;
    std::span<const individual_move> moves{};  ///< each `to` is an index that was overwritten
};

}  // namespace detail
}  // namespace antiphase
