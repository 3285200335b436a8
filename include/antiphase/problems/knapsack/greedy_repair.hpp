#pragma once

#include <antiphase/problems/knapsack/knapsack.hpp>
#include <antiphase/problems/knapsack/shadow_prices.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::problems {

/// The repair operator of Chu and Beasley, "A genetic algorithm for the multidimensional knapsack
/// problem" (1998), for `repaired`. The DROP phase removes items in increasing order of
/// pseudo-utility until the solution is feasible, and the ADD phase inserts items in decreasing
/// order while it stays feasible. Pseudo-utility is profit divided by the sum of the weights, each
/// multiplied by the shadow price of its constraint.
class greedy_repair {
public:
    /// @param problem The instance.
    explicit greedy_repair(const knapsack& problem) : problem_{problem} {
        const std::vector<double> prices = detail::compute_shadow_prices(problem);
        std::vector<std::pair<double, std::uint32_t>> inverse_utilities;
        for (std::uint32_t item = 0; item < problem.items(); ++item) {
            const auto profit = static_cast<double>(problem.profits()[item]);
            const double cost = detail::compute_dot_product(problem.weights(item), prices);
            inverse_utilities.emplace_back(profit > 0 ? cost / profit : 1e300, item);
        }
        std::ranges::sort(inverse_utilities);
        for (const auto& entry : inverse_utilities) {
            ranking_.push_back(entry.second);
        }
    }

    /// Makes a solution feasible and maximal.
    /// @param selection One bit per item, modified in place.
    /// @throws invalid_setting if its length differs from the number of items.
    void operator()(bit_span selection, rng& /*random*/) const {
        std::array<std::int64_t, knapsack::max_capacities> storage;
        const std::span slacks{storage.data(), problem_.capacities().size()};
        problem_.compute_slacks(selection, slacks);
        const auto toggle_item = [&](std::uint32_t item, std::int64_t sign) {
            selection.flip(item);
            const std::span<const std::int64_t> weights = problem_.weights(item);
            for (std::size_t row = 0; row < slacks.size(); ++row) {
                slacks[row] += sign * weights[row];
            }
        };
        auto drop_candidate = ranking_.rbegin();
        for (const std::int64_t& slack : slacks) {
            while (slack < 0) {
                drop_candidate = std::find_if(drop_candidate, ranking_.rend(),
                                              [&](auto item) { return selection[item]; });
                toggle_item(*drop_candidate, 1);
            }
        }
        for (const std::uint32_t item : ranking_) {
            if (can_add(problem_.weights(item), slacks) && !selection[item]) {
                toggle_item(item, -1);
            }
        }
    }

private:
    static bool can_add(std::span<const std::int64_t> weights,
                        std::span<const std::int64_t> slacks) {
        // ORs the sign bits, because a branch per constraint would be mispredicted.
        std::int64_t sign_bits = 0;
        for (std::size_t row = 0; row < slacks.size(); ++row) {
            sign_bits |= slacks[row] - weights[row];
        }
        return sign_bits >= 0;
    }

    knapsack problem_;
    std::vector<std::uint32_t> ranking_;  // item indices in decreasing order of pseudo-utility
};

}  // namespace antiphase::problems
