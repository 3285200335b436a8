#pragma once

#include <antiphase/evaluation/trees/column_kernels.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace antiphase::detail {

/// A straight-line program whose every instruction processes a block of rows. Its registers hold
/// one block each, and stay in the first-level cache. It keeps its memory when it is cleared.
class column_program {
public:
    static constexpr std::size_t block_size = 128;

    /// A register, or a column of the data, which is read where it is stored.
    struct operand {
        const double* column = nullptr;  // null for a register
        std::size_t offset = 0;          // of a register

        bool operator==(const operand&) const = default;
    };

    /// Starts an empty program over `row_count` rows.
    void clear(std::size_t row_count) {
        row_count_ = row_count;
        register_size_ = std::min(block_size, pad_row_count(row_count));
        register_end_ = instruction_count_ = argument_count_ = 0;
    }

    operand add_register() {
        registers_.grow_to(register_end_ + register_size_);
        return {nullptr, std::exchange(register_end_, register_end_ + register_size_)};
    }

    /// Returns a register that holds `value` in every row.
    ANTIPHASE_NOINLINE operand add_constant(double value) {
        const operand constant = add_register();
        dispatch([rows = registers_.data() + constant.offset, size = register_size_,
                  bits = std::bit_cast<std::uint64_t>(value)]<lane_set L>(L) ANTIPHASE_INLINE {
            const typename L::words values = typename L::words{} + bits;
            for (std::size_t row = 0; row < size; row += L::width) {
                store(rows + row, values);
            }
        });
        return constant;
    }

    /// Appends `result = kind(left, right)` for a built-in function, and returns `result`.
    operand add_builtin(operand result, primitive_kind kind, operand left, operand right) {
        instructions_.grow_to(instruction_count_ + 1);
        instructions_[instruction_count_++] = {kind, result.offset, left, right};
        return result;
    }

    /// Appends `result = function(arguments...)`, and returns `result`.
    operand add_call(operand result, const primitive& function, const operand* arguments) {
        if (function.kind != primitive_kind::user_function) {
            return add_builtin(result, function.kind, arguments[0], arguments[function.arity - 1]);
        }
        add_builtin(result, function.kind, {nullptr, argument_count_}, {});
        instructions_[instruction_count_ - 1].function = &function;
        arguments_.grow_to(argument_count_ + function.arity);
        std::copy_n(arguments, function.arity, arguments_.data() + argument_count_);
        argument_count_ += function.arity;
        return result;
    }

    std::size_t get_row_count() const { return row_count_; }

    /// Returns the values of `source` in the block from `first_row`, which was the last to run.
    std::span<const double> get_block(operand source, std::size_t first_row) const {
        return {locate(source, registers_.data(), first_row),
                std::min(block_size, row_count_ - first_row)};
    }

    /// Executes the program on the block that starts at `first_row`.
    ANTIPHASE_NOINLINE void run_block(std::size_t first_row) {
        dispatch([this, first_row, first = instructions_.data(), size = instruction_count_,
                  registers = registers_.data(),
                  row_count = std::min(block_size, row_count_ - first_row)]<lane_set L>(
                     L) ANTIPHASE_INLINE {
            for (const instruction* step = first; step != first + size; ++step) {
                if (step->kind == primitive_kind::user_function) {
                    call_user_function(*step, first_row, row_count);
                } else {
                    apply_builtin<L, 4>(step->kind, registers + step->result_offset,
                                        locate(step->left, registers, first_row),
                                        locate(step->right, registers, first_row), row_count);
                }
            }
        });
    }

    /// Adds the block's part of the dot product of each pair (i, j >= i) of `columns` to `sums`,
    /// which is that triangle in row-major order.
    ANTIPHASE_NOINLINE void accumulate_gram_matrix(std::span<const operand> columns,
                                                   partial_sums* sums,
                                                   std::size_t first_row) const {
        dispatch([first = columns.data(), end = columns.data() + columns.size(), sums, first_row,
                  registers = registers_.data(),
                  row_count = std::min(block_size, row_count_ - first_row)]<lane_set L>(
                     L) ANTIPHASE_INLINE {
            partial_sums* sum = sums;
            for (const operand* left = first; left != end; ++left) {
                for (const operand* right = left; right != end; ++right) {
                    accumulate_products<L>(*sum++, locate(*left, registers, first_row),
                                           locate(*right, registers, first_row), row_count);
                }
            }
        });
    }

private:
    struct instruction {
        primitive_kind kind;
        std::size_t result_offset;
        operand left;  // for a user's function, `offset` is the index of its first argument
        operand right;
        const primitive* function = nullptr;
    };

    ANTIPHASE_INLINE static const double* locate(const operand& source, const double* registers,
                                                 std::size_t first_row) {
        return source.column != nullptr ? source.column + first_row : registers + source.offset;
    }

    ANTIPHASE_NOINLINE void call_user_function(const instruction& step, std::size_t first_row,
                                               std::size_t row_count) {
        const double* columns[max_arity];
        for (std::size_t k = 0; k < step.function->arity; ++k) {
            columns[k] = locate(arguments_[step.left.offset + k], registers_.data(), first_row);
        }
        const column_function& function = step.function->function;
        function.apply(function.state.get(), columns, registers_.data() + step.result_offset,
                       row_count);
    }

    buffer<instruction> instructions_;
    buffer<operand> arguments_;
    buffer<double> registers_;
    std::size_t row_count_ = 0;
    std::size_t register_size_ = 0;
    std::size_t register_end_ = 0;
    std::size_t instruction_count_ = 0;
    std::size_t argument_count_ = 0;
};

}  // namespace antiphase::detail
