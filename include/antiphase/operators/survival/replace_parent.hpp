#pragma once

#include <antiphase/control/control.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/operators/survival/replacement_table.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>

// Survivals in which each child competes only with its own parent.
namespace antiphase {

/// A child replaces its parent unless it is worse. By default a step has one child per parent.
class replace_parent {
public:
    replace_parent() = default;
    /// @param max_children the maximum number of children per step
    /// @throws invalid_setting if `max_children` is less than 1
    explicit replace_parent(count max_children)
        : max_children_{max_children.checked("children per step", 1)} {}

    std::size_t children(std::size_t population_size) const {
        return std::min(population_size, max_children_);
    }
    void reserve(std::size_t population_size) { table_.reserve(population_size); }

    void survive(this auto& policy, const contest& candidates, succession& survivors, rng& random) {
        detail::replacement_table& table = static_cast<replace_parent&>(policy).table_;
        for (std::size_t child = 0; child < candidates.children.size(); ++child) {
            const slot parent = candidates.parent_indices[child];
            if (policy.accepts_child(candidates.children.grades()[child],
                                     table.get_occupant_grade(candidates, parent), random)) {
                table.assign_child(parent, child);
            }
        }
        table.commit_replacements(survivors);
    }

    /// Returns whether a child replaces its parent. For one that is worse by a finite `delta`, in
    /// fitness or, if both are infeasible, in violation, that is `accepts_worse(delta, random)`.
    ANTIPHASE_INLINE bool accepts_child(this auto& policy, grade child, grade parent, rng& random) {
        const auto get_cost = [](grade grade_value) {
            return is_feasible(grade_value) ? fitness_of(grade_value, goal::minimize)
                                            : violation_of(grade_value);
        };
        const double delta = get_cost(child) - get_cost(parent);
        return child <= parent || (is_feasible(child) == is_feasible(parent) &&
                                   detail::is_finite(delta) && policy.accepts_worse(delta, random));
    }

    static bool accepts_worse(double /*delta*/, rng& /*random*/) { return false; }

    void serialize(serializer auto& archive) {
        archive.setting("children against their parent", max_children_);
    }

private:
    std::size_t max_children_ = SIZE_MAX;
    detail::replacement_table table_;
};

/// The Metropolis criterion (Metropolis et al., 1953): as `replace_parent`, but a child that is
/// worse by delta is accepted with probability `exp(-delta / T)`.
template <control Temperature>
class metropolis : public replace_parent {
public:
    /// @param temperature a control that returns T, in units of fitness
    /// @throws invalid_setting if T is negative or not finite, here or during the run
    explicit metropolis(const Temperature& temperature) : temperature_{temperature} {
        detail::check_control_bounds(temperature, check_temperature);
        check_temperature(temperature_.get_initial_value());
    }

    void prepare(preparation& context) { temperature_.prepare(context); }

    bool accepts_worse(double delta, rng& random) const {
        return delta < check_temperature(temperature_.get_value()) * random.exponential();
    }

    void serialize(serializer auto& archive) {
        archive.setting("survival", "Metropolis");
        archive.part(temperature_);
    }

private:
    static double check_temperature(double value) {
        return detail::check_non_negative("temperature", value);
    }

    detail::control_state<Temperature> temperature_;
};

/// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) with an adaptive temperature. The
/// acceptance rate of worse children follows a geometric schedule over the budget of the run, so no
/// fitness scale is required.
class annealing : public replace_parent {
public:
    /// @param initial_rate, final_rate the target acceptance rates at the start and the end
    /// @throws invalid_setting if `1e-9 <= final_rate <= initial_rate <= 0.99` does not hold
    explicit annealing(double initial_rate = 0.2, double final_rate = 0.0002)
        : initial_rate_{detail::check_range("initial acceptance rate", initial_rate, 1e-9, 0.99)},
          final_rate_{
              detail::check_range("final acceptance rate", final_rate, 1e-9, initial_rate)} {}

    void prepare(const progress& state) {
        target_rate_ =
            initial_rate_ * detail::portable::exp(detail::rounded(state.spent) * log_rate_ratio_);
    }

    bool accepts_worse(double delta, rng& random) {
        using detail::rounded;
        temperature_ = temperature_ > 0 ? temperature_ : delta;
        const bool accepted = delta < temperature_ * random.exponential();
        // Adapts `temperature_` from the acceptance probability, which has lower variance than
        // the sampled outcome.
        const double probability =
            detail::portable::exp(-std::min(detail::divide_exactly(delta, temperature_), 700.0));
        const double error =
            std::max(1 - detail::divide_exactly(probability, target_rate_), -2 / gain);
        temperature_ *= detail::portable::exp(rounded(gain * std::sqrt(target_rate_)) * error);
        return accepted;
    }

    void serialize(serializer auto& archive) {
        archive.setting("first acceptance rate", initial_rate_);
        archive.setting("last acceptance rate", final_rate_);
        archive(target_rate_, temperature_);
    }

private:
    static constexpr double gain = 0.02;

    double initial_rate_;
    double final_rate_;
    double log_rate_ratio_ = detail::portable::log(final_rate_ / initial_rate_);
    double target_rate_ = initial_rate_;
    double temperature_ = 0;
};

}  // namespace antiphase
