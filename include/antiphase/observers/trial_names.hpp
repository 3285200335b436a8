#pragma once

#include <antiphase/detail/text_formatter.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace antiphase {

/// The titles of objectives and constraints in a CSV log and in a report.
struct trial_names {
    std::vector<std::string> objectives{};   ///< by default `objective`, or `objective_1` and so on
    std::vector<std::string> constraints{};  ///< by default `constraint_1` and so on

    std::string get_objective_name(std::size_t index, bool is_multi_objective) const {
        return index < objectives.size() ? objectives[index]
               : is_multi_objective      ? detail::format_text("objective_{}", index + 1)
                                         : "objective";
    }

    std::string get_constraint_name(std::size_t index) const {
        return index < constraints.size() ? constraints[index]
                                          : detail::format_text("constraint_{}", index + 1);
    }
};

}  // namespace antiphase
