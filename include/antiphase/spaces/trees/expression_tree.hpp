#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/spaces/identity.hpp>
#include <antiphase/spaces/trees/primitive_set.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace antiphase {

/// One node of an `expression_tree`. It has no padding, so its bytes identify it.
struct tree_node {
    std::uint16_t symbol = 0;  ///< an index into the `primitive_set`
    std::uint16_t arity = 0;
    std::uint16_t size = 1;        ///< the node count of its subtree
    std::uint16_t depth = 0;       ///< of its subtree, in edges; 0 for a leaf
    std::uint64_t value_bits = 0;  ///< 0 unless it is a random constant

    /// Returns the value of a random constant.
    double get_value() const { return std::bit_cast<double>(value_bits); }

    bool operator==(const tree_node&) const = default;
};

namespace detail {

inline constexpr std::size_t max_tree_size = UINT16_MAX;
inline constexpr std::size_t max_tree_depth = 1000;  // bounds the recursion over a tree

/// Returns a node whose `size` and `depth` are not yet computed.
inline tree_node make_node(const primitive_set& primitives, std::size_t symbol, double value = 0) {
    return {static_cast<std::uint16_t>(symbol),
            static_cast<std::uint16_t>(primitives[symbol].arity), 1, 0,
            std::bit_cast<std::uint64_t>(value)};
}

/// Computes the `size` and `depth` of `*node` from its children, which follow it.
inline void measure_node(tree_node* node) {
    int size = 1;
    int depth = 0;
    for (int k = 0; k < node->arity; ++k) {
        depth = std::max(depth, node[size].depth + 1);
        size += node[size].size;
    }
    node->size = static_cast<std::uint16_t>(size);
    node->depth = static_cast<std::uint16_t>(depth);
}

/// Computes every `size` and `depth` of a tree in prefix order.
inline void measure_nodes(std::span<tree_node> nodes) {
    for (std::size_t i = nodes.size(); i-- > 0;) {
        measure_node(&nodes[i]);
    }
}

/// Returns why `nodes` is not one tree in prefix order, or null after computing every `size` and
/// `depth`.
ANTIPHASE_COLD inline const char* find_tree_defect(const primitive_set& primitives,
                                                   std::span<tree_node> nodes) {
    if (nodes.empty() || nodes.size() > max_tree_size) {
        return "a tree must have from 1 to 65535 nodes";
    }
    std::size_t missing_count = 1;
    for (const tree_node& node : nodes) {
        if (node.symbol >= primitives.size() || node.arity != primitives[node.symbol].arity) {
            return "a node of a tree has a symbol or an arity that is not in the primitive set";
        }
        if (node.symbol == primitives.get_constant_symbol() ? !is_finite(node.get_value())
                                                            : node.value_bits != 0) {
            return "the value of a node must be finite for a random constant, and otherwise 0";
        }
        if (missing_count == 0) {
            return "a tree has more nodes than its arities require";
        }
        missing_count = missing_count - 1 + node.arity;
    }
    if (missing_count > 0) {
        return "a tree has fewer nodes than its arities require";
    }
    measure_nodes(nodes);
    return nodes[0].depth > max_tree_depth ? "a tree must have a depth of at most 1000" : nullptr;
}

}  // namespace detail

/// A tree as a flat array of nodes in prefix order: the root has index 0, and a subtree is a
/// contiguous range. It shares ownership of its primitives, so it outlives its space. Every
/// `index` parameter must be less than `size()`.
class expression_tree {
public:
    /// @param primitives the set that the symbols refer to
    /// @param nodes in prefix order; their `size` and `depth` are computed here
    /// @throws invalid_setting unless they form exactly one tree
    ANTIPHASE_COLD expression_tree(std::shared_ptr<const primitive_set> primitives,
                                   std::vector<tree_node> nodes)
        : primitives_{std::move(primitives)}, nodes_{std::move(nodes)} {
        if (const char* const defect = detail::find_tree_defect(*primitives_, nodes_)) {
            detail::throw_error(defect);
        }
    }

    /// Returns the number of nodes.
    std::size_t size() const { return nodes_.size(); }

    /// Returns the number of edges on the longest path from the root.
    std::size_t get_depth() const { return nodes_[0].depth; }

