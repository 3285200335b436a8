#pragma once

#include <antiphase/core/batch_part.hpp>
#include <antiphase/detail/function_ref.hpp>
#include <antiphase/evaluation/checked_updater.hpp>
#include <antiphase/evaluation/deadline.hpp>
#include <antiphase/evaluation/fitness.hpp>
#include <antiphase/spaces/reader.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// An evaluator is one thread's path from stored genomes to outcomes. It has two members:
// `evaluate_block`, which `evaluate_range` calls, and `evaluate_genome`, which the evaluator of a
// wrapper calls on the evaluator inside it. Wrappers therefore nest in any order.
namespace antiphase::detail {

/// The inputs of an evaluation, other than its genome, that do not depend on the clock.
struct evaluation_settings {
    goal direction = goal::minimize;
    rng noise{0};
    std::size_t noise_offset = 0;   // genome i has the stream `noise.keyed(noise_offset + i)`
    std::uint64_t max_calls = 1;    // for each genome, including retries and local search
    bool uses_local_search = true;  // false when a known genome is evaluated again
};

/// The parents of a batch, for incremental evaluation.
template <genome_store Store>
struct parent_lookup {
    struct parent {
        genome_range<const Store> genome;  // empty if it is unknown, or its outcome is
        constrained<double> outcome;
        std::vector<double> objectives{};  // if there are several
    };

    function_ref<parent, std::size_t> get_parent;  // of a candidate
    std::uint64_t first_evaluation;                // the number in the run of candidate 0
    update_checks& checks;
};

template <genome_store Store>
struct evaluation_job : evaluation_settings {
    genome_range<Store> genomes;  // only a local search modifies them
    const deadline& time_limit;   // of the run
    const deadline& pause_time;   // no evaluation starts after it; at most `time_limit`
    const parent_lookup<Store>* parents = nullptr;  // null if every evaluation is a full one

    rng get_noise(std::size_t index) const { return noise.keyed(noise_offset + index); }
};

/// The calls that have been made for one genome.
struct call_counter {
    std::uint64_t evaluation_count = 0;
    std::uint64_t failure_count = 0;
    std::uint64_t retry_count = 0;

    template <outcome Outcome>
    counted_outcome<Outcome> attach_to(std::optional<Outcome> outcome) const {
        const bool has_failed = !outcome || has_nan(*outcome);
        return {outcome ? std::move(*outcome) : Outcome{},
                {evaluation_count - 1, failure_count - (has_failed ? 1U : 0U), retry_count},
                !outcome};
    }
};

/// Calls the user's function, whether it is plain, noisy or a block function.
template <search_space Space, fitness_for<Space> F>
class function_evaluator {
    using store = typename genotype_t<Space>::store;

public:
    using value = outcome_t<F, Space>;
    using outcome = value;

    function_evaluator(const Space& space, F& fitness)
        : space_{&space},
          worker_{make_worker(fitness)},
          block_size_{reader<Space>::get_block_size(space)} {
        if constexpr (block_fitness<F>) {
            block_size_ = fitness.block_size() > 0 ? fitness.block_size() : block_size_;
        }
    }

    std::size_t get_block_size() const { return block_size_; }

    /// Evaluates a prefix of `remaining`, at least one genome, and removes it from `remaining`.
    /// `outcomes[0]` is that of the first genome of the prefix.
    void evaluate_block(const evaluation_job<store>& job, batch_part& remaining,
                        outcome* outcomes) {
        const auto genomes = reader_.read(
            *space_, job.genomes.subrange(remaining.first, std::min(remaining.size, block_size_))
                         .read_only());
        if constexpr (block_fitness<F>) {
            worker_(genomes, std::span{outcomes, genomes.size()});
            remaining.remove_prefix(genomes.size());
        } else if (job.pause_time.is_set()) {
            evaluate_each(genomes, remaining, outcomes, job,
                          [&] { return job.pause_time.has_expired_coarsely(); });
        } else {
            evaluate_each(genomes, remaining, outcomes, job, [] { return false; });
        }
    }

    std::optional<value> evaluate_genome(const evaluation_job<store>& /*job*/,
                                         genome_range<store> genome, [[maybe_unused]] rng& noise,
                                         call_counter& calls) {
        ++calls.evaluation_count;
        ++calls.failure_count;  // stays counted if the function throws
        const auto views = reader_.read(*space_, genome.read_only());
        value result{};
        if constexpr (block_fitness<F>) {
            worker_(views, std::span{&result, 1});
        } else {
            result = call_fitness<Space>(*worker_, views[0], noise);
        }
        calls.failure_count -= has_nan(result) ? 0U : 1U;
        return result;
    }

private:
    static auto make_worker(F& fitness) {
        if constexpr (block_fitness<F>) {
            return fitness.worker();
        } else {
            return &fitness;
        }
    }

    template <std::predicate ShouldStop>
    void evaluate_each(typename reader<Space>::range genomes, batch_part& remaining,
                       outcome* outcomes, const evaluation_job<store> job, ShouldStop should_stop) {
        // Updates `remaining` also when the function throws.
        struct progress_guard {
            batch_part& remaining;
            std::size_t count = 0;
            ~progress_guard() { remaining.remove_prefix(count); }
        } completed{remaining};
        F& fitness = *worker_;
        while (completed.count < genomes.size()) {
            rng noise = job.get_noise(remaining.first + completed.count);
            outcomes[completed.count] =
                call_fitness<Space>(fitness, genomes[completed.count], noise);
            ++completed.count;
            if (should_stop()) {
                return;
            }
        }
    }

