#pragma once

#include <antiphase/detail/linear_algebra.hpp>
#include <antiphase/evaluation/trees/constant_folding.hpp>
#include <antiphase/evaluation/trees/regression_data.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace antiphase::detail {

/// Fits the random constants of a tree by least squares, with the method of Levenberg and
/// Marquardt.
class constant_fitter {
public:
    struct fit_result {
        double error;
        std::uint64_t pass_count;  // over the data, for an error or for a Jacobian
    };

    /// Folds the constant subtrees of `tree`, evaluates it, and keeps each step that lowers its
    /// error.
    /// @param max_steps the most trial steps; with 0 the tree is only evaluated
    /// @param max_passes at least 1
    ANTIPHASE_NOINLINE fit_result fit_constants(const regression_data& data, expression_tree& tree,
                                                std::size_t max_steps, std::uint64_t max_passes) {
        const subnormal_flush_guard guard;
        if (max_steps > 0) {
            fold_constants(tree);
        }
        fit_result result{data.compute_error(tree), 1};
        find_constants(tree);
        strict_double damping = initial_damping;
        bool has_jacobian = false;
        std::size_t rejection_count = 0;
        for (std::size_t step = 0;
             step < max_steps && !indices_.empty() && !is_nan(result.error) && result.error > 0 &&
             result.pass_count + (has_jacobian ? 1 : 2) <= max_passes;
             ++step) {
            if (!std::exchange(has_jacobian, true)) {
                ++result.pass_count;
                if (!linearize(data, tree)) {
                    break;
                }
            }
            const strict_double min_gain = strict_double{result.error} * min_relative_gain;
            if (!solve_step(damping) ||
                compute_dot(step_, gradient_) < min_gain * data.get_row_count()) {
                break;
            }
            trial_ = tree;
            if (!apply_step(*trial_)) {
                break;
            }
            ++result.pass_count;
            const double error = data.compute_error(*trial_);
            if (is_nan(error) || error >= result.error) {
                if (++rejection_count > max_rejection_count) {
                    break;
                }
                damping = fmax(damping * 30, strict_double{0.03});
                continue;
            }
            tree = *trial_;
            const strict_double gain = strict_double{std::exchange(result.error, error)} - error;
            if (gain < strict_double{error} * min_gain_to_continue) {
                break;
            }
            damping = fmax(damping * 0.03, strict_double{min_damping});
            has_jacobian = false;
        }
        return result;
    }

private:
    static constexpr std::size_t max_constant_count = 64;  // a Jacobian costs its square
    static constexpr std::size_t max_rejection_count = 2;
    static constexpr double initial_damping = 1e-4;
    static constexpr double min_damping = 1e-12;
    static constexpr double min_relative_gain = 1e-6;  // that the linear model must predict
    // Offspring inherit the constants, so a slow fit continues in later generations.
    static constexpr double min_gain_to_continue = 0.1;

    void find_constants(const expression_tree& tree) {
        indices_.clear();
        for (std::size_t i = 0; i < tree.size() && indices_.size() < max_constant_count; ++i) {
            if (tree[i].symbol == tree.get_primitives().get_constant_symbol()) {
                indices_.push_back(i);
            }
        }
    }

    /// Computes J^T J and J^T r. Returns whether they are finite.
    bool linearize(const regression_data& data, const expression_tree& tree) {
        const std::size_t size = indices_.size();
        data.compute_normal_equations(tree, indices_, columns_, sums_);
        hessian_.reset(size, size);
        gradient_.resize(size);
        const partial_sums* sums = sums_.data();
        for (std::size_t i = 0; i < size; ++i) {
            for (std::size_t j = i; j <= size; ++j) {
                const double total = sums++->compute_total();
                if (!is_finite(total)) {
                    return false;
                }
                (j < size ? hessian_[i][j] : gradient_[i]) = total;
            }
        }
        return true;
    }

    /// Damps in proportion to the diagonal, so the step does not depend on the constants' units.
    bool solve_step(strict_double damping) {
        factor_ = hessian_;
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            factor_[i][i] = factor_[i][i] > 0 ? factor_[i][i] * (1 + damping) : strict_double{1};
        }
        if (!factorize_cholesky(factor_, step_)) {
            return false;
        }
        step_ = gradient_;
        solve_transposed(factor_, step_);
        solve_upper(factor_, step_);
        return is_finite(compute_dot(step_, gradient_));
    }

    bool apply_step(expression_tree& tree) const {
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            const tree_node& node = tree[indices_[i]];
            const double value = step_[i] + node.get_value();
            if (!is_finite(value)) {
                return false;
            }
            tree.set_primitive(indices_[i], node.symbol, value);
        }
        return true;
    }

    std::vector<std::size_t> indices_;  // of the constants in the tree
    buffer<column_program::operand> columns_;
    buffer<partial_sums> sums_;
    real_matrix hessian_;
    real_matrix factor_;
    real_vector gradient_;
    real_vector step_;
    std::optional<expression_tree> trial_;
};

}  // namespace antiphase::detail
