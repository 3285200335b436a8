#pragma once

#include "formats/text_reader.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lab {

/// The parts of each matrix row that a file stores.
struct matrix_layout {
    std::string_view name;
    bool lower_triangle;
    bool diagonal;
    bool upper_triangle;
};

// In a symmetric matrix, one triangle in column-major order equals the other in row-major order.
inline constexpr std::array<matrix_layout, 9> matrix_layouts{{
    {"FULL_MATRIX", true, true, true},
    {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},
    {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false},
    {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},
    {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
}};

/// Reads an EDGE_WEIGHT_SECTION, and returns the strict lower triangle in row-major order.
std::vector<std::uint32_t> read_matrix(text_reader& text, const matrix_layout& layout,
                                       std::size_t city_count);

}  // namespace lab
