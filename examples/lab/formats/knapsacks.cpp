#include "formats/knapsacks.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lab {
namespace {

using antiphase::problems::knapsack;

constexpr std::int64_t max_items = 100'000;
constexpr std::int64_t max_weights = 3'000'000;
constexpr std::int64_t max_problems = 1'000'000;
constexpr double max_scale = 1e9;

/// Non-negative decimal numbers, which a common power of ten scales to integers.
class decimal_list {
public:
    void parse_and_append(const text_reader& text, std::string_view token,
                          std::string_view description) {
        const double value = text.parse_real(token, description);
        if (value < 0) {
            text.throw_error("{} is {}, but must be at least 0", description, token);
        }
        for (; std::round(value * scale_) / scale_ != value; scale_ *= 10) {
            if (scale_ == max_scale) {
                text.throw_error("{} is {}, but must have at most 9 decimals", description, token);
            }
        }
        total_ += value;
        if (total_ * scale_ >= static_cast<double>(knapsack::max_total)) {
            text.throw_error("{} is {}, but the sum, scaled to an integer, must be less than 2^53",
                             description, token);
        }
        values_.push_back(value);
    }

    double get_scale() const { return scale_; }

    knapsack::amounts to_integers() const {
        knapsack::amounts scaled;
        for (const double value : values_) {
            scaled.push_back(std::llround(value * scale_));
        }
        return scaled;
    }

private:
    std::vector<double> values_;
    double scale_ = 1;
    double total_ = 0;
};

/// A problem before scaling. Each row holds the weights and the capacity of one constraint.
struct parsed_problem {
    decimal_list profits;
    std::vector<decimal_list> rows;
    bool capacity_first = false;

