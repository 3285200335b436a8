#include "formats/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

namespace lab {
namespace {

bool is_line_terminator(char c) { return c == '\n' || c == '\r'; }
bool is_token_separator(char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == ',' || c == ';' || c == '"';
}

}  // namespace

text_reader::text_reader(std::string name, std::string text)
    : name_{std::move(name)}, text_{std::move(text)} {
    if (last_token_offset_ = text_.find('\0'); last_token_offset_ != std::string::npos) {
        throw_error("the file contains a NUL byte; decompress it, or save it as UTF-8");
    }
    rewind();
}

text_reader text_reader::open(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    std::string text;
    // Reads in chunks, because the size of a pipe is unknown.
    for (char buffer[1 << 16]; file.read(buffer, sizeof buffer).gcount() > 0;) {
        text.append(buffer, static_cast<std::size_t>(file.gcount()));
        if (text.size() +
                static_cast<std::size_t>(std::max<std::streamsize>(0, file.rdbuf()->in_avail())) >
            max_bytes) {
            throw file_error{fmt::format("{}: the file is larger than the limit of 1 GiB", path)};
        }
    }
    if (!file.eof()) {
        throw file_error{fmt::format("{}: cannot be read: {}", path, std::strerror(errno))};
    }
    return {path, std::move(text)};
}

void text_reader::rewind() {
    offset_ = last_token_offset_ = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

std::string_view text_reader::read_token_on_line() {
    while (offset_ < text_.size() && is_token_separator(text_[offset_]) &&
           !is_line_terminator(text_[offset_])) {
        ++offset_;
    }
    const std::size_t begin = offset_;
    while (offset_ < text_.size() && !is_token_separator(text_[offset_])) {
        ++offset_;
    }
    last_token_offset_ = offset_ > begin ? begin : last_token_offset_;
    return std::string_view{text_}.substr(begin, offset_ - begin);
}

std::string_view text_reader::read_token() {
    while (offset_ < text_.size() && is_token_separator(text_[offset_])) {
        ++offset_;
    }
    return read_token_on_line();
}

std::string_view text_reader::peek_token() {
    const std::string_view token = read_token();
    offset_ -= token.size();
    return token;
}

std::string_view text_reader::read_rest_of_line() {
    const std::size_t begin = offset_;
    while (offset_ < text_.size() && !is_line_terminator(text_[offset_])) {
        ++offset_;
    }
    return std::string_view{text_}.substr(begin, offset_ - begin);
}

void text_reader::skip_characters(std::string_view characters) {
    offset_ = std::min(text_.size(), text_.find_first_not_of(characters, offset_));
}

std::size_t text_reader::count_numbers_on_line() {
    peek_token();
    const std::size_t begin = offset_;
    std::size_t number_count = 0;
    std::string_view token = read_token_on_line();
    for (; parse_number(token); token = read_token_on_line()) {
        ++number_count;
    }
    offset_ = begin;
    return token.empty() ? number_count : 0;
}

void text_reader::expect_line_end(std::string_view expected) {
    if (const std::string_view extra = read_token_on_line(); !extra.empty()) {
        throw_error(
            "unexpected {} after {}; a comma separates numbers, so write decimals with a point",
            quote_text(extra), expected);
    }
}

std::int64_t text_reader::parse_integer(std::string_view token, std::string_view description,
                                        std::int64_t min_value, std::int64_t max_value) const {
    std::optional<std::int64_t> value = parse_number<std::int64_t>(token);
    if (!value) {
        const double real_value = parse_real(token, description);
        if (real_value != std::floor(real_value) || std::abs(real_value) > 0x1p53) {
            throw_error("{} is {}, but must be an integer from {} to {}", description, token,
                        min_value, max_value);
        }
        value = static_cast<std::int64_t>(real_value);
    }
    if (*value < min_value || *value > max_value) {
        throw_error("{} is {}, but must be from {} to {}", description, *value, min_value,
                    max_value);
    }
    return *value;
}

double text_reader::parse_real(std::string_view token, std::string_view description) const {
    if (token.empty()) {
        throw_error("{} is missing", description);
    }
    const std::optional<double> value = parse_number(token);
    if (!value) {
        throw_error("{} is {}, which is not a number", description, quote_text(token));
    }
    return *value;
}

file_error text_reader::make_error(const std::string& message) const {
    std::size_t line = 1;
    for (std::size_t i = 0; i < last_token_offset_; ++i) {
        line += text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n') ? 1U : 0U;
    }
    return file_error{fmt::format("{}: line {}: {}", name_, line, message)};
}

}  // namespace lab
