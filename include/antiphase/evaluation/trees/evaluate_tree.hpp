#pragma once

#include <antiphase/detail/flush_subnormals.hpp>
#include <antiphase/evaluation/trees/tree_compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

// Numeric evaluation of expression trees. All overloads give the same bits, treat subnormal numbers
// as 0, and may be called from several threads. They throw `invalid_setting` if the data does not
// have one value for each variable, or if the tree has a primitive from `add_symbol`.
namespace antiphase {
namespace detail {

ANTIPHASE_NOINLINE inline double evaluate_subtree(const expression_tree& tree, std::size_t index,
                                                  std::span<const double> variables) {
    using narrowest = lanes<2>;
    const primitive& entry = tree.get_primitive(index);
    switch (entry.kind) {
        case primitive_kind::variable:
            return variables[entry.column];
        case primitive_kind::named_constant:
            return entry.value;
        case primitive_kind::random_constant:
            return tree[index].get_value();
        case primitive_kind::symbol:
            throw_undefined_symbol(entry);
        default:
            break;
    }
    double arguments[max_arity][narrowest::width];
    const double* columns[max_arity];
    for (std::size_t k = 0, child = index + 1; k < entry.arity; ++k, child += tree[child].size) {
        arguments[k][0] = arguments[k][1] = evaluate_subtree(tree, child, variables);
        columns[k] = arguments[k];
    }
    double results[narrowest::width];
    if (entry.kind == primitive_kind::user_function) {
        entry.function.apply(entry.function.state.get(), columns, results, 1);
    } else {
        apply_builtin<narrowest, 1>(entry.kind, results, arguments[0], arguments[entry.arity - 1],
                                    1);
    }
    return results[0];
}

}  // namespace detail

/// Evaluates a tree on every row, in vector batches. It allocates only when this thread has not yet
/// evaluated so large a tree.
/// @param results receives one value for each row
inline void evaluate_tree(const expression_tree& tree, const data_set& data,
                          std::span<double> results) {
    if (results.size() != data.get_row_count()) {
        detail::throw_error("results has {} elements, but the data has {} rows", results.size(),
                            data.get_row_count());
    }
    const detail::subnormal_flush_guard guard;
    const detail::compiler_lease compiler;
    const auto root = compiler->compile_tree(tree, data, false);
    for (std::size_t row = 0; row < results.size(); row += detail::column_program::block_size) {
        compiler->program.run_block(row);
        std::ranges::copy(compiler->program.get_block(root, row), results.data() + row);
    }
}

/// Returns the value of a tree on every row.
inline std::vector<double> evaluate_tree(const expression_tree& tree, const data_set& data) {
    std::vector<double> results(data.get_row_count());
    evaluate_tree(tree, data, results);
    return results;
}

/// Returns the value of a tree at one point, as a controller in a simulation needs.
/// @param variables the value of each variable
inline double evaluate_tree_at(const expression_tree& tree, std::span<const double> variables) {
    detail::check_variable_count(tree, variables.size());
    const detail::subnormal_flush_guard guard;
    return detail::evaluate_subtree(tree, 0, variables);
}

}  // namespace antiphase
