// Job-shop scheduling: 20_job_shop [FILE]. A genome lists each job once for each of its operations,
// so every genome is a feasible schedule. FILE has the format of OR-Library and JSPLIB.
#include "job_shop.hpp"

#include <antiphase/antiphase.hpp>

#include <cstdint>
#include <exception>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

constexpr const char* built_in_instance = R"(
# jobs, machines; then for each job, pairs of machine and duration
5 4
0 4  1 7  2 3  3 5
1 6  0 2  3 8  2 4
2 5  3 3  0 6  1 4
3 7  2 6  1 2  0 5
1 3  2 8  0 4  3 2
)";

job_shop load_instance(const char* path) {
    if (path == nullptr) {
        std::istringstream text{built_in_instance};
        return read_job_shop(text);
    }
    std::ifstream file{path};
    if (!file) {
        throw std::runtime_error{"cannot open the file"};
    }
    return read_job_shop(file);
}

void print_schedule(const job_shop& shop, std::span<const std::uint32_t> sequence) {
    std::vector<std::string> rows(shop.machine_count);
    const std::int64_t makespan = shop.schedule_operations(
        sequence, [&](std::uint32_t job, job_shop::operation step, std::int64_t start) {
            rows[step.machine] += fmt::format(" {}@{}", job, start);
        });
    fmt::print("makespan {}; each machine has job@start\n", makespan);
    for (std::size_t machine = 0; machine < rows.size(); ++machine) {
        fmt::print("machine {}:{}\n", machine, rows[machine]);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const char* const path = argc > 1 ? argv[1] : nullptr;
    try {
        const job_shop shop = load_instance(path);
        const ga::multiset_permutations space{std::vector(shop.jobs.size(), shop.machine_count)};
        const auto result = ga::minimize(
            space, [&](std::span<const std::uint32_t> jobs) { return shop.compute_makespan(jobs); },
            {.seed = 1, .evaluations = path != nullptr ? 200'000 : 2'000});
        print_schedule(shop, result.best);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", path != nullptr ? path : "built-in instance", error.what());
        return 1;
    }
}
