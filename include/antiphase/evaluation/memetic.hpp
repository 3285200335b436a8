#pragma once

#include <antiphase/evaluation/evaluator.hpp>
#include <antiphase/operators/user_function.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

namespace antiphase {
namespace detail {

/// Unwinds a local search that has used its part of the budget or of the time.
struct local_search_interrupted {};

template <search_space Space, fitness_for<Space> F, std::move_constructible Improve>
class local_search_evaluator {
    using store = typename genotype_t<Space>::store;

public:
    using value = outcome_t<F, Space>;
    using outcome = counted_outcome<value>;
    static_assert(one_objective<value>, "a local search needs a single objective");

    local_search_evaluator(const Space& space, F& fitness, const Improve& improve)
        : inner_{make_evaluator(space, fitness)},
          genes_{&genes_of(space)},
          improve_{&improve},
          scratch_{genes_->make_store(3)} {}

    void evaluate_block(const evaluation_job<store>& job, batch_part& remaining,
                        outcome* outcomes) {
        evaluate_first_genome(*this, job, remaining, outcomes);
    }

    /// Replaces `genome` by the best that the search evaluated. An exception leaves it unchanged.
    std::optional<value> evaluate_genome(const evaluation_job<store>& job,
                                         genome_range<store> genome, rng& random,
                                         call_counter& calls) {
        if (!job.uses_local_search) {
            return inner_.evaluate_genome(job, genome, random, calls);
        }
        std::optional<value> best;
        std::optional<grade> best_grade;
        const auto evaluate_and_track = [&](const auto& candidate) {
            std::optional<value> result =
                inner_.evaluate_genome(job, prepare_candidate(candidate, random), random, calls);
            const grade result_grade =
                result ? grade_of_outcome(*result, job.direction) : failed_grade;
            if (!best_grade || result_grade <= *best_grade) {
                best = result;
                best_grade = result_grade;
                scratch_.assign(best_index, scratch_[candidate_index]);
            }
            return result;
        };
        const auto evaluate = [&](const auto& candidate) {
            // One call is reserved for the genome as the search leaves it.
            if (calls.evaluation_count + 1 >= job.max_calls || job.time_limit.has_expired()) {
                throw local_search_interrupted{};
            }
            return to_user_value(evaluate_and_track(candidate));
        };
        scratch_.assign(working_index, genome[0]);
        bool is_interrupted = false;
        try {
            if constexpr (std::invocable<const Improve&, edit_t<Space>, decltype(evaluate)&,
                                         rng&>) {
                (*improve_)(scratch_[working_index], evaluate, random);
            } else {
                static_assert(false,
                              "a local search must be callable as (genome, auto& evaluate, "
                              "antiphase::rng&), changing the genome in place");
            }
        } catch (const local_search_interrupted&) {
            is_interrupted = true;
        }
        if (!best_grade || (!is_interrupted && calls.evaluation_count < job.max_calls)) {
            evaluate_and_track(scratch_[working_index]);
        }
        genome.store().assign(genome.first(), scratch_[best_index]);
        return best;
    }

private:
    static constexpr std::size_t working_index = 0;
    static constexpr std::size_t candidate_index = 1;
    static constexpr std::size_t best_index = 2;

    /// Copies `genome` to the candidate row, and brings the copy into the space.
    genome_range<store> prepare_candidate(const auto& genome, rng& random) {
        check_length(*genes_, genome, "a local search evaluated");
        scratch_.assign(candidate_index, genome);
        genes_->conform(scratch_[candidate_index]);
        const genome_range<store> candidate{scratch_, candidate_index, 1};
        settle(*genes_, candidate, random);
        repair(*genes_, candidate, random);
        return candidate;
    }

    /// A number reaches the user's search as a double, and a failure as NaN.
    static auto to_user_value(const std::optional<value>& result) {
        if constexpr (number<value>) {
            return result ? static_cast<double>(*result) : quiet_nan;
        } else {
            return result ? *result : value{0, quiet_nan};
        }
    }

    evaluator_t<Space, F> inner_;
    const genotype_t<Space>* genes_;
    const Improve* improve_;
    store scratch_;
};

}  // namespace detail

/// A fitness function with a local search (a memetic algorithm, Moscato 1989). For each new genome,
/// `improve(genome, evaluate, rng&)` modifies it in place and may call `evaluate(candidate)`, which
/// is counted. The genome is evaluated afterwards, and the best evaluated candidate replaces it.
template <std::move_constructible F, std::move_constructible Improve>
struct memetic {
    /// @param function any form of single-objective fitness function, called as const
    /// @param search the local search, called as const
    memetic(F function, Improve search)
        : fitness{std::move(function)}, improve{std::move(search)} {}

    /// Calls the fitness function, without the local search.
    template <std::destructible... Args>
        requires std::invocable<const F&, Args&...>
    decltype(auto) operator()(Args&&... args) const {
        return fitness(args...);
    }

    const F& get_wrapped_fitness() const { return fitness; }

    template <search_space Space>
    detail::local_search_evaluator<Space, const F, Improve> make_evaluator(
        const Space& space) const {
        return {space, fitness, improve};
    }

    F fitness;
    Improve improve;
};

}  // namespace antiphase
