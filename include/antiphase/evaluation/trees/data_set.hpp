#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace antiphase {
namespace detail {

/// Kernels process whole multiples of this many rows: four of the widest vectors.
inline constexpr std::size_t row_granularity = 32;

constexpr std::size_t pad_row_count(std::size_t row_count) {
    return (row_count + row_granularity - 1) / row_granularity * row_granularity;
}

}  // namespace detail

/// The values of the variables of expression trees, stored by column and aligned for vector loads.
/// It is immutable, and its copies share their memory.
class data_set {
public:
    /// @param columns one for each variable, in the order of the `primitive_set`
    /// @throws invalid_setting if there is no column or no row, the columns differ in length, or a
    /// value is not finite
    ANTIPHASE_COLD explicit data_set(const std::vector<std::vector<double>>& columns)
        : column_count_{count{columns.size()}.checked("the column count of a data_set", 1)},
          row_count_{count{columns[0].size()}.checked("the row count of a data_set", 1)} {
        detail::buffer<double> values{column_count_ * get_stride()};
        for (std::size_t column = 0; column < column_count_; ++column) {
            if (columns[column].size() != row_count_) {
                detail::throw_error("column {} of a data_set has {} rows, but column 0 has {}",
                                    column, columns[column].size(), row_count_);
            }
            for (std::size_t row = 0; row < row_count_; ++row) {
                if (!detail::is_finite(columns[column][row])) {
                    detail::throw_error(
                        "row {} of column {} of a data_set is {}, but must be a finite number", row,
                        column, columns[column][row]);
                }
            }
            std::ranges::copy(columns[column], values.data() + column * get_stride());
        }
        values_ = std::make_shared<const detail::buffer<double>>(std::move(values));
    }
    data_set(std::initializer_list<std::vector<double>> columns)
        : data_set(std::vector<std::vector<double>>(columns)) {}

    std::size_t get_row_count() const { return row_count_; }
    std::size_t get_column_count() const { return column_count_; }

    /// @param column less than `get_column_count()`
    std::span<const double> get_column(std::size_t column) const {
        ANTIPHASE_ASSERT(column < column_count_);
        return {values_->data() + column * get_stride(), row_count_};
    }

private:
    std::size_t get_stride() const { return detail::pad_row_count(row_count_); }

    std::size_t column_count_;
    std::size_t row_count_;
    std::shared_ptr<const detail::buffer<double>> values_;
};

}  // namespace antiphase
