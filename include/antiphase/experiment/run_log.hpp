#pragma once

#include <antiphase/detail/clock.hpp>
#include <antiphase/detail/posix_file.hpp>
#include <antiphase/experiment/run_row.hpp>
#include <antiphase/serialization/archive.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The append-only file runs.log. Each row is stored under the key of its cell's settings.
/// docs/experiments.md specifies the format.
class run_log {
public:
    using row_map = std::unordered_map<std::uint64_t, std::vector<run_row>>;

    /// Opens or creates the file and locks it. Truncates a last record that a crash left
    /// incomplete.
    /// @param rows_by_key For each key that it contains, receives the rows that are not superseded,
    ///     in file order.
    /// @throws checkpoint_error If the file is locked, corrupt or of another format.
    run_log(const std::filesystem::path& path, row_map& rows_by_key)
        : file_{path, O_RDWR | O_CREAT | O_APPEND, "use " + path.string()} {
        const auto throw_unusable = [&](const std::string& cause) {
            throw_error<checkpoint_error>("cannot use {}: {}", path.string(), cause);
        };
        if (::flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            throw_unusable("another experiment is writing to it");
        }
        const std::string bytes = file_.read(static_cast<std::size_t>(file_.status().st_size));
        if (!bytes.starts_with(magic) && !magic.starts_with(bytes)) {
            throw_unusable("it is not a run log of format version 1");
        }
        std::string_view unread = bytes;
        unread.remove_prefix(bytes.starts_with(magic) ? magic.size() : 0);
        for (record_header header{};
             unread.size() >= sizeof header && bytes.size() > magic.size();) {
            std::memcpy(&header, unread.data(), sizeof header);
            const std::string_view payload = unread.substr(sizeof header, header.payload_size);
            const bool header_valid =
                header.header_checksum == compute_header_checksum(header.key, header.payload_size);
            const std::size_t record_size = sizeof header + (header_valid ? payload.size() : 0);
            if (header_valid &&
                header.payload_checksum == hash_bytes(payload.data(), payload.size())) {
                if (const auto entry = rows_by_key.find(header.key); entry != rows_by_key.end()) {
                    load_record(payload, entry->second);
                }
                unread.remove_prefix(record_size);
            } else if (unread.find_first_not_of('\0', record_size) == unread.npos) {
                break;  // after a power failure, unwritten blocks may read as zeros
            } else {
                throw_unusable(
                    format_text("it is damaged at byte {}", bytes.size() - unread.size()));
            }
        }
        file_.check(
            ::ftruncate(file_.descriptor(), static_cast<off_t>(bytes.size() - unread.size())) == 0);
        if (bytes.size() < magic.size()) {
            file_.write(magic);
        }
    }
    run_log(const run_log&) = delete;
    run_log& operator=(const run_log&) = delete;
    ~run_log() { ::fsync(file_.descriptor()); }

    void append_row(std::uint64_t key, run_row& row) {
        const std::string payload = serialize_to_bytes(row);
        const record_header header{key, payload.size(),
                                   compute_header_checksum(key, payload.size()),
                                   hash_bytes(payload.data(), payload.size())};
        file_.write(std::string{reinterpret_cast<const char*>(&header), sizeof header} + payload);
        if (get_coarse_seconds() > last_sync_time_ + sync_interval_seconds) {
            file_.check(::fsync(file_.descriptor()) == 0);
            last_sync_time_ = get_coarse_seconds();
        }
    }

    /// Supersedes all earlier rows of `key` with a single record, so that an interruption cannot
    /// leave some of them in use.
    void append_tombstone(std::uint64_t key) {
        run_row tombstone{.seed = tombstone_seed};
        append_row(key, tombstone);
    }

private:
    static constexpr std::string_view magic = "antiphase runs 1\r\n\x1a";
    static constexpr std::uint64_t tombstone_seed = UINT64_MAX;  // a run's seed has 48 bits
    static constexpr double sync_interval_seconds = 10;

    struct record_header {
        std::uint64_t key;
        std::uint64_t payload_size;
        std::uint64_t header_checksum;
        std::uint64_t payload_checksum;
    };

    static std::uint64_t compute_header_checksum(std::uint64_t key, std::uint64_t payload_size) {
        return compute_hash(std::array{key, payload_size});
    }

    static void load_record(std::string_view payload, std::vector<run_row>& rows) {
        run_row row;
        archive input{payload};
        row.serialize_required_fields(input);
        if (!input.at_end()) {
            row.serialize_optional_fields(input);
        }
        if (row.seed == tombstone_seed) {
            rows.clear();
        } else {
            rows.push_back(std::move(row));
        }
    }

    posix_file<checkpoint_error> file_;
    double last_sync_time_ = get_coarse_seconds();
};

}  // namespace antiphase::detail
