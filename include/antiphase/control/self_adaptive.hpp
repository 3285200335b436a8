#pragma once

#include <antiphase/control/control.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>

namespace antiphase {

/// Log-normal self-adaptation (Schwefel, 1981). Each individual has its own value. A child inherits
/// its parent's, multiplies it by `exp(tau * N(0, 1))`, and is then varied with it.
class self_adaptive : public detail::bounded_value {
public:
    /// @param start the value of every individual in the initial population
    /// @param low, high the bounds of the value
    /// @param tau the learning rate, in [0, 100]
    /// @throws invalid_setting if `tau` is out of range, or `0 < low <= start <= high` does not
    ///     hold
    self_adaptive(double start, double low, double high, double tau = 0.22)
        : bounded_value{start, low, high}, tau_{detail::check_range("tau", tau, 0, 100)} {}

    /// Mutates a strategy parameter.
    /// @param strategy_parameter log(value / start), so that a zero-initialised column means
    ///     `start`
    /// @param random the random stream of the block
    void drift(double& strategy_parameter, rng& random) const {
        strategy_parameter =
            std::clamp(strategy_parameter + detail::rounded(tau_ * random.normal()), min_parameter_,
                       max_parameter_);
    }
    /// Returns the value that `strategy_parameter` encodes.
    double value_of(double strategy_parameter) const {
        return clamp_value(start() * detail::portable::exp(strategy_parameter));
    }

    void serialize(serializer auto& archive) {
        archive.setting("tau", tau_);
        bounded_value::serialize(archive);
    }

private:
    double tau_;
    double min_parameter_ = detail::portable::log(low()) - detail::portable::log(start());
    double max_parameter_ = detail::portable::log(high()) - detail::portable::log(start());
};

}  // namespace antiphase
