#pragma once

#include <antiphase/core/statistics.hpp>
#include <antiphase/engine/candidate_exchange.hpp>
#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/external_genome.hpp>
#include <antiphase/engine/make_result.hpp>
#include <antiphase/evaluation/fitness.hpp>
#include <antiphase/random/seed.hpp>
#include <antiphase/spaces/reader.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

namespace antiphase {

/// A genome to evaluate, and the identifier under which its result is told.
template <std::copy_constructible Genome>
struct candidate {
    std::uint64_t id;
    Genome genome;
};

/// A run that its caller drives, either by batches (`ask`, `tell`) or by candidates with
/// identifiers (`ask_candidate`, `tell_candidate`). A copy continues as the original would.
template <recipe Recipe, direction_type Direction = goal>
class engine {
    using core_type = detail::engine_core<Recipe, Direction>;
    static constexpr bool is_single_objective = std::same_as<Direction, goal>;

public:
    using space_type = typename Recipe::space_type;
    using gene_store = typename genotype_t<space_type>::store;
    using views = genome_range<const typename space_type::store>;
    using candidate_type = candidate<typename space_type::value>;

    /// @param direction a `goal`, or `goals` for several objectives
    /// @param planned_budget paces schedules and algorithms, and limits `ask_candidate`
    /// @throws invalid_setting if the settings of `recipe` contradict each other
    ANTIPHASE_COLD engine(const Recipe& recipe, const Direction& direction,
                          std::uint64_t seed = random_seed(), const budget& planned_budget = {})
        : core_{recipe, direction, seed, planned_budget} {}

    /// As above, for the result of `with_observations` on a recipe.
    template <std::destructible Observed>
        requires std::same_as<typename Observed::task_type, Recipe>
    engine(const Observed& problem, const Direction& direction, std::uint64_t seed = random_seed(),
           const budget& planned_budget = {})
        : engine{problem.task, direction, seed, planned_budget} {
        problem.loader.add_to(*this);
    }

    /// Returns the genomes that await scores: first the initial population, then each step's
    /// offspring. Until `tell`, it returns the same ones. The views are valid until the batch is
    /// complete. Empty batches are skipped, so the result is empty only if the run is exhausted.
    /// @throws invalid_setting if candidates of `ask_candidate` are pending
    views ask() {
        consume_held_results();
        if (core_.pending.size() > 0) {
            detail::throw_error(
                "ask needs all candidates of ask_candidate to be told or cancelled, but {} are "
                "pending",
                core_.pending.size());
        }
        batch_part part = core_.open_batch();
        while (part.size == 0 && !core_.get_state().is_exhausted()) {
            core_.finish_batch();
            part = core_.open_batch();
        }
        if (core_.counters.generations > 0 && core_.progress.is_untouched() &&
            interface_ != interface_type::batches_asked && start_estimation_if_due(part.size)) {
            part = core_.open_batch();
        }
        interface_ = interface_type::batches_asked;
        // The whole batch is decoded, so that the views of earlier calls keep their contents.
        return batch_reader_.read(space(), batch()).subrange(part.first, part.size);
    }

    /// Gives one score for each genome of `ask`, in its order.
    /// @throws invalid_setting if no batch is open or the number of scores differs
    template <score_range Scores = std::initializer_list<double>>
    void tell(const Scores& values) {
        const batch_part part = get_open_batch().find_unscored();
        if (std::ranges::size(values) != part.size) {
            detail::throw_error(
                "tell has {} scores, but must have {}, one for each genome asked for",
                std::ranges::size(values), part.size);
        }
        tell(part.first, values);
    }

    /// Gives the scores of the batch from index `first` on. Parts may come in any order; until all
    /// have, `ask` returns the first run of genomes without a score.
    /// @throws invalid_setting if an index is outside the batch or already has a score
    template <score_range Scores = std::initializer_list<double>>
    void tell(std::size_t first, const Scores& values) {
        const bool is_last_part =
            get_open_batch().get_unscored_count() == std::ranges::size(values);
        core_.tell(first, values);
        interface_ = is_last_part ? interface_type::batches : interface_;
    }

