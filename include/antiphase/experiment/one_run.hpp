#pragma once

#include <antiphase/analysis/indicators.hpp>
#include <antiphase/experiment/run_row.hpp>
#include <antiphase/experiment/test_problem.hpp>
#include <antiphase/observers/performance.hpp>

#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// An observer that records a single-objective row's `solved_at` and `curve`.
class curve_recorder : public performance {
public:
    curve_recorder(run_row& row, std::optional<double> target, bool record_curve)
        : row_{&row}, target_{target}, record_curve_{record_curve} {}

    void evaluated(const auto& outcomes, goal direction) {
        record_outcomes(outcomes, direction, [&](std::uint64_t evaluations, double best) {
            if (row_->solved_at == 0 && target_ &&
                grade_of(best, direction) <= grade_of(*target_, direction)) {
                row_->solved_at = evaluations;
            }
            if (record_curve_ && evaluations > merge_limit_) {
                row_->curve.emplace_back();
                merge_limit_ = evaluations + evaluations / 100;
            }
            if (record_curve_) {
                row_->curve.back() = {evaluations, best};
                // The point that first reaches the target is never overwritten.
                merge_limit_ = evaluations == row_->solved_at ? 0 : merge_limit_;
            }
        });
    }

private:
    run_row* row_;
    std::optional<double> target_;
    bool record_curve_;
    std::uint64_t merge_limit_ = 0;  // improvements up to this evaluation replace the last point
};

/// An observer that records a row's `first_objectives`.
struct first_evaluation_recorder {
    std::vector<double>* objectives;

    void operator()(const auto& /*state*/) const {}

    template <std::ranges::forward_range Outcomes>
    void evaluated(const Outcomes& outcomes, goal /*direction*/) const {
        if (!objectives->empty() || std::ranges::empty(outcomes)) {
            return;
        }
        const auto& first_outcome = *std::ranges::begin(outcomes);
        if constexpr (several_objectives<std::ranges::range_value_t<Outcomes>>) {
            for (const auto value : get_value(first_outcome)) {
                objectives->push_back(static_cast<double>(value));
            }
        } else {
            objectives->push_back(static_cast<double>(get_value(first_outcome)));
        }
    }
};

/// Executes one run with `options.seed`. Returns `std::nullopt` if a stop request interrupted it.
template <recipe Recipe, search_space Space, std::copy_constructible F,
          std::copy_constructible Probe>
std::optional<run_row> execute_run(const Recipe& recipe,
                                   const test_problem<Space, F, Probe>& problem,
                                   run_options options, bool record_curves) {
    const problem_facts& facts = problem.facts();
    F fitness = problem.fitness();  // copied, so that concurrent runs share no mutable state
    Probe probe = problem.probe();
    options.target = facts.target;
    run_row row{*options.seed, facts.aim == goal::maximize ? -infinity : infinity};
    first_evaluation_recorder first_evaluation{&row.first_objectives};
    const auto run_engine = [&](const auto& direction, const auto& record_best,
                                auto&... observers) {
        engine state{recipe, direction, row.seed, budget_of(options)};
        const stop_reason reason =
            drive_on_threads(state, fitness, options, probe, first_evaluation, observers...);
        // A stop request can also truncate the batch that reaches the target.
        if (reason == stop_reason::request ||
            (options.stop != nullptr && options.stop->requested())) {
            return false;
        }
        row.measured = probe.measured(std::as_const(state));
        row.evaluations = state.evaluations();
        row.generations = state.generation();
        row.failed = state.failed();
        if (is_feasible(state.best_grade())) {
            record_best(state);
        }
        return true;
    };
    bool finished = false;
    if constexpr (several_objectives<outcome_t<F, Space>>) {
        finished = run_engine(goals{goal::minimize}, [&](const auto& state) {
            point_list points = points_of(state.result());
            row.best = hypervolume(points, facts.reference);
            row.front = record_curves ? std::move(points) : point_list{};
        });
    } else {
        curve_recorder recorder{row, facts.target, record_curves};
        const auto record_best = [&](const auto& state) {
            const auto result = state.result();
            row.best = result.feasible ? result.fitness : row.best;
            if (state.get_core().is_noisy) {
                // Only the estimate reaches the target, and not a lucky sample before it.
                row.standard_error = result.standard_error;
                const bool is_solved = facts.target && grade_of(row.best, facts.aim) <=
                                                           grade_of(*facts.target, facts.aim);
                row.solved_at = is_solved ? result.evaluations : 0;
            }
        };
        finished = run_engine(facts.aim, record_best, recorder);
        row.online = recorder.online();
        row.offline = recorder.offline();
    }
    return finished ? std::optional{std::move(row)} : std::nullopt;
}

}  // namespace antiphase::detail
