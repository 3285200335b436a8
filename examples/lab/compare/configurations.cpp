#include "compare/configurations.hpp"

#include "formats/text_reader.hpp"

#include <antiphase/runtime/spec.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace lab {
namespace {

namespace ga = antiphase;

constexpr std::size_t max_configuration_count = 1'000'000;

ga::catalogue<algorithm_kind> make_algorithm_catalogue() {
    const auto make_factory = [](algorithm_kind kind) {
        return [kind](ga::spec&) { return kind; };
    };
    return {"method",
            {{"simple-ga", make_factory(algorithm_kind::simple_ga)},
             {"default", make_factory(algorithm_kind::default_algorithm)},
             {"hill-climbing", make_factory(algorithm_kind::hill_climbing)},
             {"annealing", make_factory(algorithm_kind::annealing)},
             {"random-search", make_factory(algorithm_kind::random_search)},
             {"cma-es", make_factory(algorithm_kind::cma_es)},
             {"differential-evolution", make_factory(algorithm_kind::differential_evolution)}}};
}

std::vector<std::string> split_tokens(std::string text, std::string_view separators) {
    std::ranges::replace_if(text, [&](char c) { return separators.contains(c); }, ' ');
    std::istringstream tokens{text};
    return {std::istream_iterator<std::string>{tokens}, {}};
}

double parse_setting_number(const std::string& text) {
    ga::spec parser{text};
    const double value = parser.number_or(0);
    parser.expect_end();
    return value;
}

void apply_setting(algorithm_configuration& configuration, const std::string& setting_name,
                   const std::string& value) {
    const std::string name = ga::spec{setting_name}.word();
    ga_settings& settings = configuration.settings;
    if (name == "population" || name == "elites") {
        (name == "elites" ? settings.elites : settings.population) = static_cast<std::int64_t>(
            ga::count{parse_setting_number(value)}.checked(name.c_str(), 0, 1'000'000'000));
    } else if (name == "p-m" || name == "p-cx") {
        (name == "p-m" ? settings.p_m : settings.p_cx) = parse_setting_number(value);
    } else if (name == "selection" || name == "crossover" || name == "mutation") {
        (name == "selection"   ? settings.selection
         : name == "crossover" ? settings.crossover
                               : settings.mutation) = value;
    } else {
        throw std::invalid_argument{
            fmt::format("{} is not a setting; expected population, elites, selection, crossover, "
                        "mutation, p_cx or p_m",
                        quote_text(setting_name))};
    }
}

/// Expands a comma-separated list whose items may be ranges such as 0:1:0.1.
std::vector<std::string> expand_values(const std::string& text) {
    std::vector<std::string> values;
    for (const std::string& item : split_tokens(text, ",")) {
        const std::vector<std::string> range_fields = split_tokens(item, ":");
        if (!has_numeric_prefix(item) || range_fields.size() == 1) {
            values.push_back(item);
        } else if (range_fields.size() == 3) {
            for (const double value : ga::steps(parse_setting_number(range_fields[0]),
                                                parse_setting_number(range_fields[1]),
                                                parse_setting_number(range_fields[2]))) {
                values.push_back(fmt::format("{}", value));
            }
        } else {
            throw std::invalid_argument{
                fmt::format("the range {} must be FROM:TO:STEP", quote_text(item))};
        }
    }
    return values;
}

}  // namespace

std::vector<algorithm_configuration> parse_configurations(const compare_request& request) {
    // The algorithms that apply to every problem.
    const std::vector<std::string> default_configurations{"simple-ga", "default", "hill-climbing",
                                                          "annealing", "random-search"};
    std::vector<algorithm_configuration> configurations;
    for (const std::string& text :
         request.configurations.empty() ? default_configurations : request.configurations) {
        algorithm_configuration configuration{{text}, request.common};
        const std::vector<std::string> tokens = split_tokens(text, ",;");
        for (const std::string& token : tokens) {
            if (const std::size_t equals_index = token.find('=');
                equals_index != std::string::npos) {
                apply_setting(configuration, token.substr(0, equals_index),
                              token.substr(equals_index + 1));
            } else {
                configuration.kind = make_algorithm_catalogue().parse(token);
            }
        }
        if (tokens.empty() ||
            (configuration.kind != algorithm_kind::simple_ga && tokens.size() > 1)) {
            throw std::invalid_argument{
                fmt::format("--config {} must be one algorithm name, or settings of the Simple GA",
                            quote_text(text))};
        }
        configurations.push_back(std::move(configuration));
    }
    return configurations;
}

std::vector<algorithm_configuration> expand_sweep_axes(const compare_request& request) {
    std::vector<algorithm_configuration> configurations{{{""}, request.common}};
    for (const std::string& axis :
         request.axes.empty() ? std::vector<std::string>{"p_m=0:1:0.05"} : request.axes) {
        const std::size_t equals_index = axis.find('=');
        const std::string name = axis.substr(0, equals_index);
        const std::vector<std::string> values =
            expand_values(equals_index == std::string::npos ? "" : axis.substr(equals_index + 1));
        const auto is_duplicate = [&](const ga::setting_value& other) {
            return ga::spec{other.name}.word() == ga::spec{name}.word();
        };
        if (values.empty() || std::ranges::any_of(configurations[0].label.settings, is_duplicate)) {
            throw std::invalid_argument{
                fmt::format("--vary {} must be SETTING=VALUES, with each setting given once",
                            quote_text(axis))};
        }
        ga::count{configurations.size() * values.size()}.checked("the number of combinations", 1,
                                                                 max_configuration_count);
        for (const algorithm_configuration& partial : std::exchange(configurations, {})) {
            for (const std::string& value : values) {
                algorithm_configuration& configuration = configurations.emplace_back(
                    algorithm_configuration{partial.label.with({name, value}), partial.settings});
                apply_setting(configuration, name, value);
            }
        }
    }
    return configurations;
}

std::string get_algorithm_usage() { return make_algorithm_catalogue().usage(); }

}  // namespace lab
