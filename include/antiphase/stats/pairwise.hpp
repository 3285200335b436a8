#pragma once

#include <antiphase/stats/rank_tests.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace antiphase::stats {

/// Applies Holm's correction to a family of p-values.
/// @param p The p-values. A NaN, from a test that does not apply, is kept and not counted.
/// @throws invalid_setting If a p-value is outside [0, 1].
inline std::vector<double> holm(std::vector<double> p) {
    std::vector<std::pair<double, std::size_t>> sorted;
    for (std::size_t i = 0; i < p.size(); ++i) {
        if (!detail::is_nan(p[i])) {
            sorted.emplace_back(detail::check_probability("a p-value", p[i]), i);
        }
    }
    std::ranges::sort(sorted);
    double running_max = 0;
    for (std::size_t k = 0; k < sorted.size(); ++k) {
        running_max =
            std::max(running_max, sorted[k].first * static_cast<double>(sorted.size() - k));
        p[sorted[k].second] = std::min(1.0, running_max);
    }
    return p;
}

/// The tests of the samples at indices `a` and `b`. Each kind of p-value is corrected over all the
/// pairs.
struct pair_comparison {
    std::size_t a;
    std::size_t b;
    test_result welch;
    test_result mann_whitney;
    double effect;  ///< Vargha and Delaney's A
    double welch_holm_p = undefined;
    double mann_whitney_holm_p = undefined;
};

/// Post-hoc tests for `anova` or `kruskal_wallis`, in the order 0-1, 0-2, ..., 1-2, ...
/// @param groups The samples.
/// @throws invalid_setting If there are more than 1000.
inline std::vector<pair_comparison> pairwise(const std::vector<sample>& groups) {
    count{groups.size()}.checked("the number of samples to compare in pairs", 0, 1000);
    std::vector<pair_comparison> pairs;
    std::vector<double> welch_p_values;
    std::vector<double> mann_whitney_p_values;
    for (std::size_t a = 0; a < groups.size(); ++a) {
        for (std::size_t b = a + 1; b < groups.size(); ++b) {
            const test_result rank_test = mann_whitney(groups[a], groups[b]);
            pairs.push_back({a, b, welch_t(groups[a], groups[b]), rank_test,
                             rank_test.statistic / (groups[a].n() * groups[b].n())});
            welch_p_values.push_back(pairs.back().welch.p);
            mann_whitney_p_values.push_back(rank_test.p);
        }
    }
    const std::vector<double> corrected[] = {holm(std::move(welch_p_values)),
                                             holm(std::move(mann_whitney_p_values))};
    for (auto [pair, welch_p, rank_p] : std::views::zip(pairs, corrected[0], corrected[1])) {
        pair.welch_holm_p = welch_p;
        pair.mann_whitney_holm_p = rank_p;
    }
    return pairs;
}

}  // namespace antiphase::stats
