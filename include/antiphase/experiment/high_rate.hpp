#pragma once

#include <antiphase/experiment/runner.hpp>
#include <antiphase/experiment/verdict.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>

namespace antiphase {

/// The result of `try_high_rate`.
struct high_rate_answer {
    bool recommended;      ///< whether 0.95 is significantly better than all three other rates
    std::string sentence;  ///< the conclusion in English
    experiment_results results;  ///< its cells are the low rate, 0.05, 0.5 and 0.95, in that order
};

namespace detail {

inline high_rate_answer assess_high_rate(experiment_results results) {
    if (!results.complete) {
        return {false, "There is no answer, since the experiment was stopped.", std::move(results)};
    }
    const problem_results& problem = results.problems[0];
    const auto pairs = stats::pairwise(compute_rank_scores(problem));
    constexpr std::size_t high_rate_index = 3;
    // Returns 1 if the cell is significantly worse than the high rate, -1 if better, and otherwise
    // 0.
    const auto compare_with_high_rate = [&](std::size_t cell_index) {
        const auto& pair = *std::ranges::find_if(pairs, [&](const auto& candidate) {
            return candidate.a == cell_index && candidate.b == high_rate_index;
        });
        return pair.mann_whitney_holm_p >= 0.05 ? 0 : pair.effect > 0.5 ? 1 : -1;
    };
    const int low = compare_with_high_rate(0);
    const int same_p_em = compare_with_high_rate(1);
    const int random_search = compare_with_high_rate(2);
    const char* const reason =
        low < 0         ? "No: the low rate is significantly better than 0.95"
        : same_p_em < 0 ? "No: 0.05, which changes as many bits over two generations, is "
                          "significantly better than 0.95"
        : random_search <= 0
            ? "No: 0.95 is not significantly better than 0.5, which is random search"
        : low == 0       ? "No: 0.95 is not significantly better than the low rate"
        : same_p_em == 0 ? "Not for its own sake: 0.95 beats the low rate, but not 0.05, which "
                           "changes as many bits over two generations"
                         : "Yes: 0.95 is significantly better than the low rate, than 0.05 and "
                           "than random search";
    return {low + same_p_em + random_search == 3,
            format_text("{}, on {}.{}", reason, problem.title,
                        results.stored ? " " + results.describe_reuse() : ""),
            std::move(results)};
}

}  // namespace detail

/// Tests whether a high mutation rate suits a problem. Compares a low rate (1 / n, at most 0.01),
/// 0.95, the control 0.05 that has the same p_em, and 0.5, which is random search.
/// @param problem A problem on bit strings.
/// @param options The number of runs and their budget.
/// @param base `base(space)` returns the GA whose mutation is replaced.
/// @throws invalid_setting If `options` or the recipe is invalid.
template <search_space Space, std::copy_constructible F, std::invocable<const Space&> Base>
    requires std::derived_from<genotype_t<Space>, bits>
high_rate_answer try_high_rate(const test_problem<Space, F>& problem,
                               const experiment_options& options, const Base& base) {
    const double low = std::min(0.01, 1 / static_cast<double>(genes_of(problem.space()).size()));
    const grid rates{
        [&](const Space& space, double p_m) { return base(space).mutation(bit_flip{p_m}); },
        axis{"p_m", {low, 0.05, 0.5, 0.95}}};
    return detail::assess_high_rate(experiment{options}.add(problem, rates).run());
}

/// As above, in a GA where high rates are known to work: 30 individuals with 6 elites, binary
/// tournaments, and one-point crossover with probability 0.2.
/// @param problem A problem on bit strings.
/// @param options The number of runs and their budget.
/// @throws invalid_setting If `options` is invalid.
template <search_space Space, std::copy_constructible F>
high_rate_answer try_high_rate(const test_problem<Space, F>& problem,
                               const experiment_options& options = {.evaluations = 24'000}) {
    return try_high_rate(problem, options, [](const Space& space) {
        return simple_ga(space).population(30).elites(6).crossover(one_point{}, 0.2);
    });
}

}  // namespace antiphase
