#pragma once

#include <antiphase/control/control.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/selection/scaling.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

// Operators have constant settings. A controlled operator is reconstructed when its value changes.
namespace antiphase {

/// A function that constructs an operator from the value of a control.
template <class F>
concept operator_maker =
    std::copy_constructible<F> && std::copy_constructible<std::invoke_result_t<const F&, double>>;

/// The selection, scaling, crossover or mutation that `factory(value)` returns for the current
/// value of a control. Every instance that the factory returns receives its `reserve` and `prepare`
/// hooks before it is used.
template <any_control Control, operator_maker Factory>
class controlled_operator {
    using operator_type = std::invoke_result_t<const Factory&, double>;

public:
    /// @param controller provides the value
    /// @param factory constructs the operator from a value
    /// @throws invalid_setting if the operator rejects the initial value or a bound of `controller`
    controlled_operator(const Control& controller, Factory factory)
        : controller_{controller}, control_state_{controller}, factory_{std::move(factory)} {
        detail::check_control_bounds(controller, factory_);
    }

    void reserve(const auto& argument) {
        detail::reserve(*current_, argument);
        reserved_ = true;
    }

    void prepare(preparation& context) {
        control_state_.prepare(context);
        if constexpr (control<Control>) {
            update_operator(control_state_.get_value());
        } else {
            last_context_ = context;
        }
        antiphase::prepare(*current_, context);
    }

    void select(const scores& population, std::span<slot> selected, rng& random)
        requires control<Control> && selection_policy<operator_type>
    {
        get_operator(control_state_.get_value(), population.size())
            .select(population, selected, random);
    }

    auto weigher(const scores& population, const fitness_range& range)
        requires control<Control> && scaling_policy<operator_type>
    {
        return get_operator(control_state_.get_value(), population.size())
            .weigher(population, range);
    }

    template <genotype_space Space>
        requires crossover_policy<operator_type, Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) {
        control_state_.for_each_value(
            block.children.first(), block.parent_indices.size(), 2, random,
            [&](std::size_t offset, std::size_t size, double value) {
                get_operator(value, space).cross(space, block.part(offset, size), rate, random);
            });
    }

    template <genotype_space Space>
        requires mutation_policy<operator_type, Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        control_state_.for_each_value(
            block.first(), block.size(), 1, random,
            [&](std::size_t offset, std::size_t size, double value) {
                get_operator(value, space).mutate(space, block.subrange(offset, size), random);
            });
    }

    template <genotype_space Space>
        requires crossover_for<operator_type, Space>
    auto crossover_policy_for() const {
        return rebind_factory([factory = factory_](double value) {
            return detail::as_crossover_policy<Space>(factory(value));
        });
    }

    template <genotype_space Space>
        requires mutation_for<operator_type, Space>
    auto mutation_policy_for() const {
        return rebind_factory([factory = factory_](double value) {
            return detail::as_mutation_policy<Space>(factory(value));
        });
    }

    void serialize(serializer auto& archive) {
        operator_type initial_operator = factory_(control_state_.get_initial_value());
        archive.part(initial_operator);
        archive.part(control_state_);
    }

private:
    /// Reconstructs the operator if `value` has changed, and returns whether it did.
    bool update_operator(double value) {
        if (value == current_value_ && !detail::is_nan(value) && current_) {
            return false;
        }
        current_.emplace(factory_(value));
        current_value_ = value;
        reserved_ = false;
        return true;
    }

    operator_type& get_operator(double value, const auto& reserve_argument) {
        const bool reconstructed = update_operator(value);
        if (!reserved_) {
            reserve(reserve_argument);
        }
        if (inherited_control<Control> && reconstructed) {
            preparation context = last_context_;
            antiphase::prepare(*current_, context);
        }
        return *current_;
    }

    template <operator_maker Other>
    controlled_operator<Control, Other> rebind_factory(Other factory) const {
        return {controller_, std::move(factory)};
    }

    Control controller_;
    detail::control_state<Control> control_state_;
    Factory factory_;
    double current_value_ = control_state_.get_initial_value();
    std::optional<operator_type> current_{factory_(current_value_)};
    bool reserved_ = false;
    preparation last_context_;  // replayed for each child under an inherited control
};

/// Controls any numeric parameter of an operator.
/// @param controller provides the value
/// @param factory constructs the operator from a value
/// @throws invalid_setting if the operator rejects the initial value or a bound of `controller`
template <any_control Control, operator_maker Factory>
controlled_operator<Control, Factory> controlled(const Control& controller, Factory factory) {
    return {controller, std::move(factory)};
}

/// Controls the first constructor argument of `Operator`, as in
/// `controlled<bit_flip>(linear{0.1, 0.01})`.
/// @param controller provides the value
/// @param rest the remaining constructor arguments
/// @throws invalid_setting if the operator rejects the initial value or a bound of `controller`
template <std::copy_constructible Operator, any_control Control, std::copy_constructible... Rest>
auto controlled(const Control& controller, Rest... rest) {
    return controlled(controller, [rest...](double value) { return Operator(value, rest...); });
}

namespace detail {

/// A crossover whose rate is given by a control instead of the recipe's constant.
template <std::copy_constructible Crossover, any_control Control>
class rate_controlled_crossover {
public:
    rate_controlled_crossover(Crossover inner, const Control& rate)
        : inner_{std::move(inner)}, rate_{rate} {
        check_control_bounds(rate, check_rate);
        check_rate(rate_.get_initial_value());
    }

    void reserve(const genotype_space auto& space) { detail::reserve(inner_, space); }

    void prepare(preparation& context) {
        rate_.prepare(context);
        if constexpr (control<Control>) {
            context.crossover_rate = check_rate(rate_.get_value());
        } else {
            context.crossover_rate = rate_.get_initial_value();
        }
        antiphase::prepare(inner_, context);
    }

    template <genotype_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double /*rate*/,
               rng& random) {
        rate_.for_each_value(block.children.first(), block.parent_indices.size(), 2, random,
                             [&](std::size_t offset, std::size_t size, double rate) {
                                 inner_.cross(space, block.part(offset, size), rate, random);
                             });
    }

    void serialize(serializer auto& archive) {
        archive.part(inner_);
        archive.part(rate_);
    }

private:
    static double check_rate(double rate) { return check_probability("crossover rate", rate); }

    Crossover inner_;
    control_state<Control> rate_;
};

}  // namespace detail
}  // namespace antiphase
