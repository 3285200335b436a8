#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/linear_algebra.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase::detail {

/// A covariance matrix C with a factor A such that A A^T = C. It is either full or, in linear time
/// and memory, diagonal.
class covariance_matrix {
public:
    /// Constructs the identity matrix.
    covariance_matrix(std::size_t n, bool is_full)
        : is_full_{is_full}, matrix_{is_full ? n : 1, n} {
        for (std::size_t i = 0; i < n; ++i) {
            matrix_[is_full ? i : 0][i] = 1;
        }
        factor_ = matrix_;
    }

    bool is_full() const { return is_full_; }

    strict_double get_standard_deviation(std::size_t i) const {
        return sqrt(matrix_[is_full_ ? i : 0][i]);
    }

    /// Computes y = A z.
    void transform(real_span z, std::span<strict_double> y) const {
        for (std::size_t i = 0; i < y.size(); ++i) {
            y[i] = is_full_ ? strict_double{0} : factor_[0][i] * z[i];
        }
        if (is_full_) {
            add_rows(y, z, factor_);
        }
    }

    /// Replaces y by the z with A z = y.
    void inverse_transform(std::span<strict_double> y) const {
        if (is_full_) {
            return solve_transposed(factor_, y);
        }
        for (std::size_t i = 0; i < y.size(); ++i) {
            y[i] /= factor_[0][i];
        }
    }

    /// Computes C = decay * C + the sum of `weights[k] * y * y^T` over the rows y of `steps`.
    ANTIPHASE_NOINLINE void update(strict_double decay, real_span weights,
                                   const real_matrix& steps) {
        scale_in_place(matrix_.get_values(), decay);
        scratch_.resize(weights.size());
        for (std::size_t i = 0; is_full_ && i < steps.get_column_count(); ++i) {
            for (std::size_t k = 0; k < weights.size(); ++k) {
                scratch_[k] = weights[k] * steps[k][i];
            }
            add_rows(matrix_[i].subspan(i), scratch_, steps, 0, i);
        }
        for (std::size_t k = 0; !is_full_ && k < weights.size(); ++k) {
            for (std::size_t i = 0; i < steps.get_column_count(); ++i) {
                matrix_[0][i] += weights[k] * square(steps[k][i]);
            }
        }
    }

    /// Recomputes A. Returns false if C is no longer positive definite.
    bool update_factor() {
        factor_ = matrix_;
        if (is_full_) {
            return factorize_cholesky(factor_, scratch_);
        }
        return std::ranges::all_of(factor_[0], [](strict_double& entry) {
            const bool is_positive = is_finite(entry) && entry > 0;
            entry = is_positive ? sqrt(entry) : strict_double{1};
            return is_positive;
        });
    }

    void serialize(serializer auto& archive) {
        const std::size_t n = matrix_.get_column_count();
        archive(is_full_, matrix_, factor_);
        for (const real_matrix* const loaded : {&matrix_, &factor_}) {
            archive.require(
                loaded->get_column_count() == n && loaded->get_row_count() == (is_full_ ? n : 1),
                "the covariance matrix has another size");
        }
    }

private:
    bool is_full_;
    real_matrix matrix_;
    real_matrix factor_;  // A^T
    real_vector scratch_;
};

}  // namespace antiphase::detail
