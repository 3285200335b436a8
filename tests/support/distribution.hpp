#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

/// For a correct sampler, `compute_chi_square_z` exceeds this with probability about 1e-6.
inline constexpr double critical_z = 4.75;

/// Returns Pearson's chi-square statistic of `counts` against `weights`, converted to a standard
/// normal score by the Wilson-Hilferty approximation. Cells with an expected count below 20 are
/// pooled. A count in a cell of weight 0 gives infinity.
inline double compute_chi_square_z(const std::vector<double>& counts,
                                   const std::vector<double>& weights) {
    const double scale = std::accumulate(counts.begin(), counts.end(), 0.0) /
                         std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<std::pair<double, double>> cells{{0, 0}};
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (weights[i] == 0 && counts.at(i) > 0) {
            return std::numeric_limits<double>::infinity();
        }
        if (cells.back().second >= 20) {
            cells.emplace_back(0, 0);
        }
        cells.back().first += counts.at(i);
        cells.back().second += weights[i] * scale;
    }
    if (cells.size() > 1 && cells.back().second < 20) {
        const auto last_cell = cells.back();
        cells.pop_back();
        cells.back() = {cells.back().first + last_cell.first,
                        cells.back().second + last_cell.second};
    }
    double chi_square = 0;
    for (const auto& [observed, expected] : cells) {
        chi_square += (observed - expected) * (observed - expected) / expected;
    }
    const auto degrees_of_freedom = static_cast<double>(cells.size() - 1);
    return degrees_of_freedom == 0
               ? 0
               : (std::cbrt(chi_square / degrees_of_freedom) - 1 + 2 / (9 * degrees_of_freedom)) /
                     std::sqrt(2 / (9 * degrees_of_freedom));
}

/// `compute_chi_square_z` against the uniform distribution.
inline double compute_uniform_z(const std::vector<double>& counts) {
    return compute_chi_square_z(counts, std::vector<double>(counts.size(), 1));
}

/// The chi-square score of a continuous distribution. `draw_quantile()` draws a sample and returns
/// its CDF value, which must be uniform.
template <std::invocable DrawQuantile>
double compute_quantile_z(int sample_count, DrawQuantile draw_quantile) {
    std::vector<double> counts(200);
    for (int i = 0; i < sample_count; ++i) {
        ++counts.at(std::min<std::size_t>(199, static_cast<std::size_t>(draw_quantile() * 200)));
    }
    return compute_uniform_z(counts);
}

/// Returns the binomial probability mass function, for p in (0, 1).
inline std::vector<double> binomial(std::size_t trials, double p) {
    std::vector<double> probabilities;
    const auto n = static_cast<double>(trials);
    for (std::size_t successes = 0; successes <= trials; ++successes) {
        const auto k = static_cast<double>(successes);
        probabilities.push_back(std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) -
                                         std::lgamma(n - k + 1) + k * std::log(p) +
                                         (n - k) * std::log1p(-p)));
    }
    return probabilities;
}
