#pragma once

#include <antiphase/problems/tsp/travelling_salesman.hpp>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The array representation of a tour: a view of the permutation, modified in place, and its
/// inverse.
class array_tour {
    using city = problems::city;

public:
    void reserve(std::size_t city_count) { indices_.resize(city_count); }

    /// Selects the permutation to modify, and computes its inverse.
    void attach(std::span<city> order) {
        order_ = order;
        reserve(order.size());
        for (city i = 0; i < order.size(); ++i) {
            indices_[order[i]] = i;
        }
    }

    /// Returns the successor of `from` if `forward` is true, and otherwise its predecessor.
    city get_adjacent(city from, bool forward) const {
        return order_[forward ? get_next_index(indices_[from])
                              : get_previous_index(indices_[from])];
    }

    /// Returns whether `middle` is on the path from `first` to `last`, endpoints included.
    bool is_between(city first, city middle, city last, bool forward) const {
        const city start = forward ? first : last;
        return count_edges(start, middle) <= count_edges(start, forward ? last : first);
    }

    /// The 2-opt move: replaces the equally oriented edges (a, b) and (c, d) by (a, c) and (b, d).
    void apply_two_opt(city a, city b, city c, city d) {
        if (get_adjacent(a, true) != b) {
            std::swap(a, d);
            std::swap(b, c);
        }
        // Reversing either segment gives the same cycle, so the shorter one is reversed.
        const std::size_t segment_length = count_edges(b, c) + 1;
        if (2 * segment_length <= order_.size()) {
            reverse_segment(indices_[b], indices_[c], segment_length);
        } else {
            reverse_segment(indices_[d], indices_[a], order_.size() - segment_length);
        }
    }

private:
    std::size_t get_next_index(std::size_t i) const { return i + 1 == order_.size() ? 0 : i + 1; }
    std::size_t get_previous_index(std::size_t i) const { return (i == 0 ? order_.size() : i) - 1; }

    /// Returns the number of edges on the forward path from `from` to `to`.
    std::size_t count_edges(city from, city to) const {
        return indices_[to] + (indices_[to] < indices_[from] ? order_.size() : 0) - indices_[from];
    }

    void reverse_segment(std::size_t left, std::size_t right, std::size_t length) {
        for (; length > 1;
             length -= 2, left = get_next_index(left), right = get_previous_index(right)) {
            const city a = order_[left];
            const city b = order_[right];
            order_[left] = b;
            order_[right] = a;
            indices_[b] = static_cast<city>(left);
            indices_[a] = static_cast<city>(right);
        }
    }

    std::span<city> order_;
    std::vector<city> indices_;
};

}  // namespace antiphase::detail
