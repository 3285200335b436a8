#include "formats/parameter_file.hpp"

#include "formats/localized_number.hpp"
#include "formats/parameter_condition.hpp"
#include "formats/parameter_rows.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace lab {
namespace {

using antiphase::parameter_type;

constexpr std::size_t max_parameter_count = 1000;
constexpr std::size_t max_option_count = 1000;

/// Parses bound `index`, 0 or 1, or the step for 2. A bound can show which of two notations the row
/// uses.
double parse_bound(const parameter_row& row, std::size_t index, std::string_view decimal_mark) {
    const auto parse_both = [&](const std::string& cell) {
        return std::pair{parse_localized_number(cell, decimal_mark == "," ? ',' : '.'),
                         parse_localized_number(cell, decimal_mark == "." ? '.' : ',')};
    };
    const std::string& cell = index == 2 ? row.step : row.values[index];
    const std::string description = fmt::format("the {} of {} is {}",
                                                index == 0   ? "lower bound"
                                                : index == 1 ? "upper bound"
                                                             : "step",
                                                quote_text(row.name), quote_text(cell));
    const auto [with_point, with_comma] = parse_both(cell);
    if (!with_point && !with_comma) {
        throw std::invalid_argument{description + ", which is not a number"};
    }
    if (!with_point || !with_comma || with_point == with_comma) {
        return with_point ? *with_point : *with_comma;
    }
    const auto [other_with_point, other_with_comma] = parse_both(row.values[index == 0 ? 1 : 0]);
    if (other_with_point.has_value() != other_with_comma.has_value()) {
        return other_with_point ? *with_point : *with_comma;
    }
    // With semicolons either mark is a decimal one, unless it looks like a round thousand.
    if (row.separator == ';' ? !cell.ends_with('0') : cell.contains('.')) {
        return cell.contains('.') ? *with_point : *with_comma;
    }
    throw std::invalid_argument{fmt::format(
        "{}, which is ambiguous: it may be {} or {}; specify --decimal . or --decimal ,",
        description, *with_point, *with_comma)};
}

antiphase::parameters add_numeric_parameter(const antiphase::parameters& space,
                                            const parameter_row& row,
                                            std::string_view decimal_mark) {
    if (row.values.size() != 2) {
        throw std::invalid_argument{
            fmt::format("{} has {} bounds, but must have a lower and an upper bound",
                        quote_text(row.name), row.values.size())};
    }
    const double low = parse_bound(row, 0, decimal_mark);
    const double high = parse_bound(row, 1, decimal_mark);
    if (row.type == parameter_type::real || row.type == parameter_type::log_real) {
        return row.type == parameter_type::real ? space.real(row.name, low, high)
                                                : space.log_real(row.name, low, high);
    }
    for (const double bound : {low, high}) {
        if (bound != std::floor(bound) || std::abs(bound) > 1e15) {
            throw std::invalid_argument{
                fmt::format("a bound of {} is {}, but must be an integer from -1e15 to 1e15",
                            quote_text(row.name), bound)};
        }
    }
    const auto integer_low = static_cast<std::int64_t>(low);
    const auto integer_high = static_cast<std::int64_t>(high);
    return row.type == parameter_type::integer
               ? space.integer(row.name, integer_low, integer_high)
               : space.log_integer(row.name, integer_low, integer_high);
}

/// Returns the labels that `term` selects. An unknown one is left for the library to report.
csv_row resolve_options(const antiphase::parameters& space, const condition_term& term) {
    csv_row labels;
    for (std::size_t i = 0; i < space.schema().size(); ++i) {
        labels = space.schema()[i].name == term.parent ? space.schema()[i].labels : labels;
    }
    csv_row options = term.options;
    for (std::string& option : options) {
        if (!std::ranges::contains(labels, option)) {
            const auto match = std::ranges::find(labels, to_upper(option), to_upper);
            if (match == labels.end()) {
                return {option};
            }
            option = *match;
        }
    }
    std::erase_if(labels, [&](const std::string& label) {
        return std::ranges::contains(options, label) == term.is_negated;
    });
    return labels;
}

/// Applies the step and the condition of `row` to the last parameter of `space`.
antiphase::parameters apply_clauses(antiphase::parameters space, const parameter_row& row,
                                    std::string_view decimal_mark) {
    if (!row.step.empty()) {
        const bool is_numeric =
            row.type != parameter_type::choice && row.type != parameter_type::boolean;
        space = space.step(is_numeric ? parse_bound(row, 2, decimal_mark) : 1);  // or it throws
    }
    for (const condition_term& term : parse_condition(row.condition)) {
        space = space.active_if(term.parent, resolve_options(space, term));
    }
    return space;
}

antiphase::parameters add_parameter(const antiphase::parameters& space, const parameter_row& row,
                                    std::string_view decimal_mark) {
    if (space.schema().size() == max_parameter_count || row.values.size() > max_option_count) {
        throw std::invalid_argument{
            fmt::format("the limits are {} parameters and {} options per choice",
                        max_parameter_count, max_option_count)};
    }
    if (row.type == parameter_type::choice) {
        return space.choice(row.name, row.values);
    }
    if (row.type != parameter_type::boolean) {
        return add_numeric_parameter(space, row, decimal_mark);
    }
    if (!row.values.empty()) {
        throw std::invalid_argument{fmt::format(
            "{} is a boolean, so it must have no bounds or options", quote_text(row.name))};
    }
    return space.boolean(row.name);
}

}  // namespace

antiphase::parameters read_parameters(const text_reader& text, std::string_view decimal_mark) {
    antiphase::parameters space;
    read_parameter_rows(text, [&](const parameter_row& row) {
        space = apply_clauses(add_parameter(space, row, decimal_mark), row, decimal_mark);
    });
    if (space.schema().size() == 0) {
        text.throw_error("the file has no parameter; expected lines such as: rate real 0 1");
    }
    return space;
}

std::string format_parameters(const antiphase::parameters& space) {
    constexpr const char* type_names[] = {"real",   "log",     "integer",
                                          "choice", "boolean", "log_integer"};
    std::string text;
    for (std::size_t i = 0; i < space.schema().size(); ++i) {
        const antiphase::parameter& parameter = space.schema()[i];
        text +=
            fmt::format("{} {}", parameter.name, type_names[std::to_underlying(parameter.type)]);
        if (parameter.type == parameter_type::choice) {
            for (const std::string& option : parameter.labels) {
                text += fmt::format(" {:?}", option);
            }
        } else if (parameter.type != parameter_type::boolean) {
            text += fmt::format(" {} {}", parameter.bounds.low, parameter.bounds.high);
        }
        text += parameter.step > 0 ? fmt::format(" step {}", parameter.step) : "";
        const char* keyword = "if";
        for (const auto& [parent_index, options] : parameter.conditions) {
            const antiphase::parameter& parent = space.schema()[parent_index];
            text += fmt::format(" {} {}", std::exchange(keyword, "and"), parent.name);
            char separator = '=';
            for (const double option : options) {
                text += fmt::format("{}{:?}", std::exchange(separator, '|'),
                                    parent.format_value(option));
            }
        }
        text += '\n';
    }
    return text;
}

}  // namespace lab
