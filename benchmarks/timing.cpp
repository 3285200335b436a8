#include "timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <string>
#include <vector>

namespace {

class fastest_run_reporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        if (runs.front().run_type != Run::RT_Iteration) {
            return;
        }
        double min_time = std::numeric_limits<double>::infinity();
        for (const Run& run : runs) {
            min_time =
                std::min(min_time, run.cpu_accumulated_time / run.counters.at("offspring").value);
        }
        fmt::print("{:<16} {:10.1f}\n", runs.front().run_name.function_name, min_time * 1e9);
        std::fflush(stdout);
    }
};

}  // namespace

int run_benchmarks(int argc, char** argv) {
    std::string names;
    for (int i = 1; i < argc; ++i) {
        names += fmt::format("{}{}", i > 1 ? "|" : "", argv[i]);
    }
    fastest_run_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter,
                                      names.empty() ? "all" : "^([a-z]+:)?(" + names + ")/");
    return 0;
}
