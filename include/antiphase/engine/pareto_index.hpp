#pragma once

#include <antiphase/core/objective_scale.hpp>
#include <antiphase/core/point_table.hpp>
#include <antiphase/detail/buffer.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// A set of mutually non-dominated points, all minimised and without NaN. It is a k-d tree whose
/// nodes have bounding boxes, as in the ND-Tree (Jaszkiewicz and Lust, 2018), so an update visits
/// only the nodes that can dominate the point or be dominated by it. A subtree that becomes
/// unbalanced is rebuilt. Each point has an identifier, which is reused after its removal.
template <point_rows Table = point_table>
class pareto_index {
public:
    std::size_t size() const { return nodes_.empty() ? 0 : nodes_[root].count; }
    std::size_t get_width() const { return points_.get_width(); }
    std::span<const double> get_point(slot id) const { return points_[id]; }
    /// The number of nodes that updates have visited, which measures their cost.
    std::uint64_t get_visit_count() const { return visit_count_; }

    /// Removes all points, and allocates for about `capacity` of `width` coordinates.
    void reset(std::size_t width, std::size_t capacity = 0) {
        const std::size_t node_capacity = capacity / 2;
        points_.reset(width);
        points_.reserve(capacity);
        boxes_.reset(4 * width);
        boxes_.reserve(node_capacity / 2);
        blocks_.reset(leaf_capacity * width);
        blocks_.reserve(node_capacity / 2);
        block_ids_.grow_to(leaf_capacity * node_capacity / 2);
        nodes_.clear();
        nodes_.reserve(node_capacity);
        for (std::vector<slot>* const list : {&free_ids_, &free_pairs_, &free_blocks_, &scratch_}) {
            list->clear();
            list->reserve(capacity);
        }
        nodes_.resize(2);
        boxes_.resize(1);
        build_subtree(root, root, {});
    }

    /// Returns false if a member dominates or equals `point`. Otherwise removes the members that
    /// `point` dominates, and returns true.
    bool remove_dominated(std::span<const double> point) {
        if (size() == 0) {
            return true;
        }
        // Children are pushed without a branch, the one on the side of `point` last.
        slot stack[max_depth + 2];
        stack[0] = root;
        for (std::size_t height = 1; height > 0;) {
            const slot index = stack[--height];
            const node& current = nodes_[index];
            ++visit_count_;
            if (!current.is_leaf()) {
                const unsigned mask = find_comparable_children(current.link, point);
                const slot side = point[current.axis] < current.split ? 0 : 1;
                stack[height] = current.link + (side ^ 1);
                height += mask >> (side ^ 1) & 1;
                stack[height] = current.link + side;
                height += mask >> side & 1;
            } else if (!update_leaf(index, point)) {
                return false;
            }
        }
        if (nodes_[root].is_stale) {
            refresh_subtree(root);
        }
        return true;
    }

    /// Adds a point for which `remove_dominated` has just returned true.
    /// @returns its identifier, which is less than the largest size that the set has had
    slot insert(std::span<const double> point) {
        const slot id = allocate_row(free_ids_, points_);
        std::ranges::copy(point, points_[id].begin());
        for (slot index = root;;) {
            node& current = nodes_[index];
            if (current.is_leaf() ? current.count == leaf_capacity : is_unbalanced(current)) {
                scratch_.assign(1, id);
                rebuild_subtree(index);
                return id;
            }
            double* const box = get_box(index);
            for (std::size_t k = 0; k < point.size(); ++k) {
                box[4 * k] = std::min(box[4 * k], point[k]);
                box[4 * k + 2] = std::max(box[4 * k + 2], point[k]);
            }
            if (current.is_leaf()) {
                store_in_block(current.link, current.count++, id);
                return id;
            }
            ++current.count;
            index = current.link + (point[current.axis] < current.split ? 0 : 1);
        }
    }

    /// Returns the identifiers of the members, in lexicographic order of their points.
    std::vector<slot> list_sorted() const {
        std::vector<std::pair<double, slot>> entries;
        entries.reserve(size());
        for (const node& current : nodes_) {
            for (slot i = 0; current.is_leaf() && i < current.count; ++i) {
                const slot id = block_ids_[current.link * leaf_capacity + i];
                entries.emplace_back(points_[id][0], id);
            }
        }
        std::sort(entries.begin(), entries.end(), [&](const auto& a, const auto& b) {
            return a.first != b.first
                       ? a.first < b.first
                       : std::ranges::lexicographical_compare(points_[a.second], points_[b.second]);
        });
        std::vector<slot> ids;
        ids.reserve(size());
        for (const auto& entry : entries) {
            ids.push_back(entry.second);
        }
        return ids;
    }

