#pragma once

#include "formats/text_reader.hpp"
#include "support/scratch.hpp"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <string>
#include <vector>

/// A file that is removed on destruction.
class temporary_file {
public:
    explicit temporary_file(const std::string& text) { write_file(path_, text); }

    const std::string& get_path() const { return path_; }
    std::string get_text() const { return read_file(path_); }

private:
    temporary_directory directory_;
    std::string path_ = directory_ / "file";
};

struct lab_output {
    bool succeeded;
    std::string out;
    std::string err;
};

inline lab_output run_lab(const std::string& arguments, const std::string& launcher = "") {
    const temporary_file out{""};
    const temporary_file err{""};
    // NOLINTNEXTLINE(bugprone-command-processor): the tests use shell command lines
    const int status = std::system(fmt::format("{} '{}' {} >'{}' 2>'{}'", launcher, LAB_PROGRAM,
                                               arguments, out.get_path(), err.get_path())
                                       .c_str());
    return {status == 0, out.get_text(), err.get_text()};
}

inline nlohmann::json solve_as_json(const std::string& file, const std::string& flags) {
    const lab_output output = run_lab(fmt::format("solve '{}' --json {}", file, flags));
    INFO(output.err);
    REQUIRE(output.succeeded);
    return nlohmann::json::parse(output.out);
}

/// Checks that `lab solve` fails, and returns its standard error.
inline std::string get_solve_error(const std::string& file, const std::string& flags) {
    const lab_output output = run_lab(fmt::format("solve '{}' --json {}", file, flags));
    CHECK_FALSE(output.succeeded);
    CHECK(output.out.empty());
    return output.err;
}

/// Returns the rows of a third-party data file, without its header.
inline std::vector<std::vector<std::string>> read_data_table(const std::string& name) {
    lab::text_reader text = lab::text_reader::open(get_data_directory() + name);
    std::vector<std::vector<std::string>> rows;
    for (text.read_rest_of_line(); !text.peek_token().empty();) {
        rows.emplace_back();
        for (auto word = text.read_token(); !word.empty(); word = text.read_token_on_line()) {
            rows.back().emplace_back(word);
        }
    }
    REQUIRE_FALSE(rows.empty());
    return rows;
}
