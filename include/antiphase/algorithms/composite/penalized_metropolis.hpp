#pragma once

#include <antiphase/algorithms/annealing/cost_and_violation.hpp>
#include <antiphase/algorithms/numeric/genome_converter.hpp>
#include <antiphase/core/grade.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/engine/outcome_rows.hpp>
#include <antiphase/engine/population.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace antiphase::detail {

/// The Metropolis criterion on the *energy* of an individual: its cost plus a multiple of its
/// violation. The temperature follows a given acceptance rate, and the multiple keeps the search
/// near the boundary of the feasible region, so neither needs the scale of the problem.
template <genome_store Store>
class penalized_metropolis {
public:
    /// Returns nothing for a failure, a value too large for arithmetic, or an unknown cost. The
    /// violation of a feasible individual is 0.
    static std::optional<cost_and_violation> read_terms(const population_view<Store>& individuals,
                                                        std::size_t index, goal direction) {
        const grade rank = individuals.get_grades()[index];
        double cost = fitness_of(rank, goal::minimize);
        if (!is_feasible(rank)) {
            const outcome_row row{individuals, index, direction};
            if (rank == failed_grade || row.empty()) {
                return std::nullopt;
            }
            cost = direction == goal::minimize ? row.get_fitness() : -row.get_fitness();
        }
        const std::int64_t limit = get_magnitude_bits(max_modelled_magnitude);
        if (get_magnitude_bits(cost) > limit || get_magnitude_bits(violation_of(rank)) > limit) {
            return std::nullopt;
        }
        return cost_and_violation{cost, violation_of(rank)};
    }

    /// Returns the energy of `child` minus that of `parent`.
    strict_double compute_delta(const cost_and_violation& child,
                                const cost_and_violation& parent) const {
        const cost_and_violation change = compute_change(parent, child);
        return change.cost + penalty_factor_ * change.violation;
    }

    strict_double get_temperature() const { return temperature_; }

    /// Sets the fraction of worse discrete moves to accept, and the relative change of the
    /// temperature and of the penalty factor for each move.
    void set_schedule(strict_double acceptance_rate, strict_double gain) {
        acceptance_rate_ = acceptance_rate;
        gain_ = gain;
    }

    /// The next worse discrete move sets the temperature.
    void reset_temperature() { temperature_ = 0; }

    /// Returns whether `child` replaces `parent`. Only discrete moves adapt the temperature: a
    /// continuous one can be made small enough for any.
    bool accepts_move(const cost_and_violation& child, const cost_and_violation& parent,
                      bool is_discrete, rng& random) {
        if (child.violation > 0 || parent.violation > 0) {
            adapt_penalty_factor(compute_change(parent, child), parent.violation > 0);
        }
        const strict_double delta = compute_delta(child, parent);
        // A difference of rounding errors, as from a sum in another order, is a tie.
        if (delta <= 1e-13 * abs(strict_double{parent.cost})) {
            return true;
        }
        if (is_discrete) {
            adapt_temperature(delta);
        }
        return delta < temperature_ * random.exponential();
    }

    void serialize(serializer auto& archive) {
        archive(temperature_, penalty_factor_, cost_scale_, violation_scale_, acceptance_rate_,
                gain_);
    }

private:
    void adapt_temperature(strict_double delta) {
        if (temperature_ <= 0) {
            temperature_ = delta / -portable::log(acceptance_rate_);
        }
        // The probability of acceptance has a lower variance than its outcome.
        const strict_double probability = portable::exp(-fmin(delta / temperature_, 200));
        temperature_ =
            clamp(temperature_ * fmax(1 + gain_ * (1 - probability / acceptance_rate_), 0.5),
                  1e-200, 1e200);
    }

    /// The factor rises while the search is infeasible, and falls while it is not. It stays within
    /// `max_ratio` of the ratio of typical changes in cost and in violation.
    void adapt_penalty_factor(const cost_and_violation& change, bool is_infeasible) {
        constexpr double max_ratio = 100;
        constexpr double smoothing = 0.01;
        cost_scale_ += smoothing * (fmax(abs(strict_double{change.cost}), 1e-50) - cost_scale_);
        violation_scale_ +=
            smoothing * (fmax(abs(strict_double{change.violation}), 1e-50) - violation_scale_);
        const strict_double ratio = cost_scale_ / violation_scale_;
        const strict_double step = gain_ * (is_infeasible ? 1 : -1);
        penalty_factor_ = penalty_factor_ > 0 ? clamp(penalty_factor_ * (1 + step),
                                                      ratio / max_ratio, ratio * max_ratio)
                                              : ratio;
    }

    strict_double temperature_;
    strict_double penalty_factor_;
    strict_double cost_scale_;
    strict_double violation_scale_;
    strict_double acceptance_rate_ = 0.1;
    strict_double gain_;
};

}  // namespace antiphase::detail
