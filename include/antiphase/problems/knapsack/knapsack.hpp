#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/problems/binary.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

/// Calls `callback` with the index of each set bit of `genome`, in ascending order.
template <std::invocable<std::size_t> Callback>
void for_each_set_bit(bit_view genome, Callback callback) {
    for (std::size_t i = 0; i < genome.words().size(); ++i) {
        for (std::uint64_t word = genome.words()[i]; word != 0; word &= word - 1) {
            callback(64 * i + static_cast<std::size_t>(std::countr_zero(word)));
        }
    }
}

}  // namespace detail

namespace problems {

/// The multidimensional 0/1 knapsack problem. Profits, weights and capacities are integers, so
/// feasibility and fitness are exact. Copies share their data.
class knapsack : public binary_problem {
public:
    using amounts = std::vector<std::int64_t>;

    /// The maximum number of constraints.
    static constexpr std::size_t max_capacities = 1000;

    /// The limit on a capacity, the sum of the profits, the sum of a row of weights, and the total
    /// excess weight. A double represents every integer up to it.
    static constexpr std::int64_t max_total = std::int64_t{1} << 53;

    /// @param profits One non-negative profit per item.
    /// @param weights One row per constraint, with one non-negative weight per item.
    /// @param capacities One non-negative capacity per constraint.
    /// @throws invalid_setting if the sizes disagree, a value is negative, or a limit is exceeded.
    knapsack(amounts profits, const std::vector<amounts>& weights, amounts capacities)
        : binary_problem{count{profits.size()}.checked("items", 1, INT32_MAX)} {
        const std::size_t row_count =
            count{capacities.size()}.checked("capacities", 1, max_capacities);
        count{weights.size()}.checked("the number of rows of weights", row_count, row_count);
        sum_amounts("a profit", profits);
        std::int64_t max_excess = 0;
        amounts item_major_weights(profits.size() * row_count);
        for (std::size_t row = 0; row < row_count; ++row) {
            count{weights[row].size()}.checked("the number of weights in a row", profits.size(),
                                               profits.size());
            const std::int64_t total_weight = sum_amounts("a weight", weights[row]);
            check_amount("a capacity", capacities[row]);
            max_excess += std::max<std::int64_t>(0, total_weight - capacities[row]);
            for (std::size_t item = 0; item < profits.size(); ++item) {
                item_major_weights[item * row_count + row] = weights[row][item];
            }
        }
        if (max_excess > max_total) {
            detail::throw_error(
                "the weights exceed the capacities by {} in total, but must exceed them by at most "
                "{}",
                max_excess, max_total);
        }
        data_ = std::make_shared<const instance_data>(instance_data{
            std::move(profits), std::move(item_major_weights), std::move(capacities)});
    }

    /// Returns the number of items.
    std::size_t items() const { return data_->profits.size(); }

    /// Returns the profit of each item.
    std::span<const std::int64_t> profits() const { return data_->profits; }

    /// Returns the capacity of each constraint.
    std::span<const std::int64_t> capacities() const { return data_->capacities; }

    /// Returns the weight of one item in each constraint.
    /// @param item Less than `items()`.
    std::span<const std::int64_t> weights(std::size_t item) const {
        ANTIPHASE_ASSERT(item < items());
        return {data_->weights.data() + item * capacities().size(), capacities().size()};
    }

    /// Computes capacity minus load for each constraint, which is negative if it is violated.
    /// @param selection One bit per item.
    /// @param slacks Receives one value per constraint.
    /// @throws invalid_setting if `selection` has the wrong length.
    void compute_slacks(bit_view selection, std::span<std::int64_t> slacks) const {
        ANTIPHASE_ASSERT(slacks.size() == capacities().size());
        domain().check(selection);
        std::ranges::copy(capacities(), slacks.begin());
        const std::int64_t* const weight_matrix = data_->weights.data();
        detail::for_each_set_bit(selection, [&](std::size_t item) {
            for (std::size_t row = 0; row < slacks.size(); ++row) {
                slacks[row] -= weight_matrix[item * slacks.size() + row];
            }
        });
    }

    /// Returns the total profit if the selection is feasible, and otherwise minus the total excess
    /// weight.
    /// @param selection One bit per item.
    /// @throws invalid_setting if it has the wrong length.
    double operator()(bit_view selection) const {
        std::array<std::int64_t, max_capacities> storage;
        const std::span slacks{storage.data(), capacities().size()};
        compute_slacks(selection, slacks);
        std::int64_t value = 0;
        for (const std::int64_t slack : slacks) {
            value += std::min<std::int64_t>(slack, 0);
        }
        if (value == 0) {
            detail::for_each_set_bit(selection,
                                     [&](std::size_t item) { value += data_->profits[item]; });
        }
        return static_cast<double>(value);
    }

private:
    struct instance_data {
        amounts profits;
        amounts weights;  // item-major
        amounts capacities;
    };

    static void check_amount(const char* subject, std::int64_t value) {
        if (value < 0 || value > max_total) {
            detail::throw_error("{} is {}, but must be from 0 to {}", subject, value, max_total);
        }
    }

    /// Returns the sum of `values`, after validating it and each term.
    static std::int64_t sum_amounts(const char* subject, const amounts& values) {
        std::int64_t total = 0;
        for (const std::int64_t value : values) {
            check_amount(subject, value);
            total += value;
            if (total > max_total) {
                detail::throw_error(
                    "{} is {}, which makes their sum {}, but the sum must be at most {}", subject,
                    value, total, max_total);
            }
        }
        return total;
    }

    std::shared_ptr<const instance_data> data_;
};

}  // namespace problems
}  // namespace antiphase
