#pragma once

#include <antiphase/evaluation/trees/column_program.hpp>
#include <antiphase/spaces/trees/expression_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace antiphase::detail {

[[noreturn]] inline void throw_undefined_symbol(const primitive& entry) {
    throw_error(
        "\"{}\" is from add_symbol, so only your own interpreter can evaluate it; define it with "
        "add_function, add_constant or add_variables",
        entry.name);
}

inline void check_variable_count(const expression_tree& tree, std::size_t column_count) {
    if (tree.get_primitives().get_variable_count() != column_count) {
        throw_error("the primitive set has {} variables, but the data has {} columns",
                    tree.get_primitives().get_variable_count(), column_count);
    }
}

/// Translates a tree, and its derivatives by constants, into a `column_program`.
class tree_compiler {
public:
    using operand = column_program::operand;

    column_program program;

    /// Replaces `program` by one that computes `tree`, and returns its result.
    /// @param keeps_all_values gives each node a register of its own, as `add_derivatives` requires
    ANTIPHASE_NOINLINE operand compile_tree(const expression_tree& tree, const data_set& data,
                                            bool keeps_all_values) {
        check_variable_count(tree, data.get_column_count());
        program.clear(data.get_row_count());
        values_.grow_to(tree.size());
        stack_registers_.grow_to(tree.size());
        std::size_t register_count = 0;
        std::size_t live_count = 0;  // of the registers of the stack
        for (std::size_t i = tree.size(); i-- > 0;) {
            const primitive& entry = tree.get_primitive(i);
            if (entry.kind == primitive_kind::variable) {
                values_[i] = {data.get_column(entry.column).data()};
            } else if (entry.kind == primitive_kind::symbol) {
                throw_undefined_symbol(entry);
            } else if (entry.arity == 0) {
                values_[i] = program.add_constant(entry.kind == primitive_kind::named_constant
                                                      ? entry.value
                                                      : tree[i].get_value());
            } else {
                operand arguments[max_arity];
                for (std::size_t k = 0, child = i + 1; k < entry.arity; ++k) {
                    arguments[k] = values_[child];
                    live_count -= tree[child].arity > 0 && !keeps_all_values ? 1U : 0U;
                    child += tree[child].size;
                }
                if (live_count == register_count) {
                    stack_registers_[register_count++] = program.add_register();
                }
                values_[i] = program.add_call(stack_registers_[live_count++], entry, arguments);
            }
        }
        return values_[0];
    }

    /// Appends reverse-mode differentiation of the tree that was compiled last.
    /// @param leaf_indices ascending indices of nodes
    /// @param derivatives receives the derivative of the tree by each of those nodes
    ANTIPHASE_NOINLINE void add_derivatives(const expression_tree& tree,
                                            std::span<const std::size_t> leaf_indices,
                                            operand* derivatives) {
        adjoints_.grow_to(tree.size());
        adjoints_[0] = one_ = program.add_constant(1);
        const auto has_leaf = [&](std::size_t root) {
            const auto next = std::ranges::lower_bound(leaf_indices, root);
            return next != leaf_indices.end() && *next < root + tree[root].size;
        };
        for (std::size_t i = 0; i < tree.size(); ++i) {
            for (std::size_t k = 0, child = i + 1; k < tree[i].arity; ++k) {
                if (has_leaf(child)) {
                    adjoints_[child] = add_child_adjoint(tree, i, k);
                }
                child += tree[child].size;
            }
        }
        for (const std::size_t index : leaf_indices) {
            *derivatives++ = adjoints_[index];
        }
    }

