#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/floating.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace antiphase {

/// The best and the worst finite fitness of a population. Both are NaN if no value is finite.
struct fitness_range {
    goal direction;
    double best;
    double worst;
};

/// Summary statistics of the finite fitness values of a population; NaN if no value is finite.
struct statistics : fitness_range {
    std::size_t counted;  ///< the number of finite values
    double mean;
    double sd;  ///< the population standard deviation, with divisor `counted`
};

/// Returns the range of the finite fitness values.
/// @param population the individuals to scan
inline fitness_range range_of(const scores& population) {
    grade best = failed_grade;
    grade worst = -failed_grade;
    for (const grade grade_value : population.grades()) {
        if (detail::is_finite_grade(grade_value)) [[likely]] {
            best = std::min(best, grade_value);
            worst = std::max(worst, grade_value);
        }
    }
    const goal direction = population.direction();
    return {direction, fitness_of(best, direction), fitness_of(worst, direction)};
}

/// Returns the range, mean and standard deviation of the finite fitness values.
/// @param population the individuals to summarise
inline statistics summarize(const scores& population) {
    using detail::rounded;
    const fitness_range range = range_of(population);
    if (detail::is_nan(range.best)) {
        return {range, 0, range.best, range.best};
    }
    // Centring and scaling prevent overflow, and give sd = 0 exactly for equal values.
    const double midpoint = rounded(range.best / 2) + rounded(range.worst / 2);
    const double scale = std::max(std::abs(range.best - midpoint), 0x1p-1022);
    const double inverse_scale = rounded(1 / scale);
    const auto normalize_fitness = [&](std::size_t i) {
        return rounded(rounded(population.fitness(i) - midpoint) * inverse_scale);
    };

    std::size_t finite_count = 0;
    double sum = 0;
    for (std::size_t i = 0; i < population.size(); ++i) {
        if (detail::is_finite_grade(population.grades()[i])) {
            ++finite_count;
            sum = rounded(sum + normalize_fitness(i));
        }
    }
    const double mean = rounded(sum / static_cast<double>(finite_count));
    double sum_of_squares = 0;
    for (std::size_t i = 0; i < population.size(); ++i) {
        if (detail::is_finite_grade(population.grades()[i])) {
            const double deviation = normalize_fitness(i) - mean;
            sum_of_squares = rounded(sum_of_squares + rounded(deviation * deviation));
        }
    }
    return {range, finite_count, midpoint + rounded(mean * scale),
            rounded(std::sqrt(sum_of_squares / static_cast<double>(finite_count)) * scale)};
}

}  // namespace antiphase
