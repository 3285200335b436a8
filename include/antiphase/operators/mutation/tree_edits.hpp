#pragma once

#include <antiphase/detail/strict_double.hpp>
#include <antiphase/spaces/trees/expression_trees.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// The random changes that the mutations of trees consist of. Each keeps a tree within the limits of
// its space, and returns false if it does not apply to that tree.
namespace antiphase::detail {

struct tree_edit_context {
    const expression_trees& space;
    expression_tree& tree;
    std::vector<tree_node>& scratch;  // empty
    rng& random;

    /// Returns the index of a uniform node among those for which `is_eligible(node)` holds.
    template <std::predicate<const tree_node&> IsEligible>
    std::optional<std::size_t> choose_node(IsEligible is_eligible) const {
        const std::span nodes = tree.get_subtree();
        std::size_t eligible_count = 0;
        for (const tree_node& node : nodes) {
            eligible_count += is_eligible(node) ? 1U : 0U;
        }
        if (eligible_count == 0) {
            return std::nullopt;
        }
        std::size_t end = 0;
        for (std::size_t remaining = 1 + random.below(eligible_count); remaining > 0; ++end) {
            remaining -= is_eligible(nodes[end]) ? 1U : 0U;
        }
        return end - 1;
    }

    void append_subtree(std::size_t index) const {
        const std::span subtree = tree.get_subtree(index);
        scratch.insert(scratch.end(), subtree.begin(), subtree.end());
    }

