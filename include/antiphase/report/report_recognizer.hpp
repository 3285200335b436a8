#pragma once

#include <antiphase/experiment/managed_directory.hpp>
#include <antiphase/experiment/tidy_output.hpp>
#include <antiphase/report/table.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Identifies the unmodified files of a report that has no manifest. A report's files are redundant,
// so each is compared with the others.
namespace antiphase::detail {

/// Returns the text between the next `open` and `close`, and advances `text` past them. If there is
/// none, empties `text`.
inline std::string_view consume_delimited(std::string_view& text, std::string_view open,
                                          std::string_view close) {
    const std::size_t start = text.find(open);
    const std::size_t end = start == text.npos ? start : text.find(close, start + open.size());
    if (end == text.npos) {
        return text = {};
    }
    const std::string_view content = text.substr(start + open.size(), end - start - open.size());
    text.remove_prefix(end + close.size());
    return content;
}

inline std::string unescape_xml(std::string_view markup) {
    std::string text{markup};
    for (const auto& [entity, character] : {std::pair<std::string_view, const char*>{"&lt;", "<"},
                                            {"&gt;", ">"},
                                            {"&quot;", "\""},
                                            {"&amp;", "&"}}) {
        for (std::size_t i = text.find(entity); i != text.npos; i = text.find(entity, i + 1)) {
            text.replace(i, entity.size(), character);
        }
    }
    return text;
}

inline report::table::row parse_html_row(std::string_view html) {
    report::table::row row;
    while (html.contains("</t")) {
        const bool winner = consume_delimited(html, "<t", ">").contains("winner");
        row.emplace_back(unescape_xml(consume_delimited(html, "", "</t")), winner);
    }
    return row;
}

template <class Document>
concept report_document =
    std::constructible_from<Document, std::string_view> && requires(const Document& page) {
        { page.render_files() } -> std::same_as<file_map>;
    };

/// The inverse of `Document::html`, except that the plots are named by their offsets.
template <report_document Document>
Document parse_html_report(std::string_view html) {
    Document page{unescape_xml(consume_delimited(html, "<h1>", "</h1>\n"))};
    for (;;) {
        if (html.starts_with("<h2>")) {
            page.heading(unescape_xml(consume_delimited(html, ">", "</h2>\n")));
        } else if (html.starts_with("<p ")) {
            const bool is_verdict = html.starts_with("<p class=\"verdict\">");
            page.paragraph(unescape_xml(consume_delimited(html, ">", "</p>\n")), is_verdict);
        } else if (html.starts_with("<figure>")) {
            const std::string svg{consume_delimited(html, "<figure>", "<figcaption>")};
            const std::string caption =
                unescape_xml(consume_delimited(html, "", "</figcaption></figure>\n"));
            page.plot(std::to_string(html.size()), svg, caption);
        } else if (html.starts_with("<div ")) {
            std::string_view rows = consume_delimited(html, "<table>\n", "</table></div>\n");
            report::table::row header = parse_html_row(consume_delimited(rows, "<tr>", "</tr>\n"));
            if (header.empty()) {
                return page;
            }
            report::table table{std::move(header)};
            while (!rows.empty()) {
                table.add(parse_html_row(consume_delimited(rows, "<tr>", "</tr>\n")));
            }
            page.add(table);
        } else {
            return page;
        }
    }
}

/// Whether a line of runs.csv has the key and the numbers of an object of runs.json.
inline bool matches_json_run(std::string_view line, const nlohmann::ordered_json& run,
                             std::size_t measured_count) {
    nlohmann::ordered_json expected = nlohmann::ordered_json::array();
    for (const char* const key : {"seed", "best", "evaluations", "generations", "failed",
                                  "solved_at", "online", "offline"}) {
        expected.push_back(run.at(key));
    }
    for (std::size_t k = 0; k < measured_count; ++k) {
        expected.push_back(k < run.at("measured").size() ? run.at("measured").at(k) : nullptr);
    }
    for (const auto& value : expected | std::views::reverse) {
        const std::size_t comma = line.rfind(',');
        const std::string field{line.substr(comma + 1)};
        if (value.is_null() ? !field.empty() && field != "inf" && field != "-inf"
                            : parse_json_scalar(field) != value) {
            return false;
        }
        line = line.substr(0, comma);
    }
    return line.starts_with(
        format_csv_key(run.at("problem"), run.at("size"), run.at("configuration")));
}

/// Whether `csv` and `json` are `to_csv` and `to_json` of the same runs.
inline bool are_run_tables_consistent(std::string_view csv, const std::string& json) try {
    const auto runs = nlohmann::ordered_json::parse(json);
    csv_layout layout;
    std::string expected_json;
    for (const auto& run : runs) {
        expected_json += (expected_json.empty() ? "" : ",\n") + format_json(run);
        layout.measured_count = std::max(layout.measured_count, run.at("measured").size());
        for (const auto& setting : run.at("settings").items()) {
            if (!std::ranges::contains(layout.setting_names, setting.key())) {
                layout.setting_names.push_back(setting.key());
            }
        }
    }
    return json == "[" + expected_json + "]\n" &&
           std::string{consume_delimited(csv, "", "\n")} + "\n" == format_csv_header(layout) &&
           std::ranges::all_of(runs,
                               [&](const auto& run) {
                                   return matches_json_run(consume_delimited(csv, "", "\n"), run,
                                                           layout.measured_count);
                               }) &&
           csv.empty();
} catch (const nlohmann::json::exception&) {
    return false;
}

/// Returns the paths, relative to `directory`, of the files that agree with its report.html.
template <report_document Document>
std::vector<std::string> recognize_report_files(const std::filesystem::path& directory) {
    const auto read_text = [&](const std::string& name) {
        return read_regular_file(directory / name).value_or("");
    };
    const std::string html = read_text("report.html");
    const file_map expected = parse_html_report<Document>(html).render_files();
    std::vector<std::string> names;
    for (const char* const name : {"tables.md", "tables.tex"}) {
        if (read_regular_file(directory / name) == expected.at(name)) {
            names.emplace_back(name);
        }
    }
    if (names.empty() || html.empty()) {
        return {};
    }
    if (html == expected.at("report.html")) {
        names.emplace_back("report.html");
    }
    if (is_directory(directory / "plots")) {
        for (const auto& entry : std::filesystem::directory_iterator{directory / "plots"}) {
            const std::string name = "plots/" + entry.path().filename().string();
            if (name.ends_with(".svg") &&
                html.contains("<figure>" + read_text(name) + "<figcaption>")) {
                names.push_back(name);
            }
        }
    }
    if (are_run_tables_consistent(read_text("runs.csv"), read_text("runs.json"))) {
        names.insert(names.end(), {"runs.csv", "runs.json"});
    }
    return names;
}

}  // namespace antiphase::detail
