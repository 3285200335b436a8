#pragma once

#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/problems/tsp/alternating_cycles.hpp>
#include <antiphase/problems/tsp/linked_tour.hpp>
#include <antiphase/problems/tsp/neighbour_lists.hpp>
#include <antiphase/problems/tsp/subtour_merger.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::problems {

/// Edge assembly crossover (EAX) with the single strategy, from Nagata and Kobayashi, "A powerful
/// genetic algorithm using edge assembly crossover for the traveling salesman problem" (2013). An
/// intermediate solution is a parent with the other parent's edges along one AB-cycle; its subtours
/// are then merged. Each child is the shortest such tour, and is never longer than its parent.
class edge_assembly {
public:
    /// @param neighbours The neighbour lists of the instance.
    /// @param max_cycle_count The maximum number of AB-cycles to evaluate per pair of parents.
    /// @throws invalid_setting unless `max_cycle_count` is an integer of at least 1.
    explicit edge_assembly(neighbour_lists neighbours, count max_cycle_count = 30)
        : neighbours_{std::move(neighbours)},
          max_cycle_count_{max_cycle_count.checked("edge_assembly max_cycle_count", 1)} {}

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("edge_assembly tries", max_cycle_count_);
    }

    /// Allocates the working memory.
    /// @param space The search space.
    /// @throws invalid_setting if its size differs from the number of cities.
    void reserve(const permutations& space) {
        neighbours_.check(space);
        cycles_.reserve(space.size());
        subtour_merger_.reserve(space.size());
        for (offspring_state& child : offspring_) {
            child.tour.reserve(space.size());
            child.best_changes.reserve(4 * space.size());
        }
    }

    /// Recombines a block of pairs.
    /// @param space The search space.
    /// @param block The parents, and the children to overwrite.
    /// @param rate The crossover probability per pair.
    /// @param random The random number generator.
    /// @throws invalid_setting if the size of `space` differs from the number of cities.
    void cross(const permutations& space, const matings<permutations::store>& block, double rate,
               rng& random) {
        reserve(space);
        detail::for_each_crossed_pair(block, rate, random, [&](std::size_t first) {
            for (std::size_t parent_index = 0; parent_index < 2; ++parent_index) {
                offspring_[parent_index].tour.load(block.parent(first + parent_index));
                offspring_[parent_index].best_changes.clear();
                offspring_[parent_index].gain = 0;
            }
            evaluate_cycles(random);
            offspring_[0].write(block.children[first]);
            offspring_[1].write(block.children[first + 1]);
        });
    }

private:
    struct offspring_state {
        detail::linked_tour tour;
        std::vector<detail::linked_tour::change> best_changes;
        std::int64_t gain = 0;

        void write(std::span<city> child) {
            if (best_changes.empty()) {
                std::ranges::copy(tour.get_order(), child.begin());
                return;
            }
            for (const auto& change : best_changes) {
                tour.apply_change(change);
            }
            tour.write(child);
        }
    };

    void evaluate_cycles(rng& random) {
        cycles_.reset(offspring_[0].tour, offspring_[1].tour);
        for (std::uint64_t i = 0; i < max_cycle_count_; ++i) {
            const std::span<const city> cycle = cycles_.extract_cycle(random);
            if (cycle.empty()) {
                return;
            }
            std::int64_t gain = 0;
            for (std::size_t k = 0; k < cycle.size(); k += 2) {
                gain += neighbours_.distance(cycle[k], cycle[k + 1]) -
                        neighbours_.distance(cycle[k], get_predecessor(cycle, k));
            }
            // The gain of an AB-cycle for parent B is minus its gain for parent A.
            evaluate_cycle(cycle, gain > 0 ? 0 : 1, gain > 0 ? gain : -gain);
        }
    }

    void evaluate_cycle(std::span<const city> cycle, std::size_t parent_index, std::int64_t gain) {
        offspring_state& child = offspring_[parent_index];
        if (gain <= child.gain) {  // merging subtours rarely increases the gain
            return;
        }
        for (std::size_t k = 0; k < cycle.size(); ++k) {
            const city predecessor = get_predecessor(cycle, k);
            const city successor = cycle[k + 1 == cycle.size() ? 0 : k + 1];
            const bool owns_next_edge = k % 2 == parent_index;
            child.tour.apply_change({cycle[k], owns_next_edge ? successor : predecessor,
                                     owns_next_edge ? predecessor : successor});
        }
        gain -= subtour_merger_.merge_subtours(child.tour, neighbours_, gain - child.gain);
        if (gain > child.gain) {
            child.gain = gain;
            child.best_changes.assign(child.tour.get_changes().begin(),
                                      child.tour.get_changes().end());
        }
        child.tour.roll_back();
    }

    static city get_predecessor(std::span<const city> cycle, std::size_t k) {
        return cycle[(k == 0 ? cycle.size() : k) - 1];
    }

    neighbour_lists neighbours_;
    std::uint64_t max_cycle_count_;

    std::array<offspring_state, 2> offspring_;
    detail::alternating_cycles cycles_;
    detail::subtour_merger subtour_merger_;
};

}  // namespace antiphase::problems
