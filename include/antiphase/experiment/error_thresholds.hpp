#pragma once

#include <antiphase/analysis/consensus.hpp>
#include <antiphase/experiment/runner.hpp>
#include <antiphase/stats/sample.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

namespace antiphase {

/// A consensus sequence is stable at rates up to `lower`, and returns every second generation at
/// rates from `upper` on. A threshold is `std::nullopt` if none exists or the scan was stopped.
struct error_thresholds {
    std::optional<double> lower;
    std::optional<double> upper;
};

/// Scans the mutation rate in from each end, in steps of 0.016 and then of 0.002. A threshold is
/// the last rate before the median run conserves no locus through the second half of its
/// generations.
/// @param problem A problem on bit strings, without a target.
/// @param recipe `recipe(space, p_m)` returns the GA.
/// @param options The number of runs per rate, and at least 40 `generations`.
/// @throws invalid_setting If `generations` is missing, or if `evaluations` or a target is set.
template <search_space Space, std::copy_constructible F,
          std::invocable<const Space&, double> Recipe>
    requires std::derived_from<genotype_t<Space>, bits>
error_thresholds find_error_thresholds(const test_problem<Space, F>& problem, const Recipe& recipe,
                                       const experiment_options& options = {.generations = 2000}) {
    if (!options.generations || options.evaluations || problem.facts().target) {
        detail::throw_error(
            "error thresholds need runs of equal length: set options.generations, and neither "
            "options.evaluations nor a target");
    }
    const std::uint64_t generations = options.generations->checked("generations", 40);
    const auto probed_problem = problem.measuring(consensus{generations / 2, generations});
    bool stopped = false;
    const auto conserves_consensus = [&](double p_m) {
        const experiment_results results =
            experiment{options}.add(probed_problem, grid{recipe, axis{"p_m", {p_m}}}).run();
        stopped |= !results.complete;
        return !stopped && stats::sample{results.problems[0].cells[0].measured(0)}.median() > 0;
    };
    const auto scan_rates = [&](int start_index, int direction) -> std::optional<double> {
        const auto get_rate = [&](int step_count) {
            return (start_index + direction * step_count) / 500.0;
        };
        int step_count = 0;
        for (const int stride : {8, 1}) {
            while (step_count + stride <= 250 &&
                   conserves_consensus(get_rate(step_count + stride))) {
                step_count += stride;
            }
        }
        return stopped || step_count == 250 ||
                       (step_count == 0 && !conserves_consensus(get_rate(0)))
                   ? std::nullopt
                   : std::optional{get_rate(step_count)};
    };
    return {scan_rates(0, 1), scan_rates(500, -1)};
}

}  // namespace antiphase
