#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/detail/flush_subnormals.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/evaluation/trees/tree_compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Inputs with the values that a tree should have on them.
class regression_data {
public:
    ANTIPHASE_COLD regression_data(data_set inputs, const std::vector<double>& targets)
        : inputs_{std::move(inputs)}, targets_{check_targets(targets, inputs_.get_row_count())} {
        constexpr double relative_tolerance = 1e-13;
        for (const double target : targets) {
            rounding_level_ += square(strict_double{target} * relative_tolerance);
        }
    }

    std::size_t get_row_count() const { return inputs_.get_row_count(); }

    /// Returns the mean squared error of `tree`. It is NaN if it is not finite, and 0 if it is
    /// within rounding error, so that no exact formula is better than another.
    ANTIPHASE_NOINLINE double compute_error(const expression_tree& tree) const {
        const subnormal_flush_guard guard;
        const compiler_lease compiler;
        const auto residual = add_residual(compiler, compiler->compile_tree(tree, inputs_, false));
        partial_sums sums;
        accumulate_blocks(compiler->program, {&residual, 1}, &sums);
        const strict_double sum = sums.compute_total();
        if (!is_finite(sum)) {
            return quiet_nan;
        }
        return sum <= rounding_level_ ? 0 : double{sum / get_row_count()};
    }

    /// Computes the upper triangle of [J r]^T [J r] in row-major order, where r is the residual
    /// (target minus tree) and J is the Jacobian of `tree` by the nodes `leaf_indices`.
    ANTIPHASE_NOINLINE void compute_normal_equations(const expression_tree& tree,
                                                     std::span<const std::size_t> leaf_indices,
                                                     buffer<column_program::operand>& columns,
                                                     buffer<partial_sums>& sums) const {
        const subnormal_flush_guard guard;
        const compiler_lease compiler;
        const std::size_t column_count = leaf_indices.size() + 1;
        const std::size_t sum_count = column_count * (column_count + 1) / 2;
        columns.grow_to(column_count);
        sums.grow_to(sum_count);
        std::fill_n(sums.data(), sum_count, partial_sums{});
        columns[column_count - 1] =
            add_residual(compiler, compiler->compile_tree(tree, inputs_, true));
        compiler->add_derivatives(tree, leaf_indices, columns.data());
        accumulate_blocks(compiler->program, {columns.data(), column_count}, sums.data());
    }

private:
    static data_set check_targets(const std::vector<double>& targets, std::size_t row_count) {
        if (targets.size() != row_count) {
            throw_error("targets has {} elements, but the data has {} rows", targets.size(),
                        row_count);
        }
        for (std::size_t row = 0; row < row_count; ++row) {
            // Squares of larger errors would overflow.
            if (is_nan(targets[row]) || std::abs(targets[row]) > 1e140) {
                throw_error("targets[{}] is {}, but must be in [-1e140, 1e140]", row, targets[row]);
            }
        }
        return {targets};
    }

    column_program::operand add_residual(const compiler_lease& compiler,
                                         column_program::operand prediction) const {
        return compiler->add_operation(primitive_kind::subtract, {targets_.get_column(0).data()},
                                       prediction);
    }

    /// Stops early once the first sum is not finite.
    static void accumulate_blocks(column_program& program,
                                  std::span<const column_program::operand> columns,
                                  partial_sums* sums) {
        for (std::size_t row = 0; row < program.get_row_count() && is_finite(sums->values[0]);
             row += column_program::block_size) {
            program.run_block(row);
            program.accumulate_gram_matrix(columns, sums, row);
        }
    }

    data_set inputs_;
    data_set targets_;
    strict_double rounding_level_;  // of the sum of squared errors
};

}  // namespace antiphase::detail