    /// Appends a built-in function whose result has a new register.
    ANTIPHASE_NOINLINE operand add_operation(primitive_kind kind, operand left,
                                             operand right = {}) {
        return program.add_builtin(program.add_register(), kind, left, right);
    }

private:
    /// Returns the derivative of the tree by child `child_number` of node `index`.
    operand add_child_adjoint(const expression_tree& tree, std::size_t index,
                              std::size_t child_number) {
        using enum primitive_kind;
        const operand adjoint = adjoints_[index];
        const operand result = values_[index];
        const operand first = values_[index + 1];
        const operand last = values_[tree.get_child_index(index, tree[index].arity - 1U)];
        switch (tree.get_primitive(index).kind) {
            case add:
                return adjoint;
            case subtract:
                return child_number == 0 ? adjoint : add_negation(adjoint);
            case multiply:
                return add_product(adjoint, child_number == 0 ? last : first);
            case divide: {
                const operand quotient = add_operation(divide, adjoint, last);
                return child_number == 0 ? quotient : add_negation(add_product(quotient, result));
            }
            case square:
                return add_product(adjoint, add_operation(add, first, first));
            case sqrt:
                return add_operation(divide, adjoint,
                                     add_offset(add_operation(add, result, result), tiny));
            case abs:
                return add_product(adjoint, add_operation(divide, first, add_offset(result, tiny)));
            case exp:
                return add_product(adjoint, result);
            case log:
                return add_operation(divide, adjoint, first);
            case sin:
                return add_product(adjoint, add_operation(cos, first));
            case cos:
                return add_negation(add_product(adjoint, add_operation(sin, first)));
            case tanh:
                return add_product(adjoint,
                                   add_operation(subtract, one_, add_operation(square, result)));
            default:
                return add_product(adjoint, add_central_difference(tree, index, child_number));
        }
    }

    /// Returns a partial derivative of a user's function.
    operand add_central_difference(const expression_tree& tree, std::size_t index,
                                   std::size_t child_number) {
        using enum primitive_kind;
        constexpr double relative_step = 6e-6;  // the cube root of the machine epsilon
        constexpr double min_step = 1e-9;
        const primitive& function = tree.get_primitive(index);
        operand arguments[max_arity];
        for (std::size_t k = 0; k < function.arity; ++k) {
            arguments[k] = values_[tree.get_child_index(index, k)];
        }
        const operand center = arguments[child_number];
        const operand step = add_offset(
            add_product(add_operation(abs, center), program.add_constant(relative_step)), min_step);
        const auto add_shifted_call = [&](primitive_kind shift) {
            arguments[child_number] = add_operation(shift, center, step);
            return program.add_call(arguments[child_number], function, arguments);
        };
        const operand upper = add_shifted_call(add);
        const operand difference = add_operation(subtract, upper, add_shifted_call(subtract));
        return add_operation(divide, difference, add_operation(add, step, step));
    }

    operand add_product(operand left, operand right) {
        return left == one_ ? right : add_operation(primitive_kind::multiply, left, right);
    }

    operand add_negation(operand source) {
        return add_operation(primitive_kind::multiply, source, program.add_constant(-1));
    }

    operand add_offset(operand source, double offset) {
        return add_operation(primitive_kind::add, source, program.add_constant(offset));
    }

    // Keeps the derivatives of `abs` and `sqrt` finite at 0.
    static constexpr double tiny = 1e-100;

    buffer<operand> values_;    // of each node
    buffer<operand> adjoints_;  // the derivative of the tree by each node
    buffer<operand> stack_registers_;
    operand one_;
};

/// Takes this thread's `tree_compiler`, and returns it on destruction, so its memory is reused. A
/// user's function that evaluates another tree meanwhile gets a new one.
class compiler_lease {
public:
    compiler_lease() : compiler_{std::move(get_idle_compiler())} {
        if (!compiler_) {
            compiler_ = std::make_unique<tree_compiler>();
        }
    }
    compiler_lease(const compiler_lease&) = delete;
    compiler_lease& operator=(const compiler_lease&) = delete;
    ~compiler_lease() { get_idle_compiler() = std::move(compiler_); }

    tree_compiler* operator->() const { return compiler_.get(); }

private:
    static std::unique_ptr<tree_compiler>& get_idle_compiler() {
        thread_local std::unique_ptr<tree_compiler> compiler;
        return compiler;
    }

    std::unique_ptr<tree_compiler> compiler_;
};

}  // namespace antiphase::detail
