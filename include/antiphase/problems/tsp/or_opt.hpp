#pragma once

#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/problems/tsp/array_tour.hpp>
#include <antiphase/problems/tsp/long_edge_neighbours.hpp>
#include <antiphase/problems/tsp/neighbour_lists.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::problems {

/// Iterated local search as a mutation. The search applies sequential 2-opt and 3-opt moves, which
/// include segment insertion (Or, 1976), with neighbour lists and don't-look bits. Each kick swaps
/// two adjacent segments and repeats the search, and is undone if the tour became longer. A tour
/// therefore never becomes longer.
class or_opt {
public:
    /// @param neighbours The neighbour lists of the instance.
    /// @param rate The probability that a tour is mutated, in [0, 1].
    /// @param kick_count The number of perturbations after the first local optimum, at least 0.
    /// @throws invalid_setting if `rate` or `kick_count` is outside its range.
    explicit or_opt(neighbour_lists neighbours, double rate = 1, count kick_count = 0)
        : neighbours_{std::move(neighbours)},
          rate_{detail::check_probability("or_opt rate", rate)},
          kick_count_{kick_count.checked("or_opt kick_count", 0)} {}

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("or_opt rate", rate_);
        archive.setting("kicks", kick_count_);
    }

    /// Allocates the working memory.
    /// @param space The search space.
    /// @throws invalid_setting if its size differs from the number of cities.
    void reserve(const permutations& space) {
        neighbours_.check(space);
        tour_.reserve(space.size());
        long_edges_.reserve(space.size());
        active_cities_.reserve(space.size());
        is_active_.resize(space.size());
        undo_log_.reserve(undo_log_capacity);
    }

    /// Improves each tour of a block with probability `rate`.
    /// @param space The search space.
    /// @param block The tours to modify in place.
    /// @param random The random number generator.
    /// @throws invalid_setting if the size of `space` differs from the number of cities.
    void mutate(const permutations& space, genome_range<permutations::store> block, rng& random) {
        reserve(space);
        for (const std::span<city> order : block) {
            if (order.size() > 3 && random.chance(rate_)) {
                improve_tour(order, random);
            }
        }
    }

