#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <vector>

// The workloads, shared by the benchmarks of antiphase, GAlib and pagmo. All have one elite.

enum class crossover_kind { one_point, two_point, uniform };

struct bit_workload {
    const char* name;
    int length;
    int variable_count;  ///< Rastrigin of this many 20-bit variables, or 0 for OneMax
    int population;
    int generations;
    bool roulette;  ///< binary tournaments if false
    crossover_kind crossover;
    double p_cx;
    double p_m;
};

inline constexpr std::array<bit_workload, 7> bit_workloads{{
    {"W1", 1024, 0, 1000, 2000, false, crossover_kind::two_point, 0.8, 1. / 1024},
    {"W2", 1024, 0, 1000, 2000, false, crossover_kind::two_point, 0.8, 0.95},
    {"W2b", 1024, 0, 1000, 2000, false, crossover_kind::uniform, 0.8, 0.5},
    {"W3", 40, 2, 100, 10'000, true, crossover_kind::one_point, 0.2, 0.01},
    {"W3b", 40, 2, 100, 10'000, true, crossover_kind::one_point, 0.2, 0.95},
    {"W4", 600, 30, 200, 2000, false, crossover_kind::two_point, 0.8, 1. / 600},
    {"W7", 64, 0, 100'000, 30, true, crossover_kind::two_point, 0.8, 1. / 64},
}};

// W5: Rastrigin of 100 reals, with SBX 15 and polynomial mutation 20 at 0.01.
// W6: a tour of 200 random cities, with order crossover and inversion at 0.3.
// Both have a population of 200, tournaments of two and p_cx 0.8.
inline constexpr int w5_variable_count = 100;
inline constexpr int w6_city_count = 200;

/// Returns the row-major distance matrix of random points in the unit square.
inline std::vector<double> generate_distances(std::size_t city_count) {
    std::mt19937_64 random{1};
    std::uniform_real_distribution<double> unit;
    std::vector<std::array<double, 2>> points(city_count);
    for (auto& point : points) {
        point = {unit(random), unit(random)};
    }
    std::vector<double> distances;
    for (const auto& a : points) {
        for (const auto& b : points) {
            distances.push_back(std::hypot(a[0] - b[0], a[1] - b[1]));
        }
    }
    return distances;
}

inline double compute_rastrigin_term(double x) {
    return 10 + x * x - 10 * std::cos(2 * std::numbers::pi * x);
}
