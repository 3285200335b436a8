#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lab {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool has_numeric_prefix(std::string_view token);

/// Parses all of `token` as a finite number.
template <std::regular Number = double>
std::optional<Number> parse_number(std::string_view token) {
    token.remove_prefix(token.starts_with('+') && !token.starts_with("+-") ? 1 : 0);
    Number value{};
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
    const bool is_complete = error == std::errc{} && end == token.data() + token.size();
    return is_complete && std::isfinite(value) ? std::optional{value} : std::nullopt;
}

std::string to_upper(std::string_view token);
/// Also removes no-break spaces.
std::string_view trim_whitespace(std::string_view text);

/// Quotes, escapes and truncates user input for an error message.
std::string quote_text(std::string_view token, std::size_t max_size = 40);

/// Returns a hash of `bytes` that is stable across builds, for use as a problem version.
std::string compute_version(std::string_view bytes);

}  // namespace lab
