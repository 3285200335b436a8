#pragma once

#include <antiphase/core/progress.hpp>
#include <antiphase/engine/population.hpp>
#include <antiphase/parallel/parallel_for.hpp>
#include <antiphase/random/rng.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

// The interface between the engine and every algorithm. The engine counts evaluations, tracks the
// best and talks to the caller; an optimizer only generates candidates and learns their grades.
namespace antiphase {

class succession;

/// The state of the run, as passed to an optimizer.
struct step_context {
    rng random;                ///< belongs to this step; key it further for each piece of work
    std::uint64_t generation;  ///< the one being made; 0 for the initial population
    std::uint64_t evaluations;
    goal direction;
    budget planned_budget;
    /// Whether the previous batch was handed out and discarded without `update_state`.
    bool is_repeated = false;
    std::size_t pending_count = 0;  ///< candidates whose results are outstanding
    bool is_noisy = false;          ///< if true, no fitness value may be reused
    /// Increases when a resumed run finds that a genome that used to fail now succeeds.
    std::uint64_t repair_count = 0;
    /// Results of earlier batches that will replace the first candidates of the next one.
    std::size_t late_count = 0;
    const detail::parallel_for* threads = nullptr;  ///< null if the run has one
};

struct optimizer_capabilities {
    /// Ranks by several objectives, and cannot rank by one.
    bool is_multi_objective = false;
    /// Makes use of `insert_individuals`, which islands require.
    bool accepts_individuals = true;
    /// Allows `generate_candidates` to be repeated before `update_state`, and the candidates of a
    /// batch to be replaced by those of earlier ones. The engine can then keep any number pending.
    bool is_asynchronous = true;
};

struct update_result {
    bool completes_generation = true;
    /// Further steps are unlikely to improve the result. Restarts and portfolios read this.
    bool converged = false;
    /// Which individuals of the population are this step's candidates; null if that is not known.
    const succession* replacements = nullptr;
};

struct optimizer_status {
    std::string_view method;  ///< the result's `method`; the text must outlive the result
    std::uint64_t overflow_count = 0;
    bool caches_fitness = false;  ///< the engine then keeps equal genomes from being pending twice
    bool expects_noise = false;   ///< the engine then estimates the result by repeated evaluation
    /// The engine then stores an `outcome_row` for each candidate with a `constrained` outcome.
    bool uses_constraints = false;
    /// With several objectives, the result's front then has the distribution of the population.
    bool spreads_population = false;
};

/// An algorithm. Each step is `generate_candidates`, the evaluation of `get_candidates()`, and
/// `update_state`. For checkpoints it also needs `serialize(archive)`.
template <class O, class Store>
concept optimizer =
    std::move_constructible<O> &&
    requires(O& algorithm, const step_context& context, population_view<Store> individuals,
             std::span<const slot> target_indices) {
        { O::capabilities } -> std::convertible_to<optimizer_capabilities>;
        // Fills the next batch, which may be empty.
        algorithm.generate_candidates(context);
        { algorithm.get_candidates() } -> std::convertible_to<candidate_batch<Store>>;
        // The batch now has its grades. Read its genomes again: they may have been replaced.
        { algorithm.update_state(context) } -> std::same_as<update_result>;
        // Offers individuals that were evaluated elsewhere; see `insert_into`. The next call is
        // `generate_candidates` or another insertion.
        algorithm.insert_individuals(context, individuals, target_indices);
        { algorithm.get_population() } -> std::convertible_to<population_view<Store>>;
        { std::as_const(algorithm).get_status() } -> std::same_as<optimizer_status>;
    };

struct unknown_move {};

/// What is known of a move before its step. `move.index`, if it exists, is the gene that changes.
template <plain_data Move>
struct move_plan {
    rng random;
    Move move;
};

struct move_result : update_result {
    bool is_accepted;
};

/// An optimizer whose step can be one small change to one individual. While `can_move_in_place`,
/// the engine may keep its one candidate equal to its one individual, and in place of a step call
/// `generate_move(context, plan_move(context.random), on_change)`, which changes the candidate and
/// calls `on_change(first, count)` for ascending ranges of genes, and `update_with_move(context)`.
/// The engine then copies the changed genes one way or the other. The run must be that of whole
/// steps.
template <class O>
concept move_optimizer = requires(O& algorithm, const step_context& context) {
    { algorithm.can_move_in_place(context) } -> std::same_as<bool>;
};

/// How a restart changes the optimizer that a recipe makes.
struct restart_options {
    bool uses_start_genomes = true;
    double population_factor = 1;
};

/// A space, and the settings of an optimizer for it.
template <class R>
concept recipe = search_space<typename R::space_type> && requires(const R& description) {
    { description.space() } -> std::same_as<const typename R::space_type&>;
    {
        description.make_optimizer(restart_options{})
    } -> optimizer<typename genotype_t<typename R::space_type>::store>;
};

namespace detail {

template <std::copy_constructible Factory>
auto call_factory(const Factory& factory, [[maybe_unused]] const restart_options& options) {
    if constexpr (std::invocable<const Factory&>) {
        return factory();
    } else {
        return factory(options);
    }
}

}  // namespace detail

/// A recipe given by a space and a function that returns its optimizer. The function takes a
/// `restart_options`, or nothing.
template <search_space Space, std::copy_constructible Factory>
class [[nodiscard]] made_recipe {
    static_assert(optimizer<decltype(detail::call_factory(std::declval<Factory>(), {})),
                            typename genotype_t<Space>::store>,
                  "the factory of made_recipe must return an optimizer; the notes below name the "
                  "member that is missing or has another signature");

public:
    using space_type = Space;

    made_recipe(const Space& space, Factory factory)
        : space_{space}, factory_{std::move(factory)} {}

    const Space& space() const { return space_; }

    auto make_optimizer(const restart_options& options) const {
        return detail::call_factory(factory_, options);
    }

private:
    Space space_;
    Factory factory_;
};

namespace detail {

template <recipe Recipe>
using optimizer_t = decltype(std::declval<const Recipe&>().make_optimizer(restart_options{}));

template <class Recipe>
concept multi_objective_recipe =
    recipe<Recipe> && (optimizer_t<Recipe>::capabilities.is_multi_objective);

/// The length of a run that is given no limit.
inline constexpr std::uint64_t default_max_generations = 10'000;

}  // namespace detail
}  // namespace antiphase
