#pragma once

#include <antiphase/engine/engine.hpp>
#include <antiphase/engine/trial.hpp>
#include <antiphase/spaces/named_columns.hpp>

#include <algorithm>
#include <concepts>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

template <class T>
concept objective_value = std::same_as<T, double> || std::same_as<T, std::vector<double>>;

}  // namespace detail

/// An observer that keeps every trial in memory, and in a checkpoint. If the run is resumed or
/// continued, so are the identifiers and the elapsed time.
class trial_table {
public:
    /// Returns the trials in the order of completion.
    const std::vector<trial>& get_trials() const { return trials_; }

    /// Returns the declaration of each value in `trial::parameters`.
    const std::vector<parameter>& get_parameters() const { return parameters_; }

    /// Returns, for `with_observations`, the trials that have a value and lie in `space`.
    /// Parameters are matched by name and options by label, so bounds, options and order may
    /// differ.
    /// @tparam Value `double`, or `std::vector<double>` for several objectives
    /// @throws invalid_setting if the trials have other parameters or several objectives for one
    template <detail::objective_value Value = double>
    auto get_observations(const parameters& space) const {
        std::vector<std::pair<parameter_set, constrained<Value>>> observations;
        if (trials_.empty()) {
            return observations;
        }
        count{parameters_.size()}.checked("the number of parameters of the trials",
                                          space.schema().size(), space.schema().size());
        parameter_list<> source;
        for (const parameter& declaration : parameters_) {
            space.schema().find(declaration.name);
            source.add(declaration);
        }
        for (const trial& row : trials_) {
            if (row.status != trial_status::failed) {
                const constrained<Value> outcome = make_outcome<Value>(row);
                try {
                    observations.emplace_back(space.own({&source, row.parameters}), outcome);
                } catch (const invalid_setting&) {
                    continue;  // it is outside `space`
                }
            }
        }
        return observations;
    }

    /// Returns the goal of a run with one objective.
    goal get_direction() const { return direction_; }

    template <recipe Recipe, direction_type Direction>
    void begin(const engine<Recipe, Direction>& run) {
        direction_ = run.direction();
        parameters_ = detail::get_columns(run.space());
        if (std::ranges::any_of(trials_, [&](const trial& stored) {
                return stored.parameters.size() != parameters_.size();
            })) {
            detail::throw_error("the trial_table has trials of another space; pass a new table");
        }
        elapsed_offset_ = trials_.empty() ? 0 : trials_.back().elapsed;
    }

    void record_trial(trial finished) {
        finished.id = std::max(finished.id, trials_.empty() ? 0 : trials_.back().id + 1);
        finished.elapsed += elapsed_offset_;
        trials_.push_back(std::move(finished));
    }

    void operator()(const auto& /*run*/) const {}
    void serialize(serializer auto& archive) { archive(trials_); }

private:
    template <detail::objective_value Value>
    static constrained<Value> make_outcome(const trial& row) {
        constrained<Value> outcome;
        if constexpr (std::same_as<Value, double>) {
            count{row.objectives.size()}.checked("the number of objectives of a trial", 1, 1);
            outcome.value = row.objectives[0];
        } else {
            outcome.value = row.objectives;
        }
        for (const double excess : row.constraints) {
            outcome.at_most(excess, 0);
        }
        outcome.violation = row.violation;
        return outcome;
    }

    std::vector<trial> trials_;
    std::vector<parameter> parameters_;
    goal direction_ = goal::minimize;
    double elapsed_offset_ = 0;
};

}  // namespace antiphase
