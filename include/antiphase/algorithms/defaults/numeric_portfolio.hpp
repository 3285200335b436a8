#pragma once

#include <antiphase/algorithms/defaults/budget_allocator.hpp>
#include <antiphase/algorithms/defaults/elite_set.hpp>
#include <antiphase/algorithms/defaults/portfolio_searches.hpp>
#include <antiphase/algorithms/defaults/search_weights.hpp>
#include <antiphase/algorithms/generation_counter.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The default method for reals, integers and named parameters. Searches that fail on different
/// problems share the budget, the best point and the data of the models. The one that is improving
/// the best point leads. When none does, that point is refined, and then all take turns.
class numeric_portfolio {
public:
    numeric_portfolio(const numeric_domain& /*domain*/, std::vector<real_vector> start)
        : start_{std::move(start)}, state_{.is_warm = !start_.empty()} {}

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, numeric_trial& trial) {
        if (!context.starts_batch) {
            return propose_by(state_.batch_kind, context, trial);
        }
        state_.batch_size = 0;
        if (state_.next_start_index >= start_.size() && !elites_.empty() &&
            elites_.get_best().rank != failed_grade) {
            start_refinement(context);
            const std::uint64_t available = find_available_kinds(context);
            for (std::uint64_t mask = available; mask != 0;) {
                const auto kind =
                    static_cast<search_kind>(allocator_.choose(mask, mask == available));
                if (attempts_[kind].id == 0) {
                    start_attempt(kind, context, false);
                }
                if (propose_by(kind, context, trial)) {
                    return true;
                }
                mask &= ~(std::uint64_t{1} << kind);  // it waits for results, or has ended
            }
        }
        return propose_by(by_sampling, context, trial);
    }

    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial) {
        const auto kind = static_cast<search_kind>(trial.label.attempt % search_kind_count);
        const bool is_current = attempts_[kind].id == trial.label.attempt && kind != by_sampling;
        const bool is_difference = kind == by_descent && sqp_search::is_difference(trial.label);
        const bool is_improvement = !is_difference && is_significant(trial);
        state_.has_results = true;
        if (elites_.empty() || trial.rank < elites_.get_best().rank) {
            state_.best_kind = kind;
            state_.needs_descent |= kind != by_descent && is_improvement;
        }
        if (kind != by_noisy_cma) {
            elites_.insert(trial);
        } else if (noisy_cma::is_mean(trial.label)) {
            elites_.insert_latest(trial);
        }
        if (!is_difference && has_model_budget(context)) {
            searches_.model.add_point(trial);
        }
        if (is_current) {
            searches_.observe(kind, context, trial, has_model(context),
                              get_remaining_evaluations(context.step));
            record_progress(kind, context, trial, is_improvement);
            end_if_finished(kind, context);
        }
    }

    update_result finish_step(const numeric_context& context, std::size_t result_count) {
        return {generation_counter_.add_step(result_count, context.step)};
    }

    ANTIPHASE_COLD void add_external(const numeric_context& context, const evaluated_point& point,
                                     bool is_for_population) {
        if (has_model_budget(context)) {
            searches_.model.add_point(point);
        }
        if (is_for_population) {
            state_.needs_descent |= is_significant(point);
            state_.is_warm |= !state_.has_results;
            elites_.update_indices();
            elites_.insert(point);
        }
        elites_.offer_best(point);
    }

    std::span<evaluated_point> get_members() { return elites_.get_members(); }

    const surrogate_model& get_model() const { return searches_.model; }

    /// Returns the name of the search that found the best point.
    std::string_view get_method_name() const { return search_names[state_.best_kind]; }

    /// For a run that continues from the individuals of an earlier release. The caller then
    /// replaces each of the `member_count` members.
    void resume(std::size_t member_count, std::size_t dimension, search_kind best_kind,
                generation_counter counter) {
        elites_.reset(member_count, dimension);
        state_.best_kind = best_kind;
        state_.next_start_index = start_.size();
        generation_counter_ = counter;
    }

    static void serialize_settings(serializer auto& archive) {
        archive.setting("method", "the default for reals");
    }

    void serialize_state(serializer auto& archive, const numeric_domain& domain) {
        archive(state_, attempts_, weights_, allocator_, generation_counter_);
        archive.require(std::max(state_.batch_kind, state_.best_kind) < search_kind_count,
                        "the default for reals has an unknown search");
        elites_.serialize(archive, domain.size());
        searches_.serialize(archive, domain,
                            [this](search_kind kind) { return attempts_[kind].id != 0; });
    }

