#pragma once

#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/trees/expression_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The largest subtree that may be put at some node.
struct subtree_limits {
    std::size_t max_size;
    std::size_t max_depth;

    bool allows(const tree_node& root) const {
        return root.size <= max_size && root.depth <= max_depth;
    }
};

/// Koza's two ways to sample a tree. `full` puts functions at every level above the depth limit.
/// `grow` does so at the root, and below it with probability 1/2.
enum class growth_method { full, grow };

/// Samples nodes and trees from a primitive set, which it shares.
class tree_sampler {
public:
    ANTIPHASE_COLD explicit tree_sampler(const primitive_set& primitives)
        : primitives_{std::make_shared<const primitive_set>(primitives)} {
        for (std::size_t arity = 0; arity <= max_arity; ++arity) {
            for (std::size_t symbol = 0; symbol < primitives.size(); ++symbol) {
                if (primitives[symbol].arity == arity) {
                    nodes_by_arity_.push_back(make_node(primitives, symbol));
                }
            }
            arity_offsets_[arity + 1] = nodes_by_arity_.size();
        }
        for (const tree_node& node : get_nodes(2, 2)) {
            add_symbol_ = primitives[node.symbol].name == "+" ? node.symbol : add_symbol_;
            multiply_symbol_ = primitives[node.symbol].name == "*" ? node.symbol : multiply_symbol_;
        }
    }

    const std::shared_ptr<const primitive_set>& get_primitives() const { return primitives_; }

    std::optional<std::uint16_t> get_add_symbol() const { return add_symbol_; }
    std::optional<std::uint16_t> get_multiply_symbol() const { return multiply_symbol_; }

    /// Returns a node for each primitive with an arity in [min_arity, arity_limit].
    std::span<const tree_node> get_nodes(std::size_t min_arity, std::size_t arity_limit) const {
        return {nodes_by_arity_.data() + arity_offsets_[min_arity],
                nodes_by_arity_.data() + arity_offsets_[std::min(arity_limit, max_arity) + 1]};
    }

    /// Returns a uniform element of `choices`, with a new value if it is the random constant.
    tree_node draw_node(std::span<const tree_node> choices, rng& random) const {
        tree_node node = choices[random.below(choices.size())];
        if (node.symbol == primitives_->get_constant_symbol()) {
            node.value_bits = std::bit_cast<std::uint64_t>(draw_constant(random));
        }
        return node;
    }

    double draw_constant(rng& random) const {
        const auto [low, high] = primitives_->get_constant_range();
        return random.between(low, high);
    }

    /// Appends a random tree in prefix order. The children of a node share its size limit: each
    /// gets an equal part of what its earlier siblings have left.
    ANTIPHASE_NOINLINE void append_tree(std::vector<tree_node>& nodes, subtree_limits limits,
                                        growth_method method, rng& random,
                                        bool is_root = true) const {
        const std::span functions = get_nodes(1, limits.max_size - 1);
        if (limits.max_depth == 0 || functions.empty() ||
            (method == growth_method::grow && !is_root && random.chance(0.5))) {
            return nodes.push_back(draw_node(get_nodes(0, 0), random));
        }
        const std::size_t root = nodes.size();
        nodes.push_back(draw_node(functions, random));
        for (std::size_t child_count = nodes[root].arity; child_count > 0; --child_count) {
            const std::size_t free_size = limits.max_size - (nodes.size() - root);
            append_tree(nodes, {free_size / child_count, limits.max_depth - 1}, method, random,
                        false);
        }
        measure_node(&nodes[root]);
    }

private:
    std::shared_ptr<const primitive_set> primitives_;
    std::vector<tree_node> nodes_by_arity_;
    std::size_t arity_offsets_[max_arity + 2]{};
    std::optional<std::uint16_t> add_symbol_;
    std::optional<std::uint16_t> multiply_symbol_;
};

}  // namespace antiphase::detail
