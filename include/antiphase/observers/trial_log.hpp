#pragma once

#include <antiphase/detail/clock.hpp>
#include <antiphase/detail/posix_file.hpp>
#include <antiphase/engine/engine.hpp>
#include <antiphase/observers/result_json.hpp>
#include <antiphase/observers/trial_csv.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace antiphase {
namespace detail {

/// An open log of trials, to which this process alone appends.
class trial_file {
public:
    /// @throws std::runtime_error if it cannot be written, is in use, or has other contents
    trial_file(std::filesystem::path path, trial_csv layout)
        : path_{std::move(path)},
          is_json_{path_.extension() == ".jsonl" || path_.extension() == ".ndjson"},
          layout_{std::move(layout)},
          lock_{path_} {
        const std::string text = read_text();
        if (!text.empty()) {
            continue_after(text);
        } else if (!is_json_) {
            append_text(layout_.format_header() + "\n");
        }
    }

    void append_trial(trial row) {
        last_id_ = row.id = std::max(row.id, last_id_ + 1);
        row.elapsed += elapsed_offset_;
        if (!is_json_ && !layout_.has_columns_for(row)) {
            trial_csv widened = layout_;
            replace_file<std::runtime_error>(path_, {widened.add_columns_for(row, read_text())});
            layout_ = std::move(widened);
        }
        append_text(is_json_ ? format_json_line(row) : layout_.format_row(row));
        // The system has the row, which survives this process. Waiting for the disk as well costs
        // milliseconds, so short evaluations share one wait.
        if (row.duration >= 0.1 || get_monotonic_seconds() >= flush_time_ + 1) {
            flush_to_disk();
        }
    }

    void flush_to_disk() {
        const file output = open_file();
        output.check(::fsync(output.descriptor()) == 0 || errno == EINVAL);
        flush_time_ = get_monotonic_seconds();
    }

private:
    using file = posix_file<std::runtime_error>;

    /// The file is opened for each row, so a program that replaces it loses none.
    file open_file() const {
        return {path_, O_RDWR | O_CREAT | O_APPEND, "write " + path_.string()};
    }

    std::string read_text() const {
        const file input = open_file();
        return input.read(static_cast<std::size_t>(input.status().st_size));
    }

    /// Leaves no part of `text` if the disk is full.
    void append_text(std::string_view text) const {
        const file output = open_file();
        const off_t size = output.status().st_size;
        try {
            output.write(text);
        } catch (...) {
            output.check(::ftruncate(output.descriptor(), size) == 0);
            throw;
        }
    }

    /// Checks an existing log, removes a row that a power cut has truncated, and reads the last.
    void continue_after(std::string_view text) {
        std::vector<std::string_view> lines;
        if (is_json_) {
            for (const auto line : text | std::views::split('\n')) {
                lines.emplace_back(line);
            }
        } else {
            lines = split_unquoted(text, '\n');
        }
        const std::string_view header = lines[0].substr(0, lines[0].find_last_not_of('\r') + 1);
        if (is_json_ ? !header.starts_with(json_prefix) : !layout_.adopt_header(header)) {
            throw_error<std::runtime_error>(
                "cannot append to {}: it does not start with {}, so it is not a log of this "
                "problem; choose another path",
                path_.string(), is_json_ ? std::string{json_prefix} : layout_.format_header());
        }
        if (const std::string_view tail = lines.back(); !tail.empty()) {
            const bool is_complete =
                is_json_ ? tail.ends_with('}') && tail.contains(R"(,"elapsed":)")
                         : split_unquoted(tail, ',').size() >= layout_.get_column_count();
            if (is_complete) {
                append_text("\n");
            } else if (tail.contains('\n')) {
                throw_error<std::runtime_error>(
                    "cannot append to {}: a quotation mark in it is not closed", path_.string());
            } else {
                std::filesystem::resize_file(path_, text.size() - tail.size());
                lines.pop_back();
            }
        }
        for (const std::string_view line : lines) {
            const auto parse_at = [&](std::size_t offset, auto value) {
                std::from_chars(line.data() + std::min(offset, line.size()),
                                line.data() + line.size(), value);
                return value;
            };
            last_id_ = std::max(last_id_, parse_at(is_json_ ? json_prefix.size() : 0, last_id_));
            elapsed_offset_ =
                std::max(elapsed_offset_, parse_at(line.rfind(is_json_ ? ':' : ',') + 1, 0.0));
        }
    }

    std::string format_json_line(const trial& row) const {
        const std::vector<parameter>& columns = layout_.get_parameters();
        return format_text(
            R"({}{},"status":"{}","{}":{},"objectives":{},"constraints":{},"violation":{},)"
            "\"calls\":{},\"duration\":{:.6f},\"elapsed\":{:.6f}}}\n",
            json_prefix, row.id, to_string(row.status), columns.empty() ? "genome" : "parameters",
            columns.empty() ? format_json_value(row.genome)
                            : format_json_parameters(columns, row.parameters),
            format_json_numbers(row.objectives), format_json_numbers(row.constraints),
            format_json_value(row.status == trial_status::failed ? quiet_nan : row.violation),
            row.call_count, row.duration, row.elapsed);
    }

    static constexpr std::string_view json_prefix = R"({"trial":)";

    std::filesystem::path path_;
    bool is_json_;
    trial_csv layout_;
    writer_lock<std::runtime_error> lock_;
    std::uint64_t last_id_ = 0;
    double elapsed_offset_ = 0;
    double flush_time_ = get_monotonic_seconds();
};

}  // namespace detail

/// An observer that appends each evaluation to a file as soon as it ends. An existing log is
/// continued. Before any evaluation, the run throws `std::runtime_error` if the file cannot be
/// written, is in use, or has other contents or columns.
class trial_log {
public:
    /// @param path JSON Lines if it ends in `.jsonl` or `.ndjson`, and otherwise CSV
    /// @param names the titles of CSV columns
    explicit trial_log(std::filesystem::path path, trial_names names = {})
        : path_{std::move(path)}, names_{std::move(names)} {}

    /// The run owns the open file, and so releases its lock however it ends.
    template <recipe Recipe, direction_type Direction>
    std::shared_ptr<void> resume(const engine<Recipe, Direction>& run, auto&... /*others*/) const {
        auto file = std::make_shared<detail::trial_file>(
            path_, detail::trial_csv{detail::get_columns(run.space()), names_,
                                     std::same_as<Direction, goals>});
        file_ = file.get();
        return file;
    }

    void record_trial(const trial& finished) const { file_->append_trial(finished); }
    void operator()(const auto& /*run*/) const {}
    void end(const auto& /*run*/) const { file_->flush_to_disk(); }

private:
    std::filesystem::path path_;
    trial_names names_;
    mutable detail::trial_file* file_ = nullptr;
};

}  // namespace antiphase
