#pragma once

#include <antiphase/report/markup.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace antiphase::report {

/// A table of text with a header row. The first column is left-aligned and the others
/// right-aligned.
class table {
public:
    /// A cell's text, which is emphasized if `winner` is set.
    struct entry {
        entry(std::string content, bool is_winner = false)
            : text{std::move(content)}, winner{is_winner} {}
        entry(const char* content) : entry{std::string{content}} {}

        std::string text;
        bool winner;
    };
    using row = std::vector<entry>;

    /// @param header The column names.
    explicit table(row header) : rows_{std::move(header)} {}

    /// Appends a row.
    /// @param new_row The cells, which are padded or truncated to the size of the header.
    void add(row new_row) {
        new_row.resize(rows_[0].size(), "");
        rows_.push_back(std::move(new_row));
    }

    /// Removes the columns, other than the first, whose cells are all empty.
    table& drop_empty_columns() {
        for (std::size_t k = rows_[0].size(); k-- > 1;) {
            if (std::all_of(rows_.begin() + 1, rows_.end(),
                            [k](const row& item) { return item[k].text.empty(); })) {
                for (row& item : rows_) {
                    item.erase(item.begin() + static_cast<std::ptrdiff_t>(k));
                }
            }
        }
        return *this;
    }

    /// Returns aligned plain text, with an asterisk after a winner.
    std::string text() const {
        std::vector<std::size_t> widths(rows_[0].size());
        for (const row& item : rows_) {
            for (std::size_t k = 0; k < item.size(); ++k) {
                widths[k] = std::max(widths[k], detail::count_code_points(item[k].text));
            }
        }
        return render_rows("", " ", "\n", "", [&](const entry& item, std::size_t column, bool) {
            const std::string padding(widths[column] - detail::count_code_points(item.text), ' ');
            const std::string marked_text =
                detail::escape_for_terminal(item.text) + (item.winner ? "*" : " ");
            return column == 0 ? marked_text + padding : padding + marked_text;
        });
    }

    /// Returns a Markdown table.
    std::string markdown() const {
        std::string header_rule = "| ---";
        for (std::size_t k = 1; k < rows_[0].size(); ++k) {
            header_rule += " | ---:";
        }
        return render_rows("| ", " | ", " |\n", header_rule + " |\n",
                           [](const entry& item, std::size_t, bool) {
                               return detail::format_text(item.winner ? "**{}**" : "{}",
                                                          detail::escape_for_markdown(item.text));
                           });
    }

    /// Returns a LaTeX `tabular` that needs no package.
    std::string latex() const {
        const auto format_cell = [](const entry& item, std::size_t, bool) {
            return detail::format_text(item.winner ? "\\textbf{{{}}}" : "{}",
                                       detail::escape_for_latex(item.text));
        };
        return "\\begin{tabular}{l" + std::string(rows_[0].size() - 1, 'r') + "}\n\\hline\n" +
               render_rows("", " & ", " \\\\\n", "\\hline\n", format_cell) +
               "\\hline\n\\end{tabular}\n";
    }

    /// Returns an HTML table.
    std::string html() const {
        const auto format_cell = [](const entry& item, std::size_t, bool is_header) {
            return detail::format_text(is_header     ? "<th>{}</th>"
                                       : item.winner ? "<td class=\"winner\">{}</td>"
                                                     : "<td>{}</td>",
                                       detail::for_xml(item.text));
        };
        return "<div class=\"table\"><table>\n" +
               render_rows("<tr>", "", "</tr>\n", "", format_cell) + "</table></div>\n";
    }

private:
    template <std::invocable<const entry&, std::size_t, bool> FormatCell>
    std::string render_rows(const char* row_prefix, const char* separator, const char* row_suffix,
                            const std::string& header_rule, FormatCell format_cell) const {
        std::string output;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            for (std::size_t k = 0; k < rows_[i].size(); ++k) {
                output += (k == 0 ? row_prefix : separator) + format_cell(rows_[i][k], k, i == 0);
            }
            output += row_suffix + (i == 0 ? header_rule : "");
        }
        return output;
    }

    std::vector<row> rows_;
};

}  // namespace antiphase::report
