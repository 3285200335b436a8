#pragma once

#include <antiphase/core/grade.hpp>

#include <optional>
#include <string>
#include <string_view>

// What `lab tune` optimises and constrains, by the labels in a program's output.
namespace lab {

struct objective_term {
    std::optional<std::string> label;  ///< absent for the score that ends the output
    antiphase::goal direction;
};

struct constraint_term {
    std::string label;
    bool is_upper_bound;
    double limit;

    /// Returns how far `amount` is beyond the limit; negative if it is within it.
    double compute_excess(double amount) const {
        return is_upper_bound ? amount - limit : limit - amount;
    }

    /// Returns the form that `parse_constraint` reads, which is the title of its column in a log.
    std::string format_text() const;
};

/// Parses `LABEL`, `LABEL:min` or `LABEL:max`.
objective_term parse_objective(std::string_view text, antiphase::goal default_direction);

/// Parses `LABEL<=NUMBER` or `LABEL>=NUMBER`.
std::optional<constraint_term> parse_constraint(std::string_view text);

}  // namespace lab
