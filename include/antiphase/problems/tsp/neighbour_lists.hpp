#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/problems/tsp/nearest_neighbour_search.hpp>
#include <antiphase/problems/tsp/travelling_salesman.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace antiphase::problems {

/// The candidate edges of each city for the TSP operators: its nearest neighbours, and its nearest
/// neighbour in each of several directions, which connect clusters. Copies share their data.
class neighbour_lists {
public:
    /// A list entry, ordered by distance and then by city.
    struct neighbour {
        std::int64_t distance;
        city other;

        bool operator==(const neighbour&) const = default;
        bool operator<(const neighbour& rhs) const {
            return distance != rhs.distance ? distance < rhs.distance : other < rhs.other;
        }
    };

    static constexpr std::size_t nearest_count = 8;
    static constexpr std::size_t max_direction_count = 6;
    static constexpr std::size_t max_list_size = nearest_count + max_direction_count;

    /// Builds the lists, with a k-d tree for coordinates and in O(n^2) time for a distance matrix.
    /// @param problem The instance.
    explicit neighbour_lists(const travelling_salesman& problem)
        : problem_{problem},
          lists_{std::make_shared<const adjacency_lists>(
              problem.points().empty() ? build_lists(detail::matrix_scanner{problem})
                                       : build_lists(detail::kd_tree{problem.points()}))} {}

    /// Returns the instance.
    const travelling_salesman& problem() const { return problem_; }

    /// Returns the number of cities.
    std::size_t size() const { return problem_.size(); }

    /// Equivalent to `problem().distance(a, b)`.
    ANTIPHASE_INLINE std::int64_t distance(city a, city b) const { return problem_.distance(a, b); }

    /// Returns the neighbours of a city in ascending order of distance.
    /// @param origin Less than `size()`.
    std::span<const neighbour> operator[](city origin) const {
        ANTIPHASE_ASSERT(origin < size());
        const neighbour* const entries = lists_->entries.data();
        return {entries + lists_->offsets[origin], entries + lists_->offsets[origin + 1]};
    }

    /// Validates the space that an operator is applied to.
    /// @param space The search space.
    /// @throws invalid_setting if its size differs from the number of cities.
    void check(const permutations& space) const {
        if (space.size() != size()) {
            detail::throw_error(
                "the space has {} items, but must have one for each of the {} cities", space.size(),
                size());
        }
    }

private:
    /// Compressed sparse rows: the list of city i is `entries[offsets[i]]` up to `offsets[i + 1]`.
    struct adjacency_lists {
        std::vector<neighbour> entries;
        std::vector<std::uint32_t> offsets{0};
    };

    template <std::move_constructible SearchIndex>
    adjacency_lists build_lists(SearchIndex search_index) const {
        adjacency_lists result;
        detail::nearest_query query;
        std::vector<neighbour> list;
        const auto append_nearest = [&](std::size_t result_count, bool exclude_coincident) {
            query.result_count = result_count;
            query.exclude_coincident = exclude_coincident;
            query.results.clear();
            search_index.run_query(query);
            for (const auto& entry : query.results) {
                list.push_back({distance(query.origin, entry.second), entry.second});
            }
            return !query.results.empty();
        };
        for (; query.origin < size(); ++query.origin) {
            list.clear();
            query.occluders.clear();
            append_nearest(nearest_count, false);
            while (query.occluders.size() < max_direction_count && append_nearest(1, true)) {
                query.occluders.push_back(list.back().other);
            }
            std::sort(list.begin(), list.end());
            result.entries.insert(result.entries.end(), list.begin(),
                                  std::unique(list.begin(), list.end()));
            result.offsets.push_back(static_cast<std::uint32_t>(result.entries.size()));
        }
        return result;
    }

    travelling_salesman problem_;
    std::shared_ptr<const adjacency_lists> lists_;
};

}  // namespace antiphase::problems
