#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/box.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

// Continuous benchmark functions, all minimised. Each `operator()` is generic in the element type,
// so it accepts doubles or, inside `lanewise`, SIMD vectors. A constructor's `variable_count` must
// be an integer from 1 (for `rosenbrock`, 2) to 4e9, or it throws `invalid_setting`.
namespace antiphase::problems {

/// The argument of a benchmark function: a contiguous range of doubles or of SIMD vectors.
template <class X>
concept real_vector = std::ranges::contiguous_range<X> && std::ranges::sized_range<X>;

/// The element type of a `real_vector`.
template <real_vector X>
using real_t = std::ranges::range_value_t<X>;

/// The base of the continuous problems: the search space, the direction and the optimum.
class numerical_problem {
public:
    static constexpr goal aim = goal::minimize;

    /// Returns the search space.
    const reals& domain() const { return domain_; }

    /// Returns the minimum function value in `domain()`.
    double optimum() const { return optimum_; }

protected:
    numerical_problem(reals domain, double optimum)
        : domain_{std::move(domain)}, optimum_{optimum} {}

    /// Returns the sum of `term(x[i], i)` over all i.
    template <real_vector X, std::invocable<real_t<X>, std::size_t> Term>
    static real_t<X> sum_terms(const X& x, Term term) {
        real_t<X> total(0.0);
        for (std::size_t i = 0; i < x.size(); ++i) {
            total += term(x[i], i);
        }
        return total;
    }

    template <std::copyable T>
    static T square(const T& x) {
        return x * x;
    }

    static double check_variable_count(count variable_count) {
        return static_cast<double>(variable_count.checked("variables", 1));
    }

private:
    reals domain_;
    double optimum_;
};

/// De Jong's F1: sum(x_i^2).
struct sphere : numerical_problem {
    explicit sphere(count variable_count = 3)
        : numerical_problem{{variable_count, -5.12, 5.12}, 0} {}

    auto operator()(const real_vector auto& x) const {
        return sum_terms(x, [](auto x_i, std::size_t) { return x_i * x_i; });
    }
};

/// De Jong's F2: sum(100 (x_{i+1} - x_i^2)^2 + (1 - x_i)^2), with its minimum at (1, ..., 1).
struct rosenbrock : numerical_problem {
    explicit rosenbrock(count variable_count = 2)
        : numerical_problem{{variable_count.checked("variables", 2), -2.048, 2.048}, 0} {}

    auto operator()(const real_vector auto& x) const {
        return sum_terms(std::span{x.data(), x.size() - 1}, [&](auto x_i, std::size_t i) {
            return 100.0 * square(x[i + 1] - x_i * x_i) + square(1.0 - x_i);
        });
    }
};

/// De Jong's F3: sum(floor(x_i)), which is piecewise constant.
struct step : numerical_problem {
    explicit step(count variable_count = 5)
        : numerical_problem{{variable_count, -5.12, 5.12},
                            -6 * check_variable_count(variable_count)} {}

    auto operator()(const real_vector auto& x) const {
        using std::floor;
        return sum_terms(x, [](auto x_i, std::size_t) { return floor(x_i); });
    }
};

/// De Jong's F4 without noise: sum(i x_i^4), with i from 1.
struct quartic : numerical_problem {
    explicit quartic(count variable_count = 30)
        : numerical_problem{{variable_count, -1.28, 1.28}, 0} {}

    auto operator()(const real_vector auto& x) const {
        return sum_terms(x, [](auto x_i, std::size_t i) {
            return static_cast<double>(i + 1) * square(x_i * x_i);
        });
    }
};

/// De Jong's F4: `quartic` plus N(0, 1) noise. `optimum()` is the minimum of the expected value.
struct noisy_quartic : quartic {
    using quartic::quartic;

    double operator()(std::span<const double> x, rng& random) const {
        return quartic::operator()(x) + random.normal();
    }
};

/// De Jong's F5, Shekel's foxholes: 25 local minima on a 5 x 5 grid, in two variables.
struct foxholes : numerical_problem {
    foxholes() : numerical_problem{{2, -65.536, 65.536}, 0.99800383779445} {}

