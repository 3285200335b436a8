#pragma once

#include <antiphase/core/settings.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The exact effect of `cut_and_splice` on genome lengths.
namespace antiphase {

/// Counts of the pairs of cut points of two parents. A crossover is equal if the children have the
/// parents' lengths, inside if theirs lie strictly between, and otherwise outside.
struct splice_counts {
    std::int64_t crossovers;
    std::int64_t equal;
    std::int64_t inside;
    std::int64_t outside;
    std::int64_t shorter_children;  ///< out of `2 * crossovers` children
};

/// Counts the crossovers of two parents by outcome.
/// @param j The first parent's length.
/// @param k The second parent's length.
/// @param length The bound below which a child counts in `shorter_children`.
/// @throws invalid_setting If `j` or `k` is outside [1, 10^9], or if `length` is not finite.
inline splice_counts count_splices(count j, count k, double length) {
    const auto check_length = [](count n) {
        return static_cast<std::int64_t>(n.checked("a parent's length", 1, 1'000'000'000));
    };
    const auto [low, high] = std::minmax({check_length(j), check_length(k)});
    // A child is a head of 0 to j - 1 genes and a tail of 1 to k, so those up to a length fill a
    // corner of a rectangle.
    const auto count_triangle = [](std::int64_t side) {
        return side > 0 ? side * (side + 1) / 2 : 0;
    };
    const auto max_length =
        static_cast<std::int64_t>(std::clamp(std::ceil(detail::check_finite("length", length)) - 1,
                                             0.0, static_cast<double>(low + high)));
    const std::int64_t equal = low == high ? low : 2 * low;
    const std::int64_t inside = low * std::max<std::int64_t>(0, high - low - 1);
    return {low * high, equal, inside, low * high - equal - inside,
            2 * (count_triangle(max_length) - count_triangle(max_length - low) -
                 count_triangle(max_length - high))};
}

/// The probabilities of the outcomes that `splice_counts` defines.
struct splice_chances {
    double mean_length;  ///< of the parents, and so of the children
    double shorter;      ///< the probability that a child is shorter than that mean
    double equal;
    double inside;
    double outside;
};

/// A genome length and its relative frequency.
struct weighted_length {
    count length;
    double weight = 1;
};

/// Returns the probabilities of the outcomes when both parents are drawn independently. A pair of
/// parents is weighted by its probability, not by its number of cut points.
/// @param parents The distribution of lengths, with 1 to 20,000 entries.
/// @throws invalid_setting If a length is 0, a weight is negative, or the weights sum to 0.
inline splice_chances splice_chances_of(std::span<const weighted_length> parents) {
    count{parents.size()}.checked("the number of different lengths", 1, 20'000);
    double total_weight = 0;
    double weighted_length_sum = 0;
    for (const weighted_length& parent : parents) {
        total_weight += detail::check_non_negative("the weight of a length", parent.weight);
        weighted_length_sum +=
            parent.weight * static_cast<double>(parent.length.checked("a parent's length", 1));
    }
    splice_chances result{
        weighted_length_sum / detail::check_positive("the sum of the weights", total_weight), 0, 0,
        0, 0};
    // Prevents rounding from raising an integer mean above that integer.
    const double mean = result.mean_length * (1 - 1e-13);
    for (const weighted_length& a : parents) {
        for (const weighted_length& b : parents) {
            const splice_counts counts = count_splices(a.length, b.length, mean);
            const double cut_probability = a.weight / total_weight * b.weight / total_weight /
                                           static_cast<double>(counts.crossovers);
            result.shorter += cut_probability * static_cast<double>(counts.shorter_children) / 2;
            result.equal += cut_probability * static_cast<double>(counts.equal);
            result.inside += cut_probability * static_cast<double>(counts.inside);
            result.outside += cut_probability * static_cast<double>(counts.outside);
        }
    }
    return result;
}

/// Returns the uniform distribution of lengths from 1 to `n`.
/// @param n The maximum length.
/// @throws invalid_setting If `n` is outside [1, 20000].
inline std::vector<weighted_length> uniform_lengths(count n) {
    std::vector<weighted_length> lengths;
    for (std::size_t length = 1; length <= n.checked("the longest length", 1, 20'000); ++length) {
        lengths.push_back({length});
    }
    return lengths;
}

}  // namespace antiphase
