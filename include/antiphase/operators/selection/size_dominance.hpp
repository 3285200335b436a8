#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/selection/tournament.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// A tournament on the Pareto front index by fitness and genome size, so that a small genome is
/// selected unless one that is no larger is better. A fifth of the parents are instead
/// selected by fitness alone.
class size_dominance_tournament {
public:
    explicit size_dominance_tournament(count tournament_size) : tournament_{tournament_size} {}

    ANTIPHASE_NOINLINE void select(const scores& population, std::span<slot> selected,
                                   rng& random) {
        const std::size_t size = population.size();
        entries_.ensure_capacity(size);
        min_lengths_.ensure_capacity(size);
        ranks_.ensure_capacity(size);
        for (slot i = 0; i < size; ++i) {
            entries_[i] = {population.grades()[i], static_cast<slot>(population.length(i)), i};
        }
        std::sort(entries_.data(), entries_.data() + size);
        // In the order of fitness, an individual joins the first front whose members are all
        // longer.
        slot* const first = min_lengths_.data();
        slot* end = first;
        for (const auto [key, length, index] : std::span{entries_.data(), size}) {
            slot* const front = std::upper_bound(first, end, length);
            end += front == end ? 1 : 0;
            *front = length;
            ranks_[index] = is_feasible(key) ? front - first : key;
        }
        const std::size_t split = selected.size() * 2 / 5 * 2;  // 80%, in whole pairs
        tournament_.select(population.regraded({ranks_.data(), size}, goal::minimize),
                           selected.first(split), random);
        tournament_.select(population, selected.subspan(split), random);
    }

    void serialize(serializer auto& archive) {
        archive.setting("selection", "size dominance");
        archive.part(tournament_);
    }

private:
    struct entry {
        grade key;
        slot length;
        slot index;

        auto operator<=>(const entry&) const = default;
    };

    tournament tournament_;
    buffer<entry> entries_;
    buffer<slot> min_lengths_;  // of each front, ascending
    buffer<grade> ranks_;
};

}  // namespace antiphase::detail
