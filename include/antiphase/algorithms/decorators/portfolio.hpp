#pragma once

#include <antiphase/algorithms/decorators/optimizer_variant.hpp>
#include <antiphase/algorithms/decorators/restarts.hpp>
#include <antiphase/spaces/space_equality.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace antiphase {
namespace detail {

/// Runs recipes in turn. Each receives the best individual of the one before it in its cycle.
template <recipe First, recipe... Rest>
struct recipe_cycle {
    using store = typename genotype_t<typename First::space_type>::store;
    using variant = optimizer_variant<store, optimizer_t<First>, optimizer_t<Rest>...>;
    static constexpr std::size_t recipe_count = 1 + sizeof...(Rest);

    std::tuple<First, Rest...> recipes;
    restart_options first_options;
    std::uint64_t max_stagnation;

    template <std::size_t Index = 0>
    variant make_optimizer(std::uint64_t attempt) const {
        if constexpr (Index + 1 < recipe_count) {
            if (attempt % recipe_count != Index) {
                return make_optimizer<Index + 1>(attempt);
            }
        }
        restart_options options = first_options;
        options.uses_start_genomes &= attempt < recipe_count;
        return {std::in_place_index<Index>, std::get<Index>(recipes).make_optimizer(options)};
    }

    variant make_successor(std::uint64_t attempt, step_context context,
                           const population_view<store>& last_population) const {
        variant successor = make_optimizer(attempt);
        if (attempt % recipe_count > 0 && last_population.size > 0) {
            context.generation = context.evaluations = 0;
            successor.insert_individuals(
                context, last_population.get_subview(last_population.find_best(), 1), {});
        }
        return successor;
    }

    std::uint64_t get_max_stagnation() const { return max_stagnation; }

    void serialize(serializer auto& archive) {
        archive.setting("portfolio size", recipe_count);
        archive.setting("portfolio stagnation", max_stagnation);
    }
};

}  // namespace detail

/// Returns a recipe that runs the given ones in turn, each until it has converged or has had
/// `max_stagnant_generations` without a new best of its own. Each continues from the best
/// individual of the one before it; after the last, the first starts again from random genomes.
/// @param first,rest single-objective recipes on the same space
/// @throws invalid_setting if `max_stagnant_generations` is 0 or the spaces differ
template <recipe First, recipe... Rest>
    requires(std::same_as<typename First::space_type, typename Rest::space_type> && ...)
auto portfolio(count max_stagnant_generations, const First& first, const Rest&... rest) {
    const std::uint64_t max_stagnation =
        max_stagnant_generations.checked("max_stagnant_generations", 1);
    if (!(detail::are_spaces_equal(first.space(), rest.space()) && ...)) {
        detail::throw_error("the recipes of a portfolio have different spaces, but must have one");
    }
    return made_recipe{
        first.space(), [=](const restart_options& options) {
            return detail::restarting_optimizer{
                genes_of(first.space()),
                detail::recipe_cycle<First, Rest...>{{first, rest...}, options, max_stagnation}};
        }};
}

}  // namespace antiphase
