#pragma once

#include <antiphase/experiment/results.hpp>
#include <antiphase/stats/pairwise.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace antiphase {

/// The statistical comparison of the cells of one problem.
struct verdict {
    std::size_t leader = 0;  ///< the index of the cell with the best mean rank
    /// For each cell, the corrected p-value of its difference from the leader, and the probability
    /// that a run of the leader is better than a run of that cell. Both are NaN for the leader.
    std::vector<double> p;
    std::vector<double> effect;
    std::vector<std::size_t> tied_indices;  ///< the other cells that are not significantly worse
    std::string sentence;                   ///< the conclusion in English

    /// Whether the leader is significantly better than every other cell.
    bool has_winner() const { return p.size() > 1 && tied_indices.empty(); }
};

namespace detail {

/// For each cell, a linear function of the mid-ranks of its runs among all runs on the problem;
/// lower is better. Runs that reached the target rank first, in order of `solved_at`.
inline std::vector<stats::sample> compute_rank_scores(const problem_results& problem) {
    using rank_key = std::pair<std::uint64_t, grade>;
    const auto get_rank_key = [&](const run_row& run) {
        return run.solved_at > 0 ? rank_key{run.solved_at, 0}
                                 : rank_key{UINT64_MAX, grade_of(run.best, problem.problem.aim)};
    };
    auto sorted_keys = problem.cells | std::views::transform(&cell::runs) | std::views::join |
                       std::views::transform(get_rank_key) | std::ranges::to<std::vector>();
    std::ranges::sort(sorted_keys);
    const auto get_rank_score = [&](const run_row& run) {
        const auto ties = std::ranges::equal_range(sorted_keys, get_rank_key(run));
        return (ties.begin() - sorted_keys.begin()) + (ties.end() - sorted_keys.begin());
    };
    std::vector<stats::sample> rank_scores;
    rank_scores.reserve(problem.cells.size());
    for (const cell& cell_results : problem.cells) {
        rank_scores.emplace_back(cell_results.runs | std::views::transform(get_rank_score));
    }
    return rank_scores;
}

inline std::string format_verdict(const problem_results& problem, const verdict& result) {
    const std::string& leader = problem.cells[result.leader].configuration.name;
    if (problem.cells.size() == 1) {
        return format_text("On {}, only {} was run, so there is nothing to compare.", problem.title,
                           leader);
    }
    if (result.has_winner()) {
        double max_p = 0;
        for (const double p : result.p) {
            max_p = is_nan(p) ? max_p : std::max(max_p, p);
        }
        return format_text(
            "On {}, {} is significantly better than {} (corrected p {}).", problem.title, leader,
            problem.cells.size() == 2 ? problem.cells[1 - result.leader].configuration.name
                                      : "all the others",
            max_p < 0.001 ? "< 0.001" : format_text("= {:.2g}", max_p));
    }
    if (result.tied_indices.size() + 1 == problem.cells.size()) {
        return format_text(
            "On {}, there is no winner: {} leads, but is not significantly better than any other.",
            problem.title, leader);
    }
    return format_text(
        "On {}, there is no winner: {} leads, but is not significantly better than {}.",
        problem.title, leader,
        result.tied_indices.size() == 1
            ? problem.cells[result.tied_indices[0]].configuration.name
            : format_text("{} of the other {}", result.tied_indices.size(),
                          problem.cells.size() - 1));
}

}  // namespace detail

/// Compares the cells by Mann-Whitney tests. Holm's correction covers all pairs, because the leader
/// is selected from the same runs. Above 100 cells Bonferroni's is used, which is slightly more
/// conservative and needs only the leader's pairs.
/// @param problem The cells to compare.
/// @param alpha The significance level.
/// @throws invalid_setting If `alpha` is outside [0, 1], or if there is no cell or an empty one.
inline verdict judge(const problem_results& problem, double alpha = 0.05) {
    detail::check_probability("alpha", alpha);
    const std::vector<stats::sample> rank_scores = detail::compute_rank_scores(problem);
    const std::size_t cell_count = count{rank_scores.size()}.checked("the number of cells", 1);
    verdict result{
        static_cast<std::size_t>(std::ranges::min_element(rank_scores, {}, &stats::sample::mean) -
                                 rank_scores.begin()),
        std::vector(cell_count, stats::undefined),
        std::vector(cell_count, stats::undefined),
        {},
        {}};
    for (const stats::pair_comparison& pair :
         stats::pairwise(cell_count <= 100 ? rank_scores : std::vector<stats::sample>{})) {
        if (pair.a == result.leader || pair.b == result.leader) {
            result.p[pair.a + pair.b - result.leader] = pair.mann_whitney_holm_p;
        }
    }
    for (std::size_t cell_index = 0; cell_index < cell_count; ++cell_index) {
        if (cell_index == result.leader) {
            continue;
        }
        const stats::test_result test =
            stats::mann_whitney(rank_scores[cell_index], rank_scores[result.leader]);
        result.effect[cell_index] =
            test.statistic / (rank_scores[cell_index].n() * rank_scores[result.leader].n());
        if (cell_count > 100) {
            result.p[cell_index] =
                std::min(1.0, test.p * static_cast<double>(cell_count * (cell_count - 1)) / 2);
        }
        if (result.p[cell_index] >= alpha || result.effect[cell_index] <= 0.5) {
            result.tied_indices.push_back(cell_index);
        }
    }
    result.sentence = detail::format_verdict(problem, result);
    return result;
}

}  // namespace antiphase
