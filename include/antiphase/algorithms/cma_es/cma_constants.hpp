#pragma once

#include <antiphase/detail/linear_algebra.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace antiphase::detail {

/// The default strategy parameters of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016).
struct cma_constants {
    std::size_t lambda;
    std::size_t mu = lambda / 2;
    real_vector weights = real_vector(lambda);  // by rank; those after `mu` are not positive
    strict_double mu_eff;
    strict_double c_sigma;
    strict_double d_sigma;
    strict_double c_c;
    strict_double c_1;
    strict_double c_mu;
    strict_double weight_sum;
    strict_double chi_n;  // E[norm(N(0, I))]

    static std::size_t get_default_lambda(std::size_t dimension) {
        return 4 + static_cast<std::size_t>(3 * portable::log(static_cast<double>(dimension)));
    }

    ANTIPHASE_COLD cma_constants(std::size_t dimension, std::size_t population_size, bool is_full)
        : lambda{population_size} {
        strict_double sums[2];  // of the positive weights, and of the magnitudes of the negative
        strict_double squares[2];
        for (std::size_t k = 0; k < lambda; ++k) {
            weights[k] = portable::log(strict_double{lambda + 1} / (2 * k + 2));
            sums[k < mu ? 0 : 1] += std::abs(weights[k]);
            squares[k < mu ? 0 : 1] += square(weights[k]);
        }
        const strict_double n = dimension;
        mu_eff = square(sums[0]) / squares[0];
        c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
        d_sigma = 1 + c_sigma + 2 * std::max<double>(0, sqrt((mu_eff - 1) / (n + 1)) - 1);
        c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n);
        // A diagonal has fewer degrees of freedom, so it learns faster (Ros and Hansen, 2008).
        const strict_double learning_rate_factor = is_full ? strict_double{1} : (n + 2) / 3;
        c_1 = learning_rate_factor * 2 / (square(n + 1.3) + mu_eff);
        c_mu = std::min<double>(1 - c_1, learning_rate_factor * 2 * (mu_eff - 1.75 + 1 / mu_eff) /
                                             (square(n + 2) + mu_eff));
        const strict_double negative_sum =
            std::min<double>({1 + c_1 / c_mu, 1 + 2 * square(sums[1]) / squares[1] / (mu_eff + 2),
                              (1 - c_1 - c_mu) / (n * c_mu)});
        for (std::size_t k = 0; k < lambda; ++k) {
            weights[k] = weights[k] * (k < mu ? 1 / sums[0] : negative_sum / sums[1]);
        }
        weight_sum = 1 - negative_sum;
        chi_n = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    }
};

}  // namespace antiphase::detail
