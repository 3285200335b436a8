#pragma once

#include <antiphase/report/markup.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace antiphase::report {

/// The scale of an axis.
enum class spacing { automatic, linear, logarithmic };

/// Maps values to positions in [0, 1] along an axis. An automatic scale is logarithmic if no value
/// is negative and they span a factor of more than 200. An exact 0 then has its own position at the
/// start.
class scale {
public:
    struct tick {
        double position;
        std::string label;  ///< SVG markup
    };

    /// @param values The data. Non-finite values do not affect the range.
    /// @param requested The spacing. It is linear regardless if a value is negative.
    explicit scale(std::span<const double> values, spacing requested = spacing::automatic) {
        double min_positive = 1e300;
        for (const double value : values) {
            if (detail::is_finite(value)) {
                low_ = std::min(low_, std::max(value, -1e300));
                high_ = std::max(high_, std::min(value, 1e300));
                min_positive = value > 0 ? std::min(min_positive, value) : min_positive;
            }
        }
        logarithmic_ = low_ >= 0 && high_ > 0 && requested != spacing::linear &&
                       high_ > min_positive * (requested == spacing::automatic ? 200 : 1);
        if (logarithmic_) {
            has_zero_ = low_ == 0;
            low_ = std::log10(min_positive);
            high_ = std::log10(high_);
        } else if (high_ - low_ <= 1e-14 * std::abs(high_) + 1e-300) {
            const double middle = low_ > high_ ? 0 : low_;
            const double half_width = std::abs(middle) < 1e-290 ? 1 : std::abs(middle) / 10;
            low_ = middle - half_width;
            high_ = middle + half_width;
        }
    }

    /// Whether the axis is logarithmic.
    bool logarithmic() const { return logarithmic_; }

    /// Returns a position in [0, 1].
    /// @param value A value. One outside the range is clamped.
    double operator()(double value) const {
        if (logarithmic_ && value <= 0) {
            return margin;
        }
        return std::clamp(to_position(logarithmic_ ? std::log10(value) : value), 0.0, 1.0);
    }

    /// Returns the ticks at round values.
    std::vector<tick> ticks() const {
        return logarithmic_ ? make_logarithmic_ticks() : make_linear_ticks();
    }

private:
    static constexpr double margin = 0.03;

    double to_position(double coordinate) const {
        return std::lerp(has_zero_ ? 0.12 : margin, 1 - margin,
                         (coordinate - low_) / (high_ - low_));
    }

    std::vector<tick> make_linear_ticks() const {
        const double unit = std::pow(10.0, std::floor(std::log10((high_ - low_) / 3)));
        const double units = (high_ - low_) / unit;
        const double step = unit * (units > 15 ? 5 : units > 6 ? 2 : 1);
        const double max_magnitude = std::max(std::abs(low_), std::abs(high_));
        const int digits =
            std::clamp(static_cast<int>(std::log10(max_magnitude / unit)) + 2, 3, 16);
        std::vector<tick> result;
        for (int k = -1; k < 9; ++k) {
            const double value = (std::ceil(low_ / step) + k) * step;
            if (to_position(value) >= 0 && to_position(value) <= 1) {
                result.push_back({to_position(value), number_text(value, digits)});
            }
        }
        return result;
    }

    std::vector<tick> make_logarithmic_ticks() const {
        std::vector<tick> result;
        if (has_zero_) {
            result.push_back({margin, "0"});
        }
        const bool is_narrow = high_ - low_ < 2;
        const int stride = 1 + static_cast<int>((high_ - low_) / 8);
        for (auto exponent = static_cast<int>(std::floor(low_)); exponent <= high_ + 1;
             ++exponent) {
            for (const double mantissa : {1, 2, 5}) {
                const double position = to_position(exponent + std::log10(mantissa));
                if ((is_narrow || (mantissa == 1 && exponent % stride == 0)) &&
                    position >= (has_zero_ ? 0.1 : 0) && position <= 1) {
                    result.push_back(
                        {position, is_narrow
                                       ? number_text(mantissa * std::pow(10.0, exponent))
                                       : detail::format_text(
                                             "10<tspan dy=\"-5\" font-size=\"9\">{}{}</tspan>",
                                             exponent < 0 ? "\u2212" : "", std::abs(exponent))});
                }
            }
        }
        return result;
    }

    double low_ = 1e300;
    double high_ = -1e300;
    bool logarithmic_ = false;
    bool has_zero_ = false;
};

}  // namespace antiphase::report