    const Space* space_;
    decltype(make_worker(std::declval<F&>())) worker_;
    std::size_t block_size_;
    reader<Space> reader_;
};

/// Returns the number of genes that the fitness function sees in a genome of `space`.
template <search_space Space>
std::size_t get_gene_count(const Space& space) {
    if constexpr (coded_space<Space> && fixed_length_store<typename Space::store>) {
        return space.make_store(0).length();
    } else {
        return genes_of(space).size();
    }
}

/// Updates the value of a candidate's parent where the two differ in few genes.
template <search_space Space, updatable_fitness<Space> F>
class incremental_evaluator : public function_evaluator<Space, F> {
    using base = function_evaluator<Space, F>;
    using store = typename genotype_t<Space>::store;

public:
    using value = typename base::value;

    incremental_evaluator(const Space& space, F& fitness)
        : base{space, fitness}, space_{&space}, updater_{fitness, get_gene_count(space)} {}

    void evaluate_block(const evaluation_job<store>& job, batch_part& remaining, value* outcomes) {
        // Consecutive candidates that need a full evaluation are evaluated as one block.
        const std::size_t max_size =
            job.pause_time.is_set() ? 1 : std::min<std::size_t>(remaining.size, 64);
        batch_part block{remaining.first, job.parents == nullptr ? remaining.size : 0};
        std::optional<value> updated;
        while (block.size < max_size && !(updated = try_update(job, block.get_end()))) {
            ++block.size;
        }
        const std::size_t first = block.first;
        // Updates `remaining` also when the function throws.
        struct progress_guard {
            batch_part& remaining;
            const batch_part& block;
            ~progress_guard() { remaining.remove_prefix(block.first - remaining.first); }
        } guard{remaining, block};
        while (block.size > 0 && (block.first == first || !job.pause_time.is_set())) {
            base::evaluate_block(job, block, outcomes + (block.first - first));
        }
        if (updated) {
            outcomes[block.first++ - first] = *updated;
        }
    }

private:
    std::optional<value> try_update(const evaluation_job<store>& job, std::size_t index) {
        const auto [parent, parent_outcome, objectives] = job.parents->get_parent(index);
        const auto child = job.genomes.subrange(index, 1).read_only();
        // In a coded space several bits may belong to one variable, which is then one change.
        constexpr bool is_coded = coded_space<Space> && fixed_length_store<typename Space::store> &&
                                  !std::same_as<typename Space::store, store>;
        const std::size_t max_changes = updater_.get_max_changes();
        if (parent.empty() ||
            !find_changed_genes(parent[0], child[0], (is_coded ? 2 : 1) * max_changes, changed_)) {
            return std::nullopt;
        }
        const auto parent_views = parent_reader_.read(*space_, parent);
        const auto child_views = child_reader_.read(*space_, child);
        if constexpr (is_coded) {
            if (!find_changed_genes(parent_views[0], child_views[0], max_changes, changed_)) {
                return std::nullopt;
            }
        }
        return updater_.evaluate(
            parent_views[0], from_constrained<value>(parent_outcome, objectives), child_views[0],
            changed_, job.parents->first_evaluation + index, job.parents->checks);
    }

    const Space* space_;
    checked_updater<Space, F, false> updater_;
    reader<Space> parent_reader_;
    reader<Space> child_reader_;
    gene_index_list changed_;
};

template <search_space Space, fitness_for<Space> F>
auto make_evaluator(const Space& space, F& fitness) {
    if constexpr (fitness_wrapper<F>) {
        return fitness.make_evaluator(space);
    } else if constexpr (updatable_fitness<F, Space>) {
        return incremental_evaluator<Space, F>{space, fitness};
    } else {
        return function_evaluator<Space, F>{space, fitness};
    }
}

template <search_space Space, fitness_for<Space> F>
using evaluator_t = decltype(make_evaluator(std::declval<const Space&>(), std::declval<F&>()));

template <class E>
concept evaluator = outcome<typename E::value> && outcome<typename E::outcome>;

/// Implements a wrapper's `evaluate_block` with its `evaluate_genome`.
template <evaluator Evaluator, genome_store Store>
void evaluate_first_genome(Evaluator& evaluator, const evaluation_job<Store>& job,
                           batch_part& remaining, typename Evaluator::outcome* outcomes) {
    call_counter calls;
    rng noise = job.get_noise(remaining.first);
    auto value =
        evaluator.evaluate_genome(job, job.genomes.subrange(remaining.first, 1), noise, calls);
    outcomes[0] = calls.attach_to(std::move(value));
    remaining.remove_prefix(1);
}

/// The evaluation loop. Evaluates `remaining` from its front until it is empty or `job.pause_time`
/// expires, but at least one genome. `outcomes` is indexed like `job.genomes`.
template <evaluator Evaluator, genome_store Store>
void evaluate_range(Evaluator& evaluator, const evaluation_job<Store>& job, batch_part& remaining,
                    typename Evaluator::outcome* outcomes) {
    do {
        evaluator.evaluate_block(job, remaining, outcomes + remaining.first);
    } while (remaining.size > 0 && !job.pause_time.has_expired());
}

}  // namespace antiphase::detail
