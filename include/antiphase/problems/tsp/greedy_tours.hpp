#pragma once

#include <antiphase/problems/tsp/neighbour_lists.hpp>
#include <antiphase/spaces/permutations.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

/// The randomised nearest-neighbour heuristic: from a random city, it repeatedly moves to the
/// nearest unvisited city, skipping each candidate with probability `skip_probability`.
class nearest_neighbour_builder {
    using city = problems::city;
    using neighbour = problems::neighbour_lists::neighbour;
    using sort_key = std::pair<double, city>;

public:
    explicit nearest_neighbour_builder(const problems::neighbour_lists& neighbours)
        : neighbours_{&neighbours} {}

    void build_tour(std::span<city> tour, rng& random) {
        unvisited_.resize(tour.size());
        std::ranges::iota(unvisited_, 0U);
        indices_ = unvisited_;
        search_origins_.assign(tour.size(), no_index);
        for (std::size_t i = 0; i < tour.size(); ++i) {
            tour[i] = i == 0 ? static_cast<city>(random.below(tour.size()))
                             : select_next_city(tour[i - 1], random);
            mark_visited(tour[i]);
        }
    }

private:
    static constexpr city no_index = UINT32_MAX;
    static constexpr double skip_probability = 0.1;

    /// Uses only the first `nearest_count` list entries, since later ones may be in other clusters.
    city select_next_city(city from, rng& random) {
        const neighbour* selected = nullptr;
        const std::span<const neighbour> list = (*neighbours_)[from];
        for (const neighbour& candidate :
             list.first(std::min(list.size(), problems::neighbour_lists::nearest_count))) {
            if (!is_visited(candidate.other)) {
                selected = &candidate;
                if (!random.chance(skip_probability)) {
                    break;
                }
            }
        }
        return selected != nullptr ? selected->other : search_neighbour_graph(from);
    }

    /// Best-first search of the neighbour graph for an unvisited city. It falls back to a linear
    /// scan once that is cheaper.
    city search_neighbour_graph(city from) {
        const auto is_farther = [](const sort_key& a, const sort_key& b) { return b < a; };
        heap_.assign(1, {0, from});
        search_origins_[from] = from;
        for (std::size_t remaining_steps = unvisited_.size() / 64;
             remaining_steps > 0 && !heap_.empty(); --remaining_steps) {
            std::pop_heap(heap_.begin(), heap_.end(), is_farther);
            const city current = heap_.back().second;
            heap_.pop_back();
            if (!is_visited(current)) {
                return current;
            }
            for (const neighbour& candidate : (*neighbours_)[current]) {
                if (std::exchange(search_origins_[candidate.other], from) != from) {
                    heap_.push_back(make_sort_key(from, candidate.other));
                    std::push_heap(heap_.begin(), heap_.end(), is_farther);
                }
            }
        }
        return find_nearest_unvisited(from);
    }

    city find_nearest_unvisited(city from) const {
        sort_key min_key = make_sort_key(from, unvisited_.front());
        for (const city vertex : unvisited_) {
            min_key = std::min(min_key, make_sort_key(from, vertex));
        }
        return min_key.second;
    }

    /// Returns a sort key. For coordinates the squared distance suffices, and avoids sqrt and
    /// arcsine.
    sort_key make_sort_key(city from, city to) const {
        const std::span<const problems::point> points = neighbours_->problem().points();
        return {points.empty() ? static_cast<double>(neighbours_->distance(from, to))
                               : compute_squared_distance(points[from], points[to]),
                to};
    }

    bool is_visited(city vertex) const { return indices_[vertex] == no_index; }

    void mark_visited(city vertex) {
        const city index = indices_[vertex];
        unvisited_[index] = unvisited_.back();
        indices_[unvisited_.back()] = index;
        indices_[vertex] = no_index;
        unvisited_.pop_back();
    }

    const problems::neighbour_lists* neighbours_;
    std::vector<city> unvisited_;
    std::vector<city> indices_;  // the index of each city in `unvisited_`
    std::vector<city> search_origins_;
    std::vector<sort_key> heap_;
};

}  // namespace detail

namespace problems {

/// The space of permutations, initialised with randomised nearest-neighbour tours.
class greedy_tours : public permutations {
public:
    /// @param neighbours The neighbour lists of the instance.
    explicit greedy_tours(neighbour_lists neighbours)
        : permutations{neighbours.size()}, neighbours_{std::move(neighbours)} {}

    /// Constructs a randomised nearest-neighbour tour for each genome.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        detail::nearest_neighbour_builder builder{neighbours_};
        for (const std::span<city> tour : genomes) {
            builder.build_tour(tour, random);
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("first tours", "greedy");
        permutations::serialize(archive);
    }

private:
    neighbour_lists neighbours_;
};

}  // namespace problems
}  // namespace antiphase
