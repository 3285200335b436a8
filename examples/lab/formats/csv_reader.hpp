#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace lab {

using csv_row = std::vector<std::string>;

/// The separators that a table's header is tried with, in order.
inline constexpr std::string_view table_separators = ",;\t|";

/// Splits delimited text into rows of cells with libcsv. Cells are trimmed. With a space as the
/// separator, consecutive spaces count as one and quoted cells are not trimmed.
class csv_reader {
public:
    csv_reader(std::string_view text, char separator);
    csv_reader(const csv_reader&) = delete;
    csv_reader& operator=(const csv_reader&) = delete;
    ~csv_reader();

    /// Reads the next non-empty row into `cells`. Returns false at the end of the text.
    bool read_row(csv_row& cells);

    /// The number of the line, from 1, on which the last row ended.
    std::size_t get_line_number() const { return line_number_; }
    bool has_unclosed_quote() const { return has_unclosed_quote_; }

private:
    static void on_cell(void* text, std::size_t size, void* reader);
    static void on_row_end(int terminator, void* reader);

    std::unique_ptr<csv_parser> parser_;
    std::string_view unread_text_;
    char separator_;
    csv_row cells_;
    std::size_t line_number_ = 0;
    bool row_complete_ = false;
    bool has_unclosed_quote_ = false;
};

}  // namespace lab