    /// Returns the points of `ids`.
    Table gather_points(std::span<const slot> ids) const {
        Table table{get_width()};
        table.reserve(ids.size());
        for (const slot id : ids) {
            table.append(points_[id]);
        }
        return table;
    }

private:
    static constexpr slot root = 0;
    static constexpr std::size_t leaf_capacity = 16;
    static constexpr slot no_axis = UINT32_MAX;
    // A leaf is split only while no ancestor is unbalanced, which bounds the depth.
    static constexpr std::size_t max_depth = 128;
    using lanes [[gnu::vector_size(16)]] = double;

    struct node {
        slot count = 0;  // of the points in the subtree; 0 in an unused node
        slot axis = no_axis;
        slot link = 0;  // the block of a leaf, or the first of two adjacent children
        slot parent = root;
        double split = 0;
        bool is_stale = false;  // the subtree has lost points since its box was fitted

        bool is_leaf() const { return axis == no_axis; }
    };

    static slot allocate_row(std::vector<slot>& free_list, Table& table) {
        if (free_list.empty()) {
            table.resize(table.size() + 1);
            return static_cast<slot>(table.size() - 1);
        }
        const slot index = free_list.back();
        free_list.pop_back();
        return index;
    }

    bool is_unbalanced(const node& parent) const {
        const std::size_t larger =
            std::max(nodes_[parent.link].count, nodes_[parent.link + 1].count);
        return larger > std::size_t{parent.count} * 3 / 4 + 3;
    }

    /// The minimum of coordinate k is element 4 k, and its maximum is element 4 k + 2. The elements
    /// between them are those of the sibling.
    double* get_box(slot index) { return boxes_[index / 2].data() + index % 2; }

    /// Recomputes the box of a node from its points or its children. That of an empty node is
    /// inverted, so that it neither matches a point nor extends another box.
    void fit_box(slot index) {
        constexpr double max_value = 0x1.fffffffffffffp1023;
        const node& current = nodes_[index];
        double* const box = get_box(index);
        for (std::size_t k = 0; k < get_width(); ++k) {
            double low = max_value;
            double high = -max_value;
            if (current.is_leaf()) {
                for (const double value :
                     blocks_[current.link].subspan(k * leaf_capacity, current.count)) {
                    low = std::min(low, value);
                    high = std::max(high, value);
                }
            } else {
                const double* const children = get_box(current.link) + 4 * k;
                low = std::min(children[0], children[1]);
                high = std::max(children[2], children[3]);
            }
            box[4 * k] = low;
            box[4 * k + 2] = high;
        }
    }

    void store_in_block(slot block, std::size_t position, slot id) {
        block_ids_[block * leaf_capacity + position] = id;
        for (std::size_t k = 0; k < get_width(); ++k) {
            blocks_[block][k * leaf_capacity + position] = points_[id][k];
        }
    }

    ANTIPHASE_INLINE static lanes load_lanes(const double* source) {
        lanes values;
        __builtin_memcpy(&values, source, sizeof values);
        return values;
    }

    /// Returns a bit for each of two siblings whose box admits a point comparable with `point`.
    ANTIPHASE_INLINE unsigned find_comparable_children(slot first,
                                                       std::span<const double> point) const {
        const double* box = boxes_[first / 2].data();
        auto is_below = lanes{} < lanes{};
        auto is_above = is_below;
        for (const double value : point) {
            is_below |= value < load_lanes(box);
            is_above |= value > load_lanes(box + 2);
            box += 4;
        }
        const auto is_comparable = ~(is_below & is_above);
        return static_cast<unsigned>((is_comparable[0] & 1) | (is_comparable[1] & 2));
    }

    /// Corrects the counts and boxes of the stale nodes, and merges subtrees with few points.
    void refresh_subtree(slot index) {
        if (!std::exchange(nodes_[index].is_stale, false)) {
            return;
        }
        if (!nodes_[index].is_leaf()) {
            const slot first = nodes_[index].link;
            refresh_subtree(first);
            refresh_subtree(first + 1);
            nodes_[index].count = nodes_[first].count + nodes_[first + 1].count;
            if (nodes_[index].count <= leaf_capacity / 2) {
                scratch_.clear();
                return rebuild_subtree(index);
            }
        }
        fit_box(index);
    }

