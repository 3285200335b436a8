#pragma once

#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/bit_string.hpp>

#include <concepts>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>

namespace antiphase::detail {

/// Formats a sequence as a list, a tuple in parentheses, and anything else as fmt prints it.
template <std::destructible T>
ANTIPHASE_COLD std::string describe(const T& value) {
    if constexpr (bit_sequence<T>) {
        return to_string(value);
    } else if constexpr (requires { value.describe_by_name(); }) {
        return value.describe_by_name();
    } else if constexpr (std::ranges::input_range<const T> &&
                         !std::convertible_to<const T&, std::string_view>) {
        std::string text;
        for (const auto& item : value) {
            text += (text.empty() ? "" : ", ") + describe(item);
        }
        return "[" + text + "]";
    } else if constexpr (any_tuple<T>) {
        std::string text;
        for_each_index<std::tuple_size_v<T>>(
            [&](auto k) { text += (k == 0 ? "" : ", ") + describe(std::get<k>(value)); });
        return "(" + text + ")";
    } else if constexpr (fmt::is_formattable<T>::value) {
        return format_text("{}", value);
    } else {
        return "(its type needs a fmt::formatter to be shown)";
    }
}

}  // namespace antiphase::detail