    /// Returns the next genome to evaluate. Any number may be pending. Returns nothing if the
    /// budget has been handed out, if a pending result is needed first, or if the run is exhausted.
    std::optional<candidate_type> ask_candidate() {
        interface_ = interface_type::candidates;
        consume_held_results();
        if (core_.pending.size() > 0 && is_estimation_due(1)) {
            return std::nullopt;  // the pending candidates may be finalists
        }
        start_estimation_if_due(1);
        for (std::uint64_t id = 0; can_issue_candidate();) {
            const detail::issue_status status = detail::issue_candidate(core_, 1, id);
            if (status == detail::issue_status::issued) {
                return make_candidate(core_.pending.get(id));
            }
            if (status == detail::issue_status::blocked) {
                break;
            }
        }
        return std::nullopt;
    }

    /// Gives the result of a pending candidate.
    /// @param value anything that a fitness function may return
    /// @throws invalid_setting if `id` is unknown, or was already told or cancelled
    template <returned_score Score = std::vector<double>>
    void tell_candidate(std::uint64_t id, const Score& value) {
        auto& pending = core_.pending.get(id);
        pending.set_result(validate_score(value));
        detail::consume_result(core_, pending);
    }

    /// Withdraws a pending candidate. It is not counted, and its part of the budget returns.
    /// @throws invalid_setting if `id` is unknown, or was already told or cancelled
    void cancel_candidate(std::uint64_t id) {
        detail::cancel_pending(core_, core_.pending.get(id));
    }

    /// Returns the candidates that await a result, such as those restored from a checkpoint.
    std::vector<candidate_type> get_pending_candidates() const {
        std::vector<candidate_type> candidates;
        core_.pending.for_each([&](const auto& pending) {
            if (!pending.has_result()) {
                candidates.push_back(make_candidate(pending));
            }
        });
        return candidates;
    }

    /// Adds a genome that was evaluated elsewhere. It can be the result, and the optimizer receives
    /// it before the next batch. It is not counted in `evaluations`.
    /// @param genome in the form that `start_from` takes
    /// @param value anything that a fitness function may return
    /// @throws invalid_setting if `genome` is not in the space
    template <std::destructible Genome = typename space_type::value,
              returned_score Score = std::vector<double>>
    void add_observation(const Genome& genome, const Score& value) {
        antiphase::population individual{core_.get_genes().make_store(1)};
        individual.genomes.assign(0, detail::encode_genome(space(), genome));
        const auto outcome = validate_score(value);
        if (core_.tracker.record(individual, std::span{&outcome, 1}, {UINT64_MAX, 0})
                .has_improved) {
            core_.counters.best_generation = core_.counters.generations;
        }
        core_.observations.append(individual, 0);
        ++core_.observation_count;
        if (core_.estimator) {
            core_.estimator->record_samples(individual);
        }
        // The constructor generated the first batch, which may now be made with more knowledge.
        if (interface_ == interface_type::none && core_.counters.step == 0 &&
            core_.progress.is_untouched() && detail::can_replace_batch(core_)) {
            core_.progress.close();
        }
    }

    /// Returns the indices, in the whole batch, of the genomes that `ask` would return.
    batch_part waiting() { return core_.open_batch(); }

    /// Returns the whole open batch as it is stored: for a coded space, the bit strings.
    genome_range<const gene_store> batch() const { return core_.get_batch().get_genomes(); }

    /// For a noisy function: `noise().keyed(i)` is the stream of genome i of the batch.
    rng noise() const { return core_.get_noise(core_.get_step(), core_.is_estimating()); }

    views population() const { return population_reader_.read(space(), genotypes()); }

    /// Returns the population as it is stored: for a coded space, the bit strings.
    genome_range<const gene_store> genotypes() const {
        return core_.get_population().get_genomes();
    }

    antiphase::scores scores() const {
        const population_view individuals = core_.get_population();
        score_context_ = individuals.make_context(core_.get_genes(), generation());
        return {individuals.get_grades(), direction(), &score_context_};
    }

    antiphase::statistics statistics() const
        requires is_single_objective
    {
        return summarize({core_.get_population().get_grades(), direction()});
    }

