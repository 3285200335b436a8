#include "formats/tsplib.hpp"

#include "formats/tsplib_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace lab {
namespace {

using antiphase::problems::metric;
using antiphase::problems::point;
using antiphase::problems::travelling_salesman;

struct distance_type {
    std::string_view name;
    metric kind;
    std::size_t coordinate_count;  // 0 for a matrix
};

constexpr std::array<distance_type, 12> distance_types{{
    {"EXPLICIT", metric::euclidean, 0},
    {"EUC_2D", metric::euclidean, 2},
    {"EUC_3D", metric::euclidean, 3},
    {"MAN_2D", metric::manhattan, 2},
    {"MAN_3D", metric::manhattan, 3},
    {"MAX_2D", metric::maximum, 2},
    {"MAX_3D", metric::maximum, 3},
    {"CEIL_2D", metric::ceiling, 2},
    {"GEO", metric::geographical, 2},
    {"ATT", metric::pseudo_euclidean, 2},
    {"XRAY1", metric::crystallography_1, 3},
    {"XRAY2", metric::crystallography_2, 3},
}};

constexpr std::string_view value_delimiters = " \t:=,;\"";

std::string extract_keyword(std::string_view line) {
    return to_upper(line.substr(0, line.find_first_of(value_delimiters)));
}

std::string_view trim_value(std::string_view value) {
    value.remove_prefix(std::min(value.size(), value.find_first_not_of(value_delimiters)));
    return value.substr(0, value.find_last_not_of(value_delimiters) + 1);
}

/// Coordinates by city number.
using node_list = std::map<std::int64_t, point>;

class tsplib_parser {
public:
    explicit tsplib_parser(text_reader& text) : text_{text} {}

    tsplib_file parse_file() {
        for (std::string key;
             !text_.peek_token().empty() && (key = extract_keyword(text_.peek_token())) != "EOF";) {
            if (key.ends_with("_SECTION")) {
                read_section(key);
            } else {
                read_field(key);
            }
        }
        return build_result();
    }

private:
    void mark_seen_once(const std::string& key) {
        if (!seen_keys_.insert(key).second) {
            text_.throw_error("{} is duplicated", key);
        }
    }

    void require_field(const std::string& key) const {
        if (!seen_keys_.contains(key)) {
            text_.throw_error("{} is missing; it must precede this line", key);
        }
    }

    template <std::ranges::range Table>
    auto look_up_value(const Table& table, const std::string& key, std::string_view value) {
        mark_seen_once(key);
        std::string names;
        for (const auto& entry : table) {
            if (entry.name == to_upper(value)) {
                return entry;
            }
            names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
        }
        text_.throw_error("{} is {}, but must be one of: {}", key, quote_text(value), names);
    }

    void read_field(const std::string& key) {
        const bool is_numeric_line = text_.count_numbers_on_line() > 0;
        const std::string_view line = text_.read_rest_of_line();
        const std::string_view value = trim_value(line.substr(key.size()));
        if (key == "NAME") {
            name_ = value;
        } else if (key == "TYPE") {
            check_type(value);
        } else if (key == "DIMENSION") {
            mark_seen_once(key);
            city_count_ = static_cast<std::size_t>(
                text_.parse_integer(value, key, 1, travelling_salesman::max_cities));
        } else if (key == "EDGE_WEIGHT_TYPE") {
            type_ = look_up_value(distance_types, key, value);
        } else if (key == "EDGE_WEIGHT_FORMAT" && to_upper(value) != "FUNCTION") {
            layout_ = look_up_value(matrix_layouts, key, value);
        } else if (key == "NODE_COORD_TYPE") {
            has_3d_coordinates_ = to_upper(value) == "THREED_COORDS";
        } else if (is_numeric_line) {
            text_.throw_error("numeric data must be inside a section, such as NODE_COORD_SECTION");
        }
        // Any other line is a title, a comment, or a field that changes no distance.
    }

    void check_type(std::string_view value) const {
        const std::string kind = extract_keyword(value);
        if (kind == "TOUR") {
            text_.throw_error("TYPE is TOUR: this file is a solution, but a problem is required");
        }
        if (kind != "TSP" && kind != "STSP") {
            text_.throw_error(
                "TYPE is {}, but must be TSP, the symmetric travelling salesman problem",
                quote_text(value));
        }
    }

