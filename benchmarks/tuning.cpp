// Expensive evaluations: what the default reaches with few of them, and how busy it keeps workers.
//   tuning           the median result over 11 seeds for each problem, budget and pending count
//   tuning workers   the utilisation of 32 threads
//   tuning serve     for another tuner: prints each problem's parameters, then reads lines of a
//                    problem's index and its values, and prints the result of each
#include "tuning_problems.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <string_view>
#include <thread>

namespace ga = antiphase;

namespace {

void print_results() {
    constexpr std::pair<int, int> columns[] = {{50, 1},  {100, 1},  {150, 1},  {300, 1},
                                               {50, 16}, {100, 16}, {150, 16}, {300, 16}};
    fmt::print("{:24}", "evaluations / pending");
    for (const auto& [evaluations, pending] : columns) {
        fmt::print(" {:>10}", fmt::format("{} / {}", evaluations, pending));
    }
    for (const tuning::problem& problem : tuning::make_problems()) {
        fmt::print("\n{:24}", problem.name);
        for (const auto& [evaluations, pending] : columns) {
            std::array<double, 11> results{};
            for (std::uint64_t seed = 0; double& result : results) {
                result = ga::minimize(
                             problem.space, problem.evaluate,
                             {.seed = ++seed, .evaluations = evaluations, .max_pending = pending})
                             .fitness;
            }
            std::ranges::sort(results);
            fmt::print(" {:10.5g}", results[5]);
        }
        std::fflush(stdout);
    }
    fmt::print("\n");
}

/// Prints the fraction of the time that workers evaluate, until the last evaluation has started if
/// `is_log_normal`, and otherwise until the end.
void print_utilisation(const auto& space, const auto& evaluate, bool is_ordered,
                       bool is_log_normal) {
    using clock = std::chrono::steady_clock;
    constexpr std::size_t worker_count = 32;
    std::vector<std::pair<clock::time_point, clock::time_point>> intervals(1000);
    std::atomic<std::size_t> call_count = 0;
    const auto wait_and_evaluate = [&](ga::view_t<std::remove_cvref_t<decltype(space)>> genome) {
        const std::size_t index = call_count++;
        ga::rng random{index};
        intervals[index].first = clock::now();
        std::this_thread::sleep_for(std::chrono::duration<double>{
            is_log_normal ? 0.1 * std::exp(random.normal()) : random.between(0.03, 0.3)});
        intervals[index].second = clock::now();
        return evaluate(genome);
    };
    const clock::time_point start = clock::now();
    ga::minimize(
        space, wait_and_evaluate,
        {.seed = 1,
         .evaluations = intervals.size(),
         .threads = worker_count,
         .max_pending = 2 * worker_count,
         .ordering = is_ordered ? ga::result_order::identifier : ga::result_order::completion});
    const clock::time_point end = is_log_normal ? intervals[call_count - 1].first : clock::now();
    std::chrono::duration<double> busy_time{};
    for (const auto& [first, last] : intervals) {
        busy_time += std::min(last, end) - std::min(first, end);
    }
    fmt::print(" {:12.1f}", 100 * (busy_time / (end - start)) / worker_count);
    std::fflush(stdout);
}

void print_utilisations(const char* name, const auto& space, const auto& evaluate) {
    fmt::print("\n{:18}", name);
    print_utilisation(space, evaluate, true, false);
    print_utilisation(space, evaluate, false, false);
    print_utilisation(space, evaluate, false, true);
}

void print_workers() {
    fmt::print("{:18} {:>12} {:>12} {:>12}", "percent", "identifier", "completion", "log-normal");
    const tuning::problem mixed = tuning::make_problems().back();
    const tuning::problem smooth{"reals", tuning::add_reals({}, 10, -3, 5), [](tuning::point p) {
                                     return tuning::square(p["x0"] * p["x1"] - 1) + p["x2"];
                                 }};
    print_utilisations("mixed parameters", mixed.space, mixed.evaluate);
    print_utilisations("reals", smooth.space, smooth.evaluate);
    print_utilisations("two objectives", smooth.space,
                       [](tuning::point p) { return std::array{p["x0"], p["x1"] - p["x0"]}; });
    print_utilisations("bits", ga::bits{200}, [](ga::bit_view genome) { return genome.count(); });
    print_utilisations("permutations", ga::permutations{30},
                       [](std::span<const std::uint32_t> order) { return order[0] + order[1]; });
    fmt::print("\n");
}

void serve_problems() {
    const std::vector<tuning::problem> problems = tuning::make_problems();
    for (const tuning::problem& problem : problems) {
        fmt::print("problem {}\n", problem.name);
        for (std::size_t i = 0; i < problem.space.schema().size(); ++i) {
            const auto& parameter = problem.space.schema()[i];
            fmt::print("{} {} {} {}", parameter.name, static_cast<int>(parameter.type),
                       parameter.bounds.low, parameter.bounds.high);
            for (const auto& condition : parameter.conditions) {
                fmt::print(" {} {}", condition.parent_index, condition.options.front());
            }
            fmt::print("\n");
        }
    }
    fmt::print("ready\n");
    for (std::size_t index = 0; std::fflush(stdout) == 0 && std::cin >> index;) {
        std::vector<double> values(problems.at(index).space.schema().size());
        for (double& value : values) {
            std::cin >> value;
        }
        fmt::print("{}\n", problems[index].evaluate({&problems[index].space.schema(), values}));
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode == "workers") {
        print_workers();
    } else if (mode == "serve") {
        serve_problems();
    } else {
        print_results();
    }
}
