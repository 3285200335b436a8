#include "formats/tokens.hpp"

#include <antiphase/spaces/identity.hpp>

#include <fmt/format.h>

#include <cctype>
#include <utility>

namespace lab {

bool has_numeric_prefix(std::string_view token) {
    const std::size_t digit_index = token.find_first_not_of("+-.");
    return digit_index != std::string_view::npos && is_digit(token[digit_index]);
}

std::string to_upper(std::string_view token) {
    std::string upper{token};
    for (char& c : upper) {
        c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    }
    return upper;
}

std::string_view trim_whitespace(std::string_view text) {
    for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
        for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00a0"}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    }
    return text;
}

std::string quote_text(std::string_view token, std::size_t max_size) {
    return fmt::format("{:?}{}", token.substr(0, max_size), token.size() > max_size ? "..." : "");
}

std::string compute_version(std::string_view bytes) {
    return std::to_string(antiphase::detail::compute_hash(bytes));
}

}  // namespace lab
