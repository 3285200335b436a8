#pragma once

#include <antiphase/stats/mean_tests.hpp>

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

// Tests that use only the order of values. Each chooses between the exact distribution and the
// normal approximation as SciPy does.
namespace antiphase {
namespace detail {

/// Mid-ranks, starting at 1: tied values get the mean of their ranks.
struct ranking {
    std::vector<double> ranks;
    double tie_correction = 0;  // the sum of t^3 - t over each group of t equal values

    explicit ranking(std::span<const double> values) : ranks(values.size()) {
        std::vector<std::pair<double, std::size_t>> order;
        order.reserve(values.size());
        for (const double value : values) {
            order.emplace_back(value, order.size());
        }
        std::ranges::sort(order);
        for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
            while (end < order.size() && order[end].first == order[first].first) {
                ++end;
            }
            for (std::size_t i = first; i < end; ++i) {
                ranks[order[i].second] = static_cast<double>(first + end + 1) / 2;
            }
            const auto t = static_cast<double>(end - first);
            tie_correction += t * t * t - t;
        }
    }

    double sum_ranks(std::size_t first, std::size_t size) const {
        return std::accumulate(&ranks[first], &ranks[first] + size, 0.0);
    }
};

inline double compute_normal_p(double distance, double variance) {
    return variance > 0 ? std::min(1.0, 2 * cdf(complement(boost::math::normal{},
                                                           distance / std::sqrt(variance))))
                        : 1;
}

/// P(U <= u) for samples of m and n values without ties. The counts of U are the coefficients of
/// the product of (1 - x^(n + i)) / (1 - x^i) for i up to m.
inline double compute_mann_whitney_cdf(std::size_t m, std::size_t n, std::size_t u) {
    std::vector<long double> counts(u + 1);
    counts[0] = 1;
    long double total = 1;
    for (std::size_t i = 1; i <= m; ++i) {
        for (std::size_t k = u; k >= n + i; --k) {
            counts[k] -= counts[k - n - i];
        }
        for (std::size_t k = i; k <= u; ++k) {
            counts[k] += counts[k - i];
        }
        total = total * static_cast<long double>(n + i) / static_cast<long double>(i);
    }
    return static_cast<double>(std::accumulate(counts.begin(), counts.end(), 0.0L) / total);
}

/// P(W <= limit), where W sums each of `ranks` independently with probability 1/2.
inline double compute_signed_rank_cdf(std::span<const double> ranks, double limit) {
    std::vector<double> probabilities(static_cast<std::size_t>(2 * limit) + 1);
    probabilities[0] = 1;
    for (const double rank : ranks) {
        const auto doubled_rank = static_cast<std::size_t>(2 * rank);
        for (std::size_t k = probabilities.size(); k-- > 0;) {
            probabilities[k] =
                (probabilities[k] + (k >= doubled_rank ? probabilities[k - doubled_rank] : 0)) / 2;
        }
    }
    return std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
}

}  // namespace detail

