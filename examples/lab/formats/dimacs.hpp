#pragma once

#include "formats/text_reader.hpp"

#include <antiphase/problems/max_sat.hpp>

namespace lab {

/// Reads a formula in DIMACS CNF, or in WCNF with or without a `p` line.
antiphase::problems::max_sat read_dimacs(text_reader& text);

/// Whether the unread lines are weighted clauses. Consumes nothing.
bool has_wcnf_clauses(text_reader& text);

}  // namespace lab
