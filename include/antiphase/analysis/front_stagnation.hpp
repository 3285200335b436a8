#pragma once

#include <antiphase/analysis/indicators.hpp>
#include <antiphase/engine/engine.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace antiphase {

/// A rule for `stop_when` that ends a multi-objective run when its front no longer improves. The
/// improvement is the IGD+ of the old front against the new one, less that of the new against the
/// old, so it is about 0 when points only move along the front. Until a genome is feasible, it is
/// the relative decrease of the violation.
class front_stagnation {
public:
    /// @param generations the interval between the fronts that are compared
    /// @param tolerance the least improvement that continues the run, as a fraction of the range of
    /// the objectives
    /// @throws invalid_setting unless `generations` is at least 1 and `tolerance` is above 0
    explicit front_stagnation(count generations = 50, double tolerance = 1e-4)
        : interval_{generations.checked("generations", 1)},
          tolerance_{detail::check_positive("tolerance", tolerance)} {}

    template <recipe Recipe>
    bool operator()(const engine<Recipe, goals>& run) {
        if (previous_ && run.generation() < previous_->generation) {
            previous_.reset();  // this is another run
        }
        if (run.best_grade() == failed_grade ||
            (previous_ && run.generation() - previous_->generation < interval_)) {
            return false;
        }
        const auto result = run.result();
        const snapshot current{
            detail::convert_to_costs(points_of(result), goals{std::span{result.directions}}),
            result.violation, run.generation()};
        const std::optional<snapshot> old = std::exchange(previous_, current);
        return old && !has_improved(*old, current);
    }

private:
    struct snapshot {
        detail::point_table costs;
        double violation;
        std::uint64_t generation;
    };

    bool has_improved(const snapshot& old, const snapshot& current) const {
        if (old.violation > 0) {
            return current.violation < (1 - detail::strict_double{tolerance_}) * old.violation;
        }
        const detail::objective_scale scale = detail::find_bounds(current.costs);
        detail::point_table old_points;
        detail::point_table new_points;
        scale.normalize_all(old.costs, old_points);
        scale.normalize_all(current.costs, new_points);
        return detail::compute_igd_plus(old_points, new_points) -
                   detail::compute_igd_plus(new_points, old_points) >=
               tolerance_;
    }

    std::uint64_t interval_;
    double tolerance_;
    std::optional<snapshot> previous_;
};

}  // namespace antiphase
