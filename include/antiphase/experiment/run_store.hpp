#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/experiment/options.hpp>
#include <antiphase/experiment/replay_verifier.hpp>
#include <antiphase/experiment/results.hpp>
#include <antiphase/experiment/run_log.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// One configuration on one problem.
struct cell_plan {
    std::size_t problem_index;
    goal direction;
    configuration_label label;
    std::uint64_t seed_stream;  // hashes only names, so adding a cell changes no other's seeds
    std::uint64_t key;          // hashes every setting
    std::function<std::optional<run_row>(std::uint64_t seed)> execute_run;

    /// A seed has 48 bits, so that a spreadsheet represents it exactly.
    std::uint64_t get_seed(std::size_t run_index) const {
        return rng{seed_stream}.keyed(run_index)() >> 16;
    }
};

/// A run or a replay to execute. It is trivially copyable, so it can be sent to another rank.
struct run_task {
    std::size_t cell_index;
    std::uint64_t seed;
    std::size_t row_index;  // used only by `run_store`
};

/// Holds an experiment's rows and decides which runs to execute. An executor calls `plan_round`,
/// passes each task's row to `record_row`, and repeats until a round is empty. The first rounds
/// replay stored runs, and the last executes the runs that are missing or stale.
class run_store {
public:
    run_store(const std::vector<cell_plan>& plans, const experiment_options& options)
        : plans_{&plans},
          options_{&options},
          runs_per_cell_{options.runs.checked(
              "runs", 1, max_run_count / std::max<std::size_t>(1, plans.size()))},
          cells_(plans.size(), cell_state{std::vector<row_slot>(runs_per_cell_)}) {
        if (!options.folder.empty()) {
            load_stored_rows(options.folder);
        }
    }

    /// Returns the next round's tasks, which may be executed in any order. Returns none if the
    /// experiment is complete, or if a task of the previous round was not recorded.
    std::vector<run_task> plan_round() {
        if (is_last_round_ || recorded_count_ < tasks_.size()) {
            return {};
        }
        tasks_.clear();
        recorded_count_ = 0;
        for (std::size_t cell_index = 0; cell_index < cells_.size(); ++cell_index) {
            if (cells_[cell_index].verifier) {
                advance_verification(cell_index);
            }
        }
        if (tasks_.empty()) {
            is_last_round_ = true;
            plan_missing_runs();
        }
        return tasks_;
    }

    /// Records the result of the current round's task at `task_index`. Thread-safe.
    void record_row(std::size_t task_index, run_row row) {
        const std::lock_guard lock{mutex_};
        ANTIPHASE_ASSERT(task_index < tasks_.size());
        const run_task& task = tasks_[task_index];
        cell_state& state = cells_[task.cell_index];
        if (!is_last_round_) {
            state.verifier->add_replay(task.row_index, std::move(row));
            ++results_.replayed;
            ++recorded_count_;
            return;
        }
        if (log_) {
            log_->append_row((*plans_)[task.cell_index].key, row);
        }
        row_slot& slot = state.slots[task.row_index];
        row.reuse = slot.reuse;
        slot.row = std::move(row);
        ++recorded_count_;
        if (options_->progress) {
            options_->progress(recorded_count_, tasks_.size());
        }
    }

    /// Moves the rows out. Stored rows whose verification was interrupted are omitted.
    experiment_results take_results(const std::vector<problem_facts>& problems,
                                    const budget& run_budget) {
        results_.run_budget = run_budget;
        results_.complete = is_last_round_ && recorded_count_ == tasks_.size();
        results_.stored = log_.has_value();
        for (const problem_facts& facts : problems) {
            const bool name_shared =
                std::ranges::count(problems, facts.name, &problem_facts::name) > 1;
            results_.problems.push_back(
                {facts,
                 name_shared ? format_text("{} (n = {})", facts.name, facts.size) : facts.name});
        }
        for (auto [plan, state] : std::views::zip(*plans_, cells_)) {
            cell result{plan.label};
            for (row_slot& slot : state.slots) {
                if (slot.row) {
                    result.runs.push_back(std::move(*slot.row));
                }
            }
            if (!result.runs.empty()) {
                results_.problems[plan.problem_index].cells.push_back(std::move(result));
            }
        }
        std::erase_if(results_.problems,
                      [](const problem_results& problem) { return problem.cells.empty(); });
        return std::move(results_);
    }

private:
    static constexpr std::size_t max_run_count = 100'000'000;