    const space_type& space() const { return core_.space; }
    goal direction() const { return core_.tracker.get_direction(); }
    std::uint64_t seed() const { return core_.seed; }
    std::uint64_t failed() const { return core_.counters.failures; }
    std::uint64_t evaluations() const { return core_.counters.evaluations; }

    /// Returns the number of the last complete generation; the initial population is 0.
    std::uint64_t generation() const {
        return std::max<std::uint64_t>(core_.counters.generations, 1) - 1;
    }

    /// Returns the generation of the best genome ever evaluated.
    std::uint64_t best_generation() const { return core_.counters.best_generation; }

    grade best_grade() const { return core_.tracker.get_best_grade(); }

    /// Returns the best value ever evaluated, or NaN. With noise it is one sample; see `result`.
    double best_fitness() const
        requires is_single_objective
    {
        return core_.tracker.get_best_fitness();
    }

    /// Returns a `result`, or a `front_result` for several objectives.
    /// @throws no_result if no evaluation has succeeded
    /// @throws invalid_setting if the best depends on the rounding of integers beyond 2^53
    auto result(stop_reason reason = stop_reason::none) const {
        return detail::make_result(core_, reason);
    }

    /// For the library's own drivers and serializers.
    core_type& get_core() {
        may_hold_results_ = true;
        return core_;
    }
    const core_type& get_core() const { return core_; }

private:
    /// Uses the results that an asynchronous run received but ended without using.
    void consume_held_results() {
        if (std::exchange(may_hold_results_, false)) {
            while (const auto* held = core_.pending.find_if(
                       [](const auto& pending) { return pending.has_result(); })) {
                detail::consume_result(core_, core_.pending.get(held->id));
            }
        }
    }

    enum class interface_type { none, batches, batches_asked, candidates };

    detail::batch_progress& get_open_batch() {
        if (!core_.get_progress().is_open() || interface_ == interface_type::candidates ||
            core_.pending.size() > 0) {
            detail::throw_error("tell came with no genomes waiting for scores: call ask first");
        }
        return core_.get_progress();
    }

    auto validate_score(const auto& value) {
        if constexpr (detail::number_tuple<std::remove_cvref_t<decltype(value)>>) {
            return validate_score(detail::convert_to_array(value));
        } else {
            core_.tracker.validate(std::span{&value, 1});
            return detail::make_canonical(value);
        }
    }

    candidate_type make_candidate(const auto& pending) const {
        return {pending.id, detail::decode_genome(space(), pending.row.genomes, 0)};
    }

    std::uint64_t get_unreserved_budget() const {
        const std::uint64_t limit = core_.planned_budget.evaluations;
        return limit - std::min(limit, evaluations() + core_.pending.get_reserved_calls());
    }

    bool can_issue_candidate() const {
        return get_unreserved_budget() > 0 &&
               (core_.is_estimating() ||
                (core_.counters.generations <= core_.planned_budget.generations &&
                 !core_.get_state().is_exhausted()));
    }

    /// Returns whether the run is noisy, and `next_count` more candidates would leave the estimator
    /// too little of the planned budget.
    bool is_estimation_due(std::size_t next_count) const {
        const std::uint64_t remaining = get_unreserved_budget();
        const std::uint64_t reserve =
            detail::get_estimation_budget(core_.planned_budget.evaluations);
        // What cancellations return from an estimation is too little to replace its estimate.
        const bool is_reserve_used =
            core_.evaluations_at_estimate + reserve > core_.planned_budget.evaluations;
        return core_.estimator && !core_.is_estimating() && !is_reserve_used && remaining > 0 &&
               remaining < reserve + next_count;
    }

    /// Gives the rest of the planned budget to the estimator, if `is_estimation_due`.
    bool start_estimation_if_due(std::size_t next_count) {
        if (!is_estimation_due(next_count) || core_.evaluations_at_estimate == evaluations()) {
            return false;
        }
        core_.estimator->start(core_.get_population(), get_unreserved_budget());
        return true;
    }

    core_type core_;
    interface_type interface_ = interface_type::none;  // the last one that the caller used
    bool may_hold_results_ = false;                    // a run or a load has had access to `core_`
    detail::reader<space_type> batch_reader_;
    mutable detail::reader<space_type> population_reader_;
    mutable detail::score_context score_context_;
};

}  // namespace antiphase
