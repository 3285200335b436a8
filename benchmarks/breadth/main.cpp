// Times each component of the library, and its equivalents in GAlib and pagmo, at many sizes.
#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <regex>

double measure_ns_per_unit(const workload_function& workload, clockid_t clock) {
    const auto read_clock = [clock] {
        std::timespec now{};
        clock_gettime(clock, &now);
        return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
    };
    double min_time = 1e300;
    double total_time = 0;
    for (std::size_t call_count = 1, repetitions = 0; repetitions < 4 && total_time < 3e8;) {
        const std::chrono::nanoseconds start = read_clock();
        std::size_t unit_count = 0;
        for (std::size_t i = 0; i < call_count; ++i) {
            unit_count += workload();
        }
        const double time = std::chrono::duration<double, std::nano>{read_clock() - start}.count();
        total_time += time;
        if (time < 3e6) {
            call_count *= 2;
        } else {
            min_time = std::min(min_time, time / static_cast<double>(unit_count));
            ++repetitions;
        }
    }
    return min_time;
}

table::table(std::string title, std::vector<double> sizes)
    : title_{std::move(title)}, sizes_{std::move(sizes)} {}

void table::add_row(const std::string& name,
                    const std::function<double(std::size_t)>& measure_at_size, double max_size) {
    if (!std::regex_search(title_ + ": " + name, std::regex{row_filter})) {
        return;
    }
    if (!std::exchange(header_printed_, true)) {
        fmt::print("\n| {:44} |", title_);
        std::string separator = "| --- |";
        for (const double size : sizes_) {
            fmt::print(" {:11} |", size);
            separator += " ---: |";
        }
        fmt::print("\n{}\n", separator);
    }
    fmt::print("| {:44} |", name);
    for (const double size : sizes_) {
        if (size > max_size) {
            fmt::print(" {:11} |", "");
            continue;
        }
        const double time = measure_at_size(static_cast<std::size_t>(size));
        fmt::print(" {:11.{}f} |", time, time < 100 ? 1 : 0);
        std::fflush(stdout);
    }
    fmt::print("\n");
}

int main(int argc, char** argv) {
    table::row_filter = argc > 1 ? argv[1] : "";
    time_variation();
    time_populations();
    time_interfaces();
    time_methods();
    time_features();
    time_tools();
    time_galib();
    time_pagmo();
}
