// Schedules jobs on machines whose speed can be set. The genome has three parts: the order of the
// jobs, the machine of each job, and the speed of each machine. A faster machine uses more energy.
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

constexpr std::size_t job_count = 18;
constexpr std::size_t machine_count = 3;

struct job {
    std::array<double, machine_count> work;  // the hours that it takes on each machine at speed 1
    double due_time;
    double cost_per_late_hour;
};

std::vector<job> make_jobs() {
    ga::rng random{1};
    std::vector<job> jobs(job_count);
    for (job& next : jobs) {
        std::ranges::generate(next.work, [&] { return random.between(2, 10); });
        next.due_time = random.between(5, 25);
        next.cost_per_late_hour = random.between(1, 5);
    }
    return jobs;
}

}  // namespace

int main() {
    const std::vector<job> jobs = make_jobs();
    const ga::composite space{ga::permutations{job_count},
                              ga::integers{job_count, 0, machine_count - 1},
                              ga::reals{machine_count, 0.5, 2}};
    const auto compute_cost = [&](const auto& genome) {
        const auto& [order, machines, speeds] = genome;
        std::array<double, machine_count> end_times{};
        double cost = 0;
        for (const std::uint32_t j : order) {
            const auto m = static_cast<std::size_t>(machines[j]);
            end_times[m] += jobs[j].work[m] / speeds[m];
            cost += jobs[j].work[m] * speeds[m] * speeds[m] +
                    jobs[j].cost_per_late_hour * std::max(0.0, end_times[m] - jobs[j].due_time);
        }
        return cost;
    };

    const auto result = ga::minimize(space, compute_cost, {.seed = 1, .evaluations = 20'000});
    fmt::print("energy and lateness cost {:.2f}\n", result.fitness);
    const auto& [order, machines, speeds] = result.best;
    for (std::size_t m = 0; m < machine_count; ++m) {
        std::string sequence;
        for (const std::uint32_t j : order) {
            if (static_cast<std::size_t>(machines[j]) == m) {
                sequence += ' ' + std::to_string(j);
            }
        }
        fmt::print("machine {} at speed {:.3f} runs the jobs{}\n", m, speeds[m], sequence);
    }
}
