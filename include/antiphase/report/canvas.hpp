#pragma once

#include <antiphase/report/scale.hpp>

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {
namespace report {

/// The title and the axis labels of a plot.
struct captions {
    std::string title;
    std::string x;
    std::string y;
};

}  // namespace report

namespace detail {

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
inline constexpr const char* palette[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#000000", "#999999"};

/// In pixels.
inline double estimate_label_width(std::string_view label) {
    return 6.8 * static_cast<double>(count_code_points(label));
}

/// An SVG image with a plot frame. Positions in the frame range from 0 to 1, rightwards and
/// upwards.
class canvas {
public:
    struct margins {
        double left = 72;
        double right = 16;
        double bottom = 46;
    };

    canvas(const report::captions& labels, double frame_height, const margins& margin_sizes)
        : left_{margin_sizes.left}, height_{frame_height} {
        const double width = std::max(left_ + frame_width + margin_sizes.right,
                                      left_ + 1.2 * estimate_label_width(labels.title));
        append(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img" )"
            R"(font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222"><title>{2}</title>)"
            R"(<rect width="100%" height="100%" fill="#fff"/>)",
            width, top + height_ + margin_sizes.bottom, for_xml(labels.title));
        append(R"(<text x="{:.1f}" y="18" font-size="13" font-weight="bold">{}</text>)", left_,
               for_xml(labels.title));
        draw_label(to_pixel_x(0.5), to_pixel_y(0) + 38, "middle", for_xml(labels.x));
        draw_vertical_label(14, for_xml(labels.y));
    }

    double to_pixel_x(double position) const { return left_ + position * frame_width; }
    double to_pixel_y(double position) const { return top + (1 - position) * height_; }

    template <std::destructible... Args>
    void append(const char* format, const Args&... args) {
        svg_ += format_text(format, args...) + "\n";
    }

    void draw_label(double pixel_x, double pixel_y, const char* anchor, const std::string& markup) {
        append(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", pixel_x, pixel_y,
               anchor, markup);
    }

    void draw_vertical_label(double pixel_x, const std::string& markup) {
        append(
            R"svg(<text transform="translate({:.1f} {:.1f}) rotate(-90)" text-anchor="middle">{}</text>)svg",
            pixel_x, to_pixel_y(0.5), markup);
    }

    void draw_line(double x1, double y1, double x2, double y2, const char* colour,
                   double width = 1) {
        append(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}"/>)", x1, y1,
               x2, y2, colour, width);
    }

    void draw_x_axis(const std::vector<report::scale::tick>& ticks, bool grid = true) {
        for (const report::scale::tick& tick : ticks) {
            draw_line(to_pixel_x(tick.position), to_pixel_y(0), to_pixel_x(tick.position),
                      grid ? to_pixel_y(1) : to_pixel_y(0), "#e6e6e6");
            draw_line(to_pixel_x(tick.position), to_pixel_y(0), to_pixel_x(tick.position),
                      to_pixel_y(0) + 4, "#444");
            draw_label(to_pixel_x(tick.position), to_pixel_y(0) + 19, "middle", tick.label);
        }
    }

    /// Draws below the primary axis, in the colour of its series.
    void draw_secondary_x_axis(const std::vector<report::scale::tick>& ticks, std::string_view name,
                               const char* colour) {
        draw_line(to_pixel_x(0), to_pixel_y(0) + 50, to_pixel_x(1), to_pixel_y(0) + 50, colour,
                  1.8);
        for (const report::scale::tick& tick : ticks) {
            draw_line(to_pixel_x(tick.position), to_pixel_y(0) + 50, to_pixel_x(tick.position),
                      to_pixel_y(0) + 55, colour);
            draw_label(to_pixel_x(tick.position), to_pixel_y(0) + 69, "middle", tick.label);
        }
        draw_label(to_pixel_x(0.5), to_pixel_y(0) + 87, "middle", for_xml(name));
    }

    void draw_y_axis(const std::vector<report::scale::tick>& ticks, bool grid = true) {
        for (const report::scale::tick& tick : ticks) {
            draw_line(to_pixel_x(0), to_pixel_y(tick.position),
                      grid ? to_pixel_x(1) : to_pixel_x(0), to_pixel_y(tick.position), "#e6e6e6");
            draw_line(to_pixel_x(0) - 4, to_pixel_y(tick.position), to_pixel_x(0),
                      to_pixel_y(tick.position), "#444");
            draw_label(to_pixel_x(0) - 7, to_pixel_y(tick.position) + 4, "end", tick.label);
        }
    }

    std::string take_svg() {
        append(
            R"(<rect x="{:.1f}" y="{}" width="{}" height="{:.1f}" fill="none" stroke="#444"/></svg>)",
            left_, top, frame_width, height_);
        return std::move(svg_);
    }

    static constexpr double frame_width = 380;

private:
    static constexpr double top = 30;

    double left_;
    double height_;
    std::string svg_;
};

/// The left margin that these labels and a vertical axis label need.
inline double compute_left_margin(const std::vector<report::scale::tick>& ticks) {
    double max_width = 36;
    for (const report::scale::tick& tick : ticks) {
        max_width = std::max(max_width, tick.label.find("<tspan") != std::string::npos
                                            ? 0
                                            : estimate_label_width(tick.label));
    }
    return max_width + 34;
}

}  // namespace detail
}  // namespace antiphase
