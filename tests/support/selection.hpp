#pragma once

#include "support/distribution.hpp"
#include "support/testing.hpp"

#include <vector>

inline std::vector<ga::grade> make_grades(const std::vector<double>& fitness, ga::goal direction) {
    std::vector<ga::grade> grades;
    grades.reserve(fitness.size());
    for (const double value : fitness) {
        grades.push_back(ga::grade_of(value, direction));
    }
    return grades;
}

/// Returns how many times each individual is selected.
std::vector<double> count_selections(ga::selection_policy auto&& policy,
                                     const std::vector<double>& fitness,
                                     ga::goal direction = ga::goal::maximize,
                                     std::size_t selection_count = 200'000,
                                     std::uint64_t seed = 1) {
    const std::vector<ga::grade> grades = make_grades(fitness, direction);
    std::vector<ga::slot> selected(selection_count, UINT32_MAX);
    ga::rng random{seed};
    policy.select({grades, direction}, selected, random);
    std::vector<double> counts(fitness.size());
    for (const ga::slot parent : selected) {
        ++counts.at(parent);
    }
    return counts;
}
