#include "formats/knapsacks.hpp"

#include "support/testing.hpp"

namespace {

lab::knapsack_file parse_knapsack(const std::string& text, std::int64_t index = 0) {
    lab::text_reader reader{"f", text};
    return lab::read_knapsack(reader, lab::detect_format(reader), index);
}

}  // namespace

TEST_CASE("a knapsack parses identically in every format and layout") {
    const auto file = parse_knapsack(GENERATE(
        as<std::string>{}, "3 10\n5 4\n7 6\n9 8\n", "3 10\r\n5 4\r\n7 6\r\n9 8\r\n1 1 0\r\n",
        "\xEF\xBB\xBFMy 3 items\n\n3;10\n5;4\n;\n7,6\n9\t8", "3 1\n5 0.4\n7 .6\n9 8e-1\n",
        "knapPI_1_3\nn 3\nc 10\nz 12\ntime 0.00\n1,5,4,1\n2,7,6,1\n3,9,8,0\n-----\n\n",
        "N,3\r\nC,10\r\n1;5;4\r\n2;7;6\r\n3;9;8", "title\n 1\n 3 1 0\n 5 7\n 9 4 6 8\n 10\n",
        "3 1 12\n5 7 9\n4 6 8\n10", "1 3 1 0 5 7 9 4 6 8 10"));
    CHECK(file.problem_count == 1);
    CHECK(file.profit_scale == 1);
    CHECK(file.problem(ga::bit_string{"110"}) == 12);
    CHECK(file.problem(ga::bit_string{"001"}) == 9);
    CHECK(file.problem(ga::bit_string{"101"}) == -2);
}

TEST_CASE("a formula is not detected as a knapsack") {
    lab::text_reader text{
        "f", GENERATE("2024\np cnf 2 1\n1 0", "c no header\n1 0\n", "c n 5\nP WCNF 2 1 9\n")};
    CHECK(lab::detect_format(text) == lab::file_format::dimacs);
}

TEST_CASE("the zero-based index selects a knapsack") {
    const std::string text =
        GENERATE(as<std::string>{}, "2\n1 2 0 5 1 1 1 1\n1 2 0 6.25 1 1 1 1\n",
                 "a\nn 1\nc 1\n1,5,1,1\n-----\n\nb\nn 1\nc 1\n1,6.25,1,1\n-----\n");
    CHECK(parse_knapsack(text, 0).problem.profits()[0] == 5);
    CHECK(parse_knapsack(text, 1).problem.profits()[0] == 625);
    CHECK(parse_knapsack(text, 1).profit_scale == 100);
    CHECK_REFUSED("--index is 2, but must be from 0 to 1", parse_knapsack(text, 2));
    CHECK_REFUSED("--index is -1", parse_knapsack(text, -1));
}

TEST_CASE("an error in a knapsack file names the line and the cause") {
    const auto check_error = [](const std::string& text, const std::string& expected_prefix) {
        const std::string error =
            get_exception_message<lab::file_error>([&] { return parse_knapsack(text); });
        CHECK(error.substr(0, expected_prefix.size() + 8) == "f: line " + expected_prefix);
    };
    check_error("just\nwords\n", "2: unknown file format");
    check_error("3 10\n5 4\n", "2: the problem ends after 1 items, but declares 3");
    check_error("1 10\n5 4\n7 6\n", "3: unexpected data after the 1 declared items");
    check_error("3 10\n5 4\n7 6\n1 1 0\n", "4: unexpected \"0\" after the profit and weight");
    check_error("1 10\n5\n4\n", "2: a weight is missing");
    check_error("1 10\n5 -4\n", "2: a weight is -4, but must be at least 0");
    check_error("1 10\n5 1e-12\n", "2: a weight is 1e-12, but must have at most 9 decimals");
    check_error("1 10\n1e16 1\n", "2: a profit is 1e16, but the sum");
    check_error("2000000000 10\n",
                "1: the number of items is 2000000000, but must be from 1 to 100000");
    check_error("n 2\nz 5\n", "2: the line 'c CAPACITY' must follow");
    check_error("n 2\nc 5\n2,1,1,0\n", "3: found item 2, but expected item 1");
    check_error("n 2\nc 5\n1,,7,0\n2,1,1,0\n",
                "4: items 1 and 2 have different numbers of columns");
    check_error("n 1\nc 5\n1,1,1,0\n2,1,1,0\n", "4: the problem has more items than the 1");
    check_error("2\n1 1 0\n5 4 10\n", "3: the file ends after 1 problems, but declares 2");
    check_error("1\n1 1 0\n5 4\n", "3: a capacity is missing");
    check_error("1\n1 1 0\n5 4 10\n7\n", "4: \"7\" follows the last of the 1 problems");
    check_error("1\n100000 1000 0\n",
                "2: the number of capacities is 1000, but must be from 1 to 30");
}
