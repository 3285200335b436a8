#pragma once

#include <antiphase/problems/tsp/travelling_salesman.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase::detail {

/// The adjacency representation of a parent tour, with an undo log of edge changes. While changes
/// are applied, it may consist of several subtours.
class linked_tour {
    using city = problems::city;

public:
    /// Replaces the edge (`vertex`, `old_link`) by (`vertex`, `new_link`), at `vertex` only.
    struct change {
        city vertex, old_link, new_link;
    };

    void reserve(std::size_t city_count) {
        links_.resize(city_count);
        indices_.resize(city_count);
        changes_.reserve(4 * city_count);
    }

    /// Builds the adjacency lists of the permutation `order`, which must outlive their use.
    void load(std::span<const city> order) {
        order_ = order;
        changes_.clear();
        city previous = order.back();
        for (city i = 0; i < order.size(); ++i) {
            const city current = order[i];
            links_[current] = {previous, order[i + 1 == order.size() ? 0 : i + 1]};
            indices_[current] = i;
            previous = current;
        }
    }

    /// Returns the parent permutation, which changes do not affect.
    std::span<const city> get_order() const { return order_; }

    /// Returns the index of `vertex` in the parent permutation.
    city get_index(city vertex) const { return indices_[vertex]; }

    /// Returns the two cities that are adjacent to `vertex`.
    const std::array<city, 2>& get_links(city vertex) const { return links_[vertex]; }

    /// Returns the city adjacent to `current` that is not `previous`.
    city get_other_link(city current, city previous) const {
        return links_[current][0] ^ links_[current][1] ^ previous;
    }

    void apply_change(const change& edge_change) {
        replace_link(edge_change.vertex, edge_change.old_link, edge_change.new_link);
        changes_.push_back(edge_change);
    }
    std::span<const change> get_changes() const { return changes_; }

    /// Undoes all changes since `load`.
    void roll_back() {
        for (; !changes_.empty(); changes_.pop_back()) {
            replace_link(changes_.back().vertex, changes_.back().new_link,
                         changes_.back().old_link);
        }
    }

    /// Writes the current tour as a permutation. Requires the links to form a single cycle.
    void write(std::span<city> child) const {
        city current = order_.front();
        city previous = links_[current][0];
        for (city& element : child) {
            element = current;
            current = get_other_link(current, previous);
            previous = element;
        }
    }

private:
    void replace_link(city vertex, city old_link, city new_link) {
        links_[vertex][links_[vertex][0] == old_link ? 0 : 1] = new_link;
    }

    std::span<const city> order_;
    std::vector<std::array<city, 2>> links_;
    std::vector<city> indices_;
    std::vector<change> changes_;
};

}  // namespace antiphase::detail
