#pragma once

#include <antiphase/experiment/results.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace antiphase::report {

/// The metric that a report shows: the distance from the optimum if that is known, and otherwise
/// the fitness or hypervolume.
class quality {
public:
    /// @param problem Must outlive this object.
    explicit quality(const problem_facts& problem) : problem_{&problem} {}

    /// Returns the metric's name, for a caption.
    const char* name() const {
        return problem_->optimum             ? "distance from the optimum"
               : problem_->reference.empty() ? "best fitness"
                                             : "hypervolume";
    }
    /// Returns the direction in which the metric improves.
    goal better() const { return problem_->optimum ? goal::minimize : problem_->aim; }

    /// Converts a fitness to the metric.
    /// @param fitness A fitness on this problem.
    double operator()(double fitness) const {
        if (!problem_->optimum) {
            return fitness;
        }
        const double distance =
            (fitness - *problem_->optimum) * (problem_->aim == goal::maximize ? -1 : 1);
        return std::abs(distance) <= 1e-14 * std::abs(*problem_->optimum)
                   ? 0
                   : distance;  // a rounding error counts as 0
    }

    /// Returns the metric of each run's `best`.
    /// @param cell_results The runs.
    std::vector<double> of(const cell& cell_results) const {
        std::vector<double> values = cell_results.bests();
        std::ranges::transform(values, values.begin(), *this);
        return values;
    }

private:
    const problem_facts* problem_;
};

}  // namespace antiphase::report
