#pragma once

#include "formats/tokens.hpp"

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lab {

/// An unreadable or invalid file. The message has the file name, the line number and the cause.
class file_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A tokenizer that tracks line numbers. Tokens are separated by whitespace, commas, semicolons and
/// quotes, so a file that a spreadsheet has saved gives the same tokens.
class text_reader {
public:
    static constexpr std::size_t max_bytes = std::size_t{1} << 30;

    text_reader(std::string name, std::string text);
    static text_reader open(const std::string& path);

    /// Reads the next token on any line. Returns an empty one at the end of the text.
    std::string_view read_token();
    /// Returns the next token without consuming it.
    std::string_view peek_token();
    /// Reads the next token on the current line. Returns an empty one at the end of the line.
    std::string_view read_token_on_line();
    /// Consumes the rest of the current line, except its terminator.
    std::string_view read_rest_of_line();
    /// Consumes consecutive characters that are in `characters`.
    void skip_characters(std::string_view characters);
    /// Returns the token count of the next non-empty line if all its tokens are numbers, and
    /// otherwise 0. Consumes no token.
    std::size_t count_numbers_on_line();
    /// Throws `file_error` if the current line has another token. `expected` describes the line.
    void expect_line_end(std::string_view expected);
    void rewind();
    std::size_t get_offset() const { return offset_; }
    void seek_offset(std::size_t offset) { offset_ = last_token_offset_ = offset; }
    const std::string& get_name() const { return name_; }
    /// Returns the text from the current offset on.
    std::string_view get_unread_text() const { return std::string_view{text_}.substr(offset_); }

    /// Parses `token` as an integer in [`min_value`, `max_value`]. Otherwise throws a `file_error`
    /// that names `description`.
    std::int64_t parse_integer(std::string_view token, std::string_view description,
                               std::int64_t min_value, std::int64_t max_value) const;
    double parse_real(std::string_view token, std::string_view description) const;

    /// Throws `file_error` with the line number of the last token read.
    template <std::destructible... Args>
    [[noreturn]] void throw_error(const char* message, const Args&... args) const {
        throw make_error(fmt::vformat(message, fmt::make_format_args(args...)));
    }

private:
    file_error make_error(const std::string& message) const;

    std::string name_;
    std::string text_;
    std::size_t offset_ = 0;
    std::size_t last_token_offset_ = 0;
};

}  // namespace lab
