#pragma once

#include <antiphase/spaces/describe.hpp>
#include <antiphase/spaces/parameters.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <limits>
#include <vector>

// A genome as a row of named numbers, for logs and reports.
namespace antiphase::detail {

template <class Space>
concept named_space = requires(const Space& space) { space.schema().size(); };

/// Reals, coded reals and integers.
template <class Space>
concept numeric_vector_space = std::same_as<typename Space::value, std::vector<double>> ||
                               std::same_as<typename Space::value, std::vector<float>> ||
                               std::same_as<typename Space::value, std::vector<int>>;

template <class Space>
concept tabular_space =
    named_space<Space> || (numeric_vector_space<Space> &&
                           requires(const typename Space::store& genomes) { genomes.length(); });

/// Returns the named parameters, or x0, x1 and so on, or none if genomes are not rows of numbers.
template <search_space Space>
std::vector<parameter> get_columns([[maybe_unused]] const Space& space) {
    std::vector<parameter> columns;
    if constexpr (named_space<Space>) {
        columns.reserve(space.schema().size());
        for (std::size_t i = 0; i < space.schema().size(); ++i) {
            columns.push_back(space.schema()[i]);
        }
    } else if constexpr (tabular_space<Space>) {
        const std::size_t length = space.make_store(0).length();
        columns.reserve(length);
        for (std::size_t i = 0; i < length; ++i) {
            columns.push_back({format_text("x{}", i),
                               std::integral<typename Space::value::value_type>
                                   ? parameter_type::integer
                                   : parameter_type::real,
                               {0, 0}});
        }
    }
    return columns;
}

/// Returns the value of each column, or NaN if it is inactive.
/// @param genome a genome that a `tabular_space` owns
template <std::copy_constructible Genome>
std::vector<double> get_column_values(const Genome& genome) {
    if constexpr (requires { genome.get_parameter_values(); }) {
        return get_column_values(genome.get_parameter_values().value());
    } else if constexpr (std::same_as<Genome, parameter_set>) {
        std::vector<double> values(genome.values().size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = genome.schema()[i].is_active(genome.values())
                            ? genome.values()[i]
                            : std::numeric_limits<double>::quiet_NaN();
        }
        return values;
    } else {
        return {genome.begin(), genome.end()};
    }
}

}  // namespace antiphase::detail