    const tree_node& operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(index < size());
        return nodes_[index];
    }

    const primitive_set& get_primitives() const { return *primitives_; }

    /// Returns the primitive of one node.
    const primitive& get_primitive(std::size_t index) const {
        return (*primitives_)[(*this)[index].symbol];
    }

    /// Returns the nodes of the subtree whose root is `index`; by default, all nodes.
    std::span<const tree_node> get_subtree(std::size_t index = 0) const {
        return {nodes_.data() + index, (*this)[index].size};
    }

    /// Returns the index of a child of node `index`.
    /// @param child_number less than the arity of that node
    std::size_t get_child_index(std::size_t index, std::size_t child_number) const {
        ANTIPHASE_ASSERT(child_number < (*this)[index].arity);
        for (++index; child_number > 0; --child_number) {
            index += nodes_[index].size;
        }
        return index;
    }

    /// Returns the number of edges from the root to node `index`.
    std::size_t count_ancestors(std::size_t index) const {
        std::size_t ancestor_count = 0;
        for (std::size_t i = 0; i < index; ++i) {
            ancestor_count += i + nodes_[i].size > index ? 1U : 0U;
        }
        return ancestor_count;
    }

    /// Replaces the subtree at `index`.
    /// @param subtree from `get_subtree` of any tree with the same primitives, including this one
    /// @throws invalid_setting if the tree would exceed 65,535 nodes or a depth of 1,000
    ANTIPHASE_NOINLINE void replace_subtree(std::size_t index, std::span<const tree_node> subtree) {
        ANTIPHASE_ASSERT(!subtree.empty() && subtree[0].size == subtree.size());
        const std::size_t old_end = index + (*this)[index].size;
        const std::size_t new_end = index + subtree.size();
        const std::size_t tail_size = size() - old_end;
        if (new_end + tail_size > detail::max_tree_size ||
            (get_depth() + subtree[0].depth > detail::max_tree_depth &&
             count_ancestors(index) + subtree[0].depth > detail::max_tree_depth)) {
            detail::throw_error("replace_subtree would exceed 65535 nodes or a depth of 1000");
        }
        const std::size_t offset = std::bit_cast<std::uintptr_t>(subtree.data()) -
                                   std::bit_cast<std::uintptr_t>(nodes_.data());
        if (new_end <= old_end) {
            std::memmove(nodes_.data() + index, subtree.data(), subtree.size_bytes());
            std::memmove(nodes_.data() + new_end, nodes_.data() + old_end,
                         tail_size * sizeof(tree_node));
            nodes_.resize(new_end + tail_size);
        } else if (offset < size() * sizeof(tree_node)) {
            // Growth would overwrite or reallocate the source.
            return replace_subtree(index, std::vector(subtree.begin(), subtree.end()));
        } else {
            nodes_.resize(new_end + tail_size);
            std::memmove(nodes_.data() + new_end, nodes_.data() + old_end,
                         tail_size * sizeof(tree_node));
            std::memcpy(nodes_.data() + index, subtree.data(), subtree.size_bytes());
        }
        for (std::size_t i = index; i-- > 0;) {
            if (i + nodes_[i].size > index) {
                detail::measure_node(&nodes_[i]);
            }
        }
    }

    /// Changes the primitive of node `index`, and keeps its children.
    /// @param symbol a primitive of the same arity
    /// @param value of a random constant, and otherwise ignored
    /// @throws invalid_setting if there is no such primitive, or `value` is not finite
    void set_primitive(std::size_t index, std::size_t symbol, double value = 0) {
        if (symbol >= primitives_->size() || (*primitives_)[symbol].arity != (*this)[index].arity) {
            detail::throw_error("symbol is {}, but must be that of a primitive of arity {}", symbol,
                                std::size_t{nodes_[index].arity});
        }
        nodes_[index].value_bits =
            symbol == primitives_->get_constant_symbol()
                ? std::bit_cast<std::uint64_t>(detail::check_finite("a tree's constant", value))
                : 0;
        nodes_[index].symbol = static_cast<std::uint16_t>(symbol);
    }

    /// Compares the nodes, and so is meaningful only for trees with the same primitives.
    bool operator==(const expression_tree& other) const { return nodes_ == other.nodes_; }

    std::uint64_t hash() const {
        return detail::hash_bytes(nodes_.data(), size() * sizeof(tree_node));
    }

    void serialize(serializer auto& archive) {
        archive(nodes_);
        if (archive.loading()) {
            const char* const defect = detail::find_tree_defect(*primitives_, nodes_);
            archive.require(defect == nullptr, defect);
        }
    }

private:
    std::shared_ptr<const primitive_set> primitives_;
    std::vector<tree_node> nodes_;
};

/// `expression_tree::hash` is the library's 64-bit hash, so a cache stores no trees to compare.
template <>
constexpr bool detail::uses_custom_hash<expression_tree>() {
    return false;
}

}  // namespace antiphase
