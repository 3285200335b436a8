#pragma once

#include "formats/format.hpp"
#include "formats/text_reader.hpp"
#include "solve/request.hpp"
#include "solve/solution_report.hpp"

// Each solver reads one problem type from `text` and optimizes it.
namespace lab {

solution_report solve_sat(text_reader& text, const solve_request& request);
solution_report solve_tour(text_reader& text, const solve_request& request);
solution_report solve_knapsack(text_reader& text, file_format format, const solve_request& request);

}  // namespace lab
