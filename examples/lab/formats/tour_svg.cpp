#include "formats/tour_svg.hpp"

#include <antiphase/report/markup.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>
#include <vector>

namespace lab {
namespace {

using antiphase::problems::city;
using antiphase::problems::point;

constexpr double plot_size = 900;
constexpr double margin = 50;
constexpr std::size_t max_label_count = 200;

std::vector<point> get_tour_points(const tsplib_file& file, std::span<const city> tour) {
    std::vector<point> points;
    for (const city index : tour) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(points.size()) /
                             static_cast<double>(tour.size());
        points.push_back(file.display.empty() ? point{std::sin(angle), std::cos(angle), 0}
                                              : file.display[index]);
    }
    return points;
}

/// Maps `points` into the viewport, preserving the aspect ratio, and returns their height.
double scale_to_viewport(std::vector<point>& points) {
    point low = points[0];
    point high = points[0];
    for (const point& position : points) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], position[axis]);
            high[axis] = std::max(high[axis], position[axis]);
        }
    }
    const double scale = plot_size / std::max({high[0] - low[0], high[1] - low[1], 1e-100});
    for (point& position : points) {
        position = {margin + (position[0] - low[0]) * scale,
                    margin + (high[1] - position[1]) * scale, 0};
    }
    return (high[1] - low[1]) * scale;
}

}  // namespace

std::string render_tour_svg(const tsplib_file& file, std::span<const city> tour) {
    std::vector<point> points = get_tour_points(file, tour);
    const double height = scale_to_viewport(points);
    const std::string caption = fmt::format(
        "{}{}{} cities, length {}{}", antiphase::report::for_xml(file.name),
        file.name.empty() ? "" : ": ", tour.size(), file.problem(tour),
        file.display.empty() ? " (no coordinates: drawn on a circle, in the order visited)" : "");
    const double radius = std::clamp(60 / std::sqrt(static_cast<double>(tour.size())), 0.5, 4.0);

    std::string polygon_points;
    std::string markers;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [x, y, z] = points[i];
        polygon_points += fmt::format("{}{:.2f},{:.2f}", i > 0 ? " " : "", x, y);
        markers +=
            fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{:.1f}\"/>\n", x, y, radius);
        if (tour.size() <= max_label_count) {
            markers += fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\">{}</text>\n", x + 5, y - 5,
                                   file.city_numbers[tour[i]]);
        }
    }
    return fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif">
<title>{2}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{3}" y="24" font-size="16">{2}</text>
<polygon fill="none" stroke="#1f6fb2" stroke-width="{4:.1f}" stroke-linejoin="round" points="{5}"/>
<g font-size="10">
{6}</g>
</svg>
)",
        plot_size + 2 * margin, height + 2 * margin, caption, margin, std::max(0.5, radius / 2),
        polygon_points, markers);
}

}  // namespace lab
