#pragma once

#include <antiphase/detail/linear_algebra.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// Minimises `g . d + d . U^T U d / 2` subject to `A d <= b` and `lows <= d <= highs`, by the dual
/// active-set method of Goldfarb and Idnani (1983). It works on w = U d, where the objective is a
/// sphere, and transforms only the constraints that become active.
class quadratic_program {
public:
    /// The arguments must outlive this object.
    quadratic_program(const real_matrix& upper, const real_matrix& a, real_span lows,
                      real_span highs)
        : upper_{&upper}, a_{&a}, lows_{lows}, highs_{highs} {}

    /// Returns false if the constraints are inconsistent.
    ANTIPHASE_NOINLINE bool solve(real_span gradient, real_span b) {
        b_ = b;
        active_.clear();
        w_.assign(gradient.begin(), gradient.end());
        solve_transposed(*upper_, w_);
        scale_in_place(w_, -1);
        // Without rounding it is finite; this bound ends any cycle.
        for (std::size_t iteration = 0; iteration < 4 * (n_ + m_) + 10; ++iteration) {
            step_ = w_;
            solve_upper(*upper_, step_);
            const std::size_t index = find_most_violated();
            if (index == none) {
                return is_finite(compute_norm(step_));
            }
            if (!activate_constraint(index)) {
                return false;
            }
        }
        return false;
    }

    const real_vector& get_step() const { return step_; }

    /// Returns the Lagrange multiplier of each row of A.
    real_vector get_multipliers() const {
        real_vector multipliers(m_);
        for (std::size_t k = 0; k < active_.size(); ++k) {
            if (active_[k] < m_) {
                multipliers[active_[k]] = multipliers_[k];
            }
        }
        return multipliers;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    // Constraints are numbered: the rows of A, then the upper and lower bound of each variable.
    strict_double get_limit(std::size_t index) const {
        const std::size_t i = (index - m_) / 2;
        return index < m_ ? b_[index] : (index - m_) % 2 == 0 ? highs_[i] : 0 - lows_[i];
    }

    std::size_t find_most_violated() const {
        strict_double max_distance = 1e-13 * compute_norm(step_);
        std::size_t most_violated = none;
        for (std::size_t index = 0; index < m_ + 2 * n_; ++index) {
            strict_double distance = 0 - get_limit(index);
            if (index >= m_) {
                distance += ((index - m_) % 2 == 0 ? 1 : -1) * step_[(index - m_) / 2];
            } else if (distance += compute_dot((*a_)[index], step_); distance > 0) {
                // No step can repair a constraint without a gradient, so it is ignored.
                const strict_double norm = compute_norm((*a_)[index]);
                distance = norm > 0 ? distance / norm : norm;
            }
            if (distance > max_distance && std::ranges::count(active_, index) == 0) {
                max_distance = distance;
                most_violated = index;
            }
        }
        return most_violated;
    }

    /// Moves `w_` onto a constraint, and drops the active ones whose multipliers reach 0.
    bool activate_constraint(std::size_t index) {
        real_vector normal(n_);
        if (index < m_) {
            std::ranges::copy((*a_)[index], normal.begin());
        } else {
            normal[(index - m_) / 2] = (index - m_) % 2 == 0 ? 1 : -1;
        }
        solve_transposed(*upper_, normal);
        for (strict_double multiplier;;) {
            const std::size_t count = active_.size();
            real_vector direction = normal;
            real_vector rates = orthogonalize(direction, count);
            solve_upper(triangle_, rates);
            const strict_double squared_norm = compute_dot(direction, direction);
            const bool is_independent =
                count < n_ && squared_norm > 1e-22 * compute_dot(normal, normal);
            strict_double length = is_independent
                                       ? (compute_dot(normal, w_) - get_limit(index)) / squared_norm
                                       : strict_double{1e300};
            std::size_t blocking = none;
            for (std::size_t k = 0; k < count; ++k) {
                if (rates[k] > 0 && multipliers_[k] / rates[k] < length) {
                    length = multipliers_[k] / rates[k];
                    blocking = k;
                }
            }
            if (!is_independent && blocking == none) {
                return false;
            }
            add_scaled(w_, is_independent ? -length : 0, direction);
            add_scaled(std::span{multipliers_}.first(count), -length, rates);
            multiplier += length;
            if (blocking == none) {
                active_.push_back(index);
                multipliers_[count] = multiplier;
                std::ranges::copy(normal, normals_[count].begin());
                factorize_from(count);
                return true;
            }
            drop_constraint(blocking);
        }
    }

    void drop_constraint(std::size_t position) {
        for (std::size_t k = position; k + 1 < active_.size(); ++k) {
            active_[k] = active_[k + 1];
            multipliers_[k] = multipliers_[k + 1];
            std::ranges::copy(normals_[k + 1], normals_[k].begin());
        }
        active_.pop_back();
        factorize_from(position);
    }

    /// Removes from `vector` its components along the first `count` rows of the basis, and returns
    /// them. The second pass of Gram-Schmidt removes the rounding error of the first.
    ANTIPHASE_NOINLINE real_vector orthogonalize(std::span<strict_double> vector,
                                                 std::size_t count) const {
        real_vector components(count);
        for (std::size_t k = 0; k < 2 * count; ++k) {
            const strict_double component = compute_dot(vector, basis_[k % count]);
            add_scaled(vector, -component, basis_[k % count]);
            components[k % count] += component;
        }
        return components;
    }

    /// Updates the QR factorization of the active normals, from one of them on.
    ANTIPHASE_NOINLINE void factorize_from(std::size_t first) {
        for (std::size_t k = first; k < active_.size(); ++k) {
            std::ranges::copy(normals_[k], basis_[k].begin());
            const real_vector components = orthogonalize(basis_[k], k);
            for (std::size_t j = 0; j < k; ++j) {
                triangle_[j][k] = components[j];
            }
            triangle_[k][k] = compute_norm(basis_[k]);
            scale_in_place(basis_[k], 1 / triangle_[k][k]);
        }
    }

    const real_matrix* upper_;
    const real_matrix* a_;
    real_span lows_;
    real_span highs_;
    real_span b_;
    std::size_t n_ = lows_.size();
    std::size_t m_ = a_->get_row_count();
    real_vector w_;
    real_vector step_;
    std::vector<std::size_t> active_;
    real_vector multipliers_ = real_vector(n_);  // of `active_`
    real_matrix normals_{n_, n_};                // of `active_`, in the space of w
    real_matrix basis_{n_, n_};                  // Q^T
    real_matrix triangle_{n_, n_};               // R
};

}  // namespace antiphase::detail
