#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/detail/errors.hpp>
#include <antiphase/report/canvas.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace antiphase {
namespace report {

/// The data of a heat map. `values` is row-major, starting at the bottom row. NaN is left blank.
struct heat_field {
    std::vector<std::string> columns;
    std::vector<std::string> rows;
    std::vector<double> values;
    std::string meaning;           ///< the label of the colour legend
    goal better = goal::minimize;  ///< the end that is drawn bright
    spacing colours = spacing::automatic;
};

}  // namespace report

namespace detail {

/// Interpolates between five colours of the viridis map, whose lightness is monotonic.
inline std::string interpolate_viridis(double fraction) {
    constexpr double stops[][3] = {
        {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};
    const auto segment = std::min<std::size_t>(3, static_cast<std::size_t>(4 * fraction));
    const auto interpolate_channel = [&](std::size_t k) {
        return std::lround(std::lerp(stops[segment][k], stops[segment + 1][k],
                                     4 * fraction - static_cast<double>(segment)));
    };
    return format_text("#{:02x}{:02x}{:02x}", interpolate_channel(0), interpolate_channel(1),
                       interpolate_channel(2));
}

inline constexpr std::size_t shade_count = 64;

/// Returns an SVG path of the cells of each shade. Adjacent cells in a row are merged.
inline std::vector<std::string> make_shade_paths(const std::vector<double>& positions,
                                                 std::size_t columns) {
    const auto get_shade = [&](std::size_t i) {
        return is_nan(positions[i])
                   ? shade_count
                   : static_cast<std::size_t>(std::lround(positions[i] * (shade_count - 1)));
    };
    std::vector<std::string> paths(shade_count);
    for (std::size_t first = 0, end = 1; first < positions.size(); first = end++) {
        while (end % columns != 0 && get_shade(end) == get_shade(first)) {
            ++end;
        }
        if (get_shade(first) < shade_count) {
            paths[get_shade(first)] +=
                format_text("M{0} {1}h{2}v1h-{2}z", first % columns, first / columns, end - first);
        }
    }
    return paths;
}

/// Returns at most `max_tick_count` of the labels, at a stride of 1, 2, 5, 10 and so on.
inline std::vector<report::scale::tick> make_category_ticks(const std::vector<std::string>& labels,
                                                            double max_tick_count) {
    const auto size = static_cast<double>(labels.size());
    std::size_t stride = 1;
    for (std::size_t k = 0; size > max_tick_count * static_cast<double>(stride); ++k) {
        stride = k % 3 == 1 ? stride * 5 / 2 : stride * 2;
    }
    std::vector<report::scale::tick> ticks;
    for (std::size_t i = 0; i < labels.size(); i += stride) {
        ticks.push_back({(static_cast<double>(i) + 0.5) / size, for_xml(labels[i])});
    }
    return ticks;
}

}  // namespace detail

namespace report {

/// Returns a heat map as SVG.
/// @param labels The title and the axis labels.
/// @param field The values, with the labels of the columns and rows.
/// @throws invalid_setting If `field.values` is empty or its size is not columns times rows.
inline std::string heat_map(const captions& labels, const heat_field& field) {
    if (field.values.empty() || field.values.size() != field.columns.size() * field.rows.size()) {
        detail::throw_error(
            "a heat map has {} values, but must have one for each of {} columns and {} rows",
            field.values.size(), field.columns.size(), field.rows.size());
    }
    constexpr double height = 320;
    const scale colour_scale{field.values, field.colours};
    const auto get_colour = [&](double position) {
        return detail::interpolate_viridis(field.better == goal::maximize ? position
                                                                          : 1 - position);
    };
    const auto row_ticks = detail::make_category_ticks(field.rows, height / 18);
    const double legend_width = detail::compute_left_margin(colour_scale.ticks());
    detail::canvas image{
        labels, height, {detail::compute_left_margin(row_ticks), legend_width + 34}};
    const auto draw_cells = [&](double left, double width, std::size_t columns,
                                const std::vector<double>& positions) {
        const std::size_t rows = positions.size() / columns;
        image.append(
            R"svg(<g shape-rendering="crispEdges" transform="translate({:.1f} {:.1f}) scale({:.6g} {:.6g})">)svg",
            left, image.to_pixel_y(0), width / static_cast<double>(columns),
            -height / static_cast<double>(rows));
        const std::vector<std::string> paths = detail::make_shade_paths(positions, columns);
        for (std::size_t shade = 0; shade < paths.size(); ++shade) {
            if (!paths[shade].empty()) {
                image.append(R"(<path fill="{}" d="{}"/>)",
                             get_colour(static_cast<double>(shade) / (detail::shade_count - 1)),
                             paths[shade]);
            }
        }
        image.append("</g>");
    };
    std::vector<double> positions = field.values;
    std::ranges::transform(positions, positions.begin(), [&](double value) {
        return detail::is_nan(value) ? value : colour_scale(value);
    });
    draw_cells(image.to_pixel_x(0), detail::canvas::frame_width, field.columns.size(), positions);
    positions.resize(detail::shade_count);
    for (std::size_t shade = 0; shade < positions.size(); ++shade) {
        positions[shade] = static_cast<double>(shade) / (detail::shade_count - 1);
    }
    draw_cells(image.to_pixel_x(1) + 14, 14, 1, positions);
    for (const scale::tick& tick : colour_scale.ticks()) {
        image.draw_line(image.to_pixel_x(1) + 28, image.to_pixel_y(tick.position),
                        image.to_pixel_x(1) + 32, image.to_pixel_y(tick.position), "#444");
        image.draw_label(image.to_pixel_x(1) + 35, image.to_pixel_y(tick.position) + 4, "start",
                         tick.label);
    }
    image.draw_vertical_label(image.to_pixel_x(1) + legend_width + 24,
                              detail::for_xml(field.meaning));

    const double max_label_width =
        detail::estimate_label_width(std::ranges::max(field.columns, {}, &std::string::size));
    image.draw_x_axis(
        detail::make_category_ticks(
            field.columns, std::max(1.0, detail::canvas::frame_width / (max_label_width + 6))),
        false);
    image.draw_y_axis(row_ticks, false);
    return image.take_svg();
}

}  // namespace report
}  // namespace antiphase
