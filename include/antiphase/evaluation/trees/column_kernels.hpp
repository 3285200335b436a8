#pragma once

#include <antiphase/detail/vector_math.hpp>
#include <antiphase/evaluation/trees/data_set.hpp>
#include <antiphase/spaces/trees/primitive_set.hpp>

#include <cstddef>
#include <cstdint>

// Loops over blocks of rows. Their results do not depend on the vector width.
namespace antiphase::detail {

/// Applies a built-in function to `Unroll` vectors at a time. `results` may be an argument.
template <lane_set L, std::size_t Unroll, primitive_kind Kind>
ANTIPHASE_INLINE inline void apply_to_columns(double* results, const double* left,
                                              const double* right, std::size_t row_count) {
    using math = vector_math<L>;
    using enum primitive_kind;
    std::size_t first = 0;
    do {
#pragma GCC unroll 4
        for (std::size_t k = 0; k < Unroll; ++k) {
            const std::size_t row = first + k * L::width;
            typename L::doubles x;
            load(x, left + row);
            if constexpr (Kind <= divide) {
                typename L::doubles y;
                load(y, right + row);
                x = Kind == add        ? x + y
                    : Kind == subtract ? x - y
                    : Kind == multiply ? x * y
                                       : x / y;
            } else if constexpr (Kind == square) {
                x *= x;
            } else if constexpr (Kind == sqrt) {
                math::apply_sqrt(x);
            } else if constexpr (Kind == abs) {
                math::apply_abs(x);
            } else if constexpr (Kind == exp) {
                math::apply_exp(x);
            } else if constexpr (Kind == log) {
                math::apply_log(x);
            } else if constexpr (Kind == tanh) {
                math::apply_tanh(x);
            } else {
                math::template apply_sine<Kind == cos>(x);
            }
            store(results + row, x);
        }
        first += Unroll * L::width;
    } while (first < row_count);
}

/// Applies the built-in function `kind` to at least `row_count` rows, and at most to the next
/// multiple of `Unroll` vectors. A unary function ignores `right`.
template <lane_set L, std::size_t Unroll>
ANTIPHASE_INLINE inline void apply_builtin(primitive_kind kind, double* results, const double* left,
                                           const double* right, std::size_t row_count) {
    using enum primitive_kind;
    switch (kind) {
        case add:
            return apply_to_columns<L, Unroll, add>(results, left, right, row_count);
        case subtract:
            return apply_to_columns<L, Unroll, subtract>(results, left, right, row_count);
        case multiply:
            return apply_to_columns<L, Unroll, multiply>(results, left, right, row_count);
        case divide:
            return apply_to_columns<L, 1, divide>(results, left, right, row_count);
        case square:
            return apply_to_columns<L, Unroll, square>(results, left, right, row_count);
        case sqrt:
            return apply_to_columns<L, 1, sqrt>(results, left, right, row_count);
        case abs:
            return apply_to_columns<L, 1, abs>(results, left, right, row_count);
        case exp:
            return apply_to_columns<L, 1, exp>(results, left, right, row_count);
        case log:
            return apply_to_columns<L, 1, log>(results, left, right, row_count);
        case sin:
            return apply_to_columns<L, 1, sin>(results, left, right, row_count);
        case cos:
            return apply_to_columns<L, 1, cos>(results, left, right, row_count);
        default:
            ANTIPHASE_ASSERT(kind == tanh);
            return apply_to_columns<L, 1, tanh>(results, left, right, row_count);
    }
}

/// A sum over rows. Row i is added to partial sum i % 16, whatever the vector width.
struct partial_sums {
    static constexpr std::size_t width = 16;

    double values[width]{};

    double compute_total() const {
        double total = 0;
        for (const double value : values) {
            total = rounded(total + value);
        }
        return total;
    }
};

/// Adds `left[i] * right[i]` to `sums` for each of `row_count` rows. Both columns are padded.
template <lane_set L>
ANTIPHASE_INLINE inline void accumulate_products(partial_sums& sums, const double* left,
                                                 const double* right, std::size_t row_count) {
    using doubles = typename L::doubles;
    using words = typename L::words;
    constexpr std::size_t vector_count = partial_sums::width / L::width;
    doubles totals[vector_count];
    doubles x;
    doubles y;
#pragma GCC unroll 8
    for (std::size_t k = 0; k < vector_count; ++k) {
        load(totals[k], sums.values + k * L::width);
    }
    std::size_t first = 0;
    for (; first + partial_sums::width <= row_count; first += partial_sums::width) {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < vector_count; ++k) {
            load(x, left + first + k * L::width);
            load(y, right + first + k * L::width);
            vector_math<L>::add_product(totals[k], x, y);
        }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < vector_count; ++k) {
        store(sums.values + k * L::width, totals[k]);
    }
    for (std::size_t row = first; row < row_count; row += L::width) {
        words indices;
        L::fill_word_indices(indices);
        const words is_row = -((indices + row - row_count) >> 63);
        load(x, left + row);
        load(y, right + row);
        vector_math<L>::multiply(x, y);
        load(y, sums.values + (row - first));
        vector_math<L>::add(y, (doubles)((words)x & is_row));
        store(sums.values + (row - first), y);
    }
}

}  // namespace antiphase::detail
