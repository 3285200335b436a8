#include "formats/tsplib.hpp"

#include "formats/format.hpp"
#include "formats/tsplib_matrix.hpp"
#include "lab/lab_runner.hpp"

namespace {

lab::tsplib_file parse_tsplib(const std::string& text) {
    lab::text_reader reader{"f", text};
    REQUIRE(lab::detect_format(reader) == lab::file_format::tsplib);
    return lab::read_tsplib(reader);
}

std::string get_tsplib_error(const std::string& text) {
    return get_exception_message<lab::file_error>([&] { return parse_tsplib(text); });
}

std::int64_t compute_distance(const std::string& type, const std::string& a, const std::string& b) {
    return parse_tsplib(
               fmt::format("DIMENSION: 2\nEDGE_WEIGHT_TYPE: {}\nNODE_COORD_SECTION\n1 {}\n2 {}",
                           type, a, b))
        .problem.distance(0, 1);
}

std::string make_matrix_file(std::string_view layout, std::string_view entries,
                             int city_count = 4) {
    return fmt::format(
        "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\n"
        "EDGE_WEIGHT_SECTION\n{}\nEOF\n",
        city_count, layout, entries);
}

}  // namespace

TEST_CASE("each TSPLIB distance type has its own rounding") {
    CHECK(compute_distance("EUC_2D", "0 0", "1 1") == 1);
    CHECK(compute_distance("EUC_2D", "0 0", "1.5 -2") == 3);
    CHECK(compute_distance("EUC_3D", "1 1 1", "3 4 7") == 7);
    CHECK(compute_distance("CEIL_2D", "0 0", "1 1") == 2);
    CHECK(compute_distance("CEIL_2D", "0 0", "3 4") == 5);
    CHECK(compute_distance("MAN_2D", "0 0", "1.3 -2.3") == 4);
    CHECK(compute_distance("MAN_3D", "0 0 0", "1 2 -4") == 7);
    CHECK(compute_distance("MAX_2D", "0 0", "1 -2.6") == 3);
    CHECK(compute_distance("MAX_3D", "0 0 0", "1 2 -4.4") == 4);
    CHECK(compute_distance("ATT", "0 0", "10 0") == 4);
    CHECK(compute_distance("ATT", "0 0", "10 30") == 10);
    CHECK(compute_distance("GEO", "0 -0.30", "0 0.30") == 112);  // one degree of the equator
    CHECK(compute_distance("XRAY1", "359 0 0", "2 1 1") == 300);
    CHECK(compute_distance("XRAY2", "359 0 0", "2 1 1") == 240);
    CHECK(compute_distance("XRAY2", "0 0 0", "1 3 1") == 200);
    CHECK(compute_distance("XRAY2", "0 0 0", "1 1 2.3") == 200);
}

TEST_CASE("each TSPLIB matrix layout gives the same distances") {
    // The distance between cities a and b > a has the digits ab.
    const std::string entries[] = {"0 12 13 14\n12 0 23 24\n13 23 0 34\n14 24 34 0",
                                   "12 13 14 23\n24 34",
                                   "12 13 23 14 24 34",
                                   "0 12 13 14 0 23 24 0 34 0",
                                   "0 12 0 13 23 0 14 24 34 0",
                                   "12 13 23 14 24 34",
                                   "12 13 14 23 24 34",
                                   "0 12 0 13 23 0 14 24 34 0",
                                   "0 12 13 14 0 23 24 0 34 0"};
    const std::size_t i = GENERATE(range(std::size_t{0}, lab::matrix_layouts.size()));
    const auto file = parse_tsplib(make_matrix_file(lab::matrix_layouts[i].name, entries[i]));
    for (std::uint32_t b = 0; b < 4; ++b) {
        for (std::uint32_t a = 0; a < b; ++a) {
            CHECK(file.problem.distance(a, b) == 10 * (a + 1) + b + 1);
            CHECK(file.problem.distance(b, a) == file.problem.distance(a, b));
        }
    }
}

TEST_CASE("a TSPLIB file parses identically in every layout and line ending") {
    const auto file = parse_tsplib(GENERATE(
        as<std::string>{},
        "NAME : t\nTYPE : TSP (someone)\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D \n"
        "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\nEOF\n\n",
        "\xEF\xBB\xBFname:t\r\ndimension:3\r\nedge_weight_type:euc_2d\r\n\r\n"
        "node_coord_section:\r\n003\t3.0e0\t4\r\n\r\n001\t0\t0\r\n002\t+3\t0",
        "Trips: by van\n2024 routes\nNAME;t;\nDIMENSION;3;\nEDGE_WEIGHT_TYPE;EUC_2D;\n"
        "FIXED_EDGES_SECTION\n-1\nNODE_COORD_SECTION;;\n1;0;0\n;;\n\"2\",\"3\",\"0\"\n3;3;4\n"));
    CHECK(file.name == "t");
    CHECK(file.city_numbers == std::vector<std::int64_t>{1, 2, 3});
    CHECK(file.problem.distance(0, 1) == 3);
    CHECK(file.problem.distance(0, 2) == 5);
}