    void read_section(const std::string& key) {
        // Data may follow on the same line, with or without a colon.
        text_.read_token();
        text_.skip_characters(" \t:");
        if (key == "FIXED_EDGES_SECTION") {
            if (text_.read_token() != "-1") {
                text_.throw_error(
                    "FIXED_EDGES_SECTION has edges that a tour must use, which the lab "
                    "cannot enforce; remove the section to solve without them");
            }
        } else if (key == "EDGE_WEIGHT_SECTION") {
            begin_data_section(key);
            if (type_.coordinate_count > 0) {
                text_.throw_error(
                    "the file has a matrix, so EDGE_WEIGHT_TYPE must be EXPLICIT, not {}",
                    type_.name);
            }
            require_field("EDGE_WEIGHT_FORMAT");
            matrix_ = read_matrix(text_, layout_, city_count_);
        } else if (key == "NODE_COORD_SECTION") {
            begin_data_section(key);
            nodes_ = read_nodes(key, type_.coordinate_count > 0 ? type_.coordinate_count
                                     : has_3d_coordinates_      ? 3
                                                                : 2);
        } else if (key == "DISPLAY_DATA_SECTION") {
            begin_data_section(key);
            display_ = read_nodes(key, 2);
        } else {
            text_.throw_error("{} is not part of a symmetric travelling salesman problem",
                              quote_text(key));
        }
    }

    void begin_data_section(const std::string& key) {
        mark_seen_once(key);
        require_field("DIMENSION");
        require_field("EDGE_WEIGHT_TYPE");
    }

    node_list read_nodes(const std::string& section, std::size_t coordinate_count) {
        const double max_coordinate = travelling_salesman::max_coordinate(type_.kind);
        const std::string expected =
            fmt::format("a city's number and {} coordinates", coordinate_count);
        node_list nodes;
        while (nodes.size() < city_count_) {
            const std::string_view first_token = text_.read_token();
            if (first_token.starts_with('#')) {
                text_.read_rest_of_line();
                continue;
            }
            if (first_token.empty() || extract_keyword(first_token) == "EOF" ||
                is_tsplib_keyword(first_token)) {
                text_.throw_error("{} ends after {} cities, but DIMENSION is {}", section,
                                  nodes.size(), city_count_);
            }
            const auto [node, is_new] = nodes.try_emplace(
                text_.parse_integer(first_token, "a city's number", 0, INT32_MAX));
            if (!is_new) {
                text_.throw_error("city {} is duplicated", node->first);
            }
            for (std::size_t axis = 0; axis < coordinate_count; ++axis) {
                const double x = node->second[axis] =
                    text_.parse_real(text_.read_token_on_line(), "a coordinate");
                if (std::abs(x) > max_coordinate) {
                    text_.throw_error("a coordinate is {}, but must be from {} to {}", x,
                                      -max_coordinate, max_coordinate);
                }
            }
            text_.expect_line_end(expected);
        }
        if (text_.count_numbers_on_line() > 1) {
            text_.throw_error("{} has more cities than DIMENSION, which is {}", section,
                              city_count_);
        }
        if (text_.peek_token() == "-1") {  // some programs end every section with -1
            text_.read_token();
        }
        return nodes;
    }

    std::vector<point> get_ordered_points(const node_list& nodes,
                                          const std::vector<std::int64_t>& city_numbers) {
        std::vector<point> points;
        for (const auto& [number, position] : nodes) {
            if (number != city_numbers[points.size()]) {
                text_.throw_error("city {} has display coordinates, but city {} has none", number,
                                  city_numbers[points.size()]);
            }
            points.push_back(position);
        }
        return points;
    }

    tsplib_file build_result() {
        require_field("DIMENSION");
        require_field("EDGE_WEIGHT_TYPE");
        const bool has_coordinates = type_.coordinate_count > 0;
        require_field(has_coordinates ? "NODE_COORD_SECTION" : "EDGE_WEIGHT_SECTION");
        std::vector<std::int64_t> city_numbers;
        for (const auto& node : nodes_) {
            city_numbers.push_back(node.first);
        }
        while (city_numbers.size() < city_count_) {
            city_numbers.push_back(std::ssize(city_numbers) + 1);
        }
        const std::vector<point> coordinates =
            has_coordinates ? get_ordered_points(nodes_, city_numbers) : std::vector<point>{};
        std::vector<point> display =
            get_ordered_points(display_.empty() ? nodes_ : display_, city_numbers);
        if (display_.empty() && type_.kind == metric::geographical) {
            for (point& position : display) {
                std::swap(position[0], position[1]);  // latitude is written first
            }
        }
        return {has_coordinates ? travelling_salesman{coordinates, type_.kind}
                                : travelling_salesman{city_count_, std::move(matrix_)},
                name_,
                std::string{type_.name},
                city_numbers,
                coordinates,
                type_.kind,
                display};
    }

    text_reader& text_;
    std::set<std::string> seen_keys_;
    std::string name_;
    std::size_t city_count_ = 0;
    distance_type type_{};
    matrix_layout layout_{};
    bool has_3d_coordinates_ = false;
    node_list nodes_;
    node_list display_;
    std::vector<std::uint32_t> matrix_;
};

}  // namespace

tsplib_file read_tsplib(text_reader& text) { return tsplib_parser{text}.parse_file(); }

bool is_tsplib_keyword(std::string_view token) {
    // NAME, TYPE and COMMENT could also start the title of any file.
    const std::string key = extract_keyword(token);
    return key == "DIMENSION" || key.starts_with("EDGE_WEIGHT_") || key.ends_with("_SECTION");
}

}  // namespace lab
