#pragma once

#include <antiphase/detail/text_formatter.hpp>

#include <ranges>
#include <string>
#include <string_view>

namespace antiphase::detail {

/// Replaces bytes that are not valid UTF-8 with fmt's escape sequences.
inline std::string escape_invalid_utf8(std::string_view text) {
    const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
    std::string output;
    for (const auto chunk :
         text | std::views::chunk_by([&](char a, char b) { return is_ascii(a) == is_ascii(b); })) {
        const std::string quoted =
            format_text(is_ascii(chunk[0]) ? "'{}'" : "{:?}", std::string_view{chunk});
        output.append(quoted, 1, quoted.size() - 2);
    }
    return output;
}

}  // namespace antiphase::detail
