#pragma once

#include <antiphase/problems/tsp/linked_tour.hpp>
#include <antiphase/problems/tsp/neighbour_lists.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Merges the subtours of an EAX intermediate solution into one tour. It represents subtours as
/// segments of the parent permutation between the removed edges (Nagata and Kobayashi, 2013), so
/// the time is independent of the size of the largest subtour.
class subtour_merger {
    using city = problems::city;

public:
    void reserve(std::size_t city_count) {
        segments_.reserve(city_count);
        segment_by_endpoint_.resize(city_count);
        subtour_sizes_.reserve(city_count);
        members_.reserve(city_count);
        is_member_.resize(city_count);
    }

    /// Repeatedly merges the smallest subtour into another by the cheapest 2-exchange, until one
    /// remains. Returns the added length, or returns `max_cost` early once the added length reaches
    /// it.
    std::int64_t merge_subtours(linked_tour& tour, const problems::neighbour_lists& neighbours,
                                std::int64_t max_cost) {
        find_segments(tour);
        find_subtours(tour);
        std::int64_t total_cost = 0;
        for (std::size_t subtour_count = subtour_sizes_.size();
             subtour_count > 1 && total_cost < max_cost; --subtour_count) {
            const auto smallest = static_cast<std::uint32_t>(
                std::ranges::min_element(subtour_sizes_) - subtour_sizes_.begin());
            const two_exchange best = find_cheapest_exchange(tour, neighbours, smallest);
            tour.apply_change({best.a, best.a_link, best.b});
            tour.apply_change({best.b, best.b_link, best.a});
            tour.apply_change({best.a_link, best.a, best.b_link});
            tour.apply_change({best.b_link, best.b, best.a_link});
            total_cost += best.cost;
            relabel_subtour(smallest, find_subtour_at(tour.get_index(best.b)));
        }
        return std::min(total_cost, max_cost);
    }

private:
    static constexpr std::uint32_t no_index = UINT32_MAX;

    /// An index range of the parent permutation. The last segment may wrap around.
    struct segment {
        std::uint32_t first, size, subtour;
    };

    /// Replaces the edges (a, a_link) and (b, b_link) by (a, b) and (a_link, b_link).
    struct two_exchange {
        std::int64_t cost = INT64_MAX;
        city a = 0, a_link = 0, b = 0, b_link = 0;
    };

    static city get_city(const linked_tour& tour, std::size_t index) {
        const std::size_t city_count = tour.get_order().size();
        return tour.get_order()[index < city_count ? index : index - city_count];
    }

    void find_segments(const linked_tour& tour) {
        segments_.clear();
        for (const linked_tour::change& edge_change : tour.get_changes()) {
            if (get_city(tour, tour.get_index(edge_change.old_link) + 1) == edge_change.vertex) {
                segments_.push_back({tour.get_index(edge_change.vertex), 0, no_index});
            }
        }
        std::ranges::sort(segments_, {}, &segment::first);
        auto end = static_cast<std::uint32_t>(segments_.front().first + tour.get_order().size());
        for (auto i = static_cast<std::uint32_t>(segments_.size()); i-- > 0;) {
            segments_[i].size = end - segments_[i].first;
            segment_by_endpoint_[get_city(tour, end - 1)] = i;
            end = segments_[i].first;
            segment_by_endpoint_[get_city(tour, end)] = i;
        }
    }

    void find_subtours(const linked_tour& tour) {
        subtour_sizes_.clear();
        for (segment& first_segment : segments_) {
            if (first_segment.subtour != no_index) {
                continue;
            }
            std::uint32_t size = 0;
            city current = get_city(tour, first_segment.first);
            city previous = tour.get_links(current)[0];
            for (segment* cursor = &first_segment; cursor->subtour == no_index;
                 cursor = &segments_[segment_by_endpoint_[current]]) {
                cursor->subtour = static_cast<std::uint32_t>(subtour_sizes_.size());
                size += cursor->size;
                if (cursor->size > 1) {
                    const bool forward = current == get_city(tour, cursor->first);
                    previous = get_city(tour, cursor->first + (forward ? cursor->size - 2 : 1));
                    current = get_city(tour, cursor->first + (forward ? cursor->size - 1 : 0));
                }
                previous = std::exchange(current, tour.get_other_link(current, previous));
            }
            subtour_sizes_.push_back(size);
        }
    }

    two_exchange find_cheapest_exchange(const linked_tour& tour,
                                        const problems::neighbour_lists& neighbours,
                                        std::uint32_t subtour) {
        mark_members(tour, subtour);
        two_exchange best;
        for (const city a : members_) {
            for (const auto& [length, b] : neighbours[a]) {
                if (is_member_[b] == 0) {
                    evaluate_exchanges(tour, neighbours, a, b, length, best);
                }
            }
        }
        if (best.cost == INT64_MAX) {  // all listed neighbours are inside this subtour
            const auto b = static_cast<city>(std::find(is_member_.begin(), is_member_.end(), 0) -
                                             is_member_.begin());
            for (const city a : members_) {
                evaluate_exchanges(tour, neighbours, a, b, neighbours.distance(a, b), best);
            }
        }
        for (const city member : members_) {
            is_member_[member] = 0;
        }
        return best;
    }

    void mark_members(const linked_tour& tour, std::uint32_t subtour) {
        members_.clear();
        for (const segment& parent_segment : segments_) {
            for (std::size_t i = 0; parent_segment.subtour == subtour && i < parent_segment.size;
                 ++i) {
                members_.push_back(get_city(tour, parent_segment.first + i));
                is_member_[members_.back()] = 1;
            }
        }
    }

    static void evaluate_exchanges(const linked_tour& tour,
                                   const problems::neighbour_lists& neighbours, city a, city b,
                                   std::int64_t length, two_exchange& best) {
        for (const city a_link : tour.get_links(a)) {
            const std::int64_t partial_cost = length - neighbours.distance(a, a_link);
            for (const city b_link : tour.get_links(b)) {
                const std::int64_t cost = partial_cost + neighbours.distance(a_link, b_link) -
                                          neighbours.distance(b, b_link);
                if (cost < best.cost) {
                    best = {cost, a, a_link, b, b_link};
                }
            }
        }
    }

    std::uint32_t find_subtour_at(std::uint32_t index) const {
        const auto next_segment = std::partition_point(
            segments_.begin(), segments_.end(),
            [&](const segment& parent_segment) { return parent_segment.first <= index; });
        return (next_segment == segments_.begin() ? segments_.back() : *(next_segment - 1)).subtour;
    }

    void relabel_subtour(std::uint32_t subtour, std::uint32_t target) {
        for (segment& parent_segment : segments_) {
            parent_segment.subtour =
                parent_segment.subtour == subtour ? target : parent_segment.subtour;
        }
        subtour_sizes_[target] += std::exchange(subtour_sizes_[subtour], no_index);
    }

    std::vector<segment> segments_;
    std::vector<std::uint32_t> segment_by_endpoint_;
    std::vector<std::uint32_t> subtour_sizes_;  // `no_index` once a subtour is merged into another
    std::vector<city> members_;
    std::vector<std::uint8_t> is_member_;
};

}  // namespace antiphase::detail
