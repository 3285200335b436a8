#pragma once

#include "formats/text_reader.hpp"

#include <antiphase/problems/tsp/travelling_salesman.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// A symmetric TSPLIB instance, with its cities sorted by number.
struct tsplib_file {
    antiphase::problems::travelling_salesman problem;
    std::string name;
    std::string distance_type;
    std::vector<std::int64_t> city_numbers;
    /// The coordinates that define the distances; empty for an explicit matrix.
    std::vector<antiphase::problems::point> coordinates;
    antiphase::problems::metric metric;
    /// Display coordinates, with x to the right and y up; empty if the file has none.
    std::vector<antiphase::problems::point> display;
};

tsplib_file read_tsplib(text_reader& text);

/// Whether a line that starts with `token` identifies the file as TSPLIB.
bool is_tsplib_keyword(std::string_view token);

}  // namespace lab
