#include "formats/localized_number.hpp"

#include "formats/tokens.hpp"

#include <algorithm>
#include <utility>

namespace lab {
namespace {

/// Removes units, and maps minus signs to `-` and unambiguous grouping characters to a space.
std::string normalize_number(std::string text) {
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}, {"\u2019", " "},
        {"'", " "},      {"\u2212", "-"}, {"\u20ac", ""},  {"\u00a3", ""},
        {"\xa0", " "},   {"$", ""},       {"%", ""}};
    for (const auto& [pattern, replacement] : replacements) {
        for (std::size_t index = 0; (index = text.find(pattern, index)) != std::string::npos;) {
            text.replace(index, pattern.size(), replacement);
        }
    }
    text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(" +"));
    return text.starts_with('(') && text.ends_with(')') ? "-" + text.substr(1, text.size() - 2)
                                                        : text;
}

/// The last group before the decimal mark must have three digits, and inner groups two or three.
std::optional<double> parse_grouped_number(const std::string& text, char decimal_mark) {
    const char group_mark = decimal_mark == '.' ? ',' : '.';
    std::string ungrouped;
    std::size_t digit_count = 0;
    bool is_grouped = false;
    std::size_t i = 0;
    for (; i < text.size() && text[i] != decimal_mark && text[i] != 'e' && text[i] != 'E'; ++i) {
        if (text[i] != group_mark && text[i] != ' ') {
            ungrouped += text[i];
            digit_count += is_digit(text[i]) ? 1U : 0U;
        } else if (digit_count < (is_grouped ? 2U : 1U) || digit_count > 3 ||
                   (!is_grouped && ungrouped[ungrouped.size() - digit_count] == '0')) {
            return std::nullopt;
        } else {
            is_grouped = true;
            digit_count = 0;
        }
    }
    if (i < text.size()) {
        if (is_grouped && text[i] != decimal_mark) {  // 1,000E-03 has a decimal comma
            return std::nullopt;
        }
        ungrouped += (text[i] == decimal_mark ? '.' : text[i]) + text.substr(i + 1);
    }
    return !is_grouped || digit_count == 3 ? parse_number(ungrouped) : std::nullopt;
}

}  // namespace

std::optional<double> parse_localized_number(const std::string& cell, char decimal_mark) {
    const bool is_normalized =
        std::ranges::all_of(cell, [](char c) { return c >= ',' && c <= '9'; });
    const std::optional value =
        parse_grouped_number(is_normalized ? cell : normalize_number(cell), decimal_mark);
    return value && cell.contains('%') ? *value / 100 : value;
}

}  // namespace lab
