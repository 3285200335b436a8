#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/text_formatter.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace antiphase {

/// The value of one grid axis, formatted as text.
struct setting_value {
    std::string name;
    std::string value;

    bool operator==(const setting_value&) const = default;
};

/// A configuration's name and, if it belongs to a grid, its value on each axis.
struct configuration_label {
    std::string name;
    std::vector<setting_value> settings{};

    /// Returns a copy with one more setting, which is also appended to the name.
    /// @param setting The axis and its value.
    configuration_label with(const setting_value& setting) const {
        configuration_label extended{
            name + (name.empty() ? "" : ", ") + setting.name + "=" + setting.value, settings};
        extended.settings.push_back(setting);
        return extended;
    }

    bool operator==(const configuration_label&) const = default;
};

/// A named algorithm that can be applied to any problem.
template <std::copy_constructible Make>
class configuration {
public:
    /// @param name Unique among the problem's configurations.
    /// @param make `make(space)` returns a recipe, or `space` itself for the default algorithm.
    configuration(std::string name, Make make)
        : configuration{configuration_label{std::move(name)}, std::move(make)} {}
    /// @param label The name and the settings.
    /// @param make As above.
    configuration(configuration_label label, Make make)
        : label_{std::move(label)}, make_{std::move(make)} {}

    /// Creates the recipe for a space.
    /// @param space The problem's space.
    /// @param visit Called as `visit(label, recipe)`.
    void each(const auto& space, const auto& visit) const {
        constexpr bool is_factory = std::invocable<const Make&, decltype(space)>;
        static_assert(is_factory,
                      "a configuration needs a function from the problem's space to a recipe, "
                      "as in [](const auto& space) { return antiphase::simple_ga(space); }");
        if constexpr (is_factory) {
            visit(label_, make_(space));
        }
    }

private:
    configuration_label label_;
    Make make_;
};

/// The values that one setting takes in a grid. They may be of any type that fmt can print.
template <std::copy_constructible T>
struct axis {
    std::string name;
    std::vector<T> values;

    /// @param setting_name The name in labels and in output columns.
    /// @param setting_values The values, in order.
    /// @throws invalid_setting If `setting_values` is empty.
    axis(std::string setting_name, std::vector<T> setting_values)
        : name{std::move(setting_name)}, values{std::move(setting_values)} {
        count{values.size()}.checked(("the number of values of " + name).c_str(), 1);
    }
    axis(std::string setting_name, std::initializer_list<T> setting_values)
        : axis{std::move(setting_name), std::vector<T>(setting_values)} {}
};

/// Returns an arithmetic sequence, rounded to the nearest decimals: 0.3, not 0.30000000000000004.
/// @param from The first value.
/// @param to The inclusive upper bound.
/// @param step The increment.
/// @throws invalid_setting If `to < from`, if `step` is not positive, or with over 10^6 steps.
inline std::vector<double> steps(double from, double to, double step) {
    const double length =
        detail::check_non_negative("the end of a range minus its start", to - from);
    const double step_count = length / detail::check_positive("the step of a range", step) + 1e-9;
    std::vector<double> values(
        static_cast<std::size_t>(detail::check_range("the steps in a range", step_count, 0, 1e6)) +
        1);
    const double scale = std::pow(10.0, 9 - std::floor(std::log10(step)));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double value = from + static_cast<double>(i) * step;
        values[i] = i > 0 && scale >= 1 && std::abs(value * scale) < 1e15
                        ? std::round(value * scale) / scale
                        : value;
    }
    return values;
}

/// One configuration for each element of the Cartesian product of the axes.
template <std::copy_constructible Make, std::copy_constructible... T>
class grid {
public:
    /// @param make `make(space, value...)` returns the recipe for one value of each axis.
    /// @param axes The settings to vary.
    explicit grid(Make make, axis<T>... axes) : make_{std::move(make)}, axes_{std::move(axes)...} {}

    /// Creates the recipes for a space. The last axis varies fastest.
    /// @param space The problem's space.
    /// @param visit Called as `visit(label, recipe)` for each combination.
    void each(const auto& space, const auto& visit) const { visit_combinations({}, space, visit); }

private:
    void visit_combinations(const configuration_label& label, const auto& space, const auto& visit,
                            const auto&... bound_values) const {
        if constexpr (sizeof...(bound_values) == sizeof...(T)) {
            visit(label, make_(space, bound_values...));
        } else {
            const auto& next_axis = std::get<sizeof...(bound_values)>(axes_);
            for (const auto& value : next_axis.values) {
                visit_combinations(label.with({next_axis.name, detail::format_text("{}", value)}),
                                   space, visit, bound_values..., value);
            }
        }
    }

    Make make_;
    std::tuple<axis<T>...> axes_;
};

}  // namespace antiphase
