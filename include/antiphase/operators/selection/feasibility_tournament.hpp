#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <algorithm>
#include <span>

namespace antiphase {

/// The selection of NSGA-III (Jain and Deb, 2014): of two uniformly drawn individuals, the one with
/// the lesser violation, or either if both are feasible.
struct feasibility_tournament {
    static void select(const scores& population, std::span<slot> selected, rng& random) {
        const std::span<const grade> grades = population.grades();
        for (slot& parent : selected) {
            const auto [a, b] = random.two_below(grades.size());
            parent = static_cast<slot>(!is_feasible(grades[a]) && grades[b] < grades[a] ? b : a);
        }
    }

    static void serialize(serializer auto& archive) {
        archive.setting("selection", "feasibility tournament");
    }
};

}  // namespace antiphase
