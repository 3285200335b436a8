#include "formats/dimacs.hpp"

#include "formats/format.hpp"
#include "support/testing.hpp"

namespace {

ga::problems::max_sat parse_cnf(const std::string& text) {
    lab::text_reader reader{"f.cnf", text};
    return lab::read_dimacs(reader);
}

std::string get_cnf_error(const std::string& text) {
    return get_exception_message<lab::file_error>([&] { return parse_cnf(text); });
}

}  // namespace

TEST_CASE("a CNF file parses identically in every layout and line ending") {
    const std::string text = GENERATE(as<std::string>{}, "p cnf 3 2\n1 -2 0\n2 3 0\n",
                                      "c comment\np cnf  3  2 \n 1 -2 0\n2 3 0\n%\n0\n\n",
                                      "\xEF\xBB\xBFP CNF 3 2\r\n\r\n1\t-2 0\r\nC note\r\n2 +3 0",
                                      "2024 test formula\rp cnf 3 2\r1\r-2 0 2\r3",
                                      "p;cnf;3;2\n1;-2;0;\n;;;\n\"2\",\"3\",\"0\"\n0\n");
    const auto formula = parse_cnf(text);
    CHECK(formula.clauses() == 2);
    CHECK(formula(ga::bit_string{"000"}) == 1);
    CHECK(formula(ga::bit_string{"010"}) == 1);
    CHECK(formula(ga::bit_string{"001"}) == 2);
}

TEST_CASE("an error in a CNF file names the line and the cause") {
    CHECK(get_cnf_error("") ==
          "f.cnf: line 1: the file has no clause and no line 'p cnf VARIABLES CLAUSES'");
    CHECK(get_cnf_error("c\n1 2 0\n")
              .starts_with("f.cnf: line 2: a clause precedes the line 'p cnf VARIABLES CLAUSES'"));
    CHECK(get_cnf_error("p edge 2 1\n") ==
          "f.cnf: line 1: the problem format is \"edge\", but must be cnf or wcnf");
    CHECK(get_cnf_error("p cnf 2\n1 0\n") == "f.cnf: line 1: the number of clauses is missing");
    CHECK(get_cnf_error("p cnf 2 1\r\n\r\n1 3 0") ==
          "f.cnf: line 3: a literal is 3, but must be from -2 to 2");
    CHECK(get_cnf_error("p cnf 2 1\n1 x\x7f 0") ==
          "f.cnf: line 2: a literal is \"x\\x7f\", which is not a number");
    CHECK(get_cnf_error("p cnf 2 1\n1.5 0") ==
          "f.cnf: line 2: a literal is 1.5, but must be an integer from -2 to 2");
    CHECK(get_cnf_error("p cnf 2 1\n1 0\n2 0") ==
          "f.cnf: line 3: the file has more clauses than the 1 that the 'p' line declares");
    CHECK(get_cnf_error("p cnf 2 3\n1 0\n\n") ==
          "f.cnf: line 2: the file ends after 1 clauses, but the 'p' line declares 3");
    CHECK(get_cnf_error("p cnf 3000000000 1\n").ends_with("must be from 1 to 20000000"));
    CHECK(get_cnf_error({"p\0 \0", 4}).ends_with("save it as UTF-8"));
}

TEST_CASE("both WCNF formats give the same weights and hard clauses") {
    lab::text_reader text{"f", GENERATE("p wcnf 2 4 10\n2 1 0\n3 -1 0\n10 1 2 0\n4 -2 0\n",
                                        "P WCNF 2 4 18446744073709551615\r\n2 1 0 3 -1 "
                                        "0\r\n18446744073709551615 1\r\n2 0\r\n4 -2",
                                        "2 1 0\n3 -1 0\nh 1 2 0\n4 -2 0\n",
                                        "c comment\nh 1 2 0\nc\n2 1 0\n3 -1 0\n4 -2 0",
                                        "Title\n\nH;1;2;0\n2;1;0;\n3;-1;0;\n4;-2;0;\n")};
    REQUIRE(lab::detect_format(text) == lab::file_format::dimacs);
    const auto formula = lab::read_dimacs(text);
    CHECK(formula(ga::bit_string{"10"}) == 6);
    CHECK(formula(ga::bit_string{"01"}) == 3);
    CHECK(formula(ga::bit_string{"00"}) == 7 - 10);
}

TEST_CASE("a WCNF file without a top weight or an h has only soft clauses") {
    lab::text_reader text{"f", GENERATE("p wcnf 1 2\n2 1 0\n3 1 0\n", "2 1 0\n3 1 0\n", "5 1 0")};
    REQUIRE(lab::detect_format(text) == lab::file_format::dimacs);
    CHECK(lab::read_dimacs(text)(ga::bit_string{"1"}) == 5);
}

TEST_CASE("an error in a WCNF file names the line and the cause") {
    const auto [content, expected] = GENERATE(table<std::string, std::string>({
        {"2 1 0\n3 1 0\n4 1", "3: the clause does not end with 0"},
        {"2 -1 0\n3 1\n4 1 0", "2: the clause does not end with 0"},
        {"h 1 0\n1,000 1 0", R"(2: unexpected "1" after the 0 that ends the clause)"},
        {"1 2 0\n-1 2 0", R"(2: a clause weight is "-1", but must be at least 0)"},
        {"h 1 0\n1.5 1 0", "2: a clause weight is 1.5, but must be an integer"},
        {"h 1 0\n%\n2 1 0", R"(2: a clause weight is "%")"},
        {"1 -1 0\np wcnf 1 1\n", "2: the 'p' line must precede the clauses"},
        {"p wcnf 1 1 9 9\n", "1: the 'p' line has an extra number"},
        {"9007199254740991 1 0\n1 1 0", "2: a clause weight is 1, but the soft weights must sum"},
    }));
    lab::text_reader text{"f", content};
    REQUIRE(lab::detect_format(text) == lab::file_format::dimacs);
    const std::string prefix = "f: line " + expected;
    CHECK(get_exception_message<lab::file_error>([&] {
              return lab::read_dimacs(text);
          }).substr(0, prefix.size()) == prefix);
}
