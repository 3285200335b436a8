#pragma once

#include <benchmark/benchmark.h>

#include <concepts>
#include <cstdint>
#include <string>

/// Registers a benchmark. `run()` executes the workload once, and returns its offspring count.
template <std::invocable Run>
void register_benchmark(const std::string& name, Run run) {
    const auto benchmark_body = [run](benchmark::State& state) {
        double offspring_count = 0;
        for ([[maybe_unused]] auto iteration : state) {
            offspring_count += static_cast<double>(run());
        }
        state.counters["offspring"] = offspring_count;
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers
    benchmark::RegisterBenchmark(name.c_str(), benchmark_body)->Iterations(1)->Repetitions(5);
}

/// Returns `value` and prevents its constant propagation, as if it were read at run time.
template <std::copyable T>
T make_opaque(T value) {
    const volatile T opaque_value = value;
    return opaque_value;
}

/// Runs the benchmarks named on the command line, or all of them, and prints for each a line of
/// `name nanoseconds`: CPU time per offspring in the fastest of its repetitions.
int run_benchmarks(int argc, char** argv);
