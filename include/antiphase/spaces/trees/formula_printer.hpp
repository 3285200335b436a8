#pragma once

#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/trees/expression_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace antiphase {
namespace detail {

inline constexpr int atom_precedence = 3;

/// Returns 1 for + and -, 2 for * and /, and `atom_precedence` for a primitive that is not infix.
inline int get_precedence(const primitive& entry) {
    if (entry.arity != 2 || entry.name.size() != 1) {
        return atom_precedence;
    }
    const char sign = entry.name[0];
    return sign == '+' || sign == '-' ? 1 : sign == '*' || sign == '/' ? 2 : atom_precedence;
}

constexpr bool is_decimal_digit(char character) { return character >= '0' && character <= '9'; }

/// Returns whether `character` may be in an unquoted name, as the bytes of non-ASCII letters may.
constexpr bool is_name_character(char character) {
    return is_decimal_digit(character) || character == '_' || (character & 0x80) != 0 ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

ANTIPHASE_COLD inline void append_formula(std::string& text, const expression_tree& tree,
                                          std::size_t index, std::size_t digit_count,
                                          int min_precedence) {
    const primitive& entry = tree.get_primitive(index);
    if (entry.kind == primitive_kind::random_constant) {
        const double value = tree[index].get_value();
        const std::string number = digit_count == 0 ? format_text("{}", value)
                                                    : format_text("{:.{}g}", value, digit_count);
        // A constant may be named "1", which a random constant of that value must not read as.
        const bool is_ambiguous = tree.get_primitives().find_symbol(number) &&
                                  std::ranges::all_of(number, is_decimal_digit);
        text += is_ambiguous ? number + ".0" : number;
    } else if (const int precedence = get_precedence(entry); precedence < atom_precedence) {
        text += precedence < min_precedence ? "(" : "";
        append_formula(text, tree, index + 1, digit_count, precedence);
        text += " " + entry.name + " ";
        append_formula(text, tree, tree.get_child_index(index, 1), digit_count, precedence + 1);
        text += precedence < min_precedence ? ")" : "";
    } else {
        const bool is_plain = is_decimal_digit(entry.name[0])
                                  ? entry.kind == primitive_kind::named_constant &&
                                        std::ranges::all_of(entry.name, is_decimal_digit)
                                  : std::ranges::all_of(entry.name, is_name_character);
        text += is_plain ? entry.name : "`" + entry.name + "`";
        for (std::size_t k = 0; k < entry.arity; ++k) {
            text += k == 0 ? "(" : ", ";
            append_formula(text, tree, tree.get_child_index(index, k), digit_count, 0);
        }
        text += entry.arity > 0 ? ")" : "";
    }
}

}  // namespace detail

/// Returns a tree as an infix formula, with only the parentheses that its structure needs. A name
/// that is not an identifier is quoted with backticks.
/// @param digit_count the significant digits of random constants; 0 gives as many as restore them
/// @throws invalid_setting if `digit_count` is not from 0 to 17
inline std::string to_string(const expression_tree& tree, count digit_count = 0) {
    std::string text;
    detail::append_formula(text, tree, 0, digit_count.checked("digit_count", 0, 17), 0);
    return text;
}

}  // namespace antiphase

template <>
struct fmt::formatter<antiphase::expression_tree> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::expression_tree> : antiphase::detail::text_formatter {};