TEST_CASE("an error in a TSPLIB file names the line and the cause") {
    const auto check_error = [](const std::string& text, const std::string& expected_prefix) {
        CHECK(get_tsplib_error(text).substr(0, expected_prefix.size() + 8) ==
              "f: line " + expected_prefix);
    };
    const std::string header = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\n";
    const std::string nodes = header + "NODE_COORD_SECTION\n1 0 0\n";
    check_error("TYPE: ATSP\n" + header, "1: TYPE is \"ATSP\", but must be TSP");
    check_error("TYPE: CVRP\n" + header, "1: TYPE is \"CVRP\", but must be TSP");
    check_error("TYPE: TOUR\n" + header, "1: TYPE is TOUR: this file is a solution");
    check_error(header + "DEMAND_SECTION\n", "3: \"DEMAND_SECTION\" is not part of");
    check_error(header + "FIXED_EDGES_SECTION\n1 2\n-1", "4: FIXED_EDGES_SECTION has edges");
    check_error(header + "1 0 0\n", "3: numeric data must be inside a section");
    check_error(header + "EOF\n", "3: NODE_COORD_SECTION is missing");
    check_error(header + header, "3: DIMENSION is duplicated");
    check_error("EDGE_WEIGHT_TYPE: SPECIAL\n",
                "1: EDGE_WEIGHT_TYPE is \"SPECIAL\", but must be one of");
    check_error("NODE_COORD_SECTION\n1 0 0\n", "1: DIMENSION is missing");
    check_error("DIMENSION: 2000000000\n",
                "1: DIMENSION is 2000000000, but must be from 1 to 100000");
    check_error(nodes + "EOF\n", "5: NODE_COORD_SECTION ends after 1 cities, but DIMENSION is 2");
    check_error(nodes + "2 1 1\n3 2 2\n", "6: NODE_COORD_SECTION has more cities than DIMENSION");
    check_error(nodes + "1 1 1\n", "5: city 1 is duplicated");
    check_error(nodes + "2 1\n", "5: a coordinate is missing");
    check_error(nodes + "2 1 nan\n", "5: a coordinate is \"nan\", which is not a number");
    check_error(nodes + "2 1 1e300\n", "5: a coordinate is 1e+300, but must be from");
    check_error(nodes + "2 1,5 2\n", "5: unexpected \"2\" after a city's number and 2 coordinates");
    check_error(make_matrix_file("FULL_MATRIX", "0 1\n2 0", 2),
                "6: the distance from city 2 to 1 is 2 and the reverse is 1");
    check_error(make_matrix_file("UPPER_ROW", "1 2 3", 10'000), "6: the matrix ends in row 1");
    check_error(make_matrix_file("UPPER_ROW", "1", 10'001),
                "4: DIMENSION is 10001, but must be at most");
    check_error(make_matrix_file("UPPER_ROW", "1 2", 2), "5: the matrix has more numbers");
    check_error(make_matrix_file("UPPER_ROW", "1.5", 2),
                "5: a distance is 1.5, but must be an integer");
    check_error(make_matrix_file("UPPER_ROW", "x", 2),
                "5: a distance is \"x\", which is not a number");
}

TEST_CASE("the optimal tours of TSPLIB have their published lengths") {
    NEEDS_DATA();
    for (const auto& row : read_data_table("tsp/optima.csv")) {
        const std::string path = get_data_directory() + "tsp/" + row[0];
        lab::text_reader text = lab::text_reader::open(path + ".tsp");
        const lab::tsplib_file file = lab::read_tsplib(text);
        if (std::filesystem::exists(path + ".opt.tour")) {
            text = lab::text_reader::open(path + ".opt.tour");
            while (text.read_token() != "TOUR_SECTION") {
                REQUIRE_FALSE(text.peek_token().empty());
            }
            std::vector<std::uint32_t> tour(file.problem.size());
            for (std::uint32_t& value : tour) {
                value = static_cast<std::uint32_t>(
                    text.parse_integer(text.read_token(), "a city", 1, std::ssize(tour)) - 1);
            }
            INFO(row[0]);
            CHECK(file.problem(tour) == std::stod(row[1]));
        }
    }
}
