#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

// The distance functions of TSPLIB 95 (Reinelt). All return integers, identical on every platform.
namespace antiphase {
namespace problems {

/// The coordinates of a city. For a two-dimensional instance, the third is 0.
using point = std::array<double, 3>;

/// A TSPLIB distance function; each comment starts with its EDGE_WEIGHT_TYPE.
enum class metric {
    euclidean,          ///< EUC_2D, EUC_3D: the L2 norm, rounded to the nearest integer
    manhattan,          ///< MAN_2D, MAN_3D: the L1 norm, rounded to the nearest integer
    maximum,            ///< MAX_2D, MAX_3D: the maximum norm, rounded to the nearest integer
    ceiling,            ///< CEIL_2D: the L2 norm, rounded up
    pseudo_euclidean,   ///< ATT: the L2 norm divided by sqrt(10), rounded up
    geographical,       ///< GEO: great-circle kilometres; latitude and longitude as DDD.MM
    crystallography_1,  ///< XRAY1: 100 times the largest of three angles, the first modulo 360
    crystallography_2,  ///< XRAY2: as XRAY1, with each angle divided by a motor speed
};

}  // namespace problems

namespace detail {

ANTIPHASE_INLINE inline double compute_squared_distance(const problems::point& a,
                                                        const problems::point& b) {
    const auto square = [](double x) { return rounded(x * x); };
    return rounded(square(a[0] - b[0]) + square(a[1] - b[1])) + square(a[2] - b[2]);
}

/// Returns asin(x) for x in [0, 0.5] by its Taylor series, which converges quickly for small x.
inline double compute_arcsine(double x) {
    static constexpr auto ratios = [] {
        std::array<double, 26> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            const auto odd = static_cast<double>(2 * i + 1);
            table[i] = odd * odd / ((odd + 1) * (odd + 2));
        }
        return table;
    }();
    const double square = rounded(x * x);
    double sum = x;
    double term = x;
    for (std::size_t i = 0; i < ratios.size() && term > 1e-17; ++i) {
        term = rounded(term * rounded(square * ratios[i]));
        sum = rounded(sum + term);
    }
    return sum;
}

/// Returns the central angle of a chord of the unit sphere.
inline double compute_central_angle(double chord) {
    if (chord <= 1) {
        return 2 * compute_arcsine(chord / 2);
    }
    return std::numbers::pi - 4 * compute_arcsine(std::sqrt(std::max(0.0, 2 - chord) / 4));
}

/// Returns sin(`angle`), by reduction to the domain of `portable::sin`, [-pi / 2, pi / 2].
inline double compute_sine(double angle) {
    constexpr double pi = std::numbers::pi;
    const double half_turns = std::floor(rounded(angle * std::numbers::inv_pi) + 0.5);
    const double sine = portable::sin(rounded(angle - rounded(half_turns * pi)));
    return static_cast<std::int64_t>(half_turns) % 2 == 0 ? sine : -sine;
}

/// Converts a latitude and a longitude in DDD.MM format to Cartesian coordinates on the unit
/// sphere.
inline problems::point project_to_unit_sphere(const problems::point& coordinates) {
    const auto to_radians = [](double degrees_and_minutes) {
        const double degrees = std::trunc(degrees_and_minutes);
        const double minutes = rounded(5 * rounded(degrees_and_minutes - degrees)) / rounded(3);
        // TSPLIB defines pi as 3.141592, and the published optima depend on that.
        return rounded(rounded(3.141592 * rounded(degrees + rounded(minutes))) / rounded(180));
    };
    const auto compute_cosine = [](double angle) {
        return compute_sine(rounded(angle + std::numbers::pi / 2));
    };
    const double latitude = to_radians(coordinates[0]);
    const double longitude = to_radians(coordinates[1]);
    return {compute_cosine(latitude) * compute_cosine(longitude),
            compute_cosine(latitude) * compute_sine(longitude), compute_sine(latitude)};
}

inline std::int64_t round_to_nearest(double x) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): this is TSPLIB's definition of nint
    return static_cast<std::int64_t>(rounded(x) + 0.5);
}

inline std::int64_t round_up(double x) {
    const auto truncated = static_cast<std::int64_t>(x);
    return truncated + (static_cast<double>(truncated) < x ? 1 : 0);
}

/// The metrics that `compute_distance` does not inline. Geographical points must be the output of
/// `project_to_unit_sphere`.
ANTIPHASE_NOINLINE inline std::int64_t compute_other_distance(problems::metric distance_metric,
                                                              const problems::point& a,
                                                              const problems::point& b) {
    using problems::metric;
    const auto get_difference = [&](std::size_t axis) {
        return rounded(std::abs(a[axis] - b[axis]));
    };
    const auto compute_xray_distance = [&](double speed_0, double speed_1, double speed_2) {
        const double wrapped_angle = std::min(get_difference(0), std::abs(get_difference(0) - 360));
        return round_to_nearest(
            100 * std::max({wrapped_angle / rounded(speed_0), get_difference(1) / rounded(speed_1),
                            get_difference(2) / rounded(speed_2)}));
    };
    switch (distance_metric) {
        case metric::manhattan:
            return round_to_nearest(rounded(get_difference(0) + get_difference(1)) +
                                    get_difference(2));
        case metric::maximum:
            return round_to_nearest(
                std::max({get_difference(0), get_difference(1), get_difference(2)}));
        case metric::pseudo_euclidean:
            return round_up(std::sqrt(compute_squared_distance(a, b) / rounded(10)));
        case metric::geographical:
            return static_cast<std::int64_t>(
                rounded(6378.388 *
                        compute_central_angle(std::sqrt(compute_squared_distance(a, b)))) +
                1);
        case metric::crystallography_1:
            return compute_xray_distance(1, 1, 1);
        default:
            return compute_xray_distance(1.25, 1.5, 1.15);
    }
}

/// Returns the distance between two points. The two metrics of the largest instances are inlined
/// into the operators' loops.
ANTIPHASE_INLINE inline std::int64_t compute_distance(problems::metric distance_metric,
                                                      const problems::point& a,
                                                      const problems::point& b) {
    if (distance_metric != problems::metric::euclidean &&
        distance_metric != problems::metric::ceiling) {
        return compute_other_distance(distance_metric, a, b);
    }
    const double euclidean_distance = std::sqrt(compute_squared_distance(a, b));
    return distance_metric == problems::metric::euclidean ? round_to_nearest(euclidean_distance)
                                                          : round_up(euclidean_distance);
}

}  // namespace detail
}  // namespace antiphase
