#pragma once

#include <antiphase/problems/tsp/linked_tour.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// Partitions the edges that belong to exactly one of the tours A and B into AB-cycles, whose edges
/// alternate between A and B (Nagata and Kobayashi, 2013).
class alternating_cycles {
    using city = problems::city;

public:
    void reserve(std::size_t city_count) {
        unused_edges_.resize(city_count);
        start_candidates_.reserve(city_count);
        path_.reserve(2 * city_count + 1);
        cycle_.reserve(2 * city_count);
        path_indices_.resize(city_count, {no_index, no_index});
    }

    /// Begins the partition of a new pair of tours.
    void reset(const linked_tour& tour_a, const linked_tour& tour_b) {
        for (; !path_.empty(); path_.pop_back()) {
            path_indices_[path_.back()] = {no_index, no_index};
        }
        start_candidates_.resize(unused_edges_.size());
        std::size_t candidate_count = 0;
        for (city vertex = 0; vertex < unused_edges_.size(); ++vertex) {
            unused_edges_[vertex] = {
                mask_common_edges(tour_a.get_links(vertex), tour_b.get_links(vertex)),
                mask_common_edges(tour_b.get_links(vertex), tour_a.get_links(vertex))};
            start_candidates_[candidate_count] = vertex;
            candidate_count += has_unused_edges(vertex) ? 1U : 0U;
        }
        start_candidates_.resize(candidate_count);
    }

    /// Returns the cities of a random AB-cycle, whose first edge belongs to A; empty if none
    /// remains.
    std::span<const city> extract_cycle(rng& random) {
        if (path_.size() <= 1 && !restart_path(random)) {
            return {};
        }
        for (;;) {
            const std::size_t parent_index = (path_.size() - 1) % 2;
            const city next_city = remove_random_edge(path_.back(), parent_index, random);
            // A cycle closes if the path previously left this city by an edge of the other tour.
            const std::uint32_t cycle_start = path_indices_[next_city][1 - parent_index];
            if (cycle_start != no_index) {
                return pop_cycle(cycle_start);
            }
            path_indices_[next_city][1 - parent_index] = static_cast<std::uint32_t>(path_.size());
            path_.push_back(next_city);
        }
    }

private:
    static constexpr std::uint32_t no_index = UINT32_MAX;
    using index_pair = std::array<std::uint32_t, 2>;

    /// Returns `own_links`, with each city that is also in `other_links` replaced by `no_index`.
    static index_pair mask_common_edges(const index_pair& own_links,
                                        const index_pair& other_links) {
        // Branch-free, since branches would be mispredicted: `no_index` has all bits set.
        const auto mask_if_common = [&](city to) {
            return to | -(static_cast<city>(to == other_links[0]) |
                          static_cast<city>(to == other_links[1]));
        };
        return {mask_if_common(own_links[0]), mask_if_common(own_links[1])};
    }

    bool has_unused_edges(city vertex) const {
        return (unused_edges_[vertex][0][0] & unused_edges_[vertex][0][1]) != no_index;
    }

    /// Starts the path at a random city that has unused edges. Returns false if there is none.
    bool restart_path(rng& random) {
        if (!path_.empty()) {
            path_indices_[path_.back()][0] = no_index;
            path_.clear();
        }
        while (!start_candidates_.empty()) {
            city& candidate = start_candidates_[random.below(start_candidates_.size())];
            if (has_unused_edges(candidate)) {
                path_indices_[candidate][0] = 0;
                path_.push_back(candidate);
                return true;
            }
            candidate = start_candidates_.back();
            start_candidates_.pop_back();
        }
        return false;
    }

    /// Removes a random unused edge at `from` of tour `parent_index`, and returns its other
    /// endpoint.
    city remove_random_edge(city from, std::size_t parent_index, rng& random) {
        index_pair& edges = unused_edges_[from][parent_index];
        std::size_t edge_index = random() & 1;
        edge_index ^= edges[edge_index] == no_index ? 1U : 0U;
        const city to = edges[edge_index];
        edges[edge_index] = no_index;
        index_pair& reverse_edges = unused_edges_[to][parent_index];
        reverse_edges[reverse_edges[0] == from ? 0 : 1] = no_index;
        return to;
    }

    /// Moves the suffix of the path from index `first` to `cycle_`.
    std::span<const city> pop_cycle(std::size_t first) {
        cycle_.assign(path_.data() + first, path_.data() + path_.size());
        if (first % 2 == 1) {
            std::rotate(cycle_.begin(), cycle_.begin() + 1, cycle_.end());
        }
        for (; path_.size() > first + 1; path_.pop_back()) {
            path_indices_[path_.back()][(path_.size() - 1) % 2] = no_index;
        }
        return cycle_;
    }

    std::vector<std::array<index_pair, 2>> unused_edges_;  // indexed by city, then by tour
    std::vector<city> start_candidates_;
    std::vector<city> path_;
    std::vector<index_pair> path_indices_;  // per city: its even and its odd index in `path_`
    std::vector<city> cycle_;
};

}  // namespace antiphase::detail
