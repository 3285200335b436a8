#include "formats/output_terms.hpp"

#include "formats/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lab {

std::string constraint_term::format_text() const {
    return fmt::format("{}{}{}", label, is_upper_bound ? "<=" : ">=", limit);
}

objective_term parse_objective(std::string_view text, antiphase::goal default_direction) {
    const std::size_t colon = std::min(text.rfind(':'), text.size());
    const std::string suffix =
        to_upper(trim_whitespace(text.substr(std::min(colon + 1, text.size()))));
    const bool is_min = suffix == "MIN" || suffix == "MINIMIZE" || suffix == "MINIMISE";
    const bool is_max = suffix == "MAX" || suffix == "MAXIMIZE" || suffix == "MAXIMISE";
    return {std::string{
                trim_whitespace(is_min || is_max || suffix.empty() ? text.substr(0, colon) : text)},
            is_min   ? antiphase::goal::minimize
            : is_max ? antiphase::goal::maximize
                     : default_direction};
}

std::optional<constraint_term> parse_constraint(std::string_view text) {
    const std::size_t index = std::min(text.find("<="), text.find(">="));
    if (index == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string label{trim_whitespace(text.substr(0, index))};
    const std::optional limit = parse_number(trim_whitespace(text.substr(index + 2)));
    if (label.empty() || !limit) {
        return std::nullopt;
    }
    return constraint_term{label, text[index] == '<', *limit};
}

}  // namespace lab
