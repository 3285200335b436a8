#pragma once

#include <concepts>
#include <cstddef>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

/// Executes a workload once, and returns the number of units that it processed.
using workload_function = std::function<std::size_t()>;

/// Returns nanoseconds of `clock` per unit, in the fastest of up to four repetitions.
double measure_ns_per_unit(const workload_function& workload, clockid_t clock = CLOCK_MONOTONIC);

/// Rows of times, with a column for each size. It is printed as Markdown while it is measured.
class table {
public:
    table(std::string title, std::vector<double> sizes);

    /// Sizes above `max_size` are skipped.
    void add_row(const std::string& name, const std::function<double(std::size_t)>& measure_at_size,
                 double max_size = 1e18);

    /// Only rows whose "title: name" matches this regular expression are measured.
    static inline std::string row_filter;

private:
    std::string title_;
    std::vector<double> sizes_;
    bool header_printed_ = false;
};

inline const std::vector<double> gene_counts{7, 65, 1000, 100'003, 1'000'003};
inline const std::vector<double> population_sizes{3, 101, 10'007, 100'003, 1'000'000};

void time_variation();
void time_populations();
void time_interfaces();
void time_methods();
void time_features();
void time_tools();
void time_galib();
void time_pagmo();
