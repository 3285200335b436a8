#pragma once

#include <antiphase/experiment/managed_directory.hpp>
#include <antiphase/report/report_recognizer.hpp>
#include <antiphase/report/table.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::report {

/// A plot with its caption.
struct figure {
    std::string kind;  ///< the suffix of its file name
    std::string svg;
    std::string caption;
};

/// A self-contained HTML page. Its plots are also written as SVG files, and its tables as Markdown
/// and LaTeX. All text is escaped.
class document {
public:
    /// @param title The page's title and first heading.
    explicit document(std::string_view title)
        : title_{detail::for_xml(title)},
          html_{"<h1>" + title_ + "</h1>\n"},
          markdown_{"# " + detail::escape_for_markdown(title) + "\n"} {}

    /// Appends a section heading.
    /// @param text Plain text.
    void heading(std::string_view text) {
        html_ += "<h2>" + detail::for_xml(text) + "</h2>\n";
        text_ += "\n" + detail::escape_for_terminal(text) + "\n";
        markdown_ += "\n## " + detail::escape_for_markdown(text) + "\n";
        latex_ += "\n\\paragraph{" + detail::escape_for_latex(text) + "}\n";
    }

    /// Appends a paragraph.
    /// @param text Plain text.
    /// @param is_verdict Whether to set it in bold.
    void paragraph(std::string_view text, bool is_verdict = false) {
        html_ += (is_verdict ? "<p class=\"verdict\">" : "<p class=\"note\">") +
                 detail::for_xml(text) + "</p>\n";
        text_ += detail::escape_for_terminal(text) + "\n";
        markdown_ += "\n" + detail::escape_for_markdown(text) + "\n";
        latex_ += "\n" + detail::escape_for_latex(text) + "\n";
    }

    /// Appends a table.
    /// @param content The table.
    void add(const table& content) {
        text_ += content.text();
        html_ += content.html();
        markdown_ += "\n" + content.markdown();
        latex_ += "\n" + content.latex();
    }

    /// Appends a plot.
    /// @param file_stem The name of its file in plots/, without the extension.
    /// @param svg The image, which is embedded without escaping.
    /// @param caption Plain text.
    void plot(const std::string& file_stem, std::string svg, std::string_view caption) {
        html_ += "<figure>" + svg + "<figcaption>" + detail::for_xml(caption) +
                 "</figcaption></figure>\n";
        plots_["plots/" + file_stem + ".svg"] = std::move(svg);
    }

    /// Appends several plots.
    /// @param figures The plots.
    /// @param file_stem The prefix of their file names, each of which ends with the `kind`.
    void add(const std::vector<figure>& figures, const std::string& file_stem) {
        for (const figure& item : figures) {
            plot(file_stem + "-" + item.kind, item.svg, item.caption);
        }
    }

    /// Returns the headings, paragraphs and tables as text for a terminal.
    const std::string& text() const { return text_; }

    /// Returns the contents of report.html.
    std::string html() const {
        return R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>)" + title_ +
               R"(</title><style>
body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #222; background: #fff; max-width: 1200px; margin: 2em auto; padding: 0 1em }
h2 { margin: 2em 0 .4em; clear: both }
.table { overflow-x: auto; margin: .8em 0 }
table { border-collapse: collapse; border-top: 2px solid #222; border-bottom: 2px solid #222; font-size: 14px; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid #222 }
th, td { padding: .25em .7em; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left }
.winner { font-weight: bold; background: #e3f0f8 }
.verdict { font-weight: bold }
.note, figcaption { color: #555; font-size: 13.5px; max-width: 60em }
figure { display: inline-block; vertical-align: top; margin: 1em .8em 1em 0; max-width: 100%; break-inside: avoid }
figcaption { max-width: 470px }
svg { max-width: 100%; height: auto }
</style></head><body>
)" + html_ + "</body></html>\n";
    }

    /// Returns the contents of report.html, tables.md, tables.tex and the plots, by relative path.
    detail::file_map render_files() const {
        detail::file_map files = plots_;
        files.insert({{"report.html", html()}, {"tables.md", markdown_}, {"tables.tex", latex_}});
        return files;
    }

    /// Writes the files of `render_files`, and removes an earlier report's unmodified plots.
    /// @param output_directory Created if it does not exist.
    /// @param attachments The contents of further files by relative path, protected in the same
    /// way.
    /// @return The path of report.html.
    /// @throws std::runtime_error If a file cannot be written, or if one that no report wrote, or
    ///     that was modified since, would be replaced. In that case nothing is written.
    std::filesystem::path write(const std::filesystem::path& output_directory,
                                detail::file_map attachments = {}) const {
        detail::file_map files = render_files();
        files.merge(attachments);
        detail::managed_directory{output_directory, ".antiphase-report",
                                  detail::recognize_report_files<document>}
            .write_files(files, "plots/");
        return output_directory / "report.html";
    }

private:
    std::string title_;
    std::string html_;
    std::string markdown_;
    std::string latex_;
    std::string text_;
    detail::file_map plots_;
};

}  // namespace antiphase::report
