#pragma once

#include <string_view>

// Tables 3.1 and 3.2 of N. E. Croitoru, High probability mutation in Genetic Algorithms,
// dissertation summary, Alexandru Ioan Cuza University of Iasi, 2016.
namespace lab {

struct published_cell {
    std::string_view problem;
    double p_m;
    const char* median_mean_sd;
};

inline constexpr published_cell published_cells[] = {
    {"De Jong 1", 0.0005, "6.51e-5 / 0.00010 / 0.00012"},
    {"De Jong 1", 0.001, "6.81e-5 / 0.00010 / 0.00012"},
    {"De Jong 1", 0.01, "6.49e-5 / 0.00010 / 0.00011"},
    {"De Jong 1", 0.95, "6.31e-4 / 0.00009 / 0.00097"},
    {"Michalewicz", 0.0005, "-1.80129 / -1.80127 / 3.48e-5"},
    {"Michalewicz", 0.001, "-1.80128 / -1.80127 / 4.17e-5"},
    {"Michalewicz", 0.01, "-1.80128 / -1.80126 / 4.44e-5"},
    {"Michalewicz", 0.95, "-1.80062 / -1.80007 / 0.00169"},
    {"Rastrigin", 0.0005, "0.00257 / 0.00634 / 0.01130"},
    {"Rastrigin", 0.001, "0.00243 / 0.00575 / 0.01023"},
    {"Rastrigin", 0.01, "0.00258 / 0.00622 / 0.01253"},
    {"Rastrigin", 0.95, "0.05708 / 0.10497 / 0.13632"},
    {"Rosenbrock", 0.0005, "0.00027 / 0.00396 / 0.03789"},
    {"Rosenbrock", 0.001, "0.00026 / 0.00538 / 0.04692"},
    {"Rosenbrock", 0.01, "0.00027 / 0.00408 / 0.03394"},
    {"Rosenbrock", 0.95, "9.91e-5 / 0.00006 / 0.00843"},
    {"Schwefel", 0.0005, "-837.961 / -831.379 / 25.49"},
    {"Schwefel", 0.001, "-837.961 / -831.199 / 25.85"},
    {"Schwefel", 0.01, "-837.961 / -829.648 / 28.14"},
    {"Schwefel", 0.95, "-837.515 / -836.258 / 10.57"},
    {"Six-Hump", 0.0005, "-1.03155 / -1.03149 / 0.00015"},
    {"Six-Hump", 0.001, "-1.03156 / -1.03150 / 0.00016"},
    {"Six-Hump", 0.01, "-1.03156 / -1.031509 / 0.00014"},
    {"Six-Hump", 0.95, "-1.03148 / -1.03137 / 0.00031"},
    {"Royal Road, p_cx 0.2", 0.01, "40 / 42.5 / 7.25"},
    {"Royal Road, p_cx 0.2", 0.95, "40 / 47 / 11.96"},
    {"Royal Road, p_cx 0.5", 0.01, "40 / 41.625 / 4.31"},
    {"Royal Road, p_cx 0.5", 0.95, "48 / 48.125 / 10.522"},
    {"Trap, p_cx 0.2", 0.01, "53 / 52.640 / 1.2"},
    {"Trap, p_cx 0.2", 0.95, "56 / 56.140 / 1.48"},
    {"Trap, p_cx 0.5", 0.01, "53 / 52.656 / 1.15"},
    {"Trap, p_cx 0.5", 0.95, "56 / 56.421 / 1.29"}};

}  // namespace lab
