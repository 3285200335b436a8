#include "formats/numeric_table.hpp"

#include "support/testing.hpp"

namespace {

lab::numeric_table parse_numeric_table(const std::string& text) {
    return lab::read_numeric_table({"table.csv", text}, "");
}

std::string get_numeric_table_error(const std::string& text) {
    return get_exception_message<lab::file_error>([&] { return parse_numeric_table(text); });
}

}  // namespace

TEST_CASE("a numeric table is found without knowing its column names") {
    const auto [text, note_count] = GENERATE(table<std::string, std::size_t>(
        {{"x,y\n1.5,2\n-3,4\n", 0},
         {"\xef\xbb\xbfRun 7, final\r\n\r\nx;y\r\n1,5;2\r\n;\r\n-3;4\r\n", 0},
         {",x,y\n0,1.5,2\n1,-3,4\n", 1},
         {"x\tsite\ty\n7\tc\tNA\n1.5\ta\t2\n-3\tb\t4", 2}}));
    lab::numeric_table numbers = parse_numeric_table(text);
    CHECK(numbers.notes.size() == note_count);
    CHECK(numbers.extract_column("Y") == std::vector{2.0, 4.0});
    CHECK(numbers.names == std::vector<std::string>{"x"});
    CHECK(numbers.columns == std::vector<std::vector<double>>{{1.5, -3}});
}

TEST_CASE("an invalid numeric table is rejected with the cause") {
    CHECK(get_numeric_table_error("").contains("expected a row of at least two column names"));
    CHECK(get_numeric_table_error("1,2\n3,4\n").contains("at least two column names"));
    CHECK(get_numeric_table_error("x,y\n1,2\n3,high\n").contains("line 3"));
    CHECK(get_numeric_table_error("x,x\n1,2\n").contains("two columns are named"));
    CHECK(get_numeric_table_error("x,y,z\n1,2,\n,3,4\n").contains("without a missing value"));
    CHECK(get_exception_message<lab::file_error>([] {
              return parse_numeric_table("x,y\n1,2\n").extract_column("z");
          }).contains("those are x, y"));
}