    template <real_vector X>
    auto operator()(const X& x) const {
        ANTIPHASE_ASSERT(x.size() == 2);
        const auto compute_sixth_power = [](auto x_i, int grid_index) {
            return square(square(x_i - 16.0 * grid_index) * (x_i - 16.0 * grid_index));
        };
        real_t<X> total(0.002);
        for (int j = 0; j < 25; ++j) {
            total += 1.0 / ((j + 1.0) + compute_sixth_power(x[0], j % 5 - 2) +
                            compute_sixth_power(x[1], j / 5 - 2));
        }
        return 1.0 / total;
    }
};

using dejong1 = sphere;
using dejong2 = rosenbrock;
using dejong3 = step;
using dejong4 = noisy_quartic;
using dejong5 = foxholes;

/// Rastrigin's function: sum(10 + x_i^2 - 10 cos(2 pi x_i)).
struct rastrigin : numerical_problem {
    explicit rastrigin(count variable_count = 2)
        : numerical_problem{{variable_count, -5.12, 5.12}, 0} {}

    auto operator()(const real_vector auto& x) const {
        using std::cos;
        return sum_terms(x, [](auto x_i, std::size_t) {
            return 10.0 + x_i * x_i - 10.0 * cos(2 * std::numbers::pi * x_i);
        });
    }
};

/// Schwefel's function: -sum(x_i sin(sqrt(abs(x_i)))), with its minimum at x_i = 420.9687.
struct schwefel : numerical_problem {
    explicit schwefel(count variable_count = 2)
        : numerical_problem{{variable_count, -500, 500},
                            -418.9828872724337 * check_variable_count(variable_count)} {}

    auto operator()(const real_vector auto& x) const {
        using std::abs, std::sin, std::sqrt;
        return sum_terms(x, [](auto x_i, std::size_t) { return -x_i * sin(sqrt(abs(x_i))); });
    }
};

/// Michalewicz's function: -sum(sin(x_i) sin(i x_i^2 / pi)^(2 m)), with i from 1 and m = 10.
struct michalewicz : numerical_problem {
    explicit michalewicz(count variable_count = 2)
        : numerical_problem{{variable_count, 0, std::numbers::pi},
                            compute_optimum(variable_count)} {}

    auto operator()(const real_vector auto& x) const {
        return sum_terms(x, [](auto x_i, std::size_t i) { return compute_term(x_i, i); });
    }

private:
    template <std::copyable T>
    static T compute_term(T x_i, std::size_t i) {
        using std::sin;
        const T sine_pow4 =
            square(square(sin(static_cast<double>(i + 1) * std::numbers::inv_pi * x_i * x_i)));
        return -sin(x_i) * square(square(sine_pow4)) * sine_pow4;
    }

    /// The function is separable. Each term has one local minimum per half period of its second
    /// sine, and the global one is adjacent to pi / 2, where the first sine is maximal.
    static double compute_optimum(count variable_count) {
        double total = 0;
        for (std::size_t i = 0; i < variable_count.checked("variables", 1, detail::max_genes);
             ++i) {
            const std::size_t middle = (i + 1) / 4;
            total += std::min(find_local_minimum(i, middle),
                              find_local_minimum(i, middle > 0 ? middle - 1 : 0));
        }
        return total;
    }

    /// Returns the minimum of term `i` within one half period, by ternary search.
    static double find_local_minimum(std::size_t i, std::size_t half_period) {
        const auto get_boundary = [&](std::size_t k) {
            return std::numbers::pi *
                   std::sqrt(static_cast<double>(k) / static_cast<double>(i + 1));
        };
        double low = get_boundary(half_period);
        double high = get_boundary(half_period + 1);
        for (int iteration = 0; iteration < 60; ++iteration) {
            const double third = (high - low) / 3;
            if (compute_term(low + third, i) < compute_term(high - third, i)) {
                high -= third;
            } else {
                low += third;
            }
        }
        return compute_term(low, i);
    }
};

/// The six-hump camel function, with its minima at (0.0898, -0.7127) and (-0.0898, 0.7127).
struct six_hump_camel : numerical_problem {
    six_hump_camel() : numerical_problem{{{-3, 3}, {-2, 2}}, -1.0316284534898774} {}

    auto operator()(const real_vector auto& x) const {
        ANTIPHASE_ASSERT(x.size() == 2);
        const auto x0_squared = square(x[0]);
        const auto x1_squared = square(x[1]);
        return (4.0 - 2.1 * x0_squared + x0_squared * x0_squared / 3.0) * x0_squared + x[0] * x[1] +
               (4.0 * x1_squared - 4.0) * x1_squared;
    }
};

}  // namespace antiphase::problems
