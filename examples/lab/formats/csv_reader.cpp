#include "formats/csv_reader.hpp"

#include "formats/tokens.hpp"

#include <csv.h>

#include <algorithm>
#include <new>

namespace lab {

csv_reader::csv_reader(std::string_view text, char separator)
    : parser_{std::make_unique<csv_parser>()}, unread_text_{text}, separator_{separator} {
    csv_init(parser_.get(), CSV_EMPTY_IS_NULL);
    csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
    csv_set_blk_size(parser_.get(), 1 << 16);
}

csv_reader::~csv_reader() { csv_free(parser_.get()); }

// libcsv receives one line per call, so that callers validate rows outside its C callbacks.
bool csv_reader::read_row(csv_row& cells) {
    cells_.clear();
    for (row_complete_ = false; !row_complete_ && !unread_text_.empty(); ++line_number_) {
        const auto line_end =
            std::ranges::find_if(unread_text_, [](char c) { return c == '\r' || c == '\n'; });
        const std::string_view rest{line_end, unread_text_.end()};
        const std::size_t size = unread_text_.size() - rest.size() +
                                 (rest.starts_with("\r\n") ? 2
                                  : rest.empty()           ? 0
                                                           : 1);
        if (csv_parse(parser_.get(), unread_text_.data(), size, on_cell, on_row_end, this) !=
            size) {
            throw std::bad_alloc{};
        }
        unread_text_.remove_prefix(size);
    }
    if (!row_complete_) {
        csv_set_opts(parser_.get(), CSV_EMPTY_IS_NULL | CSV_STRICT | CSV_STRICT_FINI);
        has_unclosed_quote_ = csv_fini(parser_.get(), on_cell, on_row_end, this) != 0;
    }
    cells.swap(cells_);
    return row_complete_;
}

void csv_reader::on_cell(void* text, std::size_t size, void* reader) {
    csv_reader& self = *static_cast<csv_reader*>(reader);
    const std::string_view cell{static_cast<const char*>(text), size};
    if (self.separator_ != ' ') {
        self.cells_.emplace_back(trim_whitespace(cell));
    } else if (text != nullptr) {
        self.cells_.emplace_back(cell);
    }
}

void csv_reader::on_row_end(int /*terminator*/, void* reader) {
    static_cast<csv_reader*>(reader)->row_complete_ = true;
}

}  // namespace lab
