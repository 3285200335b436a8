#pragma once

#include "formats/format.hpp"
#include "formats/text_reader.hpp"

#include <antiphase/problems/knapsack/knapsack.hpp>

#include <cstdint>

namespace lab {

/// One problem of a knapsack file.
struct knapsack_file {
    antiphase::problems::knapsack problem;
    double profit_scale;  ///< the power of ten that scales the file's profits to integers
    std::int64_t problem_count;
};

/// Validates the whole file, and returns the problem with the zero-based `index`. Optima and
/// solutions in the file are ignored.
knapsack_file read_knapsack(text_reader& text, file_format format, std::int64_t index);

}  // namespace lab