namespace stats {

/// The Mann-Whitney U test. The statistic is the U of `a`. The p-value is exact if there are no
/// ties and one sample has at most 8 values.
/// @param a The first sample.
/// @param b The second sample.
inline test_result mann_whitney(const sample& a, const sample& b) {
    std::vector pooled(a.values().begin(), a.values().end());
    pooled.append_range(b.values());
    const detail::ranking order{pooled};
    const double pair_count = a.n() * b.n();
    const double u = order.sum_ranks(0, a.size()) - a.n() * (a.n() + 1) / 2;
    const std::size_t smaller = std::min(a.size(), b.size());
    if (order.tie_correction == 0 && smaller <= 8) {
        const auto min_u = static_cast<std::size_t>(std::min(u, pair_count - u));
        return {u, std::min(1.0, 2 * detail::compute_mann_whitney_cdf(
                                         smaller, pooled.size() - smaller, min_u))};
    }
    const double n = a.n() + b.n();
    return {u, detail::compute_normal_p(
                   std::abs(u - pair_count / 2) - 0.5,
                   pair_count / 12 * (n + 1 - order.tie_correction / (n * (n - 1))))};
}

/// Returns Vargha and Delaney's A: P(a > b) + P(a = b) / 2.
/// @param a The first sample.
/// @param b The second sample.
inline double vargha_delaney(const sample& a, const sample& b) {
    return mann_whitney(a, b).statistic / (a.n() * b.n());
}

/// Wilcoxon's signed-rank test, with zero differences discarded. The statistic is the smaller rank
/// sum. The p-value is exact for up to 13 pairs, or up to 50 without ties or zero differences.
/// @param a The first value of each pair.
/// @param b The second value of each pair.
/// @throws invalid_setting If the sizes differ.
inline test_result wilcoxon(const sample& a, const sample& b) {
    const sample all_differences = differences(a, b);
    std::vector<double> nonzero_differences(all_differences.values().begin(),
                                            all_differences.values().end());
    std::erase(nonzero_differences, 0.0);
    const detail::ranking order{nonzero_differences |
                                std::views::transform([](double d) { return std::abs(d); }) |
                                std::ranges::to<std::vector>()};
    double positive_rank_sum = 0;
    for (const auto [difference, rank] : std::views::zip(nonzero_differences, order.ranks)) {
        positive_rank_sum += difference > 0 ? rank : 0;
    }
    const auto n = static_cast<double>(nonzero_differences.size());
    const double smaller = std::min(positive_rank_sum, n * (n + 1) / 2 - positive_rank_sum);
    if (all_differences.size() <=
        (order.tie_correction == 0 && nonzero_differences.size() == all_differences.size() ? 50U
                                                                                           : 13U)) {
        return {smaller, std::min(1.0, 2 * detail::compute_signed_rank_cdf(order.ranks, smaller))};
    }
    return {smaller,
            detail::compute_normal_p(n * (n + 1) / 4 - smaller,
                                     (n * (n + 1) * (2 * n + 1) - order.tie_correction / 2) / 24)};
}

/// Returns Spearman's correlation; NaN if either sample is constant.
/// @param a The first value of each pair.
/// @param b The second value of each pair.
/// @throws invalid_setting If the sizes differ.
inline double rank_correlation(const sample& a, const sample& b) {
    const sample x = detail::ranking{a.values()}.ranks;
    const sample y = detail::ranking{b.values()}.ranks;
    const long double squared_differences = differences(x, y).get_sum_of_squares();
    const long double spread = std::sqrt(x.get_sum_of_squares() * y.get_sum_of_squares());
    return spread > 0 ? static_cast<double>((x.get_sum_of_squares() + y.get_sum_of_squares() -
                                             squared_differences) /
                                            2 / spread)
                      : undefined;
}

/// The Kruskal-Wallis H test that no sample stochastically dominates another.
/// @param groups The samples.
/// @throws invalid_setting If there are fewer than two.
inline test_result kruskal_wallis(const std::vector<sample>& groups) {
    const auto df =
        static_cast<double>(count{groups.size()}.checked("the number of samples", 2) - 1);
    const auto pooled = groups | std::views::transform(&sample::values) | std::views::join |
                        std::ranges::to<std::vector>();
    const detail::ranking order{pooled};
    const auto n = static_cast<double>(pooled.size());
    double spread = 0;
    std::size_t first = 0;
    for (const sample& group : groups) {
        spread +=
            group.n() * std::pow(order.sum_ranks(first, group.size()) / group.n() - (n + 1) / 2, 2);
        first += group.size();
    }
    const double h =
        spread > 0 ? 12 * spread / (n * (n + 1)) / (1 - order.tie_correction / (n * n * n - n)) : 0;
    return {h, cdf(complement(boost::math::chi_squared{df}, h)), df};
}

}  // namespace stats
}  // namespace antiphase
