#pragma once

#include <antiphase/algorithms/ga/genetic_algorithm.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/controlled.hpp>
#include <antiphase/operators/defaults.hpp>
#include <antiphase/operators/selection/tournament.hpp>
#include <antiphase/operators/survival/generational.hpp>

#include <concepts>
#include <initializer_list>
#include <utility>

namespace antiphase {

/// A GA described by its policies. Each member that takes an argument returns a modified copy,
/// whose type names the new policy. An unsuitable policy is a compile error with one message.
template <search_space Space, selection_policy Selection,
          crossover_policy<genotype_t<Space>> Crossover,
          mutation_policy<genotype_t<Space>> Mutation, survival_policy Survival>
class [[nodiscard]] ga_recipe {
    using genes = genotype_t<Space>;

public:
    using space_type = Space;

    ANTIPHASE_COLD ga_recipe(const Space& space, const detail::ga_parameters<genes>& settings,
                             const Selection& selection, const Crossover& crossover,
                             const Mutation& mutation, const Survival& survival)
        : space_{space},
          parameters_{settings},
          selection_{selection},
          crossover_{crossover},
          mutation_{mutation},
          survival_{survival} {}

    /// @throws invalid_setting unless `size` is from 1 to 10^9
    ga_recipe population(count size) const {
        ga_recipe modified = *this;
        modified.parameters_.population_size =
            size.checked("population", 1, detail::max_population);
        return modified;
    }

    /// Equivalent to `survival(generational{elite_count})`.
    auto elites(count elite_count) const {
        constexpr bool is_single_objective = !detail::multi_objective_survival<Survival>;
        static_assert(is_single_objective, "NSGA-II keeps its best in any case; leave out elites");
        if constexpr (is_single_objective) {
            return survival(generational{elite_count});
        } else {
            return *this;
        }
    }

    /// @param policy a selection policy, or a function `(const scores&, rng&)` that returns an
    /// index
    template <std::destructible S>
    auto selection(S policy) const {
        static_assert(antiphase::selection<S>,
                      "a selection must be a built-in one or be callable as (const "
                      "antiphase::scores&, antiphase::rng&), returning the parent's position");
        if constexpr (antiphase::selection<S>) {
            return with_policies(detail::as_selection_policy(std::move(policy)), crossover_,
                                 mutation_, survival_);
        } else {
            return *this;
        }
    }

    /// @param policy a crossover policy for this space, or a function `(child, child, rng&)`
    template <std::destructible C>
    auto crossover(C policy) const {
        static_assert(
            crossover_for<C, genes>,
            "a crossover must be a built-in one for this kind of genome or be callable as "
            "(child, child, antiphase::rng&), changing both in place and returning nothing");
        if constexpr (crossover_for<C, genes>) {
            return with_policies(selection_, detail::as_crossover_policy<genes>(std::move(policy)),
                                 mutation_, survival_);
        } else {
            return *this;
        }
    }

    /// @param rate the probability that a pair is crossed and not copied
    /// @throws invalid_setting unless `rate` is in [0, 1]
    template <std::destructible C>
    auto crossover(C policy, double rate) const {
        return crossover_rate(rate).crossover(std::move(policy));
    }

    /// @param rate a schedule, a feedback rule or self-adaptation for that probability
    template <std::destructible C, any_control Control>
    auto crossover(C policy, Control rate) const {
        const auto base = crossover(std::move(policy));
        return base.crossover(detail::rate_controlled_crossover{base.crossover(), std::move(rate)});
    }

    /// @throws invalid_setting unless `rate` is in [0, 1]
    ga_recipe crossover_rate(double rate) const {
        ga_recipe modified = *this;
        modified.parameters_.crossover_rate = detail::check_probability("crossover rate", rate);
        return modified;
    }

