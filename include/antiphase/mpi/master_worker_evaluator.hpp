#pragma once

#include <antiphase/engine/run_options.hpp>
#include <antiphase/mpi/dispatcher.hpp>
#include <antiphase/parallel/thread_evaluator.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Evaluates the batches and the single candidates of rank 0's engine on all ranks, with the
/// members of `thread_evaluator`. A request is a chunk of a batch, and a candidate is a chunk of
/// one. A rank's threads share a chunk in a synchronous run, and take one each otherwise.
template <search_space Space, fitness_for<Space> F>
class master_worker_evaluator {
    using local_evaluator = thread_evaluator_for<Space, F>;
    using store = typename genotype_t<Space>::store;

public:
    using outcome = typename local_evaluator::outcome;
    using job = typename local_evaluator::job;
    using task = typename local_evaluator::task;

    /// Every rank must call it.
    /// @throws invalid_setting if `options` asks for threads that MPI's thread level forbids
    master_worker_evaluator(mpi::channel& channel, const Space& space, F& fitness,
                            const run_options& options)
        : genes_{&genes_of(space)},
          thread_count_{check_thread_count(options)},
          dispatcher_{channel,
                      [this](std::size_t thread_index, const work_request& request,
                             archive& output) { evaluate_chunk(thread_index, request, output); },
                      {options.stop, options.is_asynchronous(),
                       options.is_asynchronous() && thread_count_ > 1 ? thread_count_ : 0,
                       options.executor}} {
        if (!options.is_asynchronous()) {
            evaluators_.emplace_back(space, fitness, options.threads, options.executor, false);
        }
        while (options.is_asynchronous() && evaluators_.size() < thread_count_) {
            evaluators_.emplace_back(space, fitness, 1, executor_ref{}, false);
        }
    }

    dispatcher& get_dispatcher() { return dispatcher_; }
    local_evaluator& get_local_evaluator() { return evaluators_.front(); }

    /// An evaluation is reported on rank 0, when the reply that contains it arrives.
    void set_listener(evaluation_listener<store, outcome>* listener) { listener_ = listener; }

    std::size_t get_worker_count() const {
        return dispatcher_.get_slot_count() * evaluators_.front().get_worker_count();
    }

    template <std::invocable<const parallel_for*> Function>
    auto lend_threads(Function function) {
        return get_local_evaluator().lend_threads(std::move(function));
    }

    /// Returns or throws only when no chunk is in progress. The outcomes are reported in the order
    /// of the batch, and then the earliest exception is thrown.
    template <std::invocable<std::size_t, std::span<const outcome>> OnOutcomes>
    void evaluate_batch(const job& batch, batch_part part, const OnOutcomes& on_outcomes) {
        const std::size_t max_chunk_count =
            dispatcher_.get_slot_count() * (block_fitness<unwrapped_t<F>> ? 1 : chunks_per_rank);
        // A listener receives evaluations by the chunk, so its chunks have one for each thread.
        const std::size_t chunk_size =
            listener_ != nullptr && !block_fitness<unwrapped_t<F>>
                ? thread_count_
                : std::max(thread_count_, 1 + (part.size - 1) / max_chunk_count);
        std::vector<work_reply> replies(1 + (part.size - 1) / chunk_size);
        for (std::size_t index = 0; index < replies.size(); ++index) {
            const std::size_t first = part.first + index * chunk_size;
            evaluation_settings settings = batch;
            settings.noise_offset += first;
            const auto genomes =
                batch.genomes.subrange(first, std::min(chunk_size, part.get_end() - first));
            dispatcher_.submit_request({index,
                                        write_chunk(settings, genomes) +
                                            write_parents(batch.parents, {first, genomes.size()}),
                                        batch.time_limit, batch.pause_time, index == 0});
        }
        while (std::optional<work_reply> reply = dispatcher_.wait_for_reply()) {
            const std::uint64_t index = reply->id;
            report_evaluations(*reply);
            replies[index] = std::move(*reply);
        }
        std::exception_ptr error;
        for (const work_reply& reply : replies) {
            const std::size_t first = part.first + reply.id * chunk_size;
            read_outcomes(
                reply, batch.genomes.subrange(first, part.get_end() - first),
                [&](std::size_t offset, std::span<const outcome> outcomes) {
                    on_outcomes(first + offset, outcomes);
                },
                batch.parents);
            if (reply.error && (!error || is_cancellation(error))) {
                error = reply.error;
            }
        }
        if (error) {
            std::rethrow_exception(error);
        }
    }

