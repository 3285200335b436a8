#pragma once

#include <antiphase/algorithms/numeric/request_set.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// Estimates the gradients of the cost and of each constraint, in units of each variable's range.
/// A difference is one-sided unless `is_central`, or the variable is an integer, or it failed.
class finite_differences {
public:
    /// @param variables those to differentiate by
    /// @param steps for each, as a fraction of its range; an integer's is at least 1
    ANTIPHASE_NOINLINE void start(const numeric_domain& domain, const evaluated_point& origin,
                                  const std::vector<std::size_t>& variables, real_span steps,
                                  bool is_central) {
        origin_ = origin;
        variables_ = variables;
        sums_.reset(variables.size(), 1 + origin.constraints.size());
        spans_.assign(variables.size(), 0);
        offsets_ = spans_;
        probes_.clear();
        for (std::size_t k = 0; k < variables.size(); ++k) {
            const std::size_t i = variables[k];
            const bool is_integer = domain.get_kind(i) != gene_kind::real;
            const strict_double step =
                fmax(steps[k] * domain.get_width(i),
                     is_integer ? 1
                                : double{fmax(1e-13 * abs(origin.x[i]),
                                              domain.get_resolution(i, origin.x[i]))});
            const bool has_upper = add_probe(domain, k, step);
            if (!has_upper || is_central || is_integer) {
                add_probe(domain, k, -step);
            }
        }
        is_retry_ = is_central;
        requests_.open(probes_.size());
    }

    bool is_complete() const { return requests_.is_complete(); }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (!requests_.issue(context, trial.label)) {
            return false;
        }
        const probe& next = probes_[trial.label.index];
        trial.x = origin_.x;
        trial.x[variables_[next.column]] += next.step;
        context.domain.confine(trial.x, context.random);
        return true;
    }

    ANTIPHASE_NOINLINE void observe(const numeric_domain& domain, const numeric_trial& trial) {
        if (!requests_.accept(trial.label)) {
            return;
        }
        const std::size_t k = probes_[trial.label.index].column;
        const std::size_t i = variables_[k];
        const strict_double step = (trial.x[i] - origin_.x[i]) / domain.get_width(i);
        if (trial.is_complete(origin_.constraints.size())) {
            const double sign = step < 0 ? -1 : 1;
            spans_[k] += abs(step);
            offsets_[k] += step;
            sums_[k][0] += sign * (trial.cost - origin_.cost);
            for (std::size_t j = 0; j < trial.constraints.size(); ++j) {
                sums_[k][1 + j] += sign * (trial.constraints[j] - origin_.constraints[j]);
            }
        }
        if (is_complete() && !std::exchange(is_retry_, true)) {
            retry_failures(domain);
        }
    }

    /// Returns the derivative by variable `k` of the cost (0) or of constraint `output - 1`.
    strict_double get_derivative(std::size_t k, std::size_t output) const {
        return spans_[k] > 0 ? sums_[k][output] / spans_[k] : spans_[k];
    }

    /// Returns how far from the origin the derivatives by variable `k` are accurate.
    strict_double get_offset(std::size_t k) const { return 0.5 * offsets_[k]; }

    void serialize(serializer auto& archive) {
        archive(origin_, variables_, probes_, sums_, spans_, offsets_, is_retry_, requests_);
        const std::size_t size = variables_.size();
        archive.require(
            sums_.get_row_count() == size && spans_.size() == size && offsets_.size() == size &&
                requests_.size() == probes_.size() &&
                (size == 0 || (sums_.get_column_count() == 1 + origin_.constraints.size() &&
                               std::ranges::max(variables_) < origin_.x.size())) &&
                std::ranges::all_of(probes_, [size](const probe& p) { return p.column < size; }),
            "a gradient has inconsistent sizes");
    }

private:
    struct probe {
        std::size_t column;
        strict_double step;
    };

    bool add_probe(const numeric_domain& domain, std::size_t k, strict_double step) {
        const std::size_t i = variables_[k];
        const strict_double value = origin_.x[i] + step;
        const bool is_inside = value >= domain.get_low(i) && value <= domain.get_high(i);
        if (is_inside) {
            probes_.push_back({k, step});
        }
        return is_inside;
    }

    void retry_failures(const numeric_domain& domain) {
        for (const probe& failed : std::exchange(probes_, {})) {
            if (spans_[failed.column] == 0 && failed.step > 0) {
                add_probe(domain, failed.column, -failed.step);
            }
        }
        requests_.open(probes_.size());
    }

    evaluated_point origin_;
    std::vector<std::size_t> variables_;
    std::vector<probe> probes_;
    real_matrix sums_;     // for each variable, the differences of the cost and the constraints
    real_vector spans_;    // the distance over which they were taken
    real_vector offsets_;  // the sum of the signed steps
    bool is_retry_ = false;
    request_set requests_;
};

}  // namespace antiphase::detail
