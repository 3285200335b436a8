#pragma once

#include "support/distribution.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <vector>

using item_sequence = std::vector<std::uint32_t>;

inline item_sequence make_identity_permutation(std::size_t item_count) {
    item_sequence permutation(item_count);
    std::iota(permutation.begin(), permutation.end(), 0U);
    return permutation;
}

inline std::vector<item_sequence> enumerate_permutations(std::size_t item_count) {
    std::vector<item_sequence> permutations;
    item_sequence permutation = make_identity_permutation(item_count);
    do {
        permutations.push_back(permutation);
    } while (std::next_permutation(permutation.begin(), permutation.end()));
    return permutations;
}

/// Maps sequences to their counts or probabilities.
using sequence_histogram = std::map<item_sequence, double>;

/// `compute_chi_square_z` of two histograms. A sequence that `expected` lacks has probability 0.
inline double compute_histogram_z(sequence_histogram observed, sequence_histogram expected) {
    for (const auto& outcome : observed) {
        expected.try_emplace(outcome.first, 0);
    }
    std::vector<double> counts;
    std::vector<double> probabilities;
    for (const auto& [outcome, probability] : expected) {
        counts.push_back(observed[outcome]);
        probabilities.push_back(probability);
    }
    return compute_chi_square_z(counts, probabilities);
}
