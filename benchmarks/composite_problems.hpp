#pragma once

// Random instances of problems with an order, assignments and real settings. All are minimised.
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace benchmarks {

namespace ga = antiphase;

using schedule_space = ga::composite<ga::permutations, ga::integers, ga::reals>;

struct composite_problem {
    std::string name;
    schedule_space space;
    std::function<ga::constrained<double>(const schedule_space::view&)> fitness;
};

inline std::vector<double> draw_values(std::size_t count, double low, double high,
                                       ga::rng& random) {
    std::vector<double> values(count);
    std::ranges::generate(values, [&] { return random.between(low, high); });
    return values;
}

/// Unrelated parallel machines with setup times, each with a speed. The cost is the weighted
/// tardiness plus the energy; `with_deadline`, it is the energy under a limit on the makespan.
inline composite_problem make_parallel_machines(std::size_t job_count, std::size_t machine_count,
                                                bool with_deadline, ga::rng random) {
    const double horizon =
        13.0 * static_cast<double>(job_count) / static_cast<double>(machine_count);
    const auto work = draw_values(job_count * machine_count, 5, 20, random);
    const auto setup = draw_values(job_count * job_count, 0, 8, random);
    const auto due = draw_values(job_count, 0.1 * horizon, 0.7 * horizon, random);
    const auto weight = draw_values(job_count, 0.2, 2, random);
    const auto fitness = [=](const schedule_space::view& genome) {
        const auto& [order, machines, speeds] = genome;
        std::array<double, 16> times{};
        std::array<std::size_t, 16> last_jobs{};
        double tardiness = 0;
        double energy = 0;
        for (const std::uint32_t job : order) {
            const auto m = static_cast<std::size_t>(machines[job]);
            const double amount = work[job * machine_count + m];
            times[m] +=
                (times[m] > 0 ? setup[last_jobs[m] * job_count + job] : 0) + amount / speeds[m];
            last_jobs[m] = job;
            tardiness += weight[job] * std::max(0.0, times[m] - due[job]);
            energy += amount * speeds[m] * speeds[m];
        }
        ga::constrained cost{with_deadline ? energy : tardiness + energy};
        for (std::size_t m = 0; with_deadline && m < machine_count; ++m) {
            cost.at_most(times[m], 0.8 * horizon);
        }
        return cost;
    };
    return {
        fmt::format("{} {}x{}", with_deadline ? "deadline" : "tardiness", job_count, machine_count),
        schedule_space{ga::permutations{job_count}, ga::integers{job_count, 0, machine_count - 1},
                       ga::reals{machine_count, 0.5, 2}},
        fitness};
}

/// A flexible job shop with a speed for each job. Item i of the order is the next operation of job
/// i / `stage_count`. The cost is the makespan plus the energy.
inline composite_problem make_flexible_shop(std::size_t job_count, std::size_t stage_count,
                                            ga::rng random) {
    constexpr std::size_t option_count = 3;
    const std::size_t operation_count = job_count * stage_count;
    const auto work = draw_values(operation_count * option_count, 2, 20, random);
    const auto machine_of = draw_values(work.size(), 0, static_cast<double>(stage_count), random);
    const auto fitness = [=](const schedule_space::view& genome) {
        const auto& [order, options, speeds] = genome;
        std::array<double, 32> job_times{};
        std::array<double, 32> machine_times{};
        std::array<std::size_t, 32> stages{};
        double energy = 0;
        for (const std::uint32_t item : order) {
            const std::size_t job = item / stage_count;
            const std::size_t operation = job * stage_count + stages[job]++;
            const std::size_t k =
                operation * option_count + static_cast<std::size_t>(options[operation]);
            double& machine_time = machine_times[static_cast<std::size_t>(machine_of[k])];
            machine_time = job_times[job] =
                std::max(machine_time, job_times[job]) + work[k] / speeds[job];
            energy += work[k] * speeds[job] * speeds[job];
        }
        return ga::constrained{std::ranges::max(job_times) +
                               0.3 * energy / static_cast<double>(stage_count)};
    };
    return {fmt::format("job shop {}x{}", job_count, stage_count),
            schedule_space{ga::permutations{operation_count},
                           ga::integers{operation_count, 0, option_count - 1},
                           ga::reals{job_count, 0.5, 2}},
            fitness};
}

/// A tour that visits one of 3 sites of each customer, at a free point on a segment of the site.
inline composite_problem make_site_tour(std::size_t customer_count, ga::rng random) {
    const auto centres = draw_values(2 * customer_count, 0, 100, random);
    const auto offsets = draw_values(12 * customer_count, -8, 8, random);
    const auto fitness = [=](const schedule_space::view& genome) {
        const auto& [order, sites, positions] = genome;
        const auto get_coordinate = [&](std::size_t customer, std::size_t axis) {
            const std::size_t k =
                12 * customer + 4 * static_cast<std::size_t>(sites[customer]) + 2 * axis;
            return centres[2 * customer + axis] + offsets[k] + positions[customer] * offsets[k + 1];
        };
        double length = 0;
        for (std::size_t previous = order.back(); const std::uint32_t next : order) {
            const double dx = get_coordinate(next, 0) - get_coordinate(previous, 0);
            const double dy = get_coordinate(next, 1) - get_coordinate(previous, 1);
            length += std::sqrt(dx * dx + dy * dy);
            previous = next;
        }
        return ga::constrained{length};
    };
    return {fmt::format("tour {}", customer_count),
            schedule_space{ga::permutations{customer_count}, ga::integers{customer_count, 0, 2},
                           ga::reals{customer_count, -1, 1}},
            fitness};
}

/// Independent discrete parts beside Rosenbrock's function. The minimum is 0.
inline composite_problem make_rosenbrock_parts(std::size_t variable_count) {
    const auto fitness = [](const schedule_space::view& genome) {
        const auto& [order, levels, x] = genome;
        double cost = 0;
        for (std::size_t i = 0; i < order.size(); ++i) {
            cost += std::abs(order[i] - static_cast<double>(i)) + std::abs(levels[i] - 3);
        }
        for (std::size_t i = 0; i + 1 < x.size(); ++i) {
            cost += 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(1 - x[i], 2);
        }
        return ga::constrained{cost};
    };
    return {fmt::format("Rosenbrock {}", variable_count),
            schedule_space{ga::permutations{12}, ga::integers{12, 0, 9},
                           ga::reals{variable_count, -2, 2}},
            fitness};
}

}  // namespace benchmarks
