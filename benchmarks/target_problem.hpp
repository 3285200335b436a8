#pragma once

#include <antiphase/spaces/bits.hpp>
#include <antiphase/spaces/box.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>

/// A function to minimise down to `target`, given as either `real_function` or `bit_function`.
struct target_problem {
    std::string name;
    std::size_t variable_count;
    antiphase::interval bounds;
    double target;
    std::function<double(std::span<const double>)> real_function;
    std::function<double(antiphase::bit_view)> bit_function;

    std::uint64_t get_budget() const { return real_function ? 300'000 : 1'000'000; }
};

inline constexpr std::uint64_t unsolved = UINT64_MAX;

/// Returns the number of evaluations that pagmo's `sga` or `sade`, with a population of 100, needs
/// to reach the target, or `unsolved`.
std::uint64_t count_pagmo_evaluations(const target_problem& problem, bool use_sade, unsigned seed);
