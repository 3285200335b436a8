#pragma once

#include "formats/text_reader.hpp"

namespace lab {

enum class file_format { dimacs, tsplib, plain_knapsack, pisinger_csv, or_library };

/// Detects the format from the first line that is specific to one, and rewinds `text`.
file_format detect_format(text_reader& text);

}  // namespace lab
