#pragma once

#include <antiphase/detail/posix_file.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// File contents by path, relative to an output directory.
using file_map = std::map<std::string, std::string>;

/// Returns `std::nullopt` if `path` is not a regular file or a symbolic link to one.
inline std::optional<std::string> read_regular_file(const std::filesystem::path& path) {
    if (std::error_code ignored; !is_regular_file(path, ignored)) {
        return std::nullopt;
    }
    const posix_file<std::runtime_error> file{path, O_RDONLY, "read " + path.string()};
    return file.read(static_cast<std::size_t>(file.status().st_size));
}

/// An output directory that may also contain the user's files. A manifest lists the path and the
/// content hash of each generated file, and only a file that still matches it is ever replaced or
/// removed.
class managed_directory {
public:
    /// Identifies generated files by their contents, in a directory that has no manifest.
    using file_recognizer = std::vector<std::string> (*)(const std::filesystem::path&);

    /// Creates and locks the directory, and loads the manifest.
    /// @throws std::runtime_error If `manifest_name` names a file that is not a manifest.
    managed_directory(const std::filesystem::path& directory, const char* manifest_name,
                      file_recognizer recognize_files)
        : directory_{create_output_directory(directory)},
          manifest_path_{directory_ / manifest_name},
          lock_{directory_, O_RDONLY, "write to " + directory_.string()} {
        ::flock(lock_.descriptor(), LOCK_EX);
        if (is_present(manifest_path_)) {
            load_manifest();
            return;
        }
        for (const std::string& name : recognize_files(directory_)) {
            entries_.emplace(name, hash_content(read_regular_file(directory_ / name).value_or("")));
        }
    }

    /// Writes `files`, and removes the other generated files whose path starts with `stale_prefix`.
    /// @throws std::runtime_error If that would replace a file of the user's. Nothing is written.
    void write_files(const file_map& files, std::string_view stale_prefix) {
        check_conflicts(files);
        // The manifest lists both versions of a file until all are written, so that the next call
        // recognizes them after a crash at any point.
        entry_set final_entries;
        for (const auto& [name, content] : files) {
            final_entries.emplace(name, hash_content(content));
        }
        const entry_set previous_entries = entries_;
        entries_.insert_range(final_entries);
        save_manifest();
        for (const auto& [name, content] : files) {
            create_directories((directory_ / name).parent_path());
            replace_file<std::runtime_error>(directory_ / name, {content});
        }
        for (const auto& entry : previous_entries) {
            if (files.contains(entry.first)) {
                continue;
            }
            if (entry.first.starts_with(stale_prefix)) {
                remove_if_generated(entry.first);
            } else {
                final_entries.insert(entry);
            }
        }
        entries_ = std::move(final_entries);
        save_manifest();
    }

private:
    using entry_set = std::set<std::pair<std::string, std::string>>;  // path and content hash

    static constexpr std::string_view manifest_header = "antiphase generated files 1\n";
    static constexpr std::size_t hash_length = 16;

    static std::filesystem::path create_output_directory(const std::filesystem::path& directory) {
        std::filesystem::path path = directory.empty() ? "." : directory;
        create_directories(path);
        return path;
    }

    static std::string hash_content(std::string_view content) {
        return format_text("{:016x}", hash_bytes(content.data(), content.size()));
    }

    /// Unlike `exists`, true for a dangling symbolic link.
    static bool is_present(const std::filesystem::path& path) {
        return exists(symlink_status(path));
    }

    static bool is_inside_directory(const std::filesystem::path& name) {
        return name.is_relative() && !std::ranges::contains(name, std::filesystem::path{".."});
    }

    void load_manifest() {
        const std::string text = read_regular_file(manifest_path_).value_or("");
        if (!text.starts_with(manifest_header)) {
            throw_error<std::runtime_error>(
                "cannot write to {}: {} is not a manifest of generated files; move it or choose "
                "another directory",
                directory_.string(), manifest_path_.string());
        }
        for (const auto range :
             text | std::views::drop(manifest_header.size()) | std::views::split('\n')) {
            if (const std::string_view line{range}; line.size() > hash_length + 1) {
                entries_.emplace(line.substr(hash_length + 1), line.substr(0, hash_length));
            }
        }
    }

    void save_manifest() const {
        std::string text{manifest_header};
        for (const auto& [name, hash] : entries_) {
            text += format_text("{} {}\n", hash, name);
        }
        replace_file<std::runtime_error>(manifest_path_, {text});
    }

    bool is_listed(const std::string& name) const {
        const auto entry = entries_.lower_bound({name, ""});
        return entry != entries_.end() && entry->first == name;
    }

    /// Returns why `name` cannot be written, or an empty string if it can.
    std::string find_conflict(const std::string& name, const std::string& new_content) const {
        for (auto parent = std::filesystem::path{name}.parent_path(); parent.has_relative_path();
             parent = parent.parent_path()) {
            if (is_present(directory_ / parent) && !is_directory(directory_ / parent)) {
                return parent.string() + " is not a directory";
            }
        }
        // `replace_file` overwrites this temporary file.
        if (!is_listed(name) && is_present(directory_ / (name + ".partial"))) {
            return name + ".partial is not a generated file";
        }
        if (!is_present(directory_ / name)) {
            return "";
        }
        const std::optional<std::string> content = read_regular_file(directory_ / name);
        if (content &&
            (*content == new_content || entries_.contains({name, hash_content(*content)}))) {
            return "";
        }
        return name + (is_listed(name) ? " was modified after it was generated"
                                       : " is not a generated file");
    }

    void check_conflicts(const file_map& files) const {
        std::set<std::string> conflicts;
        for (const auto& [name, content] : files) {
            if (name.contains('\n')) {
                throw_error("the file name {:?} contains a line break", name);
            }
            conflicts.insert(find_conflict(name, content));
        }
        conflicts.erase("");
        if (!conflicts.empty()) {
            throw_error<std::runtime_error>(
                "cannot write to {}: {}. Nothing was written; move or delete {}, or choose another "
                "directory",
                directory_.string(),
                conflicts | std::views::join_with(std::string_view{"; "}) |
                    std::ranges::to<std::string>(),
                conflicts.size() == 1 ? "that file" : "those files");
        }
    }

    /// Also removes the subdirectories that become empty.
    void remove_if_generated(const std::string& name) const {
        if (!is_inside_directory(name) || is_symlink(directory_ / name)) {
            return;
        }
        const std::optional<std::string> content = read_regular_file(directory_ / name);
        if (!content || !entries_.contains({name, hash_content(*content)})) {
            return;
        }
        std::filesystem::remove(directory_ / name);
        auto parent = std::filesystem::path{name}.parent_path();
        while (!parent.empty() && ::rmdir((directory_ / parent).c_str()) == 0) {
            parent = parent.parent_path();
        }
    }

    std::filesystem::path directory_;
    std::filesystem::path manifest_path_;
    posix_file<std::runtime_error> lock_;
    entry_set entries_;
};

}  // namespace antiphase::detail