    /// Replaces the subtree at `index` by `scratch`, if that fits.
    bool try_replace_subtree(std::size_t index) const {
        const subtree_limits limits = space.get_subtree_limits(tree, index);
        if (scratch.size() > limits.max_size) {
            return false;
        }
        measure_nodes(scratch);
        if (scratch[0].depth > limits.max_depth) {
            return false;
        }
        tree.replace_subtree(index, scratch);
        return true;
    }
};

inline bool regrow_subtree(const tree_edit_context& edit) {
    constexpr std::size_t max_new_depth = 3;
    const std::size_t index = edit.random.below(edit.tree.size());
    subtree_limits limits = edit.space.get_subtree_limits(edit.tree, index);
    limits.max_depth = std::min(limits.max_depth, edit.random.below(max_new_depth + 1));
    edit.space.get_sampler().append_tree(edit.scratch, limits, growth_method::grow, edit.random);
    edit.tree.replace_subtree(index, edit.scratch);
    return true;
}

inline bool replace_primitive(const tree_edit_context& edit) {
    const tree_sampler& sampler = edit.space.get_sampler();
    const std::optional constant = edit.space.get_primitives().get_constant_symbol();
    const std::optional index = edit.choose_node([&](const tree_node& node) {
        return sampler.get_nodes(node.arity, node.arity).size() > 1 || node.symbol == constant;
    });
    if (!index) {
        return false;
    }
    const tree_node current = edit.tree[*index];
    std::span choices = sampler.get_nodes(current.arity, current.arity);
    const tree_node last = choices.back();
    // The last choice takes the position of the current primitive, unless that can be redrawn.
    const bool excludes_current = current.symbol != constant;
    tree_node node = choices[edit.random.below(choices.size() - (excludes_current ? 1 : 0))];
    node = excludes_current && node.symbol == current.symbol ? last : node;
    edit.tree.set_primitive(*index, node.symbol,
                            node.symbol == constant ? sampler.draw_constant(edit.random) : 0);
    return true;
}

inline bool hoist_subtree(const tree_edit_context& edit) {
    const std::optional index =
        edit.choose_node([](const tree_node& node) { return node.arity > 0; });
    if (index) {
        const std::size_t descendant_count = edit.tree[*index].size - 1U;
        const std::size_t descendant = *index + 1 + edit.random.below(descendant_count);
        edit.tree.replace_subtree(*index, edit.tree.get_subtree(descendant));
    }
    return index.has_value();
}

inline bool insert_function(const tree_edit_context& edit) {
    const tree_sampler& sampler = edit.space.get_sampler();
    const std::size_t max_size = std::max(edit.space.get_max_size(), edit.tree.size());
    const std::span functions = sampler.get_nodes(1, max_size - edit.tree.size());
    if (functions.empty()) {
        return false;
    }
    const std::size_t index = edit.random.below(edit.tree.size());
    const tree_node function = sampler.draw_node(functions, edit.random);
    const std::size_t kept_child = edit.random.below(function.arity);
    edit.scratch.push_back(function);
    for (std::size_t k = 0; k < function.arity; ++k) {
        if (k == kept_child) {
            edit.append_subtree(index);
        } else {
            edit.scratch.push_back(sampler.draw_node(sampler.get_nodes(0, 0), edit.random));
        }
    }
    return edit.try_replace_subtree(index);
}

inline bool perturb_constant(const tree_edit_context& edit) {
    constexpr double log_min_fraction = -13.8;  // of 1e-6
    constexpr double max_magnitude = 1e300;
    const primitive_set& primitives = edit.space.get_primitives();
    const std::optional constant = primitives.get_constant_symbol();
    const std::optional index =
        edit.choose_node([&](const tree_node& node) { return node.symbol == constant; });
    if (index) {
        const auto [low, high] = primitives.get_constant_range();
        const strict_double value = edit.tree[*index].get_value();
        // Half of the steps are relative, so a constant can reach any order of magnitude.
        const strict_double scale = edit.random.chance(0.5) && value != 0
                                        ? fmin(abs(value), strict_double{max_magnitude})
                                        : strict_double{high} - low;
        const strict_double fraction = portable::exp(log_min_fraction * edit.random.unit());
        const strict_double step = scale * fraction * edit.random.normal();
        edit.tree.set_primitive(*index, *constant,
                                clamp(value + step, -max_magnitude, max_magnitude));
    }
    return index.has_value();
}

/// Replaces a subtree `s` by `c * s` with c near 1, or by `s + c` or `s + c * t` with c near 0 and
/// a new subtree `t`. The tree's values barely change, and it gains a constant to refine.
inline bool insert_coefficient(const tree_edit_context& edit) {
    constexpr double initial_deviation = 0.01;
    const primitive_set& primitives = edit.space.get_primitives();
    const std::optional constant = primitives.get_constant_symbol();
    const std::optional add = edit.space.get_sampler().get_add_symbol();
    const std::optional multiply = edit.space.get_sampler().get_multiply_symbol();
    if (!constant || !add || !multiply) {
        return false;
    }
    // At the root, the new constant scales or shifts the whole model.
    const std::size_t index = edit.random.chance(0.25) ? 0 : edit.random.below(edit.tree.size());
    const strict_double offset = strict_double{initial_deviation} * edit.random.normal();
    const int form = edit.random.below(4);
    if (form == 0) {
        edit.scratch = {make_node(primitives, *multiply),
                        make_node(primitives, *constant, 1 + offset)};
        edit.append_subtree(index);
        return edit.try_replace_subtree(index);
    }
    edit.scratch.push_back(make_node(primitives, *add));
    edit.append_subtree(index);
    if (form > 1) {
        edit.scratch.push_back(make_node(primitives, *multiply));
    }
    edit.scratch.push_back(make_node(primitives, *constant, offset));
    if (form > 1) {
        edit.space.get_sampler().append_tree(edit.scratch, {max_tree_size, edit.random.below(3U)},
                                             growth_method::grow, edit.random);
    }
    return edit.try_replace_subtree(index);
}

/// Applies one of the other edits, chosen uniformly among those that apply.
inline bool apply_any_edit(const tree_edit_context& edit) {
    constexpr bool (*edits[])(const tree_edit_context&) = {regrow_subtree,   replace_primitive,
                                                           hoist_subtree,    insert_function,
                                                           perturb_constant, insert_coefficient};
    while (!edits[edit.random.below(std::size(edits))](edit)) {  // `regrow_subtree` always applies
        edit.scratch.clear();
    }
    return true;
}

}  // namespace antiphase::detail
