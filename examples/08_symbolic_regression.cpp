// Symbolic regression: finds formulas for one column of a table, and prints the front of error
// against size. Without a file, the table is generated from a known formula.
//   08_symbolic_regression [FILE.csv [--target COLUMN] [--evaluations COUNT] [--decimal MARK]]
#include "formats/numeric_table.hpp"

#include <antiphase/trees.hpp>

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ga = antiphase;

namespace {

struct options {
    std::string path;
    std::string target_name;  // by default the last column
    std::string decimal_mark;
    std::optional<double> evaluation_count;
};

options parse_options(std::span<char*> arguments) {
    options result;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view argument = arguments[i];
        const std::string_view value = i + 1 < arguments.size() ? arguments[i + 1] : "";
        if (!argument.starts_with('-') && result.path.empty()) {
            result.path = argument;
            continue;
        }
        if (argument == "--target" && !value.empty()) {
            result.target_name = value;
        } else if (argument == "--decimal" && (value == "." || value == ",")) {
            result.decimal_mark = value;
        } else if (argument == "--evaluations" && lab::parse_number(value)) {
            result.evaluation_count = lab::parse_number(value);
        } else {
            throw std::invalid_argument{fmt::format(
                "\"{}\" is unknown or lacks a valid value; the arguments are FILE.csv, --target "
                "COLUMN, --evaluations COUNT, and --decimal with . or ,",
                argument)};
        }
        ++i;
    }
    return result;
}

/// Returns samples of a projectile's height, speed * time - 4.905 * time^2 + 1.5.
lab::numeric_table generate_table() {
    lab::numeric_table table{{"speed", "time", "height"}, {{}, {}, {}}};
    ga::rng random{1};
    for (int row = 0; row < 64; ++row) {
        const double speed = random.between(5, 30);
        const double time = random.between(0, 3);
        table.columns[0].push_back(speed);
        table.columns[1].push_back(time);
        table.columns[2].push_back(speed * time - 4.905 * time * time + 1.5);
    }
    return table;
}

void print_front(lab::numeric_table table, const options& settings) {
    const std::string target_name =
        settings.target_name.empty() ? table.names.back() : settings.target_name;
    const std::vector<double> targets = table.extract_column(target_name);
    const ga::expression_trees space{ga::primitive_set{}
                                         .add_variables(table.names)
                                         .add_functions({"+", "-", "*", "/"})
                                         .add_random_constants(-2, 2)};
    const ga::regression_error_and_size objectives{ga::data_set{table.columns}, targets};
    const double evaluation_count =
        settings.evaluation_count.value_or(settings.path.empty() ? 20'000 : 500'000);
    const auto result =
        ga::minimize(space, objectives, {.seed = 1, .evaluations = evaluation_count});

    fmt::print("{} rows\nsize  mean squared error  {}\n", targets.size(), target_name);
    for (auto point = result.front.rbegin(); point != result.front.rend(); ++point) {
        fmt::print("{:4}  {:18.6g}  {}\n", point->genome.size(), point->objectives[0],
                   to_string(point->genome, 6));
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const options settings = parse_options({argv + 1, argv + argc});
    const lab::numeric_table table =
        settings.path.empty()
            ? generate_table()
            : lab::read_numeric_table(lab::text_reader::open(settings.path), settings.decimal_mark);
    for (const std::string& note : table.notes) {
        fmt::print(stderr, "note: {}\n", note);
    }
    if (!settings.path.empty() && settings.target_name.empty()) {
        fmt::print(stderr, "note: the target is the last column, {}; --target chooses another\n",
                   lab::quote_text(table.names.back()));
    }
    print_front(table, settings);
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}
