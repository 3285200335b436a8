#pragma once

#include <antiphase/engine/result.hpp>
#include <antiphase/problems/max_sat.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lab {

/// The result of `lab solve`, in the units and numbering of the input file.
struct solution_report {
    std::string problem;  ///< a description of the instance
    double best;
    std::string best_description;  ///< the quantity that `best` measures
    std::vector<std::int64_t> solution;
    antiphase::run_record run;
    /// Set only for weighted MAX-SAT.
    std::optional<antiphase::problems::max_sat::violations> violations{};
};

void print_text(const solution_report& report, double seconds);
void print_json(const solution_report& report, double seconds);

}  // namespace lab
