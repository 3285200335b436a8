#pragma once

#include <antiphase/report/canvas.hpp>
#include <antiphase/stats/sample.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <set>
#include <string>
#include <vector>

namespace antiphase::report {

/// The data of one box.
struct named_sample {
    std::string name;
    stats::sample values;
};

/// A value for each box, drawn as a line over them on a second axis.
struct overlay {
    std::string name;
    std::vector<double> values;
};

/// Returns a horizontal box plot as SVG. Whiskers extend to the furthest values within 1.5 times
/// the box's length on the displayed scale, and values beyond them are drawn as dots.
/// @param labels The title and the axis labels.
/// @param samples One sample per box, from top to bottom.
/// @param overlay_curve An optional line over the boxes.
/// @throws invalid_setting If `samples` is empty.
inline std::string box_plot(const captions& labels, const std::vector<named_sample>& samples,
                            const overlay& overlay_curve = {}) {
    const auto box_count =
        static_cast<double>(count{samples.size()}.checked("the number of boxes", 1));
    const double row_height = std::clamp(520 / box_count, 5.0, 34.0);
    const auto get_box_position = [&](std::size_t k) {
        return 1 - (static_cast<double>(k) + 0.5) / box_count;
    };
    std::vector<double> values;
    std::vector<scale::tick> name_ticks;
    for (std::size_t k = 0; k < samples.size(); ++k) {
        values.insert(values.end(), samples[k].values.values().begin(),
                      samples[k].values.values().end());
        if (row_height >= 14 || k % 5 == 0) {
            name_ticks.push_back({get_box_position(k), detail::for_xml(samples[k].name)});
        }
    }
    const scale x_scale{values};
    detail::canvas image{
        labels,
        std::max(box_count * row_height, detail::estimate_label_width(labels.y)),
        {detail::compute_left_margin(name_ticks), 24, overlay_curve.values.empty() ? 46.0 : 96.0}};
    image.draw_x_axis(x_scale.ticks());
    image.draw_y_axis(name_ticks, false);

    for (std::size_t k = 0; k < samples.size(); ++k) {
        const std::vector<double> sorted = samples[k].values.sorted();
        const auto get_quantile_x = [&](double probability) {
            return image.to_pixel_x(x_scale(stats::quantile_of_sorted(sorted, probability)));
        };
        const char* const colour =
            detail::palette[samples.size() <= std::size(detail::palette) ? k : 0];
        const double y = image.to_pixel_y(get_box_position(k));
        const double half_height = 0.3 * row_height;
        const double left = get_quantile_x(0.25);
        const double right = get_quantile_x(0.75);
        double whisker_left = left;
        double whisker_right = right;
        std::set<long> outliers;  // by pixel, since thousands may coincide
        for (const double value : sorted) {
            const double x = image.to_pixel_x(x_scale(value));
            if (x < left - 1.5 * (right - left) || x > right + 1.5 * (right - left)) {
                outliers.insert(std::lround(x));
            } else {
                whisker_left = std::min(whisker_left, x);
                whisker_right = std::max(whisker_right, x);
            }
        }
        image.draw_line(whisker_left, y, left, y, "#444");
        image.draw_line(right, y, whisker_right, y, "#444");
        image.append(
            R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{3:.1f}" fill="{4}" fill-opacity="0.35" stroke="{4}"/>)",
            left, y - half_height, right - left, 2 * half_height, colour);
        image.draw_line(get_quantile_x(0.5), y - half_height, get_quantile_x(0.5), y + half_height,
                        "#000", 2);
        for (const long x : outliers) {
            image.append(R"(<circle cx="{}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", x, y,
                         std::min(2.0, half_height / 2), colour);
        }
    }
    if (!overlay_curve.values.empty()) {
        const scale overlay_scale{overlay_curve.values, spacing::linear};
        std::string points;
        for (std::size_t k = 0; k < std::min(samples.size(), overlay_curve.values.size()); ++k) {
            points += detail::format_text("{:.1f},{:.1f} ",
                                          image.to_pixel_x(overlay_scale(overlay_curve.values[k])),
                                          image.to_pixel_y(get_box_position(k)));
        }
        image.append(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.8"/>)",
                     points, detail::palette[1]);
        image.draw_secondary_x_axis(overlay_scale.ticks(), overlay_curve.name, detail::palette[1]);
    }
    return image.take_svg();
}

}  // namespace antiphase::report
