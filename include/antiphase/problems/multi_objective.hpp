#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/spaces/box.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

// Multi-objective benchmark functions, all minimised.
namespace antiphase::problems {

/// The real-valued ZDT problems of Zitzler, Deb and Thiele (2000): f1(x) and f2 = g(x) h(f1, g).
/// The Pareto set has x[i] = 0 for all i > 0.
template <int Number>
    requires(Number >= 1 && Number <= 6 && Number != 5)
class zdt {
public:
    static constexpr goal aim = goal::minimize;

    /// @param variable_count The number of variables.
    /// @throws invalid_setting unless it is an integer from 2 to 4e9.
    explicit zdt(count variable_count = Number <= 3 ? 30 : 10)
        : domain_{make_bounds(variable_count.checked("variables", 2, detail::max_genes))} {}

    /// Returns the search space.
    const reals& domain() const { return domain_; }

    /// Returns (f1, f2).
    /// @param x A genome of `domain()`.
    std::array<double, 2> operator()(std::span<const double> x) const {
        ANTIPHASE_ASSERT(x.size() >= 2);
        constexpr double pi = std::numbers::pi;
        double sum = 0;
        for (const double x_i : x.subspan(1)) {
            sum += Number == 4 ? 10 + x_i * x_i - 10 * std::cos(4 * pi * x_i) : x_i;
        }
        const double mean = sum / static_cast<double>(x.size() - 1);
        const double g = 1 + (Number == 4 ? sum : 9 * (Number == 6 ? std::pow(mean, 0.25) : mean));
        const double f1 =
            Number == 6 ? 1 - std::exp(-4 * x[0]) * std::pow(std::sin(6 * pi * x[0]), 6) : x[0];
        const double ratio = f1 / g;
        const double front_term = Number == 2 || Number == 6 ? ratio * ratio : std::sqrt(ratio);
        return {f1, g * (1 - front_term - (Number == 3 ? ratio * std::sin(10 * pi * f1) : 0))};
    }

private:
    static std::vector<interval> make_bounds(std::size_t variable_count) {
        std::vector<interval> bounds(variable_count,
                                     Number == 4 ? interval{-5, 5} : interval{0, 1});
        bounds[0] = {0, 1};
        return bounds;
    }

    reals domain_;
};

using zdt1 = zdt<1>;
using zdt2 = zdt<2>;
using zdt3 = zdt<3>;
using zdt4 = zdt<4>;
using zdt6 = zdt<6>;

/// DTLZ1 to DTLZ7 of Deb, Thiele, Laumanns and Zitzler (2005). The first `Objectives - 1` variables
/// give the position on the front. The others give the distance g from it, and are optimal at 0.5,
/// or at 0 in DTLZ6 and DTLZ7.
template <int Number, std::size_t Objectives = 3>
    requires(Number >= 1 && Number <= 7 && Objectives >= 2)
class dtlz {
public:
    static constexpr goal aim = goal::minimize;

    /// @param variable_count The number of variables.
    /// @throws invalid_setting unless it is an integer from `Objectives` to 4e9.
    explicit dtlz(count variable_count = Objectives + (Number == 1   ? 4
                                                       : Number == 7 ? 19
                                                                     : 9))
        : domain_{variable_count.checked("variables", Objectives), 0, 1} {}

    /// Returns the search space.
    const reals& domain() const { return domain_; }

    /// Returns the objective values.
    /// @param x A genome of `domain()`.
    std::array<double, Objectives> operator()(std::span<const double> x) const {
        ANTIPHASE_ASSERT(x.size() + 1 >= Objectives);
        const double height = compute_height(x.subspan(Objectives - 1));
        std::array<double, Objectives> objectives{};
        if constexpr (Number == 7) {
            objectives.back() = (1 + height) * Objectives;
            for (std::size_t i = 0; i + 1 < Objectives; ++i) {
                objectives[i] = x[i];
                objectives.back() -= x[i] * (1 + std::sin(3 * pi * x[i]));
            }
        } else {
            double radius = Number == 1 ? height / 2 : height;
            for (std::size_t i = 0; i + 1 < Objectives; ++i) {
                const double position = Number == 4            ? std::pow(x[i], 100)
                                        : Number >= 5 && i > 0 ? x[i] + (0.5 - x[i]) / height
                                                               : x[i];
                objectives[Objectives - 1 - i] =
                    radius * (Number == 1 ? 1 - position : std::sin(position * pi / 2));
                radius *= Number == 1 ? position : std::cos(position * pi / 2);
            }
            objectives[0] = radius;
        }
        return objectives;
    }

private:
    static constexpr double pi = std::numbers::pi;

    /// Returns 1 + g, or g in DTLZ7. Its minimum is 1.
    static double compute_height(std::span<const double> x) {
        double height = 1;
        for (const double x_i : x) {
            const double offset = x_i - 0.5;
            if constexpr (Number == 1 || Number == 3) {
                height += 100 * (1 + offset * offset - std::cos(20 * pi * offset));
            } else if constexpr (Number == 6) {
                height += std::pow(x_i, 0.1);
            } else if constexpr (Number == 7) {
                height += 9 * x_i / static_cast<double>(x.size());
            } else {
                height += offset * offset;
            }
        }
        return height;
    }

    reals domain_;
};

/// The front is the simplex whose objectives sum to 0.5, behind many local fronts.
template <std::size_t Objectives = 3>
using dtlz1 = dtlz<1, Objectives>;
/// The front is the positive orthant of the unit sphere.
template <std::size_t Objectives = 3>
using dtlz2 = dtlz<2, Objectives>;
/// As `dtlz2`, behind many local fronts.
template <std::size_t Objectives = 3>
using dtlz3 = dtlz<3, Objectives>;
/// As `dtlz2`, with most of the space mapped near the edges of the front.
template <std::size_t Objectives = 3>
using dtlz4 = dtlz<4, Objectives>;
/// With three objectives, the front is a curve on the unit sphere.
template <std::size_t Objectives = 3>
using dtlz5 = dtlz<5, Objectives>;
/// As `dtlz5`, with a distance function that is harder to minimise.
template <std::size_t Objectives = 3>
using dtlz6 = dtlz<6, Objectives>;
/// The front has 2^(Objectives - 1) disconnected pieces.
template <std::size_t Objectives = 3>
using dtlz7 = dtlz<7, Objectives>;

}  // namespace antiphase::problems