    /// @param policy a mutation policy for this space, or a function `(child, rng&)`
    template <std::destructible M>
    auto mutation(M policy) const {
        static_assert(mutation_for<M, genes>,
                      "a mutation must be a built-in one for this kind of genome or be callable as "
                      "(child, antiphase::rng&), changing it in place and returning nothing");
        if constexpr (mutation_for<M, genes>) {
            return with_policies(selection_, crossover_,
                                 detail::as_mutation_policy<genes>(std::move(policy)), survival_);
        } else {
            return *this;
        }
    }

    template <std::destructible M>
    ga_recipe mutation(M /*policy*/, double /*rate*/) const {
        static_assert(
            false, "a mutation takes its rate itself, as in bit_flip{0.05} or gaussian{0.1, 0.05}");
        return *this;
    }

    /// @param policy decides how many offspring a step has, and which individuals survive
    template <std::destructible S>
    auto survival(S policy) const {
        static_assert(
            survival_policy<S>,
            "a survival must be a built-in one or have children(population) and "
            "survive(const antiphase::contest&, antiphase::succession&, antiphase::rng&)");
        if constexpr (survival_policy<S>) {
            return with_policies(selection_, crossover_, mutation_, policy);
        } else {
            return *this;
        }
    }

    /// Puts `genomes` in the initial population; random ones fill the rest.
    /// @throws invalid_setting if one of them is not in the space
    template <std::ranges::input_range Genomes = std::initializer_list<typename Space::value>>
    ga_recipe start_from(const Genomes& genomes) const {
        ga_recipe modified = *this;
        modified.parameters_.start = {space_, genomes};
        return modified;
    }

    /// Sets the result's `method`. The text must outlive the result, as a literal does.
    ga_recipe named(const char* method) const {
        ga_recipe modified = *this;
        modified.parameters_.method = method;
        return modified;
    }

    const Space& space() const { return space_; }
    const auto& get_start_genomes() const { return parameters_.start; }
    std::size_t population() const { return parameters_.population_size; }
    const Crossover& crossover() const { return crossover_; }
    const Mutation& mutation() const { return mutation_; }
    const Survival& survival() const { return survival_; }

    auto make_optimizer(const restart_options& options) const {
        detail::ga_parameters<genes> scaled = parameters_;
        scaled.population_size = detail::scale_population(parameters_.population_size, options);
        scaled.start = parameters_.start.select_for(options);
        return detail::genetic_algorithm<genes, Selection, Crossover, Mutation, Survival>{
            genes_of(space_), scaled, selection_, crossover_, mutation_, survival_};
    }

private:
    template <std::copy_constructible... Policies>
    auto with_policies(const Policies&... policies) const {
        return ga_recipe<Space, Policies...>{space_, parameters_, policies...};
    }

    Space space_;
    detail::ga_parameters<genes> parameters_;
    Selection selection_;
    Crossover crossover_;
    Mutation mutation_;
    Survival survival_;
};

/// Returns the Simple GA (Goldberg, 1989): a population of 100, tournaments of two, the space's
/// default crossover at 0.8 and default mutation, and no elites.
template <search_space Space>
auto simple_ga(const Space& space) {
    const auto& genes = genes_of(space);
    static_assert(
        crossover_for<std::decay_t<decltype(default_crossover(genes))>, genotype_t<Space>>,
        "a crossover must be callable as (T& child, T& child, antiphase::rng&), changing both in "
        "place, or return the child of two parents");
    static_assert(mutation_for<std::decay_t<decltype(default_mutation(genes))>, genotype_t<Space>>,
                  "a mutation must be callable as (T& child, antiphase::rng&), changing it in "
                  "place, or return the changed child");
    const auto crossover = detail::as_crossover_policy<genotype_t<Space>>(default_crossover(genes));
    const auto mutation = detail::as_mutation_policy<genotype_t<Space>>(default_mutation(genes));
    return ga_recipe{space, {}, tournament{2}, crossover, mutation, generational{}};
}

}  // namespace antiphase
