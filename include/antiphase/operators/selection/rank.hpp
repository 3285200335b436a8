#pragma once

#include <antiphase/core/ranking.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/selection/cutoff_tree.hpp>
#include <antiphase/operators/selection/selection.hpp>
#include <antiphase/operators/selection/weighted_sampler.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// Selections that depend only on the order of fitness values. Tied individuals have equal
// probability.
namespace antiphase {

/// Linear ranking selection (Baker, 1985).
class rank {
public:
    /// @param pressure the expected selection count of the best individual per generation; that of
    ///     the worst is `2 - pressure`
    /// @throws invalid_setting if `pressure` is not in [1, 2]
    explicit rank(double pressure = 2)
        : p_win_{detail::check_range("rank pressure", pressure, 1, 2) / 2} {}

    // A binary tournament without replacement, which the better individual wins with probability
    // pressure / 2, has exactly this distribution and requires no sort.
    void select(const scores& population, std::span<slot> selected, rng& random) const {
        rng local_random = random.split();
        for (slot& parent : selected) {
            const auto [a, b] = local_random.two_distinct_below(population.size());
            const bool better_wins = local_random.chance(p_win_);
            parent = static_cast<slot>(
                detail::select_branchless(population.better(b, a) == better_wins, b, a));
        }
    }

    void serialize(serializer auto& archive) { archive.setting("rank pressure", 2 * p_win_); }

private:
    double p_win_;
};

/// Exponential ranking selection (Blickle and Thiele, 1996): rank r has weight `ratio^r`, where the
/// best has rank 0.
class exponential_rank {
public:
    /// @param ratio the ratio of the probabilities of consecutive ranks
    /// @throws invalid_setting if `ratio` is not in [0, 1]
    explicit exponential_rank(double ratio = 0.95)
        : ratio_{detail::check_probability("rank ratio", ratio)} {}

    void reserve(std::size_t population_size) {
        order_.ensure_capacity(population_size);
        sampler_.reserve(population_size);
    }

    template <bit_source Source>
    void select(const scores& population, std::span<slot> selected, basic_rng<Source>& random) {
        reserve(population.size());
        const std::span<slot> order{order_.data(), population.size()};
        detail::rank_best(population, order);

        // The sampler is indexed by rank, and requests the weights in ascending order of rank.
        double rank_weight = 1;
        double mean_weight = 0;
        std::size_t tie_end = 0;
        sampler_.build(order.size(), 1, [&](std::size_t i) {
            if (i == tie_end) {
                double sum = 0;
                for (; tie_end < order.size() && !population.better(order[i], order[tie_end]);
                     ++tie_end) {
                    sum = detail::rounded(sum + rank_weight);
                    // Smaller weights are 0 in fixed point, and subnormal arithmetic is slow.
                    rank_weight = rank_weight < 1e-30 ? 0 : detail::rounded(rank_weight * ratio_);
                }
                mean_weight = sum / static_cast<double>(tie_end - i);
            }
            return mean_weight;
        });
        rng local_random = random.split();
        sampler_.sample_independent(selected, local_random);
        for (slot& index : selected) {
            index = order[index];
        }
    }

    void serialize(serializer auto& archive) { archive.setting("rank ratio", ratio_); }

private:
    double ratio_;
    detail::buffer<slot> order_;
    detail::weighted_sampler sampler_;
};

/// Truncation selection (Muehlenbein and Schlierkamp-Voosen, 1993): uniform draws from the best
/// individuals.
class truncation {
public:
    /// @param fraction the fraction of the population that is eligible, rounded to at least one
    ///     individual
    /// @throws invalid_setting if `fraction` is not in [0, 1]
    explicit truncation(double fraction = 0.5)
        : fraction_{detail::check_probability("truncation fraction", fraction)} {}

    void reserve(std::size_t population_size) {
        grades_.ensure_capacity(population_size);
        tree_.reserve(population_size);
        sampler_.reserve(population_size);
    }

    template <bit_source Source>
    void select(const scores& population, std::span<slot> selected, basic_rng<Source>& random) {
        rng local_random = random.split();
        const std::span<const grade> grades = population.grades();
        const std::ptrdiff_t eligible_count = std::max<std::ptrdiff_t>(
            1, std::llround(detail::rounded(fraction_ * static_cast<double>(grades.size()))));
        reserve(grades.size());
        if (detail::is_incremental_step(population, selected.size())) {
            return sample_tree(population, eligible_count, selected, local_random);
        }
        const detail::grade_cutoff cutoff = find_cutoff(grades, eligible_count);
        const auto [tie_weight, max_weight] =
            compute_weights(eligible_count, cutoff.tie_count,
                            std::count(grades.begin(), grades.end(), cutoff.value));
        const double weights[] = {0, tie_weight, 1};
        sampler_.build(grades.size(), max_weight, [&](std::size_t i) {
            return weights[int{grades[i] <= cutoff.value} + int{grades[i] < cutoff.value}];
        });
        sampler_.sample_independent(selected, local_random);
    }

    void serialize(serializer auto& archive) { archive.setting("truncation fraction", fraction_); }

private:
    /// Returns the weight of an individual with the cutoff grade, and the maximum weight. A better
    /// individual has weight 1, and all `tied_count` share the weight of those that are eligible.
    static std::pair<double, double> compute_weights(std::ptrdiff_t eligible_count,
                                                     std::ptrdiff_t eligible_tied_count,
                                                     std::ptrdiff_t tied_count) {
        const double tie_weight = detail::rounded(static_cast<double>(eligible_tied_count) /
                                                  static_cast<double>(tied_count));
        return {tie_weight, eligible_tied_count == eligible_count ? tie_weight : 1};
    }

    detail::grade_cutoff find_cutoff(std::span<const grade> grades, std::ptrdiff_t eligible_count) {
        std::copy(grades.begin(), grades.end(), grades_.begin());
        return detail::find_cutoff({grades_.data(), grades.size()},
                                   static_cast<std::size_t>(eligible_count));
    }

    /// Selects the same individuals as `sampler_` would, in O(log N) each.
    void sample_tree(const scores& population, std::ptrdiff_t eligible_count,
                     std::span<slot> selected, rng& random) {
        tree_.update(population, static_cast<std::size_t>(eligible_count),
                     [&] { return find_cutoff(population.grades(), eligible_count).value; });
        const std::uint64_t better_count = tree_.get_summary().better_count;
        const std::uint64_t tied_count = tree_.get_summary().tied_count;
        const auto [tie_weight, max_weight] = compute_weights(
            eligible_count, eligible_count - static_cast<std::ptrdiff_t>(better_count),
            static_cast<std::ptrdiff_t>(tied_count));
        const detail::weight_quantizer quantize{population.size(), max_weight};
        const std::uint64_t better_weight = quantize(max_weight);
        const std::uint64_t tied_weight = quantize(tie_weight);
        const std::uint64_t total = better_count * better_weight + tied_count * tied_weight;
        rng local_random = random.split();
        for (slot& index : selected) {
            index = tree_.find_index(local_random.below(total), better_weight, tied_weight);
        }
    }

    double fraction_;
    detail::buffer<grade> grades_;
    detail::cutoff_tree tree_;
    detail::weighted_sampler sampler_;
};

}  // namespace antiphase
