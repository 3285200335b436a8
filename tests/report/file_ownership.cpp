#include "support/experiments.hpp"
#include "support/scratch.hpp"

#include <map>

namespace {

ga::experiment_results make_results(std::size_t problem_count, double best) {
    ga::experiment_results results{};
    for (std::size_t i = 0; i < problem_count; ++i) {
        const std::string name = fmt::format("<f{}> &amp; \"é\"", i);
        results.problems.push_back(
            {{name},
             name,
             {make_cell("a_1", {best, 2, 3, 4, 5}), make_cell("b, c", {6, 7, 8, 9, infinity})}});
    }
    return results;
}

std::map<std::filesystem::path, std::string> read_tree(const std::filesystem::path& directory) {
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{directory}) {
        files[entry.path().lexically_relative(directory)] =
            entry.is_regular_file() ? read_file(entry.path()) : "";
    }
    return files;
}

/// Writes a report of two problems. Without the manifest, it is a report of the first release.
void write_earlier_report(const std::filesystem::path& directory, bool has_manifest) {
    write_report(make_results(2, 0.5), directory);
    if (!has_manifest) {
        std::filesystem::remove(directory / ".antiphase-report");
        std::filesystem::remove(directory / "reuse.csv");
    }
}

void check_report_refused(const std::filesystem::path& directory, const std::string& name) {
    const auto expected = read_tree(directory);
    const std::string message = get_exception_message<std::runtime_error>(
        [&] { return write_report(make_results(1, 1), directory); });
    INFO(message);
    CHECK(message.contains(name));
    CHECK(read_tree(directory) == expected);
}

}  // namespace

TEST_CASE("a report that would replace a user's file writes nothing") {
    const temporary_directory directory;
    const std::string name =
        GENERATE("tables.tex", "report.html", "runs.csv", "plots", "plots/problem-1-boxes.svg",
                 "tables.md.partial", ".antiphase-report");
    create_directories((directory / name).parent_path());
    write_file(directory / name, GENERATE("", "the user's text"));
    check_report_refused(directory.path, name);
}

TEST_CASE("a dangling symbolic link is a user's file") {
    const temporary_directory directory;
    std::filesystem::create_symlink("missing", directory / "tables.tex");
    check_report_refused(directory.path, "tables.tex");
}

TEST_CASE("a report never replaces its own file after the user has edited it") {
    const temporary_directory directory;
    write_earlier_report(directory.path, GENERATE(true, false));
    const std::string name = GENERATE("tables.tex", "tables.md", "report.html", "runs.csv",
                                      "runs.json", "plots/problem-1-boxes.svg");
    std::string text = read_file(directory / name);
    text.replace(text.find('a', text.size() / 2), 1, "z");
    write_file(directory / name, name == "report.html" ? text + "<!-- note -->" : text);
    check_report_refused(directory.path, name);
}

TEST_CASE("a report replaces its own files, and removes its stale plots unless they were edited") {
    const temporary_directory directory;
    write_earlier_report(directory.path, GENERATE(true, false));
    const temporary_directory expected;
    write_report(make_results(1, 1), expected.path);
    for (const auto& root : {directory.path, expected.path}) {
        write_file(root / "plots/problem-2-boxes.svg", "edited");
        write_file(root / "plots/problem-3-boxes.svg", "the user's plot");
    }
    write_report(make_results(1, 1), directory.path);
    CHECK(read_tree(directory.path) == read_tree(expected.path));
}

TEST_CASE("a document protects files as a report does, and keeps a report's rows") {
    const temporary_directory directory;
    write_earlier_report(directory.path, true);
    const ga::report::document page{"title"};
    page.write(directory.path);
    CHECK_FALSE(exists(directory / "plots"));
    CHECK(exists(directory / "runs.csv"));
    CHECK_NOTHROW(write_report(make_results(1, 1), directory.path));
    write_file(directory / "tables.md", "edited");
    CHECK(get_exception_message<std::runtime_error>([&] {
              return page.write(directory.path);
          }).contains("tables.md was modified"));
}

TEST_CASE("a report that fails midway can be written again") {
    const temporary_directory directory;
    write_earlier_report(directory.path, true);
    create_directory(directory / "runs.csv.partial");
    CHECK_THROWS_AS(write_report(make_results(1, 1), directory.path), std::runtime_error);
    std::filesystem::remove(directory / "runs.csv.partial");
    write_report(make_results(1, 1.5), directory.path);
    CHECK(read_file(directory / "runs.csv") == to_csv(make_results(1, 1.5)));
    CHECK_FALSE(exists(directory / "plots/problem-2-boxes.svg"));
}
