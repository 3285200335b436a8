#pragma once

#include <antiphase/experiment/one_run.hpp>
#include <antiphase/experiment/run_store.hpp>
#include <antiphase/parallel/scheduler.hpp>
#include <antiphase/serialization/settings_digest.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace antiphase {

namespace detail {
class distributed_runner;
}  // namespace detail

/// Runs every configuration on its problems with several seeds and a common budget.
class experiment {
public:
    /// @param options The number of runs, their budget and where their rows are stored.
    /// @throws invalid_setting If `runs` or `replays` is out of range, or if neither `evaluations`
    ///     nor `generations` is set.
    explicit experiment(experiment_options options)
        : options_{std::move(options)},
          limits_{.generations = options_.generations,
                  .evaluations = options_.evaluations,
                  .stop = options_.stop} {
        options_.runs.checked("runs", 1);
        options_.replays.checked("replays", 0);
        if (budget_of(limits_).is_unlimited()) {
            detail::throw_error(
                "the experiment has no budget; set experiment_options.evaluations or .generations");
        }
    }

    /// Adds a cell for each configuration on a problem.
    /// @param problem The problem, which is copied. It may be added more than once.
    /// @param configurations Each is a `configuration` or a `grid`.
    /// @throws invalid_setting If a recipe or the reference point is invalid, if the problem
    /// already
    ///     has a configuration of the same name, or if a different problem has its name and size.
    template <search_space Space, std::copy_constructible F, std::copy_constructible Probe,
              std::copy_constructible... Configurations>
    experiment& add(const test_problem<Space, F, Probe>& problem,
                    const Configurations&... configurations) {
        static_assert(
            fitness_for<F, Space>,
            "a problem's function must take the space's view of a genome and return a score");
        using direction =
            std::conditional_t<several_objectives<detail::outcome_t<F, Space>>, goals, goal>;
        const auto shared_problem = std::make_shared<const test_problem<Space, F, Probe>>(problem);
        const std::size_t problem_index =
            register_problem(problem.facts(), std::same_as<direction, goals>);
        const auto add_configuration = [&](const configuration_label& label,
                                           const auto& algorithm) {
            const auto recipe = detail::resolve_recipe<direction, F>(algorithm);
            detail::settings_digest digest;
            Space space = recipe.space();
            auto optimizer = recipe.make_optimizer({});
            Probe probe = problem.probe();
            digest(space, optimizer, probe);
            digest.setting("measuring", !std::same_as<Probe, detail::no_probe>);
            add_cell(problem_index, label, digest,
                     [recipe, shared_problem, limits = limits_,
                      curves = options_.curves](std::uint64_t seed) {
                         run_options options = limits;
                         options.seed = seed;
                         return detail::execute_run(recipe, *shared_problem, options, curves);
                     });
        };
        constexpr bool has_unnamed_recipe = (task<Configurations> || ...);
        static_assert(!has_unnamed_recipe,
                      "an experiment takes a recipe as antiphase::configuration{name, make}, "
                      "where make(space) returns it");
        if constexpr (!has_unnamed_recipe) {
            (configurations.each(problem.space(), add_configuration), ...);
        }
        return *this;
    }

    /// Verifies the stored runs by replay, and executes those that are missing or stale. The rows
    /// depend neither on the number of threads nor on earlier interruptions.
    /// @throws checkpoint_error If runs.log is locked, corrupt or not writable. An exception from a
    ///     fitness function, an operator or a probe is propagated.
    experiment_results run() const {
        detail::run_store store{cells_, options_};
        for (auto tasks = store.plan_round(); !tasks.empty(); tasks = store.plan_round()) {
            execute_on_threads(tasks, store);
        }
        return take_results(store);
    }

private:
    friend class detail::distributed_runner;

    void execute_on_threads(const std::vector<detail::run_task>& tasks,
                            detail::run_store& store) const {
        const auto execute_range = [&](std::size_t /*thread_index*/, batch_part& range) {
            for (; range.size > 0; range = {range.first + 1, range.size - 1}) {
                std::optional<run_row> row = execute_task(tasks[range.first]);
                if (!row) {
                    return;
                }
                store.record_row(range.first, std::move(*row));
            }
        };
        detail::scheduler threads{options_.threads, {}};
        detail::scheduler::cost_estimate cost_estimate;
        threads.run({0, tasks.size()}, 1, cost_estimate, execute_range, [](batch_part) {});
    }

    /// Returns `std::nullopt` if a stop is requested before the run ends.
    std::optional<run_row> execute_task(const detail::run_task& task) const {
        const bool stopped = options_.stop != nullptr && options_.stop->requested();
        return stopped ? std::nullopt : cells_[task.cell_index].execute_run(task.seed);
    }

    experiment_results take_results(detail::run_store& store) const {
        return store.take_results(problems_, budget_of(limits_));
    }

    /// Returns the problem's index in `problems_`, and appends it if it is new.
    std::size_t register_problem(const problem_facts& facts, bool multi_objective) {
        if (multi_objective == facts.reference.empty() || (multi_objective && facts.target)) {
            detail::throw_error(
                "problem {} must have a goal if it is single-objective, and a reference point and "
                "no target if it is multi-objective",
                facts.name);
        }
        if (multi_objective) {
            detail::check_reference_point(facts.reference);
        }
        const auto existing = std::ranges::find_if(problems_, [&](const problem_facts& other) {
            return other.name == facts.name && other.size == facts.size;
        });
        const auto index = static_cast<std::size_t>(existing - problems_.begin());
        if (existing == problems_.end()) {
            problems_.push_back(facts);
        } else if (*existing != facts) {
            detail::throw_error(
                "two different problems are named {}, but names or sizes must differ", facts.name);
        }
        return index;
    }

    // The labels and values passed to `digest` determine the keys in runs.log and must not change.
    void add_cell(std::size_t problem_index, const configuration_label& label,
                  detail::settings_digest& digest,
                  std::function<std::optional<run_row>(std::uint64_t)> execute_run) {
        const problem_facts& facts = problems_[problem_index];
        const std::uint64_t seed_stream = detail::compute_hash(
            std::array{options_.seed, facts.size, detail::compute_hash(facts.name),
                       detail::compute_hash(label.name)});
        if (!seed_streams_.insert(seed_stream).second) {
            detail::throw_error("{} has two configurations named {}, but names must differ",
                                facts.name, label.name);
        }
        const budget limits = budget_of(limits_);
        digest.setting("run", std::array{seed_stream, limits.evaluations, limits.generations,
                                         std::uint64_t{options_.curves}});
        digest.setting("problem",
                       detail::format_text("{} {} {}", facts.aim == goal::maximize,
                                           facts.target.value_or(detail::infinity), facts.version));
        digest.setting("reference", facts.reference);
        cells_.push_back(
            {problem_index, facts.aim, label, seed_stream, digest.hash(), std::move(execute_run)});
    }

    experiment_options options_;
    run_options limits_;
    std::vector<problem_facts> problems_;
    std::vector<detail::cell_plan> cells_;
    std::unordered_set<std::uint64_t> seed_streams_;
};

}  // namespace antiphase
