#include "forecast/snapshots.hpp"

#include "formats/spreadsheet.hpp"

#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

namespace lab {
namespace {

/// Normalizes the top counts of each snapshot and zeroes the rest. Ties favour the lower index.
std::vector<tag_shares> compute_top_shares(std::vector<tag_shares> counts) {
    for (std::size_t t = 0; t < snapshot_count; ++t) {
        auto order = std::views::iota(0UZ, counts.size()) | std::ranges::to<std::vector>();
        std::ranges::stable_sort(order, std::greater{},
                                 [&](std::size_t tag) { return counts[tag][t]; });
        double total = 0;
        for (std::size_t rank = 0; rank < order.size(); ++rank) {
            double& count = counts[order[rank]][t];
            count = rank < top_tag_count ? count : 0;
            total += count;
        }
        if (total <= 0 || !std::isfinite(total)) {
            throw file_error{
                fmt::format("the counts of snapshot {} of the last {} sum to {}, but the sum must "
                            "be positive and finite",
                            t + 1, snapshot_count, total)};
        }
        for (tag_shares& tag : counts) {
            tag[t] /= total;
        }
    }
    std::erase(counts, tag_shares{});
    return counts;
}

}  // namespace

std::vector<tag_shares> read_shares(const std::string& file, const count_columns& column_names) {
    std::vector<std::string> columns{column_names.tag, column_names.count};
    columns.insert(columns.end(), column_names.time.begin(), column_names.time.end());
    const spreadsheet sheet{text_reader::open(file), columns};
    const std::vector<std::optional<double>> counts =
        parse_number_column(sheet, 1, column_names.decimal_mark);
    const std::vector<std::size_t> time_indices =
        rank_time_columns(sheet, 2, column_names.time.size());
    const std::size_t time_count = time_indices.empty() ? 0 : std::ranges::max(time_indices) + 1;
    if (time_count < snapshot_count) {
        throw file_error{
            fmt::format("{}: the file has {} distinct times, but at least {} are required", file,
                        time_count, snapshot_count)};
    }
    std::map<std::string, tag_shares> by_tag;
    std::set<std::pair<std::string, std::size_t>> seen_rows;
    for (std::size_t row = 0; row < sheet.get_row_count(); ++row) {
        if (counts[row].value_or(0) < 0) {
            sheet.throw_cell_error(row, 1, "but must be at least 0");
        }
        if (time_indices[row] + snapshot_count < time_count) {
            continue;
        }
        const std::string tag = to_upper(sheet.get_cell(row, 0));
        if (tag.empty() || !seen_rows.emplace(tag, time_indices[row]).second) {
            sheet.throw_cell_error(
                row, 0,
                tag.empty() ? "but every count needs a tag"
                            : "which already has a row for this time; --time may need "
                              "another column, or the file must be filtered to one region");
        }
        by_tag[tag][time_indices[row] + snapshot_count - time_count] = counts[row].value_or(0);
    }
    return compute_top_shares(by_tag | std::views::values | std::ranges::to<std::vector>());
}

std::vector<tag_shares> generate_shares() {
    antiphase::rng random{1};
    std::vector<tag_shares> counts(300);
    for (std::size_t tag = 0; tag < counts.size(); ++tag) {
        const double trend = 0.08 * random.normal();
        double log_count = -std::log(static_cast<double>(tag + 1));
        for (double& count : counts[tag]) {
            log_count += trend + 0.05 * random.normal();
            count = std::exp(log_count);
        }
    }
    return compute_top_shares(std::move(counts));
}

}  // namespace lab
