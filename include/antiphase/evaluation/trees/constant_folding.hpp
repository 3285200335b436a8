#pragma once

#include <antiphase/evaluation/trees/evaluate_tree.hpp>

#include <cstddef>
#include <optional>
#include <span>

namespace antiphase::detail {

/// Replaces each function whose children are all constants by one random constant with its value,
/// if the tree's primitives include random constants. The values of the tree do not change.
ANTIPHASE_NOINLINE inline void fold_constants(expression_tree& tree) {
    const primitive_set& primitives = tree.get_primitives();
    const std::optional constant = primitives.get_constant_symbol();
    const auto is_constant = [&](const tree_node& node) {
        return node.symbol == constant ||
               primitives[node.symbol].kind == primitive_kind::named_constant;
    };
    const subnormal_flush_guard guard;
    for (std::size_t i = constant ? tree.size() : 0; i-- > 0;) {
        if (tree[i].depth == 1 &&
            std::ranges::all_of(tree.get_subtree(i).subspan(1), is_constant)) {
            if (const double value = evaluate_subtree(tree, i, {}); is_finite(value)) {
                const tree_node folded = make_node(primitives, *constant, value);
                tree.replace_subtree(i, {&folded, 1});
            }
        }
    }
}

}  // namespace antiphase::detail
