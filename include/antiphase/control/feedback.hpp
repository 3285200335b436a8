#pragma once

#include <antiphase/control/control.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace antiphase {

/// A control whose value is updated by a user-defined rule after each step.
template <std::invocable<double, const progress&> Rule>
class feedback {
public:
    /// @param start the initial value
    /// @param rule returns the next value from `(value, progress)`
    /// @throws invalid_setting if `start` is not finite
    feedback(double start, Rule rule)
        : value_{detail::check_finite("control start value", start)}, rule_{std::move(rule)} {}

    /// Updates and returns the value, given the `state` after the last step.
    double operator()(const progress& state) {
        return state.children == 0 ? value_ : value_ = rule_(value_, state);
    }

    void serialize(serializer auto& archive) { archive(value_); }

private:
    double value_;
    Rule rule_;
};

/// The 1/5 success rule (Rechenberg, 1973). After each step with success rate p_s, the value is
/// multiplied by `factor^((p_s - 0.2) / 0.8)`. A success is a child that is better than its parent.
class one_fifth : public detail::bounded_value {
public:
    /// @param start the initial value
    /// @param low, high the bounds of the value
    /// @param factor the multiplier at p_s = 1, in [1, 1000]
    /// @throws invalid_setting if `factor` is out of range, or `0 < low <= start <= high` does not
    ///     hold
    one_fifth(double start, double low, double high, double factor = 1.5)
        : bounded_value{start, low, high},
          factor_{detail::check_range("one_fifth factor", factor, 1, 1000)} {}

    /// Updates and returns the value, given the `state` after the last step.
    double operator()(const progress& state) {
        if (state.children > 0) {
            const double excess_rate = detail::rounded(state.success_rate() - 0.2);
            value_ = clamp_value(
                value_ * detail::portable::pow(factor_, detail::rounded(1.25 * excess_rate)));
        }
        return value_;
    }

    void serialize(serializer auto& archive) {
        archive.setting("one_fifth factor", factor_);
        bounded_value::serialize(archive);
        archive(value_);
    }

private:
    double factor_;
    double value_ = start();
};

/// Alternates between `rate` and its complement `1 - rate` while the population stagnates. An
/// improvement of the best fitness restores `rate` immediately.
class complement_on_stagnation {
public:
    /// @param rate a probability
    /// @param max_stagnant_generations generations without improvement before each switch
    /// @param duration generations for which the complement is used
    /// @throws invalid_setting if `rate` is not in [0, 1], or a count is not in [1, 2^32 - 1]
    explicit complement_on_stagnation(double rate, count max_stagnant_generations = 50,
                                      count duration = 20)
        : rate_{detail::check_probability("complement_on_stagnation rate", rate)},
          max_stagnant_generations_{
              max_stagnant_generations.checked("max_stagnant_generations", 1, UINT32_MAX)},
          duration_{duration.checked("duration", 1, UINT32_MAX)} {}

    /// Returns the rate for `state.stagnation`.
    double operator()(const progress& state) const {
        return state.stagnation % (max_stagnant_generations_ + duration_) <
                       max_stagnant_generations_
                   ? rate_
                   : 1 - rate_;
    }

    void serialize(serializer auto& archive) {
        archive.setting("patience", max_stagnant_generations_);
        archive.setting("duration", duration_);
    }

private:
    double rate_;
    std::uint64_t max_stagnant_generations_;
    std::uint64_t duration_;
};

}  // namespace antiphase
