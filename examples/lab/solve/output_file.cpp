#include "solve/output_file.hpp"

#include "formats/text_reader.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

namespace lab {

output_file::output_file(std::string path, const std::string& input_path) : path_{std::move(path)} {
    std::error_code ignored_error;
    if (std::filesystem::equivalent(path_, input_path, ignored_error)) {
        throw file_error{
            fmt::format("{}: this is the input file; choose another output path", path_)};
    }
    const bool existed =
        std::filesystem::exists(std::filesystem::symlink_status(path_, ignored_error));
    if (!std::ofstream{path_, std::ios::app}) {
        throw_error();
    }
    if (!existed) {
        std::filesystem::remove(path_);
    }
}

void output_file::write(std::string_view text) const {
    std::ofstream file{path_, std::ios::binary};
    if (!(file << text << std::flush)) {
        throw_error();
    }
}

void output_file::throw_error() const {
    throw file_error{fmt::format("{}: cannot be written: {}", path_, std::strerror(errno))};
}

}  // namespace lab
