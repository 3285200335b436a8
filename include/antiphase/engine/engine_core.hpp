#pragma once

#include <antiphase/engine/batch_progress.hpp>
#include <antiphase/engine/best_tracker.hpp>
#include <antiphase/engine/candidate_pool.hpp>
#include <antiphase/engine/late_results.hpp>
#include <antiphase/engine/noise_estimator.hpp>
#include <antiphase/engine/optimizer.hpp>
#include <antiphase/engine/pareto_tracker.hpp>
#include <antiphase/engine/run_state.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

namespace antiphase {

template <class R>
concept score_range = std::ranges::sized_range<R> && outcome<std::ranges::range_value_t<R>>;

template <class T>
concept direction_type = std::same_as<T, goal> || std::same_as<T, goals>;

namespace detail {

/// A genome and what the function returned for it, kept to verify the function after a resume.
template <genome_store Store>
struct reference_evaluation {
    Store genome;
    std::vector<double> values{};  // the objectives and the violation; empty if there is none yet

    void serialize(serializer auto& archive, const genotype_space auto& genes) {
        archive.genomes(genes, genome);
        archive(values);
    }
};

/// The whole state of a run, and its step: open a batch, record its scores, update the optimizer.
/// `engine` is the public interface to it.
template <recipe Recipe, direction_type Direction>
struct engine_core {
    static constexpr bool is_multi_objective = std::same_as<Direction, goals>;
    static_assert(!is_multi_objective || multi_objective_recipe<Recipe>,
                  "this recipe has one objective; for several, pass the space alone or "
                  "antiphase::nsga2(space)");
    static_assert(
        is_multi_objective || !multi_objective_recipe<Recipe>,
        "this recipe has several objectives; return a pair, tuple or range of numbers and "
        "give an engine antiphase::goals, or pass the space alone");

    using space_type = typename Recipe::space_type;
    using genes_type = genotype_t<space_type>;
    using store = typename genes_type::store;
    using view = population_view<store>;
    using pool_type = candidate_pool<genes_type, canonical_outcome<is_multi_objective>>;
    using result_type =
        std::conditional_t<is_multi_objective, front_result<typename space_type::value>,
                           result<typename space_type::value>>;

    space_type space;
    // Mutable because its accessors return views that can write. Optional so that it can be
    // replaced although a user's lambdas cannot be assigned; it is never empty.
    mutable std::optional<optimizer_t<Recipe>> optimizer;
    std::conditional_t<is_multi_objective, pareto_tracker<space_type>, best_tracker<space_type>>
        tracker;
    std::uint64_t seed;
    budget planned_budget;
    std::vector<pacing_decision> pacing;  // the last one replaces an unlimited `planned_budget`
    rng streams{seed};
    run_counters counters;
    batch_progress progress;  // of the optimizer's batch

    pool_type pending;
    late_results<genes_type> late{get_genes()};
    gather_buffer<genes_type> observations{get_genes()};      // not yet inserted
    gather_buffer<genes_type> obsolete_results{get_genes()};  // likewise; only caches use them
    std::uint64_t observation_count = 0;
    std::uint64_t fruitless_batch_count =
        0;  // batches without a new candidate since the last result

    bool is_noisy = false;
    std::optional<noise_estimator<genes_type>> estimator;  // if it is noisy and has one objective
    std::uint64_t evaluations_at_estimate = 0;             // when the last estimation ended

    reference_evaluation<store> first_success{get_genes().make_store(1)};
    reference_evaluation<store> first_failure{get_genes().make_store(1)};
    std::uint64_t repair_count = 0;

    // These belong to this process, and are not stored.
    std::uint64_t resumed_evaluations = 0;
    std::uint64_t verification_evaluations = 0;
    bool needs_verification = false;
    bool is_consistent = true;  // false after a policy threw in the middle of a step

