#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/detail/utf8.hpp>

#include <iterator>
#include <string>
#include <string_view>

namespace antiphase::detail {

/// Returns null for NaN and infinity, which JSON lacks.
inline std::string format_json_value(double value) {
    return is_finite(value) ? format_text("{}", value) : "null";
}

inline std::string format_json_value(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : escape_invalid_utf8(text)) {
        if (static_cast<unsigned char>(character) < ' ') {
            quoted += format_text("\\u{:04x}", int{character});
        } else {
            quoted.append(character == '"' || character == '\\' ? 1 : 0, '\\') += character;
        }
    }
    return quoted + '"';
}

template <std::ranges::input_range Range, std::copy_constructible Format>
std::string format_json_array(const Range& items, Format format_item) {
    std::string text;
    for (const auto& item : items) {
        text += (text.empty() ? "" : ",") + format_item(item);
    }
    return "[" + text + "]";
}

template <std::ranges::input_range Range>
std::string format_json_numbers(const Range& numbers) {
    return format_json_array(numbers,
                             [](auto x) { return format_json_value(static_cast<double>(x)); });
}

}  // namespace antiphase::detail
