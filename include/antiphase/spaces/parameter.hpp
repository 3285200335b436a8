#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/mixed_genes.hpp>
#include <antiphase/spaces/step_grid.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace antiphase {

/// The declared type of a parameter. Checkpoints store the enumerator values.
enum class parameter_type { real, log_real, integer, choice, boolean, log_integer };

namespace detail {

/// The maximum magnitude of an integer parameter. It is below 2^53, so a double gene is exact.
inline constexpr double max_integer_parameter = 1e15;

/// The maximum of a `log_integer`. Up to it, an integer is recovered from its rounded logarithm.
inline constexpr double max_log_integer_parameter = 1e12;

}  // namespace detail

/// The declaration of one named parameter. Its value is a double: for a choice the index into
/// `labels`, and for a boolean 0 or 1. Its gene equals the value, log(value) on a log scale, or
/// with a `step` the number of steps above the lower bound.
/// It is a template so that only programs that use it pay to compile it.
template <std::same_as<std::string> Text = std::string>
struct basic_parameter {
    Text name;
    parameter_type type;
    interval bounds;
    std::vector<Text> labels{};
    double step = 0;  ///< the distance between values; 0 if it is not restricted
    /// It is active if all of these hold. They include the conditions of its parents.
    std::vector<activation_condition> conditions{};

    /// Returns whether the value is continuous, integer or categorical.
    gene_kind kind() const {
        return type <= parameter_type::log_real ? gene_kind::real
               : type == parameter_type::choice || type == parameter_type::boolean
                   ? gene_kind::label
                   : gene_kind::whole;
    }

    bool is_log_scale() const {
        return type == parameter_type::log_real || type == parameter_type::log_integer;
    }

    /// Returns whether its conditions hold.
    /// @param values The values of the space's parameters, at least of those declared earlier.
    bool is_active(std::span<const double> values) const {
        return std::ranges::all_of(conditions, [&](const activation_condition& condition) {
            return condition.is_met(values);
        });
    }

    /// Formats a value as a number, or as its label for a choice or a boolean.
    /// @param value A value that passes `check_value`.
    /// @param real_format The format string for the value of a real parameter.
    ANTIPHASE_COLD Text format_value(double value, const char* real_format = "{}") const {
        if (kind() == gene_kind::real) {
            return detail::format_text(real_format, value);
        }
        return labels.empty() ? detail::format_text("{}", static_cast<std::int64_t>(value))
                              : labels[static_cast<std::size_t>(value)];
    }

    /// Validates `bounds`.
    /// @throws invalid_setting if they are NaN, reversed or outside the limits of `type`.
    void check_bounds() const {
        const bool is_real = kind() == gene_kind::real;
        const double max_bound = is_real          ? 1e300
                                 : is_log_scale() ? detail::max_log_integer_parameter
                                                  : detail::max_integer_parameter;
        const double min_bound = !is_log_scale() ? -max_bound : is_real ? 1e-300 : 1;
        const auto [low, high] = bounds;
        if (detail::is_nan(low) || detail::is_nan(high) || low > high || low < min_bound ||
            high > max_bound) {
            detail::throw_error(
                "the bounds of {} are [{}, {}], but must satisfy {} <= low <= high <= {}", name,
                low, high, min_bound, max_bound);
        }
    }

    /// Validates a value of this parameter.
    /// @param value The value, not the gene.
    /// @throws invalid_setting if it is NaN, out of bounds, between steps, or fractional for a
    /// discrete type. A real may differ from a step by the rounding error of a float.
    ANTIPHASE_COLD void check_value(double value) const {
        if (step > 0) {
            const detail::step_grid grid{bounds.low, bounds.high, step};
            const double nearest = grid.get_value(
                std::clamp(grid.find_nearest_index(value), 0.0, grid.get_last_index()));
            const double tolerance =
                kind() == gene_kind::real ? 1e-7 * (std::abs(nearest) + step) : 0;
            if (!detail::is_finite(value) || std::abs(value - nearest) > tolerance) {
                detail::throw_error(
                    "{} is {} in a given genome, but must be from {} to {} in steps of {}", name,
                    value, bounds.low, bounds.high, step);
            }
            return;
        }
        if (detail::is_nan(value) || value < bounds.low || value > bounds.high ||
            (kind() != gene_kind::real && value != std::round(value))) {
            detail::throw_error("{} is {} in a given genome, but must be {}in [{}, {}]", name,
                                value, kind() == gene_kind::real ? "" : "an integer ", bounds.low,
                                bounds.high);
        }
    }
};

using parameter = basic_parameter<>;

}  // namespace antiphase
