#include "formats/spreadsheet.hpp"

#include "lab/lab_runner.hpp"

namespace {

lab::spreadsheet read_spreadsheet(const std::string& text, std::vector<std::string> columns) {
    return {lab::text_reader::open(temporary_file{text}.get_path()), std::move(columns)};
}

std::vector<std::optional<double>> parse_values(const std::string& text, const char* decimal = "") {
    return lab::parse_number_column(read_spreadsheet(text, {"group", "value"}), 1, decimal);
}

std::string get_spreadsheet_error(const std::string& text) {
    return get_exception_message<lab::file_error>([&] { return parse_values(text); });
}

}  // namespace

TEST_CASE("a spreadsheet gives the same numbers in every layout and locale") {
    const std::string text =
        GENERATE(as<std::string>{}, "group,value\na,1234.5\nb,-2\nb,\n",
                 "\xef\xbb\xbfGroup;VALUE\r\na;1.234,5\r\n;\r\nb;-2\r\nb;NA\r\n",
                 "My results\n\nvalue\tnote\tgroup\n1 234,5\t\"x\ny\"\ta\n\u22122\t\tb\n\t\tb",
                 "sep=,\n group , value \ra,\"1,234.50\"\rgroup,value\rb,-2e0\rb,#N/A\r");
    CHECK(parse_values(text) == std::vector<std::optional<double>>{1234.5, -2, std::nullopt});
}

TEST_CASE("an invalid or ambiguous spreadsheet is rejected with the cause") {
    CHECK(get_spreadsheet_error("group,score\na,1\n").contains("there is no column \"value\""));
    CHECK(get_spreadsheet_error("group,value\na,1\nb,lots\n").contains("line 3"));
    CHECK(get_spreadsheet_error("group,value\na,nan\n").contains("not a finite number"));
    CHECK(get_spreadsheet_error("group,value\na,1,5\n").contains("line 2"));
    CHECK(get_spreadsheet_error("group;value\na;1,5\nb;2.5\n").contains("decimal mark"));
    CHECK(get_spreadsheet_error("group;value\na;1.234\n").contains("--decimal"));
    CHECK(parse_values("group,value\na,(5%)\n")[0] == -0.05);
    CHECK(parse_values("group;value\na;1.234\n", ",")[0] == 1234);
}

TEST_CASE("timestamps are ranked chronologically in every notation") {
    const auto rank_times = [](const std::string& times) {
        return lab::rank_time_columns(read_spreadsheet("time\n" + times, {"time"}), 0, 1);
    };
    const std::string times = GENERATE(
        as<std::string>{}, "10\n9\n100", "2024-10-01\n2024-9-30\n2025-01-01",
        "01.10.2024\n30.09.2024\n01.01.2025", "10/1/2024\n9/30/2024\n1/1/2025",
        "Oct 2024\nSeptember 2024\nJAN 2025", "Q4 2024\nQ3 2024\nQ1 2025",
        "FY24 Q4\nFY24 Q3\nFY25 Q1", "4Q24\n3Q24\n1Q25", "10:00\n9:30\n10:15",
        "2024-01-31 11:00 AM\n2024-01-31 12:30 AM\n2024-01-31 1:00 PM", "10.1998\n9.1998\n1.1999");
    CHECK(rank_times(times) == std::vector<std::size_t>{1, 0, 2});
    CHECK(get_exception_message<lab::file_error>([&] {
              return rank_times("01/02/2024\n02/01/2024");
          }).contains("day or the month first"));
}

TEST_CASE("lab stats tests the groups of a file") {
    const temporary_file file{
        "g;v\nx;1,1\nx;3,4\nx;2,2\nx;7,9\nX;5,3\ny;4,4\ny;6,1\ny;8,2\ny;9,7\ny;10,5\ny;12\ny;2,"
        "9\n"};
    const std::string command = "stats " + file.get_path() + " --group g --value v";
    const auto result = nlohmann::json::parse(run_lab(command + " --json").out);
    // The expected values are from SciPy.
    CHECK(result["pairs"][0]["welch_p"].get<double>() == Approx(0.06019743972374499));
    CHECK(result["pairs"][0]["mann_whitney_p"].get<double>() == Approx(0.07323232323232323));
    CHECK(result["pairs"][0]["holm_p"] == result["pairs"][0]["welch_p"]);
    CHECK(result["anova"]["df2"] == 10);
    CHECK(run_lab(command).err.contains(R"("X" is merged into the group "x")"));
    const temporary_file file_with_total{"g,v\na,1\nb,2\nGrand Total,3\n"};
    CHECK(run_lab("stats " + file_with_total.get_path() + " --group g --value v")
              .err.contains("row of totals"));
    CHECK(run_lab(command).out.contains("ANOVA: F ="));
}