private:
    struct attempt_state {
        std::uint64_t id = 0;          // congruent to its kind; 0 if none is running
        std::uint64_t count = 0;       // of the attempts of this kind that were no refinement
        std::uint64_t stagnation = 0;  // its evaluations since it last improved the best point
        grade best_rank = failed_grade;
        bool is_refinement = false;

        void serialize(serializer auto& archive) {
            archive(id, count, stagnation, best_rank, is_refinement);
        }
    };

    struct schedule_state {
        bool is_warm = false;
        bool has_results = false;
        bool needs_descent = true;
        bool needs_local_cma = false;
        std::uint64_t started_kinds = 0;  // a bit for each
        std::uint64_t attempt_count = 0;
        std::size_t next_start_index = 0;
        std::size_t batch_size = 0;
        search_kind batch_kind = by_sampling;
        search_kind best_kind = by_sampling;

        void serialize(serializer auto& archive) {
            archive(is_warm, has_results, needs_descent, needs_local_cma, started_kinds,
                    attempt_count, next_start_index, batch_size, batch_kind, best_kind);
        }
    };

    /// The searches draw their own samples, so the first needs only a point that has a result.
    static constexpr std::size_t sample_size = 4;
    /// The first point is in this central part of each range, which on average is nearest to the
    /// optimum. It is not the centre itself, where many test functions have theirs.
    static constexpr double central_fraction = 0.2;
    /// With a budget of fewer gradients than this, a model gains more than a descent.
    static constexpr std::uint64_t min_gradient_count = 25;
    /// An improvement is significant from this fraction of the spread of the elites.
    static constexpr double min_relative_gain = 0.003;
    /// An attempt is abandoned when it is this many times its own spread behind the best point.
    static constexpr double max_relative_gap = 30;

    static std::uint64_t get_remaining_evaluations(const step_context& step) {
        const std::uint64_t planned = get_planned_evaluations(step.planned_budget);
        // A run that is past its budget is assumed to be half done.
        return planned > step.evaluations ? planned - step.evaluations : step.evaluations + 1;
    }

    /// A fit takes up to a millisecond. A small budget means that evaluations take far longer; a
    /// large one gets the fits that make its start as good, and a few microseconds an evaluation.
    bool has_model_budget(const numeric_context& context) const {
        constexpr std::uint64_t min_fits = 500;
        constexpr std::uint64_t small_budget = 4000;  // up to which every evaluation can have a fit
        const std::uint64_t budget =
            context.step.evaluations + get_remaining_evaluations(context.step);
        return context.domain.size() <= surrogate_model::max_dimension &&
               context.constraint_count <= surrogate_model::max_constraints &&
               searches_.model.get_fit_count() <
                   std::max<std::uint64_t>(min_fits, small_budget * small_budget / budget);
    }

    /// A candidate that a cache knows or a precheck rejects costs nothing, and so earns no fit.
    bool has_model(const numeric_context& context) const {
        constexpr std::uint64_t spare_fits = 20;
        return has_model_budget(context) &&
               searches_.model.get_fit_count() <
                   context.step.evaluations + context.step.pending_count + spare_fits;
    }

    bool is_significant(const evaluated_point& point) const {
        if (elites_.empty() || !is_clearly_better(point.rank, elites_.get_best().rank)) {
            return elites_.empty();
        }
        const evaluated_point& best = elites_.get_best();
        const evaluated_point& worst = elites_.get_worst();
        return !is_feasible(worst.rank) || !point.has_cost || !worst.has_cost ||
               best.cost - point.cost > min_relative_gain * (worst.cost - best.cost);
    }

    bool was_started(search_kind kind) const { return (state_.started_kinds >> kind & 1) != 0; }

    /// Updates `weights_`, and returns a mask of the kinds that have one.
    std::uint64_t find_available_kinds(const numeric_context& context) {
        weights_ = compute_search_weights(
            {.dimension = context.domain.size(),
             .evaluations = context.step.evaluations,
             .remaining_evaluations = get_remaining_evaluations(context.step),
             .is_discrete = context.domain.has_discrete_variable(),
             .is_smooth = searches_.relative_noise > 0,
             .is_constrained = context.constraint_count > 0,
             .is_noisy = context.step.is_noisy,
             .has_model = has_model(context),
             .is_descending = attempts_[by_descent].id != 0,
             .may_be_separable = attempts_[by_coordinates].id != 0});
        std::uint64_t mask = 0;
        for (std::size_t kind = 0; kind < search_kind_count; ++kind) {
            mask |= weights_[kind] > 0 ? std::uint64_t{1} << kind : 0;
        }
        return mask;
    }

    /// If no search leads, gives the best point to the next one that may improve it quickly.
    void start_refinement(numeric_context& context) {
        const std::size_t leader = allocator_.get_leader();
        if (leader == allocator_.no_leader || weights_[leader] == 0) {
            allocator_.set_leader(allocator_.no_leader);
            if (const search_kind kind = choose_refinement(context); kind != by_sampling) {
                start_attempt(kind, context, true);
            }
        }
    }

    /// Returns `by_sampling` if none is due.
    search_kind choose_refinement(const numeric_context& context) {
        const auto is_due = [&](search_kind kind) {
            return !was_started(kind) && (kind != by_surrogate || has_model(context));
        };
        if (context.step.is_noisy) {
            return is_due(by_noisy_cma) ? by_noisy_cma : by_sampling;
        }
        const bool is_discrete = context.domain.has_discrete_variable();
        // A warm start is refined before any point far from it is evaluated.
        const bool may_widen = !state_.is_warm || !(state_.needs_descent || state_.needs_local_cma);
        const bool has_few_gradients =
            get_remaining_evaluations(context.step) <
            min_gradient_count * std::max(context.domain.size(), 2 * context.step.pending_count);
        if (is_discrete && is_due(by_neighbours) && (state_.is_warm || !has_model(context))) {
            return by_neighbours;
        }
        if (is_due(by_surrogate) && (is_discrete || (may_widen && has_few_gradients))) {
            return by_surrogate;
        }
        if (is_due(by_coordinates) && may_widen && context.constraint_count == 0 &&
            elites_.get_best().has_cost) {
            return by_coordinates;
        }
        if (std::exchange(state_.needs_descent, false)) {
            if (context.domain.size() <= sqp_search::max_dimension) {
                return by_descent;
            }
            state_.needs_local_cma = !was_started(by_local_cma);
        }
        if (is_due(by_surrogate) && may_widen && searches_.relative_noise == 0) {
            return by_surrogate;
        }
        return std::exchange(state_.needs_local_cma, false) ? by_local_cma : by_sampling;
    }

    ANTIPHASE_COLD void start_attempt(search_kind kind, numeric_context& context,
                                      bool is_refinement) {
        find_available_kinds(context);
        strict_double total_weight = 1e-100;
        for (std::size_t other = 0; other < search_kind_count; ++other) {
            total_weight += weights_[other] * allocator_.get_share(other);
        }
        const strict_double share = weights_[kind] * allocator_.get_share(kind) / total_weight;
        attempt_state& attempt = attempts_[kind];
        const bool starts_at_best =
            is_refinement || (kind == by_neighbours && attempt.count % 2 == 0);
        searches_.start(kind, context,
                        {elites_.get_best(), starts_at_best, attempt.count,
                         share * get_remaining_evaluations(context.step)});
        attempt = {.id = ++state_.attempt_count * search_kind_count + kind,
                   .count = attempt.count + (is_refinement ? 0 : 1),
                   .best_rank = starts_at_best ? elites_.get_best().rank : failed_grade,
                   .is_refinement = is_refinement};
        state_.started_kinds |= std::uint64_t{1} << kind;
        if (is_refinement) {
            allocator_.set_leader(kind);
        }
    }

    bool propose_by(search_kind kind, numeric_context& context, numeric_trial& trial) {
        if (kind == by_sampling ? !propose_sample(context, trial)
                                : !propose_by_attempt(kind, context, trial)) {
            return false;
        }
        state_.batch_kind = kind;
        ++state_.batch_size;
        trial.label.attempt = attempts_[kind].id;
        trial.parent = elites_.empty() ? no_index : elites_.get_best_index();
        return true;
    }

    bool propose_by_attempt(search_kind kind, numeric_context& context, numeric_trial& trial) {
        if (attempts_[kind].id == 0) {
            return false;
        }
        if (!searches_.propose(kind, context, elites_.get_best(), trial)) {
            end_if_finished(kind, context);
            return false;
        }
        allocator_.charge(kind, 1 / (weights_[kind] * context.domain.size()));
        return true;
    }

    bool propose_sample(numeric_context& context, numeric_trial& trial) {
        trial.label = {};
        if (state_.next_start_index < start_.size()) {
            trial.x = start_[state_.next_start_index++];
            return true;
        }
        if (!context.starts_batch &&
            (state_.batch_size >= sample_size || (state_.is_warm && !state_.has_results))) {
            return false;
        }
        const bool is_first =
            context.starts_batch && !state_.has_results && context.step.pending_count == 0;
        context.domain.draw_point(trial.x, context.random, is_first ? central_fraction : 1);
        return true;
    }

    void record_progress(search_kind kind, const numeric_context& context,
                         const numeric_trial& trial, bool is_improvement) {
        attempt_state& attempt = attempts_[kind];
        attempt.best_rank = std::min(attempt.best_rank, trial.rank);
        attempt.stagnation = is_improvement ? 0 : attempt.stagnation + 1;
        if (is_improvement) {
            allocator_.set_leader(kind);
            // The success of a refinement belongs to the search that found its start.
            if (!attempt.is_refinement || kind == by_coordinates || kind == by_surrogate) {
                if (kind == by_neighbours) {
                    allocator_.record_success(by_evolution);  // it too changes few variables
                }
                allocator_.record_success(kind);
            }
        } else if (allocator_.get_leader() == kind &&
                   attempt.stagnation > searches_.get_timeout(kind, context.domain.size())) {
            allocator_.set_leader(allocator_.no_leader);
        }
    }

    /// An attempt also ends when it is converging to a point that is clearly worse than the best,
    /// which saves most of its evaluations.
    void end_if_finished(search_kind kind, const numeric_context& context) {
        if (kind == by_surrogate) {
            return;
        }
        attempt_state& attempt = attempts_[kind];
        const strict_double gap = strict_double{fitness_of(attempt.best_rank, goal::minimize)} -
                                  fitness_of(elites_.get_best().rank, goal::minimize);
        const bool is_hopeless =
            is_finite(gap) && gap / max_relative_gap > searches_.get_cost_spread(kind);
        if (!is_hopeless && !searches_.visit(kind, [](auto& s) { return s.has_converged(); })) {
            return;
        }
        if (kind == by_descent) {
            searches_.relative_noise = searches_.descent->get_relative_noise();
            // CMA-ES takes over once where a descent has failed at the best point.
            if (attempt.best_rank == elites_.get_best().rank) {
                state_.needs_local_cma =
                    !searches_.descent->is_stationary() && !was_started(by_local_cma) &&
                    (state_.is_warm ||
                     (searches_.relative_noise > 0 && !context.domain.has_discrete_variable()));
            }
        }
        attempt.id = 0;
        if (allocator_.get_leader() == kind) {
            allocator_.set_leader(allocator_.no_leader);
        }
    }

    std::vector<real_vector> start_;
    schedule_state state_;
    std::array<attempt_state, search_kind_count> attempts_{};
    std::array<strict_double, search_kind_count> weights_{};
    budget_allocator<search_kind_count> allocator_;
    generation_counter generation_counter_;
    elite_set elites_;
    portfolio_searches searches_;
};

}  // namespace antiphase::detail
