#pragma once

#include <antiphase/operators/crossover/permutation_crossover.hpp>

#include <cstddef>
#include <cstdint>

namespace antiphase {

/// Edge recombination (Whitley, Starkweather and Fuquay, 1989), with priority for common edges
/// (Starkweather et al., 1991). The tour continues along an edge of both parents, otherwise to the
/// neighbour with the fewest remaining edges, otherwise to a random unvisited item.
class edge_recombination : public detail::permutation_crossover<edge_recombination, 6> {
public:
    static constexpr const char* name = "edge recombination";

    static rng draw_pair_state(std::size_t /*n*/, rng& random) { return random.split(); }

    void build_child(detail::permutation_view parent, detail::permutation_view mate,
                     detail::permutation_span child, rng& random) {
        const std::size_t n = parent.size();
        // The adjacency table has four entries per item; a common edge occurs twice.
        std::uint32_t* const neighbours = get_scratch(0, n);
        std::uint32_t* const remaining_edges = get_scratch(4, n);
        std::uint32_t* const position = get_scratch(5, n);
        for (std::size_t i = 0, previous = n - 1; i < n; previous = i++) {
            neighbours[4 * std::size_t{parent[i]}] = parent[previous];
            neighbours[4 * std::size_t{parent[previous]} + 1] = parent[i];
            neighbours[4 * std::size_t{mate[i]} + 2] = mate[previous];
            neighbours[4 * std::size_t{mate[previous]} + 3] = mate[i];
        }
        for (std::size_t item = 0; item < n; ++item) {
            const std::uint32_t* const adjacent = neighbours + 4 * item;
            remaining_edges[item] =
                4 - is_duplicate_edge(adjacent, 2) - is_duplicate_edge(adjacent, 3);
        }

        // child[length..n) holds the unvisited items.
        std::copy(parent.begin(), parent.end(), child.begin());
        find_positions(child, position);
        for (std::uint32_t length = 1; length < n; ++length) {
            const std::uint32_t* const adjacent = neighbours + 4 * std::size_t{child[length - 1]};
            std::uint64_t tie_breakers = random();
            std::uint64_t min_cost = UINT64_MAX;
            const std::uint32_t random_index =
                length + static_cast<std::uint32_t>(random.below(n - length));
            for (std::size_t k = 0; k < 4; ++k, tie_breakers >>= 16) {
                const std::uint32_t item = adjacent[k];
                // Branchless, because these conditions are unpredictable. A common edge is detected
                // at its second occurrence.
                const std::uint32_t unvisited = position[item] >= length ? 1 : 0;
                const std::uint32_t is_unique = k >= 2 ? 1 - is_duplicate_edge(adjacent, k) : 1;
                remaining_edges[item] -= unvisited & is_unique;
                const std::uint64_t cost = std::uint64_t{1 - unvisited} << 62 |
                                           std::uint64_t{is_unique * (1 + remaining_edges[item])}
                                               << 48 |
                                           (tie_breakers & 0xffff) << 32 | position[item];
                min_cost = std::min(min_cost, cost);
            }
            const std::uint32_t next =
                min_cost >> 62 == 0 ? static_cast<std::uint32_t>(min_cost) : random_index;
            std::swap(child[length], child[next]);
            position[child[next]] = next;
            position[child[length]] = length;
        }
    }

private:
    static std::uint32_t is_duplicate_edge(const std::uint32_t* adjacent, std::size_t k) {
        return std::uint32_t{adjacent[k] == adjacent[0]} |
               std::uint32_t{adjacent[k] == adjacent[1]};
    }
};

}  // namespace antiphase
