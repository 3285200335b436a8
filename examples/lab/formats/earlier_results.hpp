#pragma once

#include "formats/output_terms.hpp"
#include "formats/text_reader.hpp"

#include <antiphase/spaces/parameters.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// The numbers of one run of a program.
struct program_scores {
    std::vector<double> objectives;
    std::vector<double> excesses;  ///< one for each constraint; above 0 is a violation
};

struct earlier_result {
    antiphase::parameter_set values;
    program_scores scores;
};

struct earlier_results {
    std::vector<earlier_result> rows;
    std::string summary;  ///< lines on what was used, and on what was skipped and why
};

/// Reads a CSV file with a column for each parameter, objective and constraint. A row that failed,
/// is incomplete or lies outside `space` is skipped. Throws `file_error` for a missing column, and
/// for a cell that should be a number and is not.
earlier_results read_earlier_results(const text_reader& text, const antiphase::parameters& space,
                                     std::span<const objective_term> objectives,
                                     std::span<const constraint_term> constraints,
                                     std::string_view decimal_mark = "");

}  // namespace lab
