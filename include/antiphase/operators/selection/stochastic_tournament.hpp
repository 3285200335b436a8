#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase {

/// Probabilistic tournament selection (Goldberg and Deb, 1991). The best entrant wins with
/// probability `p_win`, otherwise the second best with the same probability, and so on; the worst
/// receives the remaining probability.
class stochastic_tournament {
public:
    /// @param size the number of entrants, drawn with replacement
    /// @param p_win the probability that the best remaining entrant wins
    /// @throws invalid_setting if `size` is not in [1, 1e9], or `p_win` is not in [0, 1]
    stochastic_tournament(count size, double p_win)
        : p_win_{detail::check_probability("tournament win probability", p_win)},
          entrants_(size.checked("tournament size", 1, detail::max_population)) {}

    template <bit_source Source>
    void select(const scores& population, std::span<slot> selected, basic_rng<Source>& random) {
        rng local_random = random.split();
        for (slot& parent : selected) {
            parent = entrants_.size() == 2 ? run_binary_tournament(population, local_random)
                                           : run_tournament(population, local_random);
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("tournament win probability", p_win_);
        archive.setting("tournament size", entrants_.size());
    }

private:
    struct entrant {
        grade grade_value;
        slot draw_order;  // breaks ties
        slot index;
    };

    slot run_binary_tournament(const scores& population, rng& random) const {
        const auto [a, b] = random.two_below(population.size());
        const bool better_wins = random.chance(p_win_);
        return static_cast<slot>(
            detail::select_branchless(population.better(b, a) == better_wins, b, a));
    }

    template <bit_source Source>
    slot run_tournament(const scores& population, basic_rng<Source>& random) {
        for (std::size_t i = 0; i < entrants_.size(); ++i) {
            const std::size_t index = random.below(population.size());
            entrants_[i] = {population.grades()[index], static_cast<slot>(i),
                            static_cast<slot>(index)};
        }
        auto* winner = entrants_.begin();
        while (winner + 1 != entrants_.end() && !random.chance(p_win_)) {
            ++winner;
        }
        std::nth_element(entrants_.begin(), winner, entrants_.end(),
                         [](const entrant& a, const entrant& b) {
                             return a.grade_value != b.grade_value ? a.grade_value < b.grade_value
                                                                   : a.draw_order < b.draw_order;
                         });
        return winner->index;
    }

    double p_win_;
    detail::buffer<entrant> entrants_;
};

}  // namespace antiphase