    /// Evaluates `request` on this rank.
    void evaluate_task(task& request) { get_local_evaluator().evaluate_task(request); }

    void submit_task(task request) {
        dispatcher_.submit_request(
            {request.id, write_chunk(request.settings, genome_range{request.genome}),
             request.time_limit, request.time_limit, request.ignores_time_limit});
        const std::uint64_t id = request.id;
        submitted_tasks_.insert_or_assign(id, std::move(request));
    }

    std::optional<task> wait_for_task(double timeout_seconds) {
        std::optional<work_reply> reply = dispatcher_.wait_for_reply(timeout_seconds);
        if (!reply) {
            return std::nullopt;
        }
        report_evaluations(*reply);
        task finished = std::move(submitted_tasks_.extract(reply->id).mapped());
        finished.error = reply->error;
        read_outcomes(*reply, genome_range{finished.genome},
                      [&](std::size_t /*offset*/, std::span<const outcome> outcomes) {
                          finished.outcome = outcomes[0];
                      });
        return finished;
    }

    std::size_t get_task_count() const { return dispatcher_.get_request_count(); }
    void drop_queued_tasks() { dispatcher_.drop_queued_requests(); }

private:
    static constexpr std::size_t chunks_per_rank = 8;

    static std::size_t check_thread_count(const run_options& options) {
        const std::size_t thread_count =
            scheduler{options.threads, options.executor}.get_worker_count();
        if (thread_count > 1 && get_thread_level() < MPI_THREAD_FUNNELED) {
            throw_error(
                "the run has {} threads on each rank, but MPI provides MPI_THREAD_SINGLE; call "
                "MPI_Init_thread with at least MPI_THREAD_FUNNELED, or set threads to 1",
                thread_count);
        }
        return thread_count;
    }

    void transfer_genomes(archive& bytes, genome_range<store> genomes) const {
        for (std::size_t i = 0; i < genomes.size(); ++i) {
            bytes.genome(*genes_, genomes.store(), genomes.first() + i);
        }
    }

    /// Transfers consecutive outcomes, with their genomes if a local search may have changed them.
    void transfer_outcomes(archive& bytes, [[maybe_unused]] genome_range<store> chunk,
                           std::size_t& offset, std::vector<outcome>& outcomes,
                           std::uint64_t& check_count) const {
        bytes(offset, outcomes, check_count);
        if constexpr (fitness_wrapper<F>) {
            transfer_genomes(bytes, chunk.subrange(offset, outcomes.size()));
        }
    }

    std::string write_chunk(evaluation_settings settings, genome_range<store> genomes) const {
        archive output;
        std::size_t genome_count = genomes.size();
        bool is_reported = listener_ != nullptr;
        output(settings, genome_count, is_reported);
        transfer_genomes(output, genomes);
        return output.written();
    }

    /// Returns nothing unless the evaluation is incremental.
    std::string write_parents(const parent_lookup<store>* parents, batch_part part) const {
        archive output;
        if (parents != nullptr) {
            std::uint64_t first_evaluation = parents->first_evaluation + part.first;
            output(first_evaluation, parents->checks.fitness_scale);
            for (std::size_t index = part.first; index < part.get_end(); ++index) {
                auto [genome, parent_outcome, objectives] = parents->get_parent(index);
                std::size_t genome_count = genome.size();
                output(genome_count, parent_outcome, objectives);
                transfer_genomes(
                    output, {const_cast<store&>(genome.store()), genome.first(), genome_count});
            }
        }
        return output.written();
    }

