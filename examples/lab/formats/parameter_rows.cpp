#include "formats/parameter_rows.hpp"

#include "formats/localized_number.hpp"
#include "formats/parameter_header.hpp"
#include "formats/quoted_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

namespace lab {
namespace {

using antiphase::parameter_type;

constexpr std::size_t max_title_lines = 1000;

parameter_type require_parameter_type(std::string_view name, std::string_view type_name) {
    if (const std::optional type = parse_parameter_type(type_name)) {
        return *type;
    }
    throw std::invalid_argument{
        fmt::format("the type of {} is {}, but must be real, log, integer, log_integer, choice or "
                    "boolean; a comment starts with #",
                    quote_text(name), type_name.empty() ? "missing" : quote_text(type_name))};
}

[[noreturn]] void throw_ambiguous_option(std::string_view option) {
    throw std::invalid_argument{
        fmt::format("{} is ambiguous: it may be one option or several; use one kind of separator, "
                    "and quote an option that contains another",
                    quote_text(option))};
}

void check_parameter_name(std::string_view name) {
    const auto is_name_character = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
    };
    if (name.empty() || !std::ranges::all_of(name, is_name_character)) {
        throw std::invalid_argument{
            fmt::format("the parameter name is {}, but must consist of letters, digits, _, - and .",
                        quote_text(name))};
    }
}

bool allows_decimal_comma(const parameter_row& row) {
    return row.separator == ';' || row.separator == '\t';
}

/// Rejects the options of a line that mixes separators so that it has two readings.
void check_options(const parameter_row& row, std::string_view value_text,
                   bool is_type_followed_by_spaces) {
    const std::string masked = mask_quoted_text(trim_separators(value_text));
    const bool is_split_at_tabs_or_semicolons = masked.find_first_of(";\t") != std::string::npos;
    if (is_split_at_tabs_or_semicolons || masked.contains(',')) {
        for (const std::string& option : row.values) {
            const bool has_list_comma =
                option.contains(',') && !parse_localized_number(option, ',');
            const bool has_list_space =
                option.contains(" \"") || option.contains("\" ") ||
                (option.contains(' ') && is_type_followed_by_spaces && masked.contains('\t'));
            if ((has_list_comma || has_list_space) && !value_text.contains('"' + option + '"')) {
                throw_ambiguous_option(option);
            }
        }
    }
    if (is_split_at_tabs_or_semicolons) {
        return;
    }
    // All options are in one cell of a delimited row.
    const bool may_be_one_number =
        masked.contains(',') && allows_decimal_comma(row) && parse_localized_number(masked, ',');
    const bool may_be_one_text =
        !masked.contains(',') && (row.separator == ',' || row.separator == ';') &&
        (row.values.size() > 1 || (row.values.size() == 1 && row.values[0].contains(',')));
    if (may_be_one_number || may_be_one_text) {
        throw_ambiguous_option(trim_separators(value_text));
    }
}

/// For a line whose second token is not a type, reports a name that is missing or has spaces.
void check_name_cell(std::string_view line) {
    const csv_row cells = split_values(line, ";\t,");
    if (!cells.empty() && parse_parameter_type(cells[0])) {
        throw std::invalid_argument{"the parameter name is missing before the type"};
    }
    if (cells.size() > 1 && parse_parameter_type(cells[1])) {
        check_parameter_name(cells[0]);
    }
}

/// Returns what follows the keyword at the start of `clause`, without the quotes of a cell.
std::string read_clause(std::string_view clause, std::string_view keyword) {
    const auto unquote = [](std::string_view text) {
        text = trim_separators(text);
        return text.starts_with('"') ? split_values(text, "").at(0) : std::string{text};
    };
    const std::string argument = unquote(unquote(clause).substr(keyword.size()));
    return std::string{
        trim_separators(std::string_view{argument}.substr(argument.starts_with('=') ? 1 : 0))};
}

/// Moves the clauses `step SIZE` and `if CONDITION`, in either order, from `value_text` to `row`.
/// In a choice, `if` is an option unless a comparison or the name of a parameter follows it.
void extract_clauses(std::string_view& value_text, parameter_row& row,
                     const csv_row& earlier_names) {
    const bool has_step = row.type != parameter_type::choice && row.type != parameter_type::boolean;
    std::size_t step_index = has_step ? find_keyword(value_text, "STEP") : value_text.size();
    std::size_t if_index = find_keyword(value_text, "IF");
    // In `if step=a`, the word is the name of a parameter.
    if (step_index > if_index && step_index < value_text.size() &&
        !has_numeric_prefix(read_clause(value_text.substr(step_index), "STEP"))) {
        step_index = value_text.size();
    }
    const auto read_at = [&](std::size_t index, std::size_t other_index, std::string_view keyword) {
        if (index == value_text.size()) {
            return std::string{};
        }
        const std::size_t end = other_index > index ? other_index : value_text.size();
        std::string argument = read_clause(value_text.substr(index, end - index), keyword);
        if (argument.empty() && row.type != parameter_type::choice) {
            throw std::invalid_argument{fmt::format("nothing follows {} in the row of {}",
                                                    keyword == "IF" ? "if" : "step",
                                                    quote_text(row.name))};
        }
        return argument;
    };
    row.step = read_at(step_index, if_index, "STEP");
    row.condition = read_at(if_index, step_index, "IF");
    if (row.type == parameter_type::choice && !row.condition.contains('=') &&
        !std::ranges::contains(earlier_names, row.condition.substr(0, row.condition.find(' ')))) {
        row.condition.clear();
        if_index = value_text.size();
    }
    value_text = value_text.substr(0, std::min(step_index, if_index));
}

/// Parses a line of the form NAME TYPE VALUES, which may mix separators. If `has_list_column`, the
/// values may be in one quoted cell.
std::optional<parameter_row> parse_positional_row(std::string_view line, bool has_list_column,
                                                  const csv_row& earlier_names = {}) {
    const std::string_view comment = line.substr(find_comment(line));
    line.remove_suffix(comment.size());
    text_reader tokens{"", std::string{line}};
    const std::string name{tokens.read_token()};
    if (name.empty() || name.starts_with('#')) {
        return std::nullopt;
    }
    const std::string_view type_name = tokens.read_token();
    if (!parse_parameter_type(type_name)) {
        check_name_cell(line);
    }
    parameter_row row{name, require_parameter_type(name, type_name), {}, ' '};
    std::string_view value_text = tokens.read_rest_of_line();
    value_text.remove_prefix(value_text.starts_with('"') ? 1 : 0);  // closes a quoted type
    extract_clauses(value_text, row, earlier_names);
    const std::string_view gap =
        value_text.substr(0, value_text.find_first_not_of(field_separators));
    const std::string masked = mask_quoted_text(line.substr(0, line.find_last_not_of(" \t") + 1));
    row.separator = masked.contains(';')    ? ';'
                    : masked.contains('\t') ? '\t'
                    : gap.contains(',')     ? ','
                                            : ' ';

    const bool is_choice = row.type == parameter_type::choice;
    row.values = split_values(value_text, !is_choice && allows_decimal_comma(row) ? ";\t"
                                          : has_list_column                       ? ";\t,|"
                                                                                  : ";\t,");
    if (!is_choice) {
        if (row.separator == ' ') {  // a space does not group digits here
            for (const std::string& cell : std::exchange(row.values, {})) {
                row.values.append_range(split_values(cell, ""));
            }
        }
        std::erase(row.values, "");
    } else if (comment.size() > 1 && !std::string_view{" \t#"}.contains(comment[1])) {
        throw std::invalid_argument{fmt::format(
            "{} is ambiguous: quote it if it is an option, or put a space after # for a comment",
            quote_text(comment.substr(0, comment.find_first_of(field_separators))))};
    }
    if (has_list_column && row.values.size() == 1 && row.separator != ' ') {
        row.values = split_values(std::string{row.values[0]}, ";,|");
    } else if (is_choice && (!has_list_column || row.separator == '\t')) {
        check_options(row, value_text, gap.find_first_not_of(' ') == std::string_view::npos);
    }
    return row;
}

/// Parses a row by the roles of its columns. Values may continue past the last column.
std::optional<parameter_row> parse_table_row(csv_row cells, const parameter_header& header) {
    const std::vector<column_role>& roles = header.roles;
    if (cells.empty() || cells[0].starts_with('#') || cells == header.cells ||
        std::ranges::all_of(cells, &std::string::empty)) {
        return std::nullopt;
    }
    cells.resize(std::max(cells.size(), roles.size()));
    const auto get_cell = [&](column_role role) {
        const auto column = std::ranges::find(roles, role);
        return column == roles.end() ? "" : cells[static_cast<std::size_t>(column - roles.begin())];
    };
    const std::string name = get_cell(column_role::name);
    parameter_row row{name,
                      require_parameter_type(name, get_cell(column_role::type)),
                      {get_cell(column_role::low), get_cell(column_role::high)},
                      header.separator,
                      get_cell(column_role::step),
                      get_cell(column_role::condition)};
    if (to_upper(row.condition).starts_with("IF ")) {
        row.condition.erase(0, 3);
    }
    for (std::size_t i = 0; i < cells.size() && !(cells[i] + ' ').starts_with("# "); ++i) {
        if (i >= roles.size() && !cells[i].empty() && roles.back() == column_role::ignored) {
            if (header.separator == ' ') {  // the words of a description
                break;
            }
            throw std::invalid_argument{fmt::format(
                "the row has {} cells, but the header has {}; quote a cell that contains {:?}",
                cells.size(), roles.size(), header.separator)};
        }
        if (i >= roles.size() || roles[i] == column_role::value || roles[i] == column_role::list) {
            row.values.push_back(cells[i]);
        }
    }
    std::erase(row.values, "");
    if (row.values.size() == 1 && header.separator != ' ') {
        if (row.values[0] == get_cell(column_role::list)) {
            row.values = split_values(get_cell(column_role::list), ";,|");
        } else if (row.type == parameter_type::choice && row.values[0].contains(',')) {
            throw_ambiguous_option(row.values[0]);
        }
    }
    return row;
}

/// Returns the lines of `text` without their terminators.
std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find_first_of("\r\n")));
        text.remove_prefix(lines.back().size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    }
    return lines;
}