    knapsack build_knapsack() const {
        std::vector<knapsack::amounts> weights;
        knapsack::amounts capacities;
        for (const decimal_list& row : rows) {
            knapsack::amounts& row_weights = weights.emplace_back(row.to_integers());
            const auto capacity = capacity_first ? row_weights.begin() : row_weights.end() - 1;
            capacities.push_back(*capacity);
            row_weights.erase(capacity);
        }
        return {profits.to_integers(), weights, capacities};
    }
};

void skip_titles(text_reader& text) {
    while (!text.peek_token().empty() && text.count_numbers_on_line() == 0) {
        text.read_rest_of_line();
    }
}

parsed_problem read_capacity(text_reader& text) {
    parsed_problem problem{{}, {{}}, true};
    problem.rows[0].parse_and_append(text, text.read_token_on_line(), "the capacity");
    return problem;
}

/// Reads the first token of an item's line.
std::string_view read_item_token(text_reader& text, std::int64_t read_count,
                                 std::int64_t item_count) {
    const std::string_view token = text.read_token();
    if (token.empty() || token.starts_with("--")) {
        text.throw_error("the problem ends after {} items, but declares {}", read_count,
                         item_count);
    }
    return token;
}

/// `ITEMS CAPACITY`, a line `PROFIT WEIGHT` per item, and optionally a solution bit per item.
parsed_problem read_plain(text_reader& text) {
    skip_titles(text);
    const auto item_count =
        text.parse_integer(text.read_token(), "the number of items", 1, max_items);
    parsed_problem problem = read_capacity(text);
    for (std::int64_t i = 0; i < item_count; ++i) {
        problem.profits.parse_and_append(text, read_item_token(text, i, item_count), "a profit");
        problem.rows[0].parse_and_append(text, text.read_token_on_line(), "a weight");
        text.expect_line_end(
            fmt::format("the profit and weight of item {} of {}", i + 1, item_count));
    }
    std::int64_t solution_bit_count = 0;
    for (; text.peek_token() == "0" || text.peek_token() == "1"; text.read_token()) {
        ++solution_bit_count;
    }
    if (!text.peek_token().empty() ||
        (solution_bit_count != 0 && solution_bit_count != item_count)) {
        text.throw_error(
            "unexpected data after the {} declared items; only a 0 or 1 per item may follow",
            item_count);
    }
    return problem;
}

/// A name, `n ITEMS`, `c CAPACITY`, `z OPTIMUM`, `time SECONDS`, a line `NUMBER,PROFIT,WEIGHT,X`
/// for each item, and a line of dashes.
parsed_problem read_pisinger(text_reader& text) {
    while (to_upper(text.read_token()) != "N" || !has_numeric_prefix(text.peek_token())) {
        text.read_rest_of_line();
        if (text.peek_token().empty()) {
            text.throw_error("the line 'n ITEMS' is missing");
        }
    }
    const auto item_count =
        text.parse_integer(text.read_token_on_line(), "the number of items", 1, max_items);
    text.expect_line_end("the number of items");
    if (to_upper(text.read_token()) != "C") {
        text.throw_error("the line 'c CAPACITY' must follow the line 'n ITEMS'");
    }
    parsed_problem problem = read_capacity(text);
    text.expect_line_end("the capacity");
    while (to_upper(text.peek_token()) == "Z" || to_upper(text.peek_token()) == "TIME") {
        text.read_rest_of_line();
    }
    bool has_solution_bit = false;
    for (std::int64_t i = 0; i < item_count; ++i) {
        const auto number = text.parse_integer(read_item_token(text, i, item_count),
                                               "an item's number", 1, item_count);
        if (number != i + 1) {
            text.throw_error("found item {}, but expected item {}", number, i + 1);
        }
        problem.profits.parse_and_append(text, text.read_token_on_line(), "a profit");
        problem.rows[0].parse_and_append(text, text.read_token_on_line(), "a weight");
        // An empty cell would shift later numbers, so either all items have a solution bit or none
        // does.
        const std::string_view solution_bit = text.read_token_on_line();
        if (std::exchange(has_solution_bit, !solution_bit.empty()) == solution_bit.empty() &&
            i > 0) {
            text.throw_error("items {} and {} have different numbers of columns", i, i + 1);
        }
        if (has_solution_bit) {
            text.parse_integer(solution_bit, "the solution bit after the weight", 0, 1);
        }
        text.expect_line_end("an item's number, profit, weight and solution bit");
    }
    if (text.count_numbers_on_line() > 0) {
        text.throw_error("the problem has more items than the {} that the line 'n ITEMS' declares",
                         item_count);
    }
    while (text.peek_token().starts_with("--")) {
        text.read_rest_of_line();
    }
    return problem;
}

/// `ITEMS CAPACITIES OPTIMUM`, the profits, the rows of weights and the capacities, on any lines.
parsed_problem read_or_library(text_reader& text) {
    const auto item_count =
        text.parse_integer(text.read_token(), "the number of items", 1, max_items);
    const auto row_count = text.parse_integer(
        text.read_token(), "the number of capacities", 1,
        std::min<std::int64_t>(knapsack::max_capacities, max_weights / item_count));
    text.parse_real(text.read_token(), "the optimum, or 0 for none,");
    parsed_problem problem{{}, std::vector<decimal_list>(static_cast<std::size_t>(row_count))};
    for (std::int64_t i = 0; i < item_count; ++i) {
        problem.profits.parse_and_append(text, text.read_token(), "a profit");
    }
    for (decimal_list& row : problem.rows) {
        for (std::int64_t i = 0; i < item_count; ++i) {
            row.parse_and_append(text, text.read_token(), "a weight");
        }
    }
    for (decimal_list& row : problem.rows) {
        row.parse_and_append(text, text.read_token(), "a capacity");
    }
    return problem;
}

/// A file with one problem may omit the problem count, and start with that problem's header.
std::int64_t read_problem_count(text_reader& text) {
    skip_titles(text);
    return text.count_numbers_on_line() == 3
               ? 1
               : text.parse_integer(text.read_token(), "the number of problems", 1, max_problems);
}

}  // namespace

knapsack_file read_knapsack(text_reader& text, file_format format, std::int64_t index) {
    parsed_problem selected;
    std::int64_t problem_count = 0;
    const auto add_problem = [&](parsed_problem parsed) {
        if (problem_count++ == index) {
            selected = std::move(parsed);
        }
    };
    if (format == file_format::or_library) {
        const std::int64_t declared_count = read_problem_count(text);
        while (problem_count < declared_count) {
            if (text.peek_token().empty()) {
                text.throw_error("the file ends after {} problems, but declares {}", problem_count,
                                 declared_count);
            }
            add_problem(read_or_library(text));
        }
        if (!text.peek_token().empty()) {
            text.throw_error("{} follows the last of the {} problems in this OR-Library file",
                             quote_text(text.peek_token()), declared_count);
        }
    } else {
        do {
            add_problem(format == file_format::pisinger_csv ? read_pisinger(text)
                                                            : read_plain(text));
        } while (!text.peek_token().empty());
    }
    if (index < 0 || index >= problem_count) {
        throw std::invalid_argument{
            fmt::format("--index is {}, but must be from 0 to {}, since the index is zero-based",
                        index, problem_count - 1)};
    }
    return {selected.build_knapsack(), selected.profits.get_scale(), problem_count};
}

}  // namespace lab
