#include "formats/dimacs.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace lab {
namespace {

using antiphase::problems::max_sat;

constexpr std::int64_t max_variables = 20'000'000;
constexpr std::int64_t max_clauses = 200'000'000;

/// The contents of the `p` line. The defaults describe a file that has none.
struct dimacs_header {
    bool is_weighted = true;
    std::int64_t variable_count = max_variables;
    std::optional<std::int64_t> clause_count;
    std::optional<std::uint64_t> top_weight;  ///< a clause of at least this weight is hard
};

/// Receives the literals of a clause, and its weight unless it is hard.
using clause_callback = std::function<void(std::span<const int>, std::optional<std::uint64_t>)>;

bool is_hard_marker(std::string_view token) { return token == "h" || token == "H"; }

std::uint64_t parse_weight(const text_reader& text, std::string_view token) {
    const std::optional weight = parse_number<std::uint64_t>(token);
    return weight ? *weight
                  : static_cast<std::uint64_t>(
                        text.parse_integer(token, "a clause weight", 0, INT64_MAX));
}

dimacs_header read_problem_line(text_reader& text) {
    const std::string_view format = text.read_token_on_line();
    dimacs_header header;
    header.is_weighted = to_upper(format) == "WCNF";
    if (!header.is_weighted && to_upper(format) != "CNF") {
        text.throw_error("the problem format is {}, but must be cnf or wcnf", quote_text(format));
    }
    header.variable_count =
        text.parse_integer(text.read_token_on_line(), "the number of variables", 1, max_variables);
    header.clause_count =
        text.parse_integer(text.read_token_on_line(), "the number of clauses", 0, max_clauses);
    std::string_view token = text.read_token_on_line();
    if (header.is_weighted && has_numeric_prefix(token)) {
        header.top_weight = parse_weight(text, token);
        token = text.read_token_on_line();
    }
    if (has_numeric_prefix(token)) {
        text.throw_error("the 'p' line has an extra number, {}", quote_text(token));
    }
    text.read_rest_of_line();
    return header;
}

/// Skips title lines, and leaves the reader before the first clause.
dimacs_header read_header(text_reader& text) {
    for (; !text.peek_token().empty(); text.read_rest_of_line()) {
        const std::size_t line_start = text.get_offset();
        const std::string_view token = text.read_token();
        if (token == "p" || token == "P") {
            return read_problem_line(text);
        }
        if ((has_numeric_prefix(token) || is_hard_marker(token)) &&
            has_numeric_prefix(text.read_token_on_line())) {
            text.seek_offset(line_start);
            return {};
        }
    }
    text.throw_error("the file has no clause and no line 'p cnf VARIABLES CLAUSES'");
}

bool is_comment(std::string_view token) {
    return token.starts_with('c') || token.starts_with('C') || token.starts_with('#');
}

/// Returns the next token outside comments, or an empty one at the end, which SATLIB marks with %.
std::string_view read_data_token(text_reader& text, const dimacs_header& header) {
    std::string_view token = text.read_token();
    for (; is_comment(token); token = text.read_token()) {
        text.read_rest_of_line();
    }
    if (token == "p" || token == "P") {
        text.throw_error(header.clause_count ? "the file has a second 'p' line"
                                             : "the 'p' line must precede the clauses");
    }
    return header.clause_count && token.starts_with('%') ? std::string_view{} : token;
}

/// Without a clause count to detect truncation, each clause must end with 0 on its own line.
void read_clauses(text_reader& text, const dimacs_header& header,
                  const clause_callback& on_clause) {
    const auto read_literal_token = [&] {
        const std::string_view token =
            header.clause_count ? read_data_token(text, header) : text.read_token_on_line();
        if (token.empty() && !header.clause_count) {
            text.throw_error("the clause does not end with 0");
        }
        return token;
    };
    std::int64_t clause_count = 0;
    std::vector<int> literals;
    for (std::string_view token; !(token = read_data_token(text, header)).empty();) {
        if (clause_count == header.clause_count.value_or(max_clauses)) {
            if (parse_number(token) == 0) {
                continue;
            }
            text.throw_error("the file has more clauses than the {} that {}", clause_count,
                             header.clause_count ? "the 'p' line declares" : "are supported");
        }
        std::optional<std::uint64_t> weight = 1;
        if (header.is_weighted) {
            if (!header.clause_count && token.starts_with('-')) {
                text.throw_error(
                    "a clause weight is {}, but must be at least 0; an unweighted formula needs "
                    "the line 'p cnf VARIABLES CLAUSES'",
                    quote_text(token));
            }
            weight =
                is_hard_marker(token) ? std::nullopt : std::optional{parse_weight(text, token)};
            weight = header.top_weight && weight >= header.top_weight ? std::nullopt : weight;
            token = read_literal_token();
        }
        // After a 'p' line, the last clause may omit its 0.
        for (literals.clear(); !token.empty(); token = read_literal_token()) {
            const std::int64_t literal = text.parse_integer(
                token, "a literal", -header.variable_count, header.variable_count);
            if (literal == 0) {
                break;
            }
            literals.push_back(static_cast<int>(literal));
        }
        if (!header.clause_count) {
            if (const std::string_view extra = text.read_token_on_line(); is_comment(extra)) {
                text.read_rest_of_line();
            } else if (!extra.empty()) {
                text.throw_error("unexpected {} after the 0 that ends the clause",
                                 quote_text(extra));
            }
        }
        on_clause(literals, weight);
        ++clause_count;
    }
    if (header.clause_count && clause_count != header.clause_count) {
        text.throw_error("the file ends after {} clauses, but the 'p' line declares {}",
                         clause_count, *header.clause_count);
    }
}

/// Returns the largest variable of a file without a `p` line, and restores the reader's offset.
int count_variables(text_reader& text) {
    const std::size_t offset = text.get_offset();
    int variable_count = 1;
    bool has_hard_clause = false;
    read_clauses(text, {}, [&](std::span<const int> literals, std::optional<std::uint64_t> weight) {
        has_hard_clause |= !weight;
        for (const int literal : literals) {
            variable_count = std::max(variable_count, std::abs(literal));
        }
    });
    text.seek_offset(offset);
    if (!has_hard_clause && to_upper(text.get_name()).ends_with(".CNF")) {
        text.throw_error(
            "a clause precedes the line 'p cnf VARIABLES CLAUSES'; add that line, or use the "
            "extension .wcnf if each clause starts with a weight");
    }
    return variable_count;
}

}  // namespace

