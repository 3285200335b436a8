#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <cstddef>
#include <span>

namespace antiphase {

/// Tournament selection (Goldberg and Deb, 1991): the best of several uniformly drawn individuals.
/// A tie goes to the first one drawn.
class tournament {
public:
    /// @param size the number of entrants, drawn with replacement
    /// @throws invalid_setting if `size` is not in [1, 1e9]
    explicit tournament(count size = 2)
        : size_{size.checked("tournament size", 1, detail::max_population)} {}

    ANTIPHASE_NOINLINE void select(const scores& population, std::span<slot> selected,
                                   rng& random) const {
        const std::span<const grade> grades = population.grades();
        const auto select_better = [=](std::size_t first, std::size_t second) {
            return detail::select_branchless(grades[second] < grades[first], second, first);
        };
        rng local_random = random.split();
        const auto run_binary_tournament = [&] {
            const auto [a, b] = local_random.two_below(grades.size());
            return select_better(a, b);
        };
        if (size_ == 2) {
            for (slot& parent : selected) {
                parent = static_cast<slot>(run_binary_tournament());
            }
            return;
        }
        for (slot& parent : selected) {
            std::size_t winner =
                size_ % 2 == 0 ? run_binary_tournament() : local_random.below(grades.size());
            for (std::size_t remaining = (size_ - 1) / 2; remaining > 0; --remaining) {
                winner = select_better(winner, run_binary_tournament());
            }
            parent = static_cast<slot>(winner);
        }
    }

    void serialize(serializer auto& archive) { archive.setting("tournament size", size_); }

private:
    std::size_t size_;
};

}  // namespace antiphase
