#include "formats/tsplib_matrix.hpp"

namespace lab {
namespace {

constexpr std::size_t max_matrix_cities = 10'000;

bool is_section_end(std::string_view token) {
    const std::string key = to_upper(token);
    return key == "EOF" || key.find("_SECTION") != std::string::npos;
}

}  // namespace

std::vector<std::uint32_t> read_matrix(text_reader& text, const matrix_layout& layout,
                                       std::size_t city_count) {
    if (city_count > max_matrix_cities) {
        text.throw_error("DIMENSION is {}, but must be at most {} with a matrix", city_count,
                         max_matrix_cities);
    }
    // Both grow as data is read, so a false DIMENSION cannot cause a large allocation.
    std::vector<std::uint32_t> lower_triangle;
    std::vector<std::uint32_t> upper_triangle;
    const auto get_transposed_entry = [&](std::size_t row, std::size_t column) {
        return upper_triangle[column * (2 * city_count - column - 1) / 2 + (row - column - 1)];
    };
    const auto read_entry = [&](std::size_t row) {
        const std::string_view token = text.read_token();
        if (token.empty() || (!has_numeric_prefix(token) && is_section_end(token))) {
            text.throw_error("the matrix ends in row {}, but as {} it must have {} rows", row + 1,
                             layout.name, city_count);
        }
        return token;
    };
    const auto read_distance = [&](std::size_t row) {
        return static_cast<std::uint32_t>(
            text.parse_integer(read_entry(row), "a distance", 0, UINT32_MAX));
    };

    for (std::size_t row = 0; row < city_count; ++row) {
        for (std::size_t column = 0; layout.lower_triangle && column < row; ++column) {
            lower_triangle.push_back(read_distance(row));
            if (layout.upper_triangle &&
                lower_triangle.back() != get_transposed_entry(row, column)) {
                text.throw_error(
                    "the distance from city {} to {} is {} and the reverse is {}, but the matrix "
                    "must be symmetric",
                    row + 1, column + 1, lower_triangle.back(), get_transposed_entry(row, column));
            }
        }
        if (layout.diagonal) {
            text.parse_real(read_entry(row), "an entry on the diagonal");
        }
        for (std::size_t column = row + 1; layout.upper_triangle && column < city_count; ++column) {
            upper_triangle.push_back(read_distance(row));
        }
    }
    if (has_numeric_prefix(text.peek_token())) {
        text.throw_error("the matrix has more numbers than {} has for {} cities", layout.name,
                         city_count);
    }
    for (std::size_t row = 0; !layout.lower_triangle && row < city_count; ++row) {
        for (std::size_t column = 0; column < row; ++column) {
            lower_triangle.push_back(get_transposed_entry(row, column));
        }
    }
    return lower_triangle;
}

}  // namespace lab