max_sat read_dimacs(text_reader& text) {
    const dimacs_header header = read_header(text);
    max_sat formula{header.clause_count ? header.variable_count : count_variables(text)};
    read_clauses(
        text, header, [&](std::span<const int> literals, std::optional<std::uint64_t> weight) {
            if (!weight) {
                formula.add_hard_clause(literals);
            } else if (*weight <= max_sat::max_total_weight - formula.get_total_weight()) {
                formula.add_clause(literals, *weight);
            } else {
                text.throw_error(
                    "a clause weight is {}, but the soft weights must sum to less than 2^53",
                    *weight);
            }
        });
    return formula;
}

bool has_wcnf_clauses(text_reader& text) {
    const std::size_t offset = text.get_offset();
    std::size_t clause_count = 0;
    bool has_literal = false;
    bool is_conclusive = false;  // no knapsack has an `h` or a negative number
    bool is_clause = true;
    for (; is_clause && !is_conclusive && !text.peek_token().empty(); text.read_rest_of_line()) {
        std::string_view token = text.read_token();
        if (is_comment(token)) {
            continue;
        }
        bool has_marker = is_hard_marker(token) || token.starts_with('-');
        std::optional<double> literal;
        while ((literal = parse_number(text.read_token_on_line())).value_or(0) != 0) {
            has_literal = true;
            has_marker |= *literal < 0;
        }
        token = text.read_token_on_line();
        is_clause = literal && (token.empty() || is_comment(token));
        is_conclusive = is_clause && has_marker;
        clause_count += is_clause ? 1 : 0;
    }
    // The last of several lines may be truncated, which `read_dimacs` reports.
    const bool result = is_conclusive || (has_literal && text.peek_token().empty() &&
                                          (is_clause || clause_count > 1));
    text.seek_offset(offset);
    return result;
}

}  // namespace lab