    /// As `remove_dominated`, within one leaf.
    bool update_leaf(slot index, std::span<const double> point) {
        node& leaf = nodes_[index];
        const double* const block = blocks_[leaf.link].data();
        unsigned masks = 0;  // the dominated members, and from bit 16 the weakly dominating ones
        // Positions beyond the count hold stale values, which are compared and then ignored.
        for (std::size_t first = 0; first < leaf.count; first += 8) {
            using mask = decltype(lanes{} < lanes{});
            mask is_worse[4]{};
            mask is_better[4]{};
            for (std::size_t k = 0; k < point.size(); ++k) {
#pragma GCC unroll 4
                for (std::size_t j = 0; j < 4; ++j) {
                    const lanes members = load_lanes(block + k * leaf_capacity + first + 2 * j);
                    is_worse[j] |= point.data()[k] < members;
                    is_better[j] |= members < point.data()[k];
                }
            }
            mask bits{};
#pragma GCC unroll 4
            for (std::size_t j = 0; j < 4; ++j) {
                const mask bit{1 << 2 * j, 2 << 2 * j};
                bits |= (~is_better[j] & bit) | (~is_worse[j] & bit << 16);
            }
            masks |= static_cast<unsigned>(bits[0] | bits[1]) << first;
        }
        const unsigned member_mask = (1U << leaf.count) - 1;
        if ((masks >> 16 & member_mask) != 0) {
            return false;
        }
        if (const unsigned dominated_mask = masks & member_mask; dominated_mask != 0) {
            const slot* const ids = &block_ids_[leaf.link * leaf_capacity];
            for (std::size_t i = leaf.count; i-- > 0;) {
                if ((dominated_mask >> i & 1U) != 0) {
                    free_ids_.push_back(ids[i]);
                    store_in_block(leaf.link, i, ids[--leaf.count]);
                }
            }
            for (; !nodes_[index].is_stale; index = nodes_[index].parent) {
                nodes_[index].is_stale = true;
            }
        }
        return true;
    }

    /// Rebuilds a subtree from its points and those in `scratch_`.
    void rebuild_subtree(slot index) {
        const slot parent = nodes_[index].parent;
        release_subtree(index);
        build_subtree(index, parent, scratch_);
    }

    void release_subtree(slot index) {
        const node current = std::exchange(nodes_[index], node{});
        if (current.is_leaf()) {
            const slot* const ids = &block_ids_[current.link * leaf_capacity];
            scratch_.insert(scratch_.end(), ids, ids + current.count);
            free_blocks_.push_back(current.link);
        } else {
            release_subtree(current.link);
            release_subtree(current.link + 1);
            free_pairs_.push_back(current.link / 2);
        }
    }

    void build_subtree(slot index, slot parent, std::span<slot> ids) {
        const auto count = static_cast<slot>(ids.size());
        if (count <= leaf_capacity) {
            const slot block = allocate_row(free_blocks_, blocks_);
            block_ids_.grow_to(blocks_.size() * leaf_capacity);
            nodes_[index] = {count, no_axis, block, parent};
            for (std::size_t i = 0; i < count; ++i) {
                store_in_block(block, i, ids[i]);
            }
        } else {
            const auto [axis, half] = choose_split(ids);
            std::nth_element(ids.data(), ids.data() + half, ids.data() + count,
                             [&](slot a, slot b) { return points_[a][axis] < points_[b][axis]; });
            const slot children = 2 * allocate_row(free_pairs_, boxes_);
            nodes_.resize(2 * boxes_.size());
            nodes_[index] = {count, axis, children, parent, points_[ids[half]][axis]};
            build_subtree(children, index, ids.first(half));
            build_subtree(children + 1, index, ids.subspan(half));
        }
        fit_box(index);
    }

    /// Returns the axis on which a sample of `ids` varies most, relative to the extent of the whole
    /// set, and how many points go to the first child. Splitting near the mean cuts fewer clusters
    /// than splitting at the median. The choice affects only the speed.
    std::pair<slot, slot> choose_split(std::span<const slot> ids) {
        constexpr auto clamp_cost = objective_scale::clamp_cost;
        const auto count = static_cast<slot>(ids.size());
        if (get_width() <= 2) {
            return {0, count / 2};
        }
        const slot stride = 1 + count / 64;
        const slot sample_size = (count + stride - 1) / stride;
        slot axis = 0;
        double max_scatter = 0;
        double split = 0;
        for (slot k = 0; k < get_width(); ++k) {
            const double low = clamp_cost(get_box(root)[4 * k]);
            const double extent = std::max(clamp_cost(get_box(root)[4 * k + 2]) - low, 1e-290);
            double sum = 0;
            double squared_sum = 0;
            for (std::size_t i = 0; i < count; i += stride) {
                const double value =
                    std::clamp(clamp_cost(points_[ids[i]][k]) - low, 0.0, extent) / extent;
                sum += value;
                squared_sum += value * value;
            }
            if (const double scatter = squared_sum - sum * sum / sample_size;
                scatter > max_scatter) {
                max_scatter = scatter;
                axis = k;
                split = low + sum / sample_size * extent;
            }
        }
        const auto lower_count =
            std::ranges::count_if(ids, [&](slot id) { return points_[id][axis] < split; });
        return {axis, std::clamp(static_cast<slot>(lower_count), count / 3, count - count / 3)};
    }

    Table points_;  // by identifier
    std::vector<node> nodes_;
    Table boxes_;   // a row for each pair of siblings
    Table blocks_;  // the points of each leaf, by coordinate
    buffer<slot> block_ids_;
    std::vector<slot> free_ids_;
    std::vector<slot> free_pairs_;
    std::vector<slot> free_blocks_;
    std::vector<slot> scratch_;
    std::uint64_t visit_count_ = 0;
};

}  // namespace antiphase::detail
