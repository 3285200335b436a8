#include "formats/format.hpp"

#include "formats/dimacs.hpp"
#include "formats/tsplib.hpp"

#include <optional>
#include <string>

namespace lab {
namespace {

std::optional<file_format> detect_line_format(text_reader& text, bool after_dimacs_comment) {
    if (const std::size_t number_count = text.count_numbers_on_line(); number_count > 0) {
        if (after_dimacs_comment || has_wcnf_clauses(text)) {
            return file_format::dimacs;
        }
        if (number_count == 1) {
            text.read_rest_of_line();
            if (!has_numeric_prefix(text.peek_token())) {  // the number was a title, such as a year
                return detect_line_format(text, false);
            }
        }
        return number_count == 2 ? file_format::plain_knapsack : file_format::or_library;
    }
    if (is_tsplib_keyword(text.peek_token())) {
        return file_format::tsplib;
    }
    const std::string first_token = to_upper(text.read_token());
    if (first_token == "P" && !text.read_token_on_line().empty() &&
        has_numeric_prefix(text.read_token_on_line())) {
        return file_format::dimacs;
    }
    if (first_token == "H" && has_numeric_prefix(text.read_token_on_line())) {
        return file_format::dimacs;
    }
    if (first_token == "N" && has_numeric_prefix(text.read_token_on_line())) {
        return file_format::pisinger_csv;
    }
    return std::nullopt;
}

}  // namespace

file_format detect_format(text_reader& text) {
    bool has_dimacs_comment = false;
    for (; !text.peek_token().empty(); text.read_rest_of_line()) {
        has_dimacs_comment |= to_upper(text.peek_token()) == "C";
        if (const auto format = detect_line_format(text, has_dimacs_comment)) {
            text.rewind();
            return *format;
        }
    }
    text.throw_error(
        "unknown file format: expected a line 'p cnf VARIABLES CLAUSES', WCNF clauses, a TSPLIB "
        "header, or the numbers of a knapsack");
}

}  // namespace lab