    ANTIPHASE_COLD engine_core(const Recipe& recipe, const Direction& direction,
                               std::uint64_t run_seed, const budget& run_budget)
        : space{recipe.space()},
          optimizer{recipe.make_optimizer({})},
          tracker{space, direction},
          seed{run_seed},
          planned_budget{run_budget} {
        if (optimizer->get_status().expects_noise) {
            enable_noise_handling();
        }
        if (optimizer->get_status().uses_constraints) {
            tracker.keep_constraints();
        }
        generate_batch(nullptr);
    }

    const genes_type& get_genes() const { return genes_of(space); }
    view get_population() const { return optimizer->get_population(); }
    bool is_estimating() const { return estimator && estimator->is_running(); }

    /// Returns the batch to evaluate: the optimizer's or, during an estimation, the estimator's.
    candidate_batch<store> get_batch() const {
        if (is_estimating()) [[unlikely]] {
            return estimator->get_batch();
        }
        return optimizer->get_candidates();
    }

    batch_progress& get_progress() {
        return is_estimating() ? estimator->get_progress() : progress;
    }

    std::uint64_t get_step() const {
        return is_estimating() ? estimator->get_round() : counters.step;
    }

    /// Returns the stream whose key i is the noise of candidate i of a batch.
    rng get_noise(std::uint64_t step, bool is_estimation) const {
        return streams.keyed(is_estimation ? step | std::uint64_t{1} << 63 : ~step);
    }

    run_state get_state() const {
        return {counters, tracker.get_best_grade(),
                progress.is_open() && counters.evaluations > counters.evaluations_before_batch};
    }

    ANTIPHASE_COLD void enable_noise_handling() {
        is_noisy = true;
        if constexpr (!is_multi_objective) {
            if (!estimator) {
                estimator.emplace(get_genes(), tracker.get_direction());
                estimator->record_samples(tracker.get_best());
            }
        }
    }

    /// Generates a batch if none is open, and returns its first run of candidates without a score.
    /// If that is empty, the caller must call `finish_batch`.
    batch_part open_batch(const parallel_for* threads = nullptr) {
        if (is_estimating()) [[unlikely]] {
            return estimator->get_progress().find_unscored();
        }
        if (!progress.is_open()) {
            generate_batch(threads);
        }
        if (late.size() > 0) [[unlikely]] {
            late.substitute(optimizer->get_candidates(), progress, false);
        }
        return progress.find_unscored();
    }

    /// Records the outcomes of the candidates of `get_batch()` from index `first` on.
    template <score_range Outcomes>
    void tell(std::size_t first, const Outcomes& outcomes) {
        if (is_estimating()) [[unlikely]] {
            tell_estimator(first, outcomes);
        } else {
            tell_optimizer(first, outcomes);
        }
    }

    template <score_range Outcomes>
    void tell_optimizer(std::size_t first, const Outcomes& outcomes) {
        const std::size_t size = std::ranges::size(outcomes);
        tracker.validate(outcomes);
        progress.mark_scored({first, size});
        if (size > 0) {
            const view batch = optimizer->get_candidates();
            record(batch.get_subview(first, size), outcomes, {counters.step, first});
        }
        if (progress.get_unscored_count() == 0) {
            finish_batch();
        }
    }

    template <score_range Outcomes>
    ANTIPHASE_COLD void tell_estimator([[maybe_unused]] std::size_t first,
                                       [[maybe_unused]] const Outcomes& outcomes) {
        if constexpr (one_objective<std::ranges::range_value_t<Outcomes>>) {
            estimator->get_progress().mark_scored({first, std::ranges::size(outcomes)});
            for (const std::ranges::range_value_t<Outcomes>& outcome : outcomes) {
                estimator->record(first++, static_cast<double>(get_value(outcome)),
                                  get_details(outcome).violation,
                                  1 + get_extra_calls(outcome).evaluation_count);
                counters.failures += has_nan(outcome) ? 1U : 0U;
            }
            count_calls(counters, outcomes);
            finish_round_if_complete();
        }
    }

    void finish_round_if_complete() {
        if (estimator->get_progress().get_unscored_count() == 0) {
            estimator->finish_round();
            evaluations_at_estimate = counters.evaluations;
        }
    }

