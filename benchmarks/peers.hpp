#pragma once

#include "workloads.hpp"

#include <algorithm>
#include <concepts>

void register_galib_benchmarks();
void register_pagmo_benchmarks();

/// Returns the reduced generation count for GAlib and pagmo, which are slower.
inline int get_peer_generations(int generations) { return std::max(2, generations / 200); }

/// Returns the fitness in `workload` of a genome whose bit i is `bit(i)`.
template <std::predicate<int> Bit>
double evaluate_bit_workload(const bit_workload& workload, Bit bit) {
    double sum = 0;
    if (workload.variable_count == 0) {
        int one_count = 0;
        for (int i = 0; i < workload.length; ++i) {
            one_count += bit(i) ? 1 : 0;
        }
        return one_count;
    }
    for (int variable = 0; variable < workload.variable_count; ++variable) {
        int number = 0;
        for (int i = 0; i < 20; ++i) {
            number |= (bit(20 * variable + i) ? 1 : 0) << i;
        }
        sum += compute_rastrigin_term(-5.12 + number * (10.24 / 0xFFFFF));
    }
    return sum;
}