    struct row_slot {
        std::optional<run_row> row;
        run_reuse reuse;
    };

    struct cell_state {
        std::vector<row_slot> slots;                // by run index
        std::optional<replay_verifier> verifier{};  // present while stored rows are unverified
    };

    std::unordered_map<std::uint64_t, std::size_t> map_seeds_to_run_indices(
        const cell_plan& plan) const {
        std::unordered_map<std::uint64_t, std::size_t> run_indices;
        for (std::size_t run_index = 0; run_index < runs_per_cell_; ++run_index) {
            run_indices[plan.get_seed(run_index)] = run_index;
        }
        return run_indices;
    }

    void load_stored_rows(const std::filesystem::path& directory) {
        std::error_code ignored;  // opening the log reports the failure
        std::filesystem::create_directories(directory, ignored);
        run_log::row_map rows_by_key;
        for (const cell_plan& plan : *plans_) {
            rows_by_key.try_emplace(plan.key);
        }
        log_.emplace(directory / "runs.log", rows_by_key);
        for (auto [plan, state] : std::views::zip(*plans_, cells_)) {
            std::vector<run_row>& rows = rows_by_key[plan.key];
            if (rows.empty()) {
                continue;
            }
            // If all rows are beyond `runs`, they are verified nevertheless, because this
            // experiment appends rows that a larger one would combine with them.
            const auto run_indices = map_seeds_to_run_indices(plan);
            const auto is_unused = [&](const run_row& row) {
                return !run_indices.contains(row.seed);
            };
            if (!std::ranges::all_of(rows, is_unused)) {
                std::erase_if(rows, is_unused);
            }
            state.verifier.emplace(std::move(rows), plan.direction,
                                   options_->replays.checked("replays", 0));
        }
    }

    /// Plans the cell's next replays, or accepts or supersedes its stored rows.
    void advance_verification(std::size_t cell_index) {
        const cell_plan& plan = (*plans_)[cell_index];
        cell_state& state = cells_[cell_index];
        const replay_verifier::status status = state.verifier->advance_round();
        std::vector<run_row>& stored_rows = state.verifier->get_stored_rows();
        if (status == replay_verifier::status::pending) {
            for (const std::size_t row_index : state.verifier->get_pending_indices()) {
                tasks_.push_back({cell_index, stored_rows[row_index].seed, row_index});
            }
            return;
        }
        const bool stale = status == replay_verifier::status::stale;
        if (stale) {
            log_->append_tombstone(plan.key);
        }
        auto run_indices = map_seeds_to_run_indices(plan);
        for (run_row& row : stored_rows) {
            if (const auto entry = run_indices.extract(row.seed)) {
                row_slot& slot = state.slots[entry.mapped()];
                slot.reuse = row.reuse = {!stale, row.reuse.replayed, stale};
                ++(stale ? results_.stale : results_.reused);
                if (!stale) {
                    slot.row = std::move(row);
                }
            }
        }
        state.verifier.reset();
    }

    /// Interleaves the cells, so that an interrupted experiment has similar run counts in all.
    void plan_missing_runs() {
        for (std::size_t run_index = 0; run_index < runs_per_cell_; ++run_index) {
            for (std::size_t cell_index = 0; cell_index < cells_.size(); ++cell_index) {
                if (!cells_[cell_index].slots[run_index].row) {
                    tasks_.push_back(
                        {cell_index, (*plans_)[cell_index].get_seed(run_index), run_index});
                }
            }
        }
    }

    const std::vector<cell_plan>* plans_;
    const experiment_options* options_;
    std::size_t runs_per_cell_;
    std::vector<cell_state> cells_;
    std::vector<run_task> tasks_;  // of the current round
    std::size_t recorded_count_ = 0;
    bool is_last_round_ = false;
    experiment_results results_{};
    std::optional<run_log> log_;
    std::mutex mutex_;
};

}  // namespace antiphase::detail
