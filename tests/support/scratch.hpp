#pragma once

#include "support/testing.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

inline std::string read_file(const std::filesystem::path& path) {
    return (std::ostringstream{} << std::ifstream{path, std::ios::binary}.rdbuf()).str();
}

inline void write_file(const std::filesystem::path& path, const std::string& text) {
    std::ofstream{path, std::ios::binary} << text;
}

/// A directory that is removed on destruction.
class temporary_directory {
public:
    temporary_directory() { std::filesystem::create_directory(path); }
    temporary_directory(const temporary_directory&) = delete;
    temporary_directory& operator=(const temporary_directory&) = delete;
    ~temporary_directory() { std::filesystem::remove_all(path); }

    std::filesystem::path operator/(const std::filesystem::path& name) const { return path / name; }

    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("antiphase-{}", ga::random_seed());
};
