#pragma once

#include <antiphase/core/reference_directions.hpp>
#include <antiphase/report/xy_plot.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace antiphase::report {

/// Points with the same number of coordinates, drawn in one colour.
struct point_series {
    std::string name;
    point_list points{};
};

/// Returns a parallel coordinates plot as SVG. Each coordinate has a vertical axis with its own
/// range, and each point is a line across the axes. An infinite value is drawn at the end of its
/// axis, and a point with a NaN is omitted.
/// @param labels The title and the axis labels.
/// @param series_list The data.
/// @throws invalid_setting If the points differ in size.
inline std::string parallel_coordinates_plot(const captions& labels,
                                             const std::vector<point_series>& series_list) {
    std::vector<std::vector<double>> columns;
    std::vector<series> legend;
    legend.reserve(series_list.size());
    double legend_width = 0;
    for (const point_series& item : series_list) {
        for (const std::vector<double>& point : item.points) {
            columns.resize(columns.empty() ? point.size() : columns.size());
            count{point.size()}.checked("the number of coordinates of a point", columns.size(),
                                        columns.size());
            for (std::size_t k = 0; k < point.size(); ++k) {
                columns[k].push_back(point[k]);
            }
        }
        legend.push_back({item.name});
        legend_width = std::max(legend_width, detail::estimate_label_width(item.name) + 35);
    }
    detail::canvas image{labels,
                         250,
                         {40, std::max(24.0, legend_width - detail::canvas::frame_width),
                          54 + 17 * static_cast<double>(series_list.size())}};
    std::vector<scale> scales;
    std::vector<scale::tick> axes;
    scales.reserve(columns.size());
    axes.reserve(columns.size());
    for (std::size_t k = 0; k < columns.size(); ++k) {
        scales.emplace_back(columns[k], spacing::linear);
        axes.push_back({(static_cast<double>(k) + 0.5) / static_cast<double>(columns.size()),
                        std::to_string(k + 1)});
    }
    image.draw_x_axis(axes);
    for (std::size_t s = 0; s < series_list.size(); ++s) {
        image.append(R"(<g {} stroke-opacity="0.35">)", detail::format_stroke(s));
        for (const std::vector<double>& point : series_list[s].points) {
            if (std::ranges::any_of(point, detail::is_nan)) {
                continue;
            }
            std::string vertices;
            for (std::size_t k = 0; k < point.size(); ++k) {
                vertices +=
                    detail::format_text("{:.1f},{:.1f} ", image.to_pixel_x(axes[k].position),
                                        image.to_pixel_y(scales[k](point[k])));
            }
            image.append(R"(<polyline points="{}" stroke-width="1"/>)", vertices);
        }
        image.append("</g>");
    }
    // The first and last ticks of each axis are outlined in white, since they cover the lines.
    image.append(R"(<g font-size="9" stroke="#fff" stroke-width="3" paint-order="stroke">)");
    for (std::size_t k = 0; k < columns.size(); ++k) {
        const std::vector<scale::tick> ticks = scales[k].ticks();
        for (std::size_t i = 0; i < ticks.size(); i += std::max<std::size_t>(ticks.size() - 1, 1)) {
            image.draw_label(image.to_pixel_x(axes[k].position),
                             image.to_pixel_y(ticks[i].position) + 3, "middle", ticks[i].label);
        }
    }
    image.append("</g>");
    detail::draw_legend(image, legend, drawing::lines);
    return image.take_svg();
}

}  // namespace antiphase::report
