#pragma once

#include <antiphase/core/point_table.hpp>
#include <antiphase/detail/linear_algebra.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Moves points of the unit cube towards equality constraints, which random variation almost never
/// satisfies. A step is Newton's, with gradients fitted to recent evaluations.
template <point_rows Table = point_table>
class equality_repair {
public:
    /// A step takes time cubic in the number of variables.
    static constexpr std::size_t max_variable_count = 100;

    /// Stores an evaluation in place of the oldest.
    /// @param constraints finite signed values, as `constrained` has them
    void record(std::span<const double> point, std::span<const double> constraints) {
        if (constraints.size() != values_.get_width() || point.size() != points_.get_width()) {
            points_.reset(point.size());
            values_.reset(constraints.size());
            record_count_ = 0;
        }
        const std::size_t capacity = 200 + 4 * point.size();
        const std::size_t row = std::min(record_count_++ % capacity, points_.size());
        for (Table* const table : {&points_, &values_}) {
            table->resize(std::max(table->size(), row + 1));
        }
        std::ranges::copy(point, points_[row].begin());
        std::ranges::copy(constraints, values_[row].begin());
    }

    /// Finds the equalities in the stored evaluations, and returns whether there is one. An
    /// equality is two consecutive constraints with a constant sum, which leave only a narrow band.
    bool find_equalities() {
        is_equality_.assign(values_.get_width(), false);
        for (std::size_t j = 0; values_.size() > 1 && j + 1 < values_.get_width(); ++j) {
            const strict_double sum = strict_double{values_[0][j]} + values_[0][j + 1];
            double spread = 0;
            double deviation = 0;
            for (std::size_t i = 0; i < values_.size(); ++i) {
                const strict_double value = values_[i][j];
                spread = std::max(spread, std::abs(double{value - values_[0][j]}));
                deviation = std::max(deviation, std::abs(double{value + values_[i][j + 1] - sum}));
            }
            if (deviation < strict_double{spread} * 1e-9 &&
                0 - sum < strict_double{spread} * 0.02) {
                is_equality_[j++] = true;
            }
        }
        return std::ranges::contains(is_equality_, true);
    }

    /// Moves `point` by the shortest step that satisfies the linearised equalities and violated
    /// inequalities. `find_equalities` must have been called since the last `record`.
    /// @returns false if there is no such step
    bool move_point(std::span<double> point, std::span<const double> constraints) const {
        if (constraints.size() != values_.get_width()) {
            return false;
        }
        std::vector<std::size_t> active;
        std::vector<double> changes;  // that the active constraints need
        active.reserve(constraints.size());
        changes.reserve(constraints.size());
        for (std::size_t j = 0; j < constraints.size(); j += is_equality_[j] ? 2U : 1U) {
            const strict_double value = constraints[j];
            if (is_equality_[j] || value > 0) {
                active.push_back(j);
                changes.push_back(is_equality_[j] ? (constraints[j + 1] - value) / 2
                                                  : value * -1.1);
            }
        }
        real_matrix gradients{active.size(), point.size()};
        return fit_gradients(point, constraints, active, gradients) &&
               apply_step(point, gradients, changes);
    }

    void serialize(serializer auto& archive) {
        archive(points_, values_, record_count_);
        archive.require(points_.size() == values_.size(), "constraint values lack their points");
    }

private:
    /// Least squares on the slopes from `point` to its neighbours. The error of a slope grows with
    /// its length, so the weight falls with its square.
    bool fit_gradients(std::span<const double> point, std::span<const double> constraints,
                       std::span<const std::size_t> active, real_matrix& gradients) const {
        const std::size_t n = point.size();
        std::vector<std::pair<double, std::size_t>> neighbours;
        neighbours.reserve(points_.size());
        for (std::size_t i = 0; i < points_.size(); ++i) {
            if (const double distance = compute_squared_distance(point, points_[i]);
                distance > 1e-26) {
                neighbours.emplace_back(distance, i);
            }
        }
        const auto end =
            neighbours.begin() + std::min(std::ssize(neighbours), 3 * std::ssize(point) + 4);
        std::partial_sort(neighbours.begin(), end, neighbours.end());
        neighbours.erase(end, neighbours.end());
        real_matrix matrix{n, n};
        real_vector offset(n);
        for (const auto& [distance, i] : neighbours) {
            const strict_double weight =
                strict_double{std::min(divide_exactly(neighbours.back().first, distance), 1e6)} /
                distance;
            for (std::size_t k = 0; k < n; ++k) {
                offset[k] = strict_double{points_[i][k]} - point[k];
            }
            for (std::size_t k = 0; k < n; ++k) {
                add_scaled(matrix[k], weight * offset[k], offset);
            }
            for (std::size_t a = 0; a < active.size(); ++a) {
                const strict_double value = values_[i][active[a]];
                add_scaled(gradients[a], weight * (value - constraints[active[a]]), offset);
            }
        }
        for (std::size_t k = 0; k < n; ++k) {
            matrix[k][k] += 1e-6;
        }
        if (!factorize_cholesky(matrix, offset)) {
            return false;
        }
        for (std::size_t a = 0; a < active.size(); ++a) {
            solve_transposed(matrix, gradients[a]);
            solve_upper(matrix, gradients[a]);
        }
        return true;
    }

    /// A variable that reaches a bound is fixed there, and the others make up the remainder.
    static bool apply_step(std::span<double> point, real_matrix& gradients,
                           std::vector<double>& changes) {
        constexpr int max_pass_count = 4;
        const std::size_t size = gradients.get_row_count();
        bool is_clamped = true;
        for (int pass = 0; is_clamped && pass < max_pass_count; ++pass) {
            real_matrix gram{size, size};
            for (std::size_t a = 0; a < size; ++a) {
                for (std::size_t b = a; b < size; ++b) {
                    const strict_double sum = compute_dot(gradients[a], gradients[b]);
                    gram[a][b] = a == b ? sum * (1 + 1e-9) + 1e-200 : sum;
                }
            }
            real_vector multipliers;
            if (!factorize_cholesky(gram, multipliers)) {
                return pass > 0;
            }
            multipliers.assign(changes.begin(), changes.end());
            solve_transposed(gram, multipliers);
            solve_upper(gram, multipliers);
            is_clamped = false;
            for (std::size_t k = 0; k < point.size(); ++k) {
                strict_double target = point[k];
                for (std::size_t a = 0; a < size; ++a) {
                    target += multipliers[a] * gradients[a][k];
                }
                if (!is_finite(target)) {
                    return false;
                }
                const strict_double moved = std::clamp<double>(target, 0, 1);
                for (std::size_t a = 0; a < size; ++a) {
                    changes[a] = changes[a] - (moved - point[k]) * gradients[a][k];
                    gradients[a][k] = moved == target ? gradients[a][k] : strict_double{0};
                }
                is_clamped |= moved != target;
                point[k] = moved;
            }
        }
        return true;
    }

    Table points_;
    Table values_;
    std::size_t record_count_ = 0;
    std::vector<bool> is_equality_;  // true for the first constraint of each pair
};

}  // namespace antiphase::detail
