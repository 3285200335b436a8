#pragma once

#include <antiphase/detail/posix_file.hpp>
#include <antiphase/serialization/archive.hpp>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

// The envelope of a checkpoint; docs/checkpoints.md describes the format.
namespace antiphase::detail {

struct checkpoint_header {
    char magic[24] = "antiphase checkpoint\r\n\x1a";
    std::uint64_t version = current_format_version;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

struct checkpoint_contents {
    std::uint64_t version;
    std::string bytes;
};

inline void write_checkpoint(const std::filesystem::path& path, std::string_view contents) {
    checkpoint_header header;
    header.size = contents.size();
    header.checksum = hash_bytes(contents.data(), contents.size());
    replace_file<checkpoint_error>(
        path, {{reinterpret_cast<const char*>(&header), sizeof header}, contents});
}

inline checkpoint_contents read_checkpoint(const std::filesystem::path& path) {
    const auto reject = [&](const std::string& cause) {
        throw_error<checkpoint_error>("cannot load {}: {}", path.string(), cause);
    };
    const posix_file<checkpoint_error> file{path, O_RDONLY | O_NONBLOCK, "load " + path.string()};
    const checkpoint_header expected;
    checkpoint_header header;
    const std::string prefix = file.read(sizeof header);
    std::memcpy(&header, prefix.data(), prefix.size());
    if (std::memcmp(header.magic, expected.magic, sizeof header.magic) != 0) {
        reject("it is not an antiphase checkpoint, or its start is damaged");
    }
    if (prefix.size() < sizeof header) {
        reject(format_text("it is truncated to {} bytes", prefix.size()));
    }
    if (header.version == 0 || header.version > expected.version) {
        reject(format_text("it has format version {}, but this release reads versions 1 to {}",
                           header.version, expected.version));
    }
    const std::uint64_t size = static_cast<std::uint64_t>(file.status().st_size) - sizeof header;
    if (size != header.size) {
        reject(format_text("it is {}: it has {} bytes of contents, and should have {}",
                           size < header.size ? "truncated" : "damaged", size, header.size));
    }
    checkpoint_contents contents{header.version, file.read(header.size)};
    if (hash_bytes(contents.bytes.data(), contents.bytes.size()) != header.checksum) {
        reject("it is damaged: its checksum does not match");
    }
    return contents;
}

}  // namespace antiphase::detail
