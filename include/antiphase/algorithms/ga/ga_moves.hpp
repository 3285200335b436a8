#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/engine/optimizer.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/mutation/neighbours.hpp>
#include <antiphase/operators/survival/replace_parent.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// The keys of the random streams of a GA's step.
enum class ga_stream : std::uint64_t { initialization, selection, crossover, mutation, survival };

inline rng get_stream(rng step_stream, ga_stream id, std::uint64_t block = 0) {
    constexpr std::uint64_t stream_count = 5;
    return step_stream.keyed(block * stream_count + std::to_underlying(id));
}

/// Passes the state of the run to a survival of the library's that plans by its budget.
template <survival_policy Survival>
ANTIPHASE_INLINE inline void notify_survival([[maybe_unused]] Survival& survival,
                                             [[maybe_unused]] const step_context& context) {
    if constexpr (requires { survival.follow_run(context); }) {
        survival.follow_run(context);
    }
}

/// The policies of hill climbing and annealing, whose moves need no copy of the genome.
template <class Genes, class Crossover, class Mutation, class Survival>
concept local_search_policies =
    std::same_as<Crossover, no_crossover> &&
    (local_mutation<Mutation, Genes> || predictable_mutation<Mutation, Genes>) &&
    Survival::is_local_search && std::derived_from<Survival, replace_parent> &&
    !requires(const Genes& genes, typename Genes::store& store, rng& random) {
        genes.repair(genome_range{store}, random);
    };

/// The base and friend of `genetic_algorithm` that makes it a `move_optimizer`: with one
/// individual, a step is one move.
template <genotype_space Genes, std::destructible Crossover, std::destructible Mutation,
          std::destructible Survival>
struct ga_moves {
    bool can_move_in_place(this const auto& ga, const step_context& context)
        requires local_search_policies<Genes, Crossover, Mutation, Survival>
    {
        return ga.parameters_.population_size == 1 && ga.has_offspring_ &&
               ga.is_initialized(context);
    }

    /// @param step_stream the `random` of the move's `step_context`
    ANTIPHASE_INLINE auto plan_move(this const auto& ga, rng step_stream) {
        rng random = get_stream(step_stream, ga_stream::mutation);
        if constexpr (predictable_mutation<Mutation, Genes>) {
            const auto move = ga.mutation_.draw_move(ga.genes_, random);
            return move_plan{random, move};
        } else {
            return move_plan{random, unknown_move{}};
        }
    }

    ANTIPHASE_INLINE void generate_move(this auto& ga, const step_context& context, auto plan,
                                        const auto& on_change) {
        if constexpr (has_member_prepare<Survival>) {
            preparation hook_context{ga.tracker_.get_progress(context)};
            prepare(ga.survival_, hook_context);
        }
        if constexpr (requires {
                          ga.mutation_.apply_move(ga.genes_, ga.offspring_.genomes[0], plan.move,
                                                  plan.random, on_change);
                      }) {
            ga.mutation_.apply_move(ga.genes_, ga.offspring_.genomes[0], plan.move, plan.random,
                                    on_change);
        } else if constexpr (predictable_mutation<Mutation, Genes>) {
            ga.mutation_.apply_move(ga.genes_, ga.offspring_.genomes[0], plan.move, plan.random);
            on_change(plan.move.index, 1);
        } else {
            ga.mutation_.mutate(ga.genes_, genome_range{ga.offspring_.genomes, 0, 1}, plan.random,
                                on_change);
        }
    }

    ANTIPHASE_INLINE move_result update_with_move(this auto& ga, const step_context& context) {
        const grade child = ga.offspring_.grades[0];
        const grade parent = ga.parents_.grades[0];
        if constexpr (has_member_prepare<Survival>) {
            ga.tracker_.record_move(child, parent, context);
        }
        notify_survival(ga.survival_, context);
        rng random = get_stream(context.random, ga_stream::survival);
        return {{ga.generation_counter_.add_step(1, context)},
                ga.survival_.accepts_child(child, parent, random)};
    }
};

}  // namespace antiphase::detail
