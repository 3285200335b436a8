#include "formats/quoted_fields.hpp"

#include "formats/text_reader.hpp"

#include <algorithm>
#include <stdexcept>

namespace lab {

std::string mask_quoted_text(std::string_view text) {
    std::string masked{text};
    bool is_quoted = false;
    for (char& character : masked) {
        is_quoted ^= character == '"';
        character = is_quoted ? '"' : character;
    }
    return masked;
}

std::string_view trim_separators(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(field_separators)));
    return text.substr(0, text.find_last_not_of(field_separators) + 1);
}

std::size_t find_comment(std::string_view line) {
    const std::string masked = mask_quoted_text(line);
    std::size_t index = masked.find('#');
    while (index != std::string::npos && index > 0 &&
           !field_separators.contains(masked[index - 1])) {
        index = masked.find('#', index + 1);
    }
    return std::min(index, line.size());
}

csv_row split_values(std::string_view text, std::string_view separators) {
    text = trim_separators(text);
    const std::string masked = mask_quoted_text(text);
    const auto match = std::ranges::find_if(separators, [&](char c) { return masked.contains(c); });
    const char separator = match == separators.end() ? ' ' : *match;
    csv_reader reader{text, separator};
    csv_row cells;
    if (!reader.read_row(cells) && reader.has_unclosed_quote()) {
        throw std::invalid_argument{"a quotation mark is not closed"};
    }
    if (separator != ' ') {
        std::erase(cells, "");
    }
    return cells;
}

std::size_t find_keyword(std::string_view text, std::string_view keyword) {
    const std::string masked = mask_quoted_text(text);
    for (std::size_t i = 1; i < text.size(); ++i) {
        const std::size_t end = i + (text[i] == '"' ? 1 : 0) + keyword.size();
        if (field_separators.contains(masked[i - 1]) && end < text.size() &&
            to_upper(text.substr(end - keyword.size(), keyword.size())) == keyword &&
            (field_separators.contains(text[end]) || text[end] == '=')) {
            return i;
        }
    }
    return text.size();
}

}  // namespace lab
