#pragma once

#include <antiphase/detail/errors.hpp>
#include <antiphase/report/canvas.hpp>
#include <antiphase/stats/sample.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace antiphase {
namespace report {

/// Points, with an optional band from `low` to `high`. A point with a NaN is omitted.
struct series {
    std::string name;
    std::vector<double> x{};
    std::vector<double> y{};
    std::vector<double> low{};
    std::vector<double> high{};

    /// Appends a sample's median with a band between its quartiles, unless the median is infinite.
    /// @param x_value The x coordinate.
    /// @param values The sample.
    void add_quartiles(double x_value, const stats::sample& values) {
        const std::vector<double> sorted = values.sorted();
        if (const double median = stats::quantile_of_sorted(sorted, 0.5);
            detail::is_finite(median)) {
            x.push_back(x_value);
            y.push_back(median);
            low.push_back(stats::quantile_of_sorted(sorted, 0.25));
            high.push_back(stats::quantile_of_sorted(sorted, 0.75));
        }
    }
};

/// How a series is drawn.
enum class drawing { lines, points, both };

}  // namespace report

namespace detail {

/// Series differ in dashes and in markers too, so that they are distinguishable in greyscale.
inline std::string format_stroke(std::size_t k) {
    constexpr const char* dashes[] = {"none", "7 3", "2 2", "8 3 2 3"};
    return format_text(R"(fill="none" stroke="{}" stroke-width="1.8" stroke-dasharray="{}")",
                       palette[k % std::size(palette)], dashes[k % 4]);
}

inline void draw_marker(canvas& image, std::size_t k, double x, double y) {
    constexpr const char* shapes[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
                                      "m-2.7-2.7h5.4v5.4h-5.4z", "m0-3.6l3.4 6h-6.8z",
                                      "m0-3.8l3.4 3.8-3.4 3.8-3.4-3.8z"};
    image.append(R"(<path d="M{:.1f} {:.1f}{}" fill="{}" fill-opacity="0.8"/>)", x, y,
                 shapes[k % 4], palette[k % std::size(palette)]);
}

inline void draw_legend(canvas& image, const std::vector<report::series>& series_list,
                        report::drawing style) {
    for (std::size_t k = 0; k < series_list.size(); ++k) {
        const double y = image.to_pixel_y(0) + 58 + 17 * static_cast<double>(k);
        if (style != report::drawing::points) {
            image.append(R"(<path d="M{:.1f} {:.1f}h28" {}/>)", image.to_pixel_x(0), y,
                         format_stroke(k));
        }
        if (style != report::drawing::lines) {
            draw_marker(image, k, image.to_pixel_x(0) + 14, y);
        }
        image.draw_label(image.to_pixel_x(0) + 35, y + 4, "start", for_xml(series_list[k].name));
    }
}

}  // namespace detail

namespace report {

/// Returns a line or scatter plot as SVG.
/// @param labels The title and the axis labels.
/// @param series_list The data.
/// @param style Whether to draw lines, markers or both.
/// @param x_spacing The scale of the x axis.
/// @param y_spacing The scale of the y axis.
/// @throws invalid_setting If the vectors of a series differ in size.
inline std::string xy_plot(const captions& labels, const std::vector<series>& series_list,
                           drawing style = drawing::lines, spacing x_spacing = spacing::automatic,
                           spacing y_spacing = spacing::automatic) {
    std::vector<double> xs;
    std::vector<double> ys;
    double legend_width = 0;
    for (const series& item : series_list) {
        if (item.y.size() != item.x.size() || item.high.size() != item.low.size() ||
            (!item.low.empty() && item.low.size() != item.x.size())) {
            detail::throw_error(
                "series {}: x, y, low and high must have equal sizes, unless low and high are "
                "empty",
                item.name);
        }
        xs.append_range(item.x);
        for (const auto* values : {&item.y, &item.low, &item.high}) {
            ys.append_range(*values);
        }
        legend_width = std::max(legend_width, detail::estimate_label_width(item.name) + 35);
    }
    const scale x_scale{xs, x_spacing};
    const scale y_scale{ys, y_spacing};
    detail::canvas image{labels,
                         250,
                         {detail::compute_left_margin(y_scale.ticks()),
                          std::max(24.0, legend_width - detail::canvas::frame_width),
                          54 + 17 * static_cast<double>(series_list.size())}};
    image.draw_x_axis(x_scale.ticks());
    image.draw_y_axis(y_scale.ticks());

    const auto format_points = [&](const std::vector<double>& x, const std::vector<double>& y,
                                   bool reversed) {
        std::string points;
        for (std::size_t n = 0; n < y.size(); ++n) {
            const std::size_t i = reversed ? y.size() - 1 - n : n;
            if (!detail::is_nan(x[i]) && !detail::is_nan(y[i])) {
                points += detail::format_text("{:.1f},{:.1f} ", image.to_pixel_x(x_scale(x[i])),
                                              image.to_pixel_y(y_scale(y[i])));
            }
        }
        return points;
    };
    for (std::size_t k = 0; k < series_list.size(); ++k) {
        image.append(R"(<polygon points="{}{}" fill="{}" fill-opacity="0.16"/>)",
                     format_points(series_list[k].x, series_list[k].low, false),
                     format_points(series_list[k].x, series_list[k].high, true),
                     detail::palette[k % std::size(detail::palette)]);
    }
    for (std::size_t k = 0; k < series_list.size(); ++k) {
        if (style != drawing::points) {
            image.append(R"(<polyline points="{}" {}/>)",
                         format_points(series_list[k].x, series_list[k].y, false),
                         detail::format_stroke(k));
        }
        for (std::size_t i = 0; style != drawing::lines && i < series_list[k].x.size(); ++i) {
            if (!detail::is_nan(series_list[k].x[i]) && !detail::is_nan(series_list[k].y[i])) {
                detail::draw_marker(image, k, image.to_pixel_x(x_scale(series_list[k].x[i])),
                                    image.to_pixel_y(y_scale(series_list[k].y[i])));
            }
        }
    }
    detail::draw_legend(image, series_list, style);
    return image.take_svg();
}

}  // namespace report
}  // namespace antiphase
