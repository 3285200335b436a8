#pragma once

#include <string>
#include <string_view>

namespace lab {

/// An output path that is validated before a run and written after it. An existing file is
/// unchanged until `write`.
class output_file {
public:
    /// Throws if `path` cannot be written, or is the file at `input`.
    output_file(std::string path, const std::string& input_path);

    void write(std::string_view text) const;

private:
    [[noreturn]] void throw_error() const;

    std::string path_;
};

}  // namespace lab
