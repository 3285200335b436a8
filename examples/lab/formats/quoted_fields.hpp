#pragma once

#include "formats/csv_reader.hpp"

#include <cstddef>
#include <string>
#include <string_view>

// Searches and splits a line whose fields may be quoted and whose separators may be mixed.
namespace lab {

inline constexpr std::string_view field_separators = " \t,;";

/// Replaces quoted text with quotes, so that a search finds only unquoted characters.
std::string mask_quoted_text(std::string_view text);

std::string_view trim_separators(std::string_view text);

/// Returns the index of the first unquoted `#` that starts a field, or the size of `line`.
std::size_t find_comment(std::string_view line);

/// Splits `text` at the first of `separators` that it contains outside quotes, or else at spaces.
csv_row split_values(std::string_view text, std::string_view separators);

/// Returns the index of the first field of `text` that is the word `keyword`, or a quoted cell that
/// starts with it, and otherwise the size of `text`.
std::size_t find_keyword(std::string_view text, std::string_view keyword);

}  // namespace lab
