#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase {

/// Selects uniformly with replacement, regardless of fitness.
struct random_selection {
    static void select(const scores& population, std::span<slot> selected, rng& random) {
        rng local_random = random.split();
        for (slot& parent : selected) {
            parent = static_cast<slot>(local_random.below(population.size()));
        }
    }

    void serialize(serializer auto& archive) { archive.setting("selection", "random"); }
};

/// Selects every individual once, in random order. If more parents are required, the selection
/// counts differ by at most 1.
struct random_pairing {
    static void select(const scores& population, std::span<slot> selected, rng& random) {
        const std::size_t size = population.size();
        const std::size_t full_round_count = selected.size() - selected.size() % size;
        for (std::size_t i = 0; i < full_round_count; ++i) {
            selected[i] = static_cast<slot>(i % size);
        }
        for (std::size_t i = full_round_count, next = 0; i < selected.size(); ++next) {
            if (random.below(size - next) < selected.size() - i) {
                selected[i++] = static_cast<slot>(next);
            }
        }
        // Each round is shuffled separately, so the padding parent of an odd offspring count stays
        // last and displaces no individual.
        for (std::size_t first = 0; first < selected.size(); first += size) {
            random.shuffle(selected.subspan(first, std::min(size, selected.size() - first)));
        }
    }

    void serialize(serializer auto& archive) { archive.setting("selection", "random pairing"); }
};

}  // namespace antiphase