private:
    static constexpr std::size_t max_kick_length = 50;
    static constexpr std::size_t max_kick_endpoints = 12;
    static constexpr std::size_t undo_log_capacity = 1024;

    /// A partial move, in the notation of Lin and Kernighan (1973).
    /// It removes (t1, t2) and (t3, t4) and adds (t2, t3), for a cumulative `gain`.
    /// `forward` is true if t2 is the successor of t1.
    struct partial_move {
        city t1, t2, t3, t4;
        bool forward;
        std::int64_t gain;
    };

    void improve_tour(std::span<city> order, rng& random) {
        tour_.attach(order);
        long_edges_.rebuild(neighbours_, order);
        for (const city vertex : order) {
            activate_cities({vertex});
        }
        random.shuffle(active_cities_);
        while (!active_cities_.empty()) {
            undo_log_.clear();
            run_local_search();
        }
        for (std::uint64_t i = 0; i < kick_count_; ++i) {
            undo_log_.clear();
            const std::int64_t length_increase = apply_kick(random);
            if (run_local_search() < length_increase) {
                roll_back();
            }
            // An interrupted search leaves active cities, which must not affect the next tour.
            for (; !active_cities_.empty(); active_cities_.pop_back()) {
                is_active_[active_cities_.back()] = 0;
            }
        }
    }

    /// Applies improving moves until no city is active or the undo log is full. Returns the gain.
    std::int64_t run_local_search() {
        std::int64_t total_gain = 0;
        while (!active_cities_.empty() && undo_log_.size() + 3 <= undo_log_capacity) {
            const city t1 = active_cities_.back();
            active_cities_.pop_back();
            is_active_[t1] = 0;
            const std::int64_t gain = improve_from(t1, true);
            total_gain += gain > 0 ? gain : improve_from(t1, false);
        }
        return total_gain;
    }

    /// Applies the first improving move that starts at `t1`. Returns its gain, or 0 if there is
    /// none.
    std::int64_t improve_from(city t1, bool forward) {
        const city t2 = tour_.get_adjacent(t1, forward);
        const std::int64_t removed_length = neighbours_.distance(t1, t2);
        for (const auto& [added_length, t3] : long_edges_.get_neighbours(neighbours_, t2)) {
            if (added_length >= removed_length) {
                break;
            }
            if (t3 == tour_.get_adjacent(t2, forward)) {
                continue;
            }
            for (const bool t4_follows_t3 : {false, true}) {
                const city t4 = tour_.get_adjacent(t3, t4_follows_t3 == forward);
                const partial_move move{
                    t1, t2,      t3,
                    t4, forward, removed_length - added_length + neighbours_.distance(t3, t4)};
                if (const auto gain =
                        t4_follows_t3 ? complete_subtour_move(move) : complete_path_move(move);
                    gain > 0) {
                    activate_cities({t4, t3, t2, t1});
                    return gain;
                }
            }
        }
        return 0;
    }

    /// Completes a move in which t4 precedes t3, which leaves a Hamiltonian path: by the edge (t4,
    /// t1), or after a second reversal. Returns the gain, or 0 if no completion improves the tour.
    std::int64_t complete_path_move(const partial_move& move) {
        const auto [t1, t2, t3, t4, forward, partial_gain] = move;
        if (const std::int64_t gain = partial_gain - neighbours_.distance(t4, t1); gain > 0) {
            apply_two_opt(t1, t2, t4, t3);
            return gain;
        }
        for (const auto& [added_length, t5] : long_edges_.get_neighbours(neighbours_, t4)) {
            if (added_length >= partial_gain) {
                break;
            }
            const city t6 =
                tour_.get_adjacent(t5, tour_.is_between(t2, t5, t4, forward) == forward);
            if (t5 == t1 || t5 == t3 || t6 == t4) {
                continue;
            }
            if (const std::int64_t gain =
                    partial_gain - added_length + compute_closing_gain(t1, t5, t6);
                gain > 0) {
                apply_two_opt(t1, t2, t4, t3);
                apply_two_opt(t1, t4, t6, t5);
                activate_cities({t5, t6});
                return gain;
            }
        }
        return 0;
    }

    /// Completes a move in which t4 follows t3, which makes t2..t3 a subtour that the third removed
    /// edge (t5, t6) must break. Returns the gain, or 0 if no completion improves the tour.
    std::int64_t complete_subtour_move(const partial_move& move) {
        const auto [t1, t2, t3, t4, forward, partial_gain] = move;
        for (const auto& [added_length, t5] : long_edges_.get_neighbours(neighbours_, t4)) {
            if (added_length >= partial_gain) {
                break;
            }
            if (t5 == t3 || !tour_.is_between(t2, t5, t3, forward)) {
                continue;
            }
            const city successor = tour_.get_adjacent(t5, forward);
            if (const std::int64_t gain =
                    partial_gain - added_length + compute_closing_gain(t1, t5, successor);
                gain > 0) {
                swap_segments(t1, t2, t5, successor, t3, t4);
                return gain;
            }
            if (t5 == t2) {
                continue;
            }
            const city predecessor = tour_.get_adjacent(t5, !forward);
            if (const std::int64_t gain =
                    partial_gain - added_length + compute_closing_gain(t1, t5, predecessor);
                gain > 0) {
                apply_two_opt(t1, t2, predecessor, t5);
                apply_two_opt(t2, t5, t3, t4);
                activate_cities({t5, predecessor});
                return gain;
            }
        }
        return 0;
    }

    std::int64_t compute_closing_gain(city t1, city t5, city t6) const {
        return neighbours_.distance(t5, t6) - neighbours_.distance(t6, t1);
    }

    /// Swaps two adjacent segments, and returns the increase in length. The segments span either a
    /// few cities or a few long edges.
    std::int64_t apply_kick(rng& random) {
        const bool spans_long_edges =
            long_edges_.get_endpoint_count() >= max_kick_endpoints && random.chance(0.25);
        const std::size_t max_segment_length = (neighbours_.size() - 2) / 2;
        const auto sample_segment_end = [&](city current) {
            std::size_t remaining_steps =
                spans_long_edges ? 1 + random.below(max_kick_endpoints)
                                 : random.below(std::min(max_kick_length, max_segment_length));
            for (std::size_t size = 1; remaining_steps > 0 && size < max_segment_length; ++size) {
                current = tour_.get_adjacent(current, true);
                remaining_steps -= !spans_long_edges || long_edges_.is_endpoint(current) ? 1U : 0U;
            }
            return current;
        };
        const city a =
            spans_long_edges
                ? long_edges_.get_endpoint(random.below(long_edges_.get_endpoint_count()))
                : static_cast<city>(random.below(neighbours_.size()));
        const city b = tour_.get_adjacent(a, true);
        const city c = sample_segment_end(b);
        const city d = tour_.get_adjacent(c, true);
        const city e = sample_segment_end(d);
        const city f = tour_.get_adjacent(e, true);
        swap_segments(a, b, c, d, e, f);
        return neighbours_.distance(a, d) + neighbours_.distance(e, b) +
               neighbours_.distance(c, f) - neighbours_.distance(a, b) -
               neighbours_.distance(c, d) - neighbours_.distance(e, f);
    }

    /// Changes the order a b..c d..e f to a d..e b..c f.
    void swap_segments(city a, city b, city c, city d, city e, city f) {
        apply_two_opt(a, b, e, f);
        apply_two_opt(a, e, d, c);
        apply_two_opt(e, c, b, f);
        activate_cities({a, b, c, d, e, f});
    }

    void apply_two_opt(city a, city b, city c, city d) {
        tour_.apply_two_opt(a, b, c, d);
        undo_log_.push_back({a, b, c, d});
    }

    void roll_back() {
        for (; !undo_log_.empty(); undo_log_.pop_back()) {
            const auto [a, b, c, d] = undo_log_.back();
            tour_.apply_two_opt(a, c, b, d);
        }
    }

    /// Clears the don't-look bits of `cities`.
    void activate_cities(std::initializer_list<city> cities) {
        for (const city vertex : cities) {
            if (std::exchange(is_active_[vertex], 1) == 0) {
                active_cities_.push_back(vertex);
            }
        }
    }

    neighbour_lists neighbours_;
    double rate_;
    std::uint64_t kick_count_;

    detail::array_tour tour_;
    detail::long_edge_neighbours long_edges_;
    std::vector<city> active_cities_;  // cities whose edges changed since their last search
    std::vector<std::uint8_t> is_active_;
    std::vector<std::array<city, 4>> undo_log_;
};

}  // namespace antiphase::problems
