#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/detail/utf8.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

// Escaping of text and formatting of numbers for each output format.
namespace antiphase::detail {

/// Applies `replacements`, prefixes `backslash_escaped` characters with a backslash, and replaces
/// control characters with spaces.
inline std::string escape_text(std::string_view text,
                               std::initializer_list<std::pair<char, const char*>> replacements,
                               std::string_view backslash_escaped = {}) {
    std::string output;
    for (const char character : escape_invalid_utf8(text)) {
        const auto* const replacement =
            std::ranges::find(replacements, character, &std::pair<char, const char*>::first);
        if (replacement != replacements.end()) {
            output += replacement->second;
            continue;
        }
        output += backslash_escaped.contains(character) ? "\\" : "";
        output +=
            static_cast<unsigned char>(character) < ' ' || character == '\x7f' ? ' ' : character;
    }
    return output;
}

inline std::string escape_for_terminal(std::string_view text) { return escape_text(text, {}); }

/// Escapes text for XML or HTML content and for double-quoted attributes.
/// @param text Any bytes.
inline std::string for_xml(std::string_view text) {
    return escape_text(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

inline std::string escape_for_markdown(std::string_view text) {
    return escape_text(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}}, "\\`*_[]|#~$!");
}

inline std::string escape_for_latex(std::string_view text) {
    return escape_text(text,
                       {{'\\', "\\textbackslash{}"},
                        {'~', "\\textasciitilde{}"},
                        {'^', "\\textasciicircum{}"},
                        {'<', "\\textless{}"},
                        {'>', "\\textgreater{}"},
                        {'|', "\\textbar{}"},
                        {'[', "{[}"},
                        {'*', "{*}"}},
                       "&%$#_{}");
}

inline std::size_t count_code_points(std::string_view text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace antiphase::detail

namespace antiphase::report {

/// Formats a number for a table. Integer parts of up to nine digits are not abbreviated.
/// @param value The number. NaN gives an empty string.
/// @param digits The number of significant digits.
inline std::string number_text(double value, int digits = 3) {
    if (detail::is_nan(value)) {
        return "";
    }
    const double magnitude = std::abs(value);
    const bool as_integer = magnitude < 1e9 && magnitude >= std::pow(10.0, digits) - 0.5;
    return as_integer ? detail::format_text("{:.0f}", value)
                      : detail::format_text("{:.{}g}", value + 0.0, digits);
}

/// Escapes text for a user-defined plot.
using detail::for_xml;

/// Formats a p-value to two digits, or as "< 0.001".
/// @param p The p-value.
inline std::string p_text(double p) { return p < 0.001 ? "< 0.001" : number_text(p, 2); }

}  // namespace antiphase::report