    void evaluate_chunk(std::size_t thread_index, const work_request& request, archive& output) {
        archive input{request.bytes};
        evaluation_settings settings;
        std::size_t genome_count = 0;
        bool is_reported = false;
        input(settings, genome_count, is_reported);
        store genomes = genes_->make_store(genome_count);
        job chunk{settings, {genomes, 0, genome_count}, request.time_limit, request.pause_time};
        transfer_genomes(input, chunk.genomes);

        store parent_genomes = genes_->make_store(input.at_end() ? 0 : genome_count);
        std::vector<typename parent_lookup<store>::parent> parents;
        const auto get_parent = [&](std::size_t index) { return parents[index]; };
        update_checks checks;
        parent_lookup<store> lookup{get_parent, 0, checks};
        if (!input.at_end()) {
            chunk.parents = &lookup;
            input(lookup.first_evaluation, checks.fitness_scale);
            for (std::size_t index = 0; index < genome_count; ++index) {
                std::size_t parent_count = 0;
                constrained<double> parent_outcome;
                std::vector<double> objectives;
                input(parent_count, parent_outcome, objectives);
                transfer_genomes(input, {parent_genomes, index, parent_count});
                parents.push_back(
                    {{parent_genomes, index, parent_count}, parent_outcome, std::move(objectives)});
            }
        }
        archive results;
        report_writer reports{*genes_};
        std::exception_ptr error;
        evaluators_[thread_index].set_listener(is_reported ? &reports : nullptr);
        try {
            evaluators_[thread_index].evaluate_batch(
                chunk, {0, genome_count},
                [&](std::size_t offset, std::span<const outcome> evaluated) {
                    std::vector<outcome> outcomes(evaluated.begin(), evaluated.end());
                    std::uint64_t check_count = checks.full_evaluation_count.exchange(0);
                    transfer_outcomes(is_reported ? results : output, chunk.genomes, offset,
                                      outcomes, check_count);
                });
        } catch (...) {
            error = std::current_exception();
        }
        evaluators_[thread_index].set_listener(nullptr);
        if (is_reported) {
            std::string parts[] = {reports.output.written(), results.written()};
            output(parts[0], parts[1]);
        }
        if (error) {
            std::rethrow_exception(error);
        }
    }

    /// Serializes the evaluations of a chunk for the listener of rank 0.
    struct report_writer final : evaluation_listener<store, outcome> {
        explicit report_writer(const genotype_t<Space>& space) : genes{&space} {}

        void report_evaluation(const store& genomes, std::size_t index, const outcome* result,
                               double seconds) override {
            const std::lock_guard lock{mutex};
            std::vector<outcome> outcomes(result, result == nullptr ? result : result + 1);
            output.genome(*genes, const_cast<store&>(genomes), index);
            output(outcomes, seconds);
        }

        const genotype_t<Space>* genes;
        std::mutex mutex;
        archive output;
    };

    /// Passes the reports in `reply` to the listener, and leaves only the outcomes in it.
    void report_evaluations(work_reply& reply) const {
        if (listener_ == nullptr || reply.bytes.empty()) {
            return;
        }
        const std::string bytes = std::move(reply.bytes);
        std::string reports;
        archive{bytes}(reports, reply.bytes);
        store genome = genes_->make_store(1);
        std::vector<outcome> outcomes;
        for (archive input{reports}; !input.at_end();) {
            double seconds = 0;
            input.genome(*genes_, genome, 0);
            input(outcomes, seconds);
            listener_->report_evaluation(genome, 0, outcomes.empty() ? nullptr : outcomes.data(),
                                         seconds);
        }
    }

    void read_outcomes(const work_reply& reply, genome_range<store> chunk,
                       function_ref<void, std::size_t, std::span<const outcome>> on_outcomes,
                       const parent_lookup<store>* parents = nullptr) const {
        std::vector<outcome> outcomes;
        for (archive input{reply.bytes}; !input.at_end();) {
            std::size_t offset = 0;
            std::uint64_t check_count = 0;
            transfer_outcomes(input, chunk, offset, outcomes, check_count);
            if (parents != nullptr) {
                parents->checks.full_evaluation_count += check_count;
            }
            on_outcomes(offset, outcomes);
        }
    }

    const genotype_t<Space>* genes_;
    std::size_t thread_count_;
    evaluation_listener<store, outcome>* listener_ = nullptr;
    std::deque<local_evaluator> evaluators_;
    std::map<std::uint64_t, task> submitted_tasks_;
    dispatcher dispatcher_;  // last, because its threads use the other members
};

}  // namespace antiphase::detail
