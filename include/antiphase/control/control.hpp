#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/random/rng.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace antiphase {

/// Returns the value of a rate, step size or temperature before each step. With the optional
/// members `low()` and `high()`, its range is validated against the operator before the run.
template <class C>
concept control = std::copy_constructible<C> && number<std::invoke_result_t<C&, const progress&>>;

/// A control whose value is specific to each child. `drift` mutates the strategy parameter that the
/// child inherits, which is initially 0, and `value_of` maps it to the value.
template <class C>
concept inherited_control = std::copy_constructible<C> &&
                            requires(const C& controller, double& strategy_parameter, rng& random) {
                                controller.drift(strategy_parameter, random);
                                { controller.value_of(strategy_parameter) } -> std::same_as<double>;
                            };

/// Either kind of control.
template <class C>
concept any_control = control<C> || inherited_control<C>;

namespace detail {

/// Calls `check` with `low()` and `high()` of `controller`, where it has those member functions.
/// Data members with these names are not hooks.
template <any_control Control, std::invocable<double> Check>
void check_control_bounds(Control controller, Check check) {
    if constexpr (requires {
                      { controller.low() } -> std::convertible_to<double>;
                  }) {
        check(controller.low());
    } else {
        static_assert(
            !requires { requires std::is_member_function_pointer_v<decltype(&Control::low)>; },
            "low of a control must take no arguments and return a number");
    }
    if constexpr (requires {
                      { controller.high() } -> std::convertible_to<double>;
                  }) {
        check(controller.high());
    } else {
        static_assert(
            !requires { requires std::is_member_function_pointer_v<decltype(&Control::high)>; },
            "high of a control must take no arguments and return a number");
    }
}

/// A control and its current value.
template <any_control Control>
class control_state {
public:
    explicit control_state(Control controller)
        : controller_{controller},
          initial_value_{static_cast<double>(controller(progress{}))},
          value_{initial_value_} {}

    double get_initial_value() const { return initial_value_; }
    double get_value() const { return value_; }

    void prepare(preparation& context) {
        context.requires_progress = true;
        if (context.phase == hook_phase::before_variation) {
            value_ = static_cast<double>(controller_(std::as_const<progress>(context)));
        }
    }

    /// Calls `visit(offset, size, value)` for subranges of the `size` children that start at row
    /// `first`. Each group of `group_size` consecutive children shares one value.
    template <std::invocable<std::size_t, std::size_t, double> Visitor>
    void for_each_value(std::size_t /*first*/, std::size_t size, std::size_t /*group_size*/,
                        rng& /*random*/, Visitor visit) const {
        visit(0, size, value_);
    }

    void serialize(serializer auto& archive) {
        archive.setting("the first value of a control", initial_value_);
        archive.part(controller_);
        archive(value_);
    }

private:
    Control controller_;
    double initial_value_;
    double value_;
};

/// The state of an inherited control: the location of its column of strategy parameters.
template <any_control Control>
    requires inherited_control<Control>
class control_state<Control> {
public:
    explicit control_state(Control controller) : controller_{std::move(controller)} {}

    double get_initial_value() const { return controller_.value_of(0); }

    void prepare(preparation& context) {
        context.requires_progress = true;
        strategy_parameters_ = context.strategy_parameters;
        stride_ = context.parameter_count;
        column_ = context.next_parameter_index++;
    }

    template <std::invocable<std::size_t, std::size_t, double> Visitor>
    void for_each_value(std::size_t first, std::size_t size, std::size_t group_size, rng& random,
                        Visitor visit) const {
        ANTIPHASE_ASSERT(strategy_parameters_ != nullptr && size % group_size == 0);
        for (std::size_t offset = 0; offset < size; offset += group_size) {
            double sum = 0;
            for (std::size_t i = first + offset; i < first + offset + group_size; ++i) {
                double& strategy_parameter = strategy_parameters_[i * stride_ + column_];
                controller_.drift(strategy_parameter, random);
                sum += strategy_parameter;
            }
            visit(offset, group_size, controller_.value_of(sum / static_cast<double>(group_size)));
        }
    }

    void serialize(serializer auto& archive) { archive.part(controller_); }

private:
    Control controller_;
    double* strategy_parameters_ = nullptr;
    std::size_t stride_ = 0;
    std::size_t column_ = 0;
};

/// The initial value and the bounds of a control.
class bounded_value {
public:
    /// @throws invalid_setting if `0 < low <= start <= high <= 1e300` does not hold
    bounded_value(double start, double low, double high)
        : low_{check_positive("control lower bound", low)},
          high_{check_range("control upper bound", high, low, 1e300)},
          start_{check_range("control start value", start, low, high)} {}

    double start() const { return start_; }
    double low() const { return low_; }
    double high() const { return high_; }
    double clamp_value(double value) const {
        return value < low_ ? low_ : value < high_ ? value : high_;
    }

    void serialize(serializer auto& archive) {
        archive.setting("the starting value of a control", start_);
        archive.setting("the lowest value of a control", low_);
        archive.setting("the highest value of a control", high_);
    }

private:
    double low_;
    double high_;
    double start_;
};

}  // namespace detail
}  // namespace antiphase
