#pragma once

#include <antiphase/detail/floating.hpp>
#include <antiphase/problems/knapsack/knapsack.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// Returns the dot product of `amounts` and `prices`, independent of floating-point contraction.
inline double compute_dot_product(std::span<const std::int64_t> amounts,
                                  std::span<const double> prices) {
    double sum = 0;
    for (std::size_t i = 0; i < amounts.size(); ++i) {
        sum = rounded(sum + rounded(static_cast<double>(amounts[i]) * prices[i]));
    }
    return sum;
}

/// Returns the upper bound on the profit from the Lagrangian relaxation with multipliers `prices`.
/// Stores in `slacks` the constraint slacks of the relaxed solution, which are a subgradient.
inline double compute_lagrangian_bound(const problems::knapsack& problem,
                                       std::span<const double> prices,
                                       std::vector<std::int64_t>& slacks) {
    slacks.assign(problem.capacities().begin(), problem.capacities().end());
    double bound = compute_dot_product(problem.capacities(), prices);
    for (std::size_t item = 0; item < problem.items(); ++item) {
        const std::span<const std::int64_t> weights = problem.weights(item);
        const double reduced_profit = rounded(static_cast<double>(problem.profits()[item]) -
                                              compute_dot_product(weights, prices));
        if (reduced_profit > 0) {
            bound = rounded(bound + reduced_profit);
            for (std::size_t row = 0; row < slacks.size(); ++row) {
                slacks[row] -= weights[row];
            }
        }
    }
    return bound;
}

/// Approximates the dual solution of the LP relaxation, one value per constraint, by projected
/// subgradient descent on the Lagrangian bound with a geometrically decreasing step size.
inline std::vector<double> compute_shadow_prices(const problems::knapsack& problem) {
    const std::size_t row_count = problem.capacities().size();
    if (row_count == 1) {
        return {1};  // the item order does not depend on a single price
    }
    // Steps are scaled as if the profits and each row of weights were normalised to sum to 1.
    std::int64_t total_profit = 1;
    std::vector<double> row_totals(row_count, 1);
    for (std::size_t item = 0; item < problem.items(); ++item) {
        total_profit += problem.profits()[item];
        for (std::size_t row = 0; row < row_count; ++row) {
            row_totals[row] += static_cast<double>(problem.weights(item)[row]);
        }
    }
    const std::size_t iteration_count =
        std::clamp<std::size_t>(20'000'000 / (row_count * problem.items()), 20, 1000);
    const double decay_factor = 1 - rounded(8 / static_cast<double>(iteration_count));
    double step_size = static_cast<double>(total_profit) / 2;

    std::vector<double> prices(row_count);
    std::vector<double> best_prices;
    double min_bound = 0;
    std::vector<std::int64_t> slacks;
    std::vector<double> subgradient(row_count);
    for (std::size_t iteration = 0; iteration < iteration_count;
         ++iteration, step_size = rounded(step_size * decay_factor)) {
        const double bound = compute_lagrangian_bound(problem, prices, slacks);
        if (iteration == 0 || bound < min_bound) {
            min_bound = bound;
            best_prices = prices;
        }
        double squared_norm = 0;
        for (std::size_t row = 0; row < row_count; ++row) {
            const bool is_at_lower_bound = prices[row] == 0 && slacks[row] > 0;
            subgradient[row] =
                is_at_lower_bound ? 0 : static_cast<double>(slacks[row]) / row_totals[row];
            squared_norm = rounded(squared_norm + rounded(subgradient[row] * subgradient[row]));
        }
        if (squared_norm == 0) {
            break;
        }
        const double step_scale = rounded(step_size / rounded(std::sqrt(squared_norm)));
        for (std::size_t row = 0; row < row_count; ++row) {
            const double decrement =
                rounded(rounded(step_scale * subgradient[row]) / row_totals[row]);
            prices[row] = std::max(0.0, prices[row] - decrement);
        }
    }
    return best_prices;
}

}  // namespace antiphase::detail
