#include "formats/spreadsheet.hpp"
#include "stats/request.hpp"

#include <antiphase/report/table.hpp>
#include <antiphase/stats.hpp>

#include <nlohmann/json.hpp>

#include <unordered_map>
#include <unordered_set>

namespace lab {
namespace {

namespace ga = antiphase;
using ga::report::number_text;

/// Groups are in the order of their first appearance in the file.
struct grouped_values {
    std::vector<std::string> names;
    std::vector<ga::stats::sample> samples;
    std::size_t skipped_row_count = 0;
};

grouped_values read_groups(const stats_request& request) {
    constexpr std::size_t max_group_count = 1000;
    const spreadsheet sheet{text_reader::open(request.file), {request.group, request.value}};
    const std::vector<std::optional<double>> numbers =
        parse_number_column(sheet, 1, request.decimal_mark);
    grouped_values groups;
    std::unordered_map<std::string, std::size_t> group_indices;
    std::unordered_set<std::string> reported_spellings;
    std::vector<std::vector<double>> values;
    std::vector<std::size_t> first_rows;
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        const std::string& name = sheet.get_cell(row, 0);
        if (!numbers[row]) {
            ++groups.skipped_row_count;
            continue;
        }
        const auto [entry, is_new] = group_indices.try_emplace(to_upper(name), values.size());
        if (name.empty()) {
            sheet.throw_cell_error(row, 0,
                                   "but every value needs a group; remove any row of totals");
        }
        if (is_new && values.size() == max_group_count) {
            sheet.throw_cell_error(row, 0, "which exceeds the limit of 1,000 groups");
        }
        if (is_new) {
            groups.names.push_back(name);
            values.emplace_back();
            first_rows.push_back(row);
        } else if (name != groups.names[entry->second] && reported_spellings.insert(name).second) {
            fmt::print(stderr, "antiphase: {} is merged into the group {}\n", quote_text(name),
                       quote_text(groups.names[entry->second]));
        }
        values[entry->second].push_back(*numbers[row]);
    }
    for (const auto& [name, k] : group_indices) {
        if (values[k].size() == 1 && (name.contains("TOTAL") || name == "SUM")) {
            sheet.throw_cell_error(first_rows[k], 0, "which looks like a row of totals; remove it");
        }
    }
    if (values.size() < 2) {
        throw file_error{fmt::format("{}: {} has {} with values, but must have at least two",
                                     request.file, quote_text(request.group),
                                     values.empty() ? "no groups" : "one group")};
    }
    groups.samples.assign(values.begin(), values.end());
    return groups;
}

void print_as_json(const grouped_values& data) {
    using json = nlohmann::ordered_json;
    const ga::stats::test_result anova = ga::stats::anova(data.samples);
    const ga::stats::test_result kruskal_wallis = ga::stats::kruskal_wallis(data.samples);
    json report{
        {"groups", json::array()},
        {"skipped", data.skipped_row_count},
        {"anova", {{"f", anova.statistic}, {"p", anova.p}, {"df", anova.df}, {"df2", anova.df2}}},
        {"kruskal_wallis", {{"h", kruskal_wallis.statistic}, {"p", kruskal_wallis.p}}}};
    if (!anova.applies()) {
        report["anova"]["why_not"] = anova.why_not;
    }
    for (std::size_t k = 0; k < data.names.size(); ++k) {
        const ga::stats::summary summary = ga::stats::describe(data.samples[k]);
        report["groups"].push_back({{"name", data.names[k]},
                                    {"n", summary.n},
                                    {"mean", summary.mean},
                                    {"sd", summary.sd},
                                    {"median", summary.median},
                                    {"lower_quartile", summary.lower_quartile},
                                    {"upper_quartile", summary.upper_quartile}});
    }
    for (const ga::stats::pair_comparison& pair : ga::stats::pairwise(data.samples)) {
        report["pairs"].push_back({{"a", data.names[pair.a]},
                                   {"b", data.names[pair.b]},
                                   {"welch_p", pair.welch.p},
                                   {"mann_whitney_p", pair.mann_whitney.p},
                                   {"holm_p", pair.welch_holm_p},
                                   {"mann_whitney_holm_p", pair.mann_whitney_holm_p},
                                   {"effect", pair.effect}});
    }
    fmt::print("{}\n", report.dump(-1, ' ', false, json::error_handler_t::replace));
}

void print_as_text(const grouped_values& data) {
    ga::report::table groups{
        {"group", "n", "mean", "sd", "lower quartile", "median", "upper quartile"}};
    for (std::size_t k = 0; k < data.names.size(); ++k) {
        const ga::stats::summary summary = ga::stats::describe(data.samples[k]);
        groups.add({data.names[k], std::to_string(summary.n), number_text(summary.mean, 6),
                    number_text(summary.sd, 4), number_text(summary.lower_quartile, 6),
                    number_text(summary.median, 6), number_text(summary.upper_quartile, 6)});
    }
    const auto format_test = [](const char* statistic, const ga::stats::test_result& test) {
        return test.applies()
                   ? fmt::format("{} = {:.5g}, p = {:.3g}", statistic, test.statistic, test.p)
                   : fmt::format("it does not apply, since {}", test.why_not);
    };
    ga::report::table pairs{
        {"a", "b", "Welch p", "with Holm", "Mann-Whitney p", "with Holm", "P(a > b)"}};
    for (const ga::stats::pair_comparison& pair : ga::stats::pairwise(data.samples)) {
        pairs.add({data.names[pair.a], data.names[pair.b],
                   pair.welch.applies() ? number_text(pair.welch.p) : "does not apply",
                   number_text(pair.welch_holm_p), number_text(pair.mann_whitney.p),
                   number_text(pair.mann_whitney_holm_p), number_text(pair.effect, 2)});
    }
    fmt::print("{}\nANOVA: {}\nKruskal-Wallis: {}\n\n{}", groups.text(),
               format_test("F", ga::stats::anova(data.samples)),
               format_test("H", ga::stats::kruskal_wallis(data.samples)), pairs.text());
}

}  // namespace

void run_stats_command(const stats_request& request) {
    const grouped_values data = read_groups(request);
    if (data.skipped_row_count > 0) {
        fmt::print(stderr, "antiphase: rows skipped for lack of a value: {}\n",
                   data.skipped_row_count);
    }
    (request.json ? print_as_json : print_as_text)(data);
}

}  // namespace lab
