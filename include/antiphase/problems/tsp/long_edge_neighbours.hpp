#pragma once

#include <antiphase/problems/tsp/neighbour_lists.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// Neighbour lists for one tour, in which each endpoint of a long edge also lists the nearest other
/// endpoints. Reordering clusters exchanges long edges, whose endpoints are not in each other's
/// static lists.
class long_edge_neighbours {
    using city = problems::city;
    using neighbour = problems::neighbour_lists::neighbour;

public:
    void reserve(std::size_t city_count) {
        list_indices_.resize(city_count, no_index);
        endpoints_.reserve(city_count);
        nearest_endpoints_.reserve(nearest_endpoint_count + 1);
        lists_.reserve(std::min(city_count, max_endpoint_count) * max_list_size);
        list_offsets_.reserve(max_endpoint_count + 1);
    }

    /// Finds the long edges of `tour`, and builds the lists of their endpoints.
    void rebuild(const problems::neighbour_lists& static_lists, std::span<const city> tour) {
        for (const neighbour& endpoint : endpoints_) {
            list_indices_[endpoint.other] = no_index;
        }
        find_endpoints(static_lists, tour);
        lists_.clear();
        list_offsets_.assign(1, 0);
        for (const neighbour& endpoint : endpoints_) {
            list_indices_[endpoint.other] = static_cast<std::uint32_t>(list_offsets_.size() - 1);
            add_list(static_lists, endpoint.other);
        }
    }

    std::size_t get_endpoint_count() const { return endpoints_.size(); }
    city get_endpoint(std::size_t i) const { return endpoints_[i].other; }
    bool is_endpoint(city vertex) const { return list_indices_[vertex] != no_index; }

    /// Returns the neighbours of `vertex` in ascending order of distance.
    std::span<const neighbour> get_neighbours(const problems::neighbour_lists& static_lists,
                                              city vertex) const {
        if (!is_endpoint(vertex)) {
            return static_lists[vertex];
        }
        return {lists_.data() + list_offsets_[list_indices_[vertex]],
                lists_.data() + list_offsets_[list_indices_[vertex] + 1]};
    }

private:
    static constexpr std::uint32_t no_index = UINT32_MAX;
    static constexpr std::size_t max_endpoint_count =
        1500;  // building the lists is quadratic in this
    static constexpr std::size_t nearest_endpoint_count = 12;
    static constexpr std::size_t max_list_size =
        nearest_endpoint_count + problems::neighbour_lists::max_list_size;

    /// An edge is long if it exceeds this multiple of the distance to a city's second neighbour.
    static constexpr std::int64_t long_edge_ratio = 4;

    void find_endpoints(const problems::neighbour_lists& static_lists, std::span<const city> tour) {
        endpoints_.clear();
        std::int64_t previous_length = static_lists.distance(tour.back(), tour.front());
        for (std::size_t i = 0; i < tour.size(); ++i) {
            const std::int64_t next_length =
                static_lists.distance(tour[i], tour[i + 1 < tour.size() ? i + 1 : 0]);
            if (std::max(previous_length, next_length) >
                long_edge_ratio * (static_lists[tour[i]][1].distance + 1)) {
                endpoints_.push_back({std::max(previous_length, next_length), tour[i]});
            }
            previous_length = next_length;
        }
        std::sort(endpoints_.rbegin(), endpoints_.rend());
        endpoints_.resize(std::min(endpoints_.size(), max_endpoint_count));
    }

    void add_list(const problems::neighbour_lists& static_lists, city from) {
        nearest_endpoints_.clear();
        for (const neighbour& endpoint : endpoints_) {
            if (endpoint.other == from) {
                continue;
            }
            const neighbour candidate{static_lists.distance(from, endpoint.other), endpoint.other};
            if (nearest_endpoints_.size() < nearest_endpoint_count ||
                candidate < nearest_endpoints_.back()) {
                nearest_endpoints_.insert(std::upper_bound(nearest_endpoints_.begin(),
                                                           nearest_endpoints_.end(), candidate),
                                          candidate);
                nearest_endpoints_.resize(
                    std::min(nearest_endpoints_.size(), nearest_endpoint_count));
            }
        }
        lists_.resize(list_offsets_.back() + max_list_size);
        const neighbour* const list_end = std::set_union(
            static_lists[from].begin(), static_lists[from].end(), nearest_endpoints_.begin(),
            nearest_endpoints_.end(), lists_.data() + list_offsets_.back());
        list_offsets_.push_back(static_cast<std::uint32_t>(list_end - lists_.data()));
    }

    std::vector<neighbour> endpoints_;  // `distance` is the length of the long edge
    std::vector<std::uint32_t> list_indices_;
    std::vector<neighbour> nearest_endpoints_;
    std::vector<neighbour> lists_;
    std::vector<std::uint32_t> list_offsets_;
};

}  // namespace antiphase::detail
