#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/assert.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// Ranking by grade. Ties go to the lower index, so no result depends on the standard library's
// sorting algorithms. No function here allocates.
namespace antiphase::detail {

/// The case of `rank_best` for k = `best_indices.size()` much smaller than the population size N,
/// in O(N log k). The default GA calls it directly, which keeps `std::sort` out of its build.
ANTIPHASE_NOINLINE inline void rank_best_by_heap(const scores& population,
                                                 std::span<slot> best_indices) {
    ANTIPHASE_ASSERT(best_indices.size() <= population.size());
    if (best_indices.size() <= 1) {
        if (!best_indices.empty()) {
            best_indices[0] = static_cast<slot>(population.best());
        }
        return;
    }
    // The root of the heap is the worst of the individuals selected so far.
    const std::span<slot> heap = best_indices;
    const auto sift_down = [&](std::size_t node, std::size_t size, slot index) {
        for (std::size_t child = 2 * node + 1; child < size; node = child, child = 2 * node + 1) {
            child +=
                child + 1 < size && population.precedes(heap[child], heap[child + 1]) ? 1U : 0U;
            if (population.precedes(heap[child], index)) {
                break;
            }
            heap[node] = heap[child];
        }
        heap[node] = index;
    };
    for (std::size_t i = heap.size(); i-- > 0;) {
        sift_down(i, heap.size(), static_cast<slot>(i));
    }
    for (std::size_t i = heap.size(); i < population.size(); ++i) {
        if (population.better(i, heap[0])) {
            sift_down(0, heap.size(), static_cast<slot>(i));
        }
    }
    for (std::size_t size = heap.size() - 1; size > 0; --size) {
        sift_down(0, size, std::exchange(heap[size], heap[0]));
    }
}

/// Selects the same individuals as `rank_best`, but in index order and in O(N). It is a radix
/// select, which determines the cutoff grade from the most significant byte down.
ANTIPHASE_NOINLINE inline void select_best_unordered(const scores& population,
                                                     std::span<slot> best_indices) {
    ANTIPHASE_ASSERT(best_indices.size() <= population.size());
    const auto to_unsigned_key = [](grade value) {
        return static_cast<std::uint64_t>(value) ^ std::uint64_t{1} << 63;
    };
    std::uint64_t cutoff = 0;
    std::size_t tie_count = best_indices.size();
    for (int shift = 56; shift >= 0; shift -= 8) {
        std::size_t counts[256] = {};
        for (const grade value : population.grades()) {
            if (const std::uint64_t digit = (to_unsigned_key(value) ^ cutoff) >> shift;
                digit < 256) {
                ++counts[digit];
            }
        }
        std::uint64_t byte = 0;
        for (; counts[byte] < tie_count; ++byte) {
            tie_count -= counts[byte];
        }
        cutoff |= byte << shift;
    }
    for (std::size_t i = 0, selected_count = 0; selected_count < best_indices.size(); ++i) {
        const std::uint64_t key = to_unsigned_key(population.grades()[i]);
        const bool tied = key == cutoff && tie_count > 0;
        best_indices[selected_count] = static_cast<slot>(i);
        selected_count += key < cutoff || tied ? 1 : 0;
        tie_count -= tied ? 1 : 0;
    }
}

/// Fills `best_indices` with the indices of the best individuals of `population`, best first.
/// @param best_indices at most `population.size()` elements; that many gives a complete ranking
ANTIPHASE_NOINLINE inline void rank_best(const scores& population, std::span<slot> best_indices) {
    if (best_indices.size() == population.size()) {
        for (std::size_t i = 0; i < best_indices.size(); ++i) {
            best_indices[i] = static_cast<slot>(i);
        }
    } else if (best_indices.size() > 1000) {
        select_best_unordered(population, best_indices);
    } else {
        return rank_best_by_heap(population, best_indices);
    }
    std::sort(best_indices.data(), best_indices.data() + best_indices.size(),
              [grades = population.grades().data()](slot a, slot b) {
                  return grades[a] != grades[b] ? grades[a] < grades[b] : a < b;
              });
}

/// The boundary of the k best grades.
struct grade_cutoff {
    grade value;               ///< the k-th best grade
    std::ptrdiff_t tie_count;  ///< how many of the k best are equal to `value`
};

/// Finds the cutoff of the `selected_count` best of `grades` in O(N), and reorders `grades`.
inline grade_cutoff find_cutoff(std::span<grade> grades, std::size_t selected_count) {
    ANTIPHASE_ASSERT(selected_count >= 1 && selected_count <= grades.size());
    grade* const last = grades.data() + selected_count - 1;
    std::nth_element(grades.data(), last, grades.data() + grades.size());
    return {*last, std::count(grades.data(), last + 1, *last)};
}

}  // namespace antiphase::detail
