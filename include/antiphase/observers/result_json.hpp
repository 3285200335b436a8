#pragma once

#include <antiphase/detail/json_text.hpp>
#include <antiphase/engine/front_result.hpp>
#include <antiphase/engine/result.hpp>
#include <antiphase/spaces/named_columns.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>

namespace antiphase {
namespace detail {

/// Returns an object with a member for each active parameter.
/// @param columns a `parameter_list`, or the result of `get_columns`
/// @param values the result of `get_column_values`
template <std::destructible Columns>
std::string format_json_parameters(const Columns& columns, std::span<const double> values) {
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!is_nan(values[i])) {
            const std::string value = columns[i].format_value(values[i]);
            text += (text.empty() ? "" : ",") + format_json_value(columns[i].name) + ":" +
                    (columns[i].type == parameter_type::choice ? format_json_value(value) : value);
        }
    }
    return "{" + text + "}";
}

template <std::destructible Genome>
std::string format_json_genome(const Genome& genome) {
    if constexpr (requires { genome.get_parameter_values(); }) {
        const auto& values = genome.get_parameter_values();
        return values ? format_json_genome(*values) : "null";
    } else if constexpr (std::same_as<Genome, parameter_set>) {
        return format_json_parameters(genome.schema(), get_column_values(genome));
    } else if constexpr (std::floating_point<Genome>) {
        return format_json_value(static_cast<double>(genome));
    } else if constexpr (std::integral<Genome>) {
        return format_text("{}", +genome);
    } else if constexpr (std::ranges::input_range<const Genome> && !bit_sequence<Genome> &&
                         !std::convertible_to<const Genome&, std::string_view>) {
        return format_json_array(genome, [](const auto& gene) { return format_json_genome(gene); });
    } else if constexpr (requires { std::tuple_size<Genome>::value; }) {
        return std::apply(
            [](const auto&... parts) {
                return format_json_array(std::array{format_json_genome(parts)...},
                                         [](const std::string& part) { return part; });
            },
            genome);
    } else {
        return format_json_value(describe(genome));
    }
}

/// Returns the members that all results have, without braces.
inline std::string format_json_record(const run_record& run, bool is_feasible, double violation) {
    return format_text(
        R"("feasible":{},"violation":{},"evaluations":{},"generations":{},"failed":{},"retries":{},)"
        R"("resumed":{},"verification_evaluations":{},"overflows":{},"method":{},"reason":"{}",)"
        R"("seed":{},"pacing":{})",
        is_feasible, format_json_value(violation), run.evaluations, run.generations, run.failed,
        run.retries, run.resumed, run.verification_evaluations, run.overflows,
        format_json_value(run.method), to_string(run.reason), run.seed,
        format_json_array(run.pacing, [](const pacing_decision& decision) {
            return format_text("[{},{}]", decision.evaluations, decision.planned_evaluations);
        }));
}

}  // namespace detail

/// Returns a JSON object with a member for each field of `run_result`. Named parameters are an
/// object, a sequence is an array, any other genome is its text, and NaN and infinity are null.
template <std::copy_constructible Genome>
std::string format_json(const result<Genome>& run_result) {
    return detail::format_text(
        R"({{"fitness":{},"standard_error":{},"best":{},{}}})",
        detail::format_json_value(run_result.fitness),
        detail::format_json_value(run_result.standard_error),
        detail::format_json_genome(run_result.best),
        detail::format_json_record(run_result, run_result.feasible, run_result.violation));
}

/// As above. Each point of `front` has `objectives` and `genome`.
template <std::copy_constructible Genome>
std::string format_json(const front_result<Genome>& run_result) {
    const auto format_point = [](const front_point<Genome>& point) {
        return detail::format_text(R"({{"objectives":{},"genome":{}}})",
                                   detail::format_json_numbers(point.objectives),
                                   detail::format_json_genome(point.genome));
    };
    const auto format_goal = [](goal direction) {
        return detail::format_json_value(direction == goal::minimize ? "minimize" : "maximize");
    };
    return detail::format_text(
        R"({{"front":{},"directions":{},{}}})",
        detail::format_json_array(run_result.front, format_point),
        detail::format_json_array(run_result.directions, format_goal),
        detail::format_json_record(run_result, run_result.feasible, run_result.violation));
}

}  // namespace antiphase
