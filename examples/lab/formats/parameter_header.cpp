#include "formats/parameter_header.hpp"

#include "formats/tokens.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>

namespace lab {
namespace {

column_role get_column_role(const std::string& title) {
    using enum column_role;
    static const std::map<std::string, column_role> by_title{{"NAME", name},
                                                             {"PARAMETER", name},
                                                             {"PARAM", name},
                                                             {"PARAMETER NAME", name},
                                                             {"TYPE", type},
                                                             {"PARAMETER TYPE", type},
                                                             {"", value},
                                                             {"STEP", step},
                                                             {"STEP SIZE", step},
                                                             {"STEP_SIZE", step},
                                                             {"IF", condition},
                                                             {"ACTIVE IF", condition},
                                                             {"ACTIVE_IF", condition},
                                                             {"CONDITION", condition}};
    // These may have a suffix, as in "lower bound", "max_value" and "option 3".
    static const std::map<std::string, column_role> by_first_word{
        {"LO", low},       {"LB", low},      {"HI", high},      {"UB", high},    {"LOW", low},
        {"LOWER", low},    {"MIN", low},     {"MINIMUM", low},  {"FROM", low},   {"HIGH", high},
        {"UPPER", high},   {"MAX", high},    {"MAXIMUM", high}, {"TO", high},    {"OPTIONS", list},
        {"CHOICES", list}, {"VALUES", list}, {"BOUNDS", list},  {"RANGE", list}, {"OPTION", value},
        {"CHOICE", value}, {"COLUMN", value}};
    const std::string key = to_upper(title);
    if (by_title.contains(key)) {
        return by_title.at(key);
    }
    const auto entry = by_first_word.find(key.substr(0, key.find_first_of(" _-/(0123456789")));
    return entry == by_first_word.end() ? ignored : entry->second;
}

std::optional<parameter_header> parse_header_with(std::string_view line, char separator) {
    using enum column_role;
    parameter_header header{separator, {}, {}};
    csv_reader{line, separator}.read_row(header.cells);
    if (header.cells.size() < 2 || parse_parameter_type(header.cells[1])) {
        return std::nullopt;
    }
    std::vector<column_role>& roles = header.roles;
    for (const std::string& title : header.cells) {
        // Spaces also split the titles "lower bound" and "bounds or options".
        if (separator != ' ' || (to_upper(title) != "BOUND" && to_upper(title) != "OR")) {
            roles.push_back(get_column_role(title));
        }
    }
    const auto count_role = [&](column_role role) { return std::ranges::count(roles, role); };
    if (count_role(name) == 0 && roles.size() > 1 && roles[1] == type) {
        roles[0] = name;
    }
    if (count_role(name) == 0 || count_role(type) == 0) {
        return std::nullopt;
    }
    if (std::max({count_role(name), count_role(type), count_role(low), count_role(high),
                  count_role(step), count_role(condition)}) > 1) {
        throw std::invalid_argument{
            "the header has two columns for the name, the type, one of the bounds, the step or the "
            "condition"};
    }
    // Without known titles for the values, they are the columns after the name and the type.
    if (count_role(low) + count_role(high) < 2 && count_role(list) == 0) {
        std::replace(roles.begin() + 2, roles.end(), ignored, value);
    }
    return header;
}

}  // namespace

std::optional<antiphase::parameter_type> parse_parameter_type(std::string_view text) {
    using enum antiphase::parameter_type;
    static const std::map<std::string, antiphase::parameter_type> types{
        {"REAL", real},
        {"FLOAT", real},
        {"LOG", log_real},
        {"LOG_REAL", log_real},
        {"INTEGER", integer},
        {"INT", integer},
        {"CHOICE", choice},
        {"BOOLEAN", boolean},
        {"BOOL", boolean},
        {"LOG_INTEGER", log_integer},
        {"LOG_INT", log_integer},
        {"LOG INTEGER", log_integer},
        {"LOG-INTEGER", log_integer}};
    const auto entry = types.find(to_upper(text));
    return entry == types.end() ? std::nullopt : std::optional{entry->second};
}

bool parameter_header::has_default_layout() const {
    using enum column_role;
    const auto high_column = std::ranges::find(roles, high);
    return separator != '|' && roles[0] == name && roles[1] == type &&
           !std::ranges::contains(roles, ignored) && !std::ranges::contains(roles, step) &&
           !std::ranges::contains(roles, condition) &&
           !std::ranges::contains(high_column, roles.end(), low);
}

std::optional<parameter_header> parse_parameter_header(std::string_view line) {
    for (const char separator : std::string{table_separators} + ' ') {
        if (auto header = parse_header_with(line, separator)) {
            return header;
        }
    }
    return std::nullopt;
}

}  // namespace lab
