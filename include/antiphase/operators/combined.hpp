#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/mutation/mutation.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>

// Composite operators. The components are all crossovers or all mutations.
namespace antiphase {
namespace detail {

/// The policy that `one_of` creates for a space.
template <std::copy_constructible... Policies>
class weighted_choice {
public:
    weighted_choice(const std::array<double, sizeof...(Policies)>& cumulative_weights,
                    Policies... policies)
        : cumulative_weights_{cumulative_weights}, policies_{std::move(policies)...} {}

    void reserve(const auto& space) {
        std::apply([&](auto&... policy) { (detail::reserve(policy, space), ...); }, policies_);
    }

    template <genotype_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) {
        for (std::size_t i = 0; i < block.parent_indices.size(); i += 2) {
            apply_random_policy(
                random, [&](auto& policy) { policy.cross(space, block.part(i, 2), rate, random); });
        }
    }

    template <genotype_space Space, std::invocable<std::size_t, std::size_t>... OnChange>
        requires(sizeof...(OnChange) == 0 || (local_mutation<Policies, Space> && ...))
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random,
                OnChange... on_change) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            apply_random_policy(random, [&](auto& policy) {
                policy.mutate(space, block.subrange(i, 1), random, on_change...);
            });
        }
    }

    static constexpr bool thread_safe_in_copies = (detail::thread_safe_in_copies<Policies> && ...);

    void prepare(preparation& context) {
        std::apply([&](auto&... policy) { (antiphase::prepare(policy, context), ...); }, policies_);
    }

    void serialize(serializer auto& archive) {
        archive.setting("the weights of one_of", cumulative_weights_);
        std::apply([&](auto&... policy) { (archive.part(policy), ...); }, policies_);
    }

private:
    void apply_random_policy(rng& random, auto apply_policy) {
        const double sample = random.unit();
        std::size_t k = 0;
        std::apply(
            [&](auto&... policy) {
                static_cast<void>(
                    ((sample < cumulative_weights_[k++] && (apply_policy(policy), true)) || ...));
            },
            policies_);
    }

    std::array<double, sizeof...(Policies)> cumulative_weights_;
    std::tuple<Policies...> policies_;
};

/// The policy that `in_turn` creates for a space.
template <genotype_space Space, std::copy_constructible First, std::copy_constructible... Rest>
class operator_sequence {
    using store = typename Space::store;

public:
    explicit operator_sequence(First first, Rest... rest)
        : first_{std::move(first)}, rest_{std::move(rest)...} {}

    void reserve(const Space& space) {
        detail::reserve(first_, space);
        std::apply([&](auto&... policy) { (detail::reserve(policy, space), ...); }, rest_);
        if (crossover_policy<First, Space> && !intermediate_) {
            intermediate_.emplace(space.make_store(2));
        }
    }

    void cross(const Space& space, const matings<store>& block, double rate, rng& random)
        requires crossover_policy<First, Space>
    {
        if (!intermediate_) {
            reserve(space);
        }
        for_each_crossed_pair(block, rate, random, [&](std::size_t i) {
            const genome_range<store> pair = block.children.subrange(i, 2);
            first_.cross(space, block.part(i, 2), 1, random);
            const auto cross_again = [&](auto& policy) {
                constexpr slot parent_indices[] = {0, 1};
                intermediate_->assign(0, pair[0]);
                intermediate_->assign(1, pair[1]);
                policy.cross(space, {*intermediate_, parent_indices, pair}, 1, random);
            };
            std::apply([&](auto&... policy) { (cross_again(policy), ...); }, rest_);
        });
    }

    void mutate(const Space& space, genome_range<store> block, rng& random)
        requires mutation_policy<First, Space>
    {
        first_.mutate(space, block, random);
        std::apply([&](auto&... policy) { (policy.mutate(space, block, random), ...); }, rest_);
    }

    static constexpr bool thread_safe_in_copies =
        (detail::thread_safe_in_copies<First> && ... && detail::thread_safe_in_copies<Rest>);

    void prepare(preparation& context) {
        antiphase::prepare(first_, context);
        std::apply([&](auto&... policy) { (antiphase::prepare(policy, context), ...); }, rest_);
    }

    void serialize(serializer auto& archive) {
        archive.setting("operators in turn", 1 + sizeof...(Rest));
        archive.part(first_);
        std::apply([&](auto&... policy) { (archive.part(policy), ...); }, rest_);
    }

private:
    First first_;
    std::tuple<Rest...> rest_;
    std::optional<store> intermediate_;
};

}  // namespace detail

/// An operator and its relative weight in `one_of`.
template <std::copy_constructible Operator>
struct weighted {
    /// @param relative_weight proportional to the probability that the operator is chosen
    /// @param component a crossover or mutation
    /// @throws invalid_setting if `relative_weight` is negative or not finite
    weighted(double relative_weight, Operator component)
        : weight{detail::check_non_negative("weight", relative_weight)}, op{std::move(component)} {}

    double weight;
    Operator op;
};

/// Applies one operator to each pair or child, chosen at random in proportion to its weight.
template <std::copy_constructible... Operators>
class one_of {
public:
    /// @param choices the operators and their weights
    /// @throws invalid_setting if the sum of the weights is 0 or not finite
    explicit one_of(weighted<Operators>... choices)
        : operators_{choices.op...}, cumulative_weights_{choices.weight...} {
        double sum = 0;
        for (double& weight : cumulative_weights_) {
            weight = sum = detail::rounded(sum + weight);
        }
        detail::check_positive("the sum of the weights", sum);
        for (double& weight : cumulative_weights_) {
            weight = detail::divide_exactly(weight, sum);
        }
    }

    template <genotype_space Space>
        requires(crossover_for<Operators, Space> && ...)
    auto crossover_policy_for() const {
        return std::apply(
            [&](const auto&... op) {
                return detail::weighted_choice{cumulative_weights_,
                                               detail::as_crossover_policy<Space>(op)...};
            },
            operators_);
    }

    template <genotype_space Space>
        requires(mutation_for<Operators, Space> && ...)
    auto mutation_policy_for() const {
        return std::apply(
            [&](const auto&... op) {
                return detail::weighted_choice{cumulative_weights_,
                                               detail::as_mutation_policy<Space>(op)...};
            },
            operators_);
    }

private:
    std::tuple<Operators...> operators_;
    std::array<double, sizeof...(Operators)> cumulative_weights_;
};

/// Applies all the operators in sequence, each to the output of the previous one.
template <std::copy_constructible... Operators>
class in_turn {
public:
    /// @param operators crossovers or mutations, in the order of application
    explicit in_turn(Operators... operators) : operators_{std::move(operators)...} {}

    template <genotype_space Space>
        requires(crossover_for<Operators, Space> && ...)
    auto crossover_policy_for() const {
        return std::apply(
            [](const auto&... op) {
                return make_sequence<Space>(detail::as_crossover_policy<Space>(op)...);
            },
            operators_);
    }

    template <genotype_space Space>
        requires(mutation_for<Operators, Space> && ...)
    auto mutation_policy_for() const {
        return std::apply(
            [](const auto&... op) {
                return make_sequence<Space>(detail::as_mutation_policy<Space>(op)...);
            },
            operators_);
    }

private:
    template <genotype_space Space, std::copy_constructible... Policies>
    static auto make_sequence(Policies... policies) {
        return detail::operator_sequence<Space, Policies...>{std::move(policies)...};
    }

    std::tuple<Operators...> operators_;
};

}  // namespace antiphase