std::optional<parameter_header> parse_header_line(std::string_view line) {
    return parse_parameter_header(line.substr(0, find_comment(line)));
}

/// Whether a line above the header is a parameter, which must not be skipped as a title.
bool is_parameter_line(std::string_view line) {
    try {
        const std::optional row = parse_positional_row(line, false);
        return row && (row->type == parameter_type::choice
                           ? row->values.size() > 1 && row->separator != ' '
                           : std::ranges::all_of(row->values, has_numeric_prefix));
    } catch (const std::invalid_argument&) {
        return false;
    }
}

}  // namespace

void read_parameter_rows(const text_reader& text,
                         const std::function<void(const parameter_row&)>& add_row) {
    const std::vector<std::string_view> lines = split_lines(text.get_unread_text());
    std::size_t index = 0;  // of the line that an error refers to
    try {
        std::optional<parameter_header> header;
        for (; index < std::min(lines.size(), max_title_lines); ++index) {
            header = parse_header_line(lines[index]);
            if (header || is_parameter_line(lines[index])) {
                break;
            }
        }
        if (!header || header->has_default_layout()) {
            const bool has_list_column =
                header && std::ranges::contains(header->roles, column_role::list);
            csv_row names;
            for (index = header ? index : 0; index < lines.size(); ++index) {
                if (const auto repeated = parse_header_line(lines[index]);
                    header && repeated && repeated->roles == header->roles) {
                    continue;
                }
                if (const auto row = parse_positional_row(lines[index], has_list_column, names)) {
                    names.push_back(row->name);
                    check_parameter_name(row->name);
                    add_row(*row);
                }
            }
            return;
        }
        const std::size_t header_index = index;
        csv_reader reader{{lines[index].end(), lines.back().end()}, header->separator};
        for (csv_row cells; reader.read_row(cells);) {
            index = header_index + reader.get_line_number() - 1;
            if (const auto row = parse_table_row(cells, *header)) {
                check_parameter_name(row->name);
                add_row(*row);
            }
        }
        if (reader.has_unclosed_quote()) {
            ++index;
            throw std::invalid_argument{"a quotation mark is not closed"};
        }
    } catch (const std::invalid_argument& error) {
        throw file_error{fmt::format("{}: line {}: {}", text.get_name(), index + 1, error.what())};
    }
}

}  // namespace lab