    /// Grades evaluated candidates, and counts them.
    template <score_range Outcomes>
    void record(const view& candidates, const Outcomes& outcomes, candidate_origin origin,
                const auto&... copy_best) {
        const tracking_result summary = tracker.record(candidates, outcomes, origin, copy_best...);
        counters.failures += summary.failure_count;
        counters.last_evaluated_generation = counters.generations;
        if (summary.has_improved) {
            counters.best_generation = counters.generations;
        }
        count_calls(counters, outcomes);
        if (first_success.values.empty() ||
            (summary.failure_count > 0 && first_failure.values.empty())) [[unlikely]] {
            record_references(candidates, outcomes);
        }
        if (estimator) [[unlikely]] {
            estimator->record_samples(candidates);
        }
    }

    template <score_range Outcomes>
    static void count_calls(run_counters& totals, const Outcomes& outcomes) {
        totals.evaluations += std::ranges::size(outcomes);
        if constexpr (is_counted<std::ranges::range_value_t<Outcomes>>) {
            for (const auto& outcome : outcomes) {
                totals.evaluations += outcome.extra.evaluation_count;
                totals.failures += outcome.extra.failure_count;
                totals.retries += outcome.extra.retry_count;
            }
        }
    }

    template <score_range Outcomes>
    ANTIPHASE_COLD void record_references(const view& candidates, const Outcomes& outcomes) {
        std::size_t index = 0;
        for (const std::ranges::range_value_t<Outcomes>& outcome : outcomes) {
            auto& reference = has_nan(outcome) ? first_failure : first_success;
            if (reference.values.empty()) {
                reference.genome.assign(0, candidates.get_genomes()[index]);
                reference.values = flatten_outcome(outcome);
            }
            ++index;
        }
    }

    /// Updates the optimizer with its batch, which must have all its scores.
    void finish_batch() {
        progress.close();
        is_consistent = false;
        finish_step(optimizer->update_state(make_context()));
    }

    void finish_step(const update_result& result) {
        if (result.completes_generation) {
            ++counters.generations;
            counters.evaluations_at_generation_end = counters.evaluations;
        }
        is_consistent = true;
        ++counters.step;
    }

    ANTIPHASE_NOINLINE void generate_batch(const parallel_for* threads, bool is_repeated = false) {
        is_consistent = false;
        counters.evaluations_before_batch = counters.evaluations;
        step_context context = make_context();
        context.threads = threads;
        context.is_repeated = is_repeated;
        if (observations.size() + obsolete_results.size() > 0) [[unlikely]] {
            insert_queued_individuals(context);
        }
        optimizer->generate_candidates(context);
        is_consistent = true;
        const candidate_batch<store> batch = optimizer->get_candidates();
        progress.open(batch.size);
        if (late.size() > 0) [[unlikely]] {
            late.extract_obsolete(batch, obsolete_results);
        }
    }

    ANTIPHASE_COLD void insert_queued_individuals(const step_context& context) {
        if (obsolete_results.size() > 0) {
            const std::vector<slot> no_targets(obsolete_results.size(), no_index);
            optimizer->insert_individuals(context, obsolete_results.get_view(), no_targets);
        }
        if (observations.size() > 0) {
            optimizer->insert_individuals(context, observations.get_view(), {});
        }
        obsolete_results.reset();
        observations.reset();
    }

    step_context make_context() const {
        return {.random = streams.keyed(counters.step),
                .generation = counters.generations,
                .evaluations = counters.evaluations_before_batch,
                .direction = tracker.get_direction(),
                .planned_budget = pacing.empty() || !planned_budget.is_unlimited()
                                      ? planned_budget
                                      : budget{pacing.back().planned_evaluations},
                .pending_count = pending.size(),
                .is_noisy = is_noisy,
                .repair_count = repair_count,
                .late_count = late.size()};
    }
};

template <class T>
concept engine_state = requires(T& core) {
    { core.counters } -> std::same_as<run_counters&>;
};

}  // namespace detail
}  // namespace antiphase
