#pragma once

#include <antiphase/core/constraint_values.hpp>

#include <cstddef>
#include <span>

// With several objectives, `population::outcomes` has no columns for constraint values. An
// optimizer that sets `uses_constraints` receives them in its last strategy parameters: their
// number, and then the values.
namespace antiphase::detail {

inline constexpr std::size_t constraint_column_count = 33;

/// Stores the number 0 if `constraints` is null or has too many values.
inline void write_constraint_columns(std::span<double> parameters,
                                     const constraint_values* constraints) {
    if (parameters.size() >= constraint_column_count) {
        const std::span<double> columns = parameters.last(constraint_column_count);
        const std::size_t count = constraints != nullptr && constraints->size() < columns.size()
                                      ? constraints->size()
                                      : 0;
        columns[0] = static_cast<double>(count);
        for (std::size_t k = 0; k < count; ++k) {
            columns[1 + k] = (*constraints)[k];
        }
    }
}

inline std::span<const double> read_constraint_columns(std::span<const double> parameters) {
    const std::span<const double> columns = parameters.last(constraint_column_count);
    const bool is_valid = columns[0] >= 0 && columns[0] < constraint_column_count;
    return columns.subspan(1, is_valid ? static_cast<std::size_t>(columns[0]) : 0);
}

}  // namespace antiphase::detail
