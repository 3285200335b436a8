// A job-shop instance, its reader, and the decoding of a sequence of jobs into a schedule.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct job_shop {
    struct operation {
        std::uint32_t machine;
        std::uint32_t duration;
    };

    std::size_t machine_count = 0;
    std::vector<std::vector<operation>> jobs;  ///< each job's operations, in processing order

    /// Starts each operation as early as its job and its machine allow, and returns the makespan.
    /// @param sequence the k-th occurrence of a job stands for its k-th operation
    /// @param on_operation called with the job, the operation and its start time
    std::int64_t schedule_operations(std::span<const std::uint32_t> sequence,
                                     const auto& on_operation) const {
        std::vector<std::size_t> next_indices(jobs.size());
        std::vector<std::int64_t> job_ends(jobs.size());
        std::vector<std::int64_t> machine_ends(machine_count);
        for (const std::uint32_t job : sequence) {
            const operation& next = jobs[job][next_indices[job]++];
            const std::int64_t start = std::max(job_ends[job], machine_ends[next.machine]);
            job_ends[job] = machine_ends[next.machine] = start + next.duration;
            on_operation(job, next, start);
        }
        return std::ranges::max(job_ends);
    }

    std::int64_t compute_makespan(std::span<const std::uint32_t> sequence) const {
        return schedule_operations(sequence, [](const auto&...) {});
    }
};

/// Returns the numbers of a line, up to a `#`.
/// @throws std::runtime_error if it has anything but integers from 0 to 2^32 - 1
inline std::vector<std::uint32_t> parse_job_shop_line(const std::string& line,
                                                      std::size_t line_number) {
    std::vector<std::uint32_t> numbers;
    std::istringstream tokens{line.substr(0, line.find('#'))};
    for (std::string token; tokens >> token;) {
        const char* const end = token.data() + token.size();
        if (std::from_chars(token.data(), end, numbers.emplace_back()) !=
            std::from_chars_result{end, {}}) {
            throw std::runtime_error{
                fmt::format("line {}: expected an integer from 0 to {}, found {:?}; a comment must "
                            "start with #",
                            line_number, UINT32_MAX, token.substr(0, 40))};
        }
    }
    return numbers;
}

/// Reads the format of OR-Library and JSPLIB, in UTF-8: a line with the numbers of jobs and
/// machines, and then for each job a line with one pair of machine and duration per machine.
/// Machines count from 0.
/// @throws std::runtime_error with the line and the cause if the text has another form
inline job_shop read_job_shop(std::istream& input) {
    job_shop shop;
    std::size_t job_count = 0;
    std::size_t line_number = 0;
    const auto fail = [&](const std::string& cause) {
        throw std::runtime_error{fmt::format("line {}: {}", line_number, cause)};
    };
    for (std::string line; std::getline(input, line);) {
        if (++line_number == 1 && line.starts_with("\xEF\xBB\xBF")) {
            line.erase(0, 3);
        }
        const std::vector<std::uint32_t> numbers = parse_job_shop_line(line, line_number);
        if (numbers.empty()) {
            continue;
        }
        if (job_count == 0) {
            if (numbers.size() != 2 || numbers[0] == 0 || numbers[1] == 0) {
                fail("expected 2 positive integers, the numbers of jobs and of machines");
            }
            job_count = numbers[0];
            shop.machine_count = numbers[1];
            continue;
        }
        if (shop.jobs.size() == job_count) {
            fail(fmt::format("found more jobs than the {} of the header", job_count));
        }
        if (numbers.size() != 2 * shop.machine_count) {
            fail(fmt::format("expected {} pairs of machine and duration, found {} numbers",
                             shop.machine_count, numbers.size()));
        }
        std::vector<job_shop::operation>& operations = shop.jobs.emplace_back();
        for (std::size_t i = 0; i < numbers.size(); i += 2) {
            if (numbers[i] >= shop.machine_count) {
                fail(fmt::format("machine is {}, but must be from 0 to {}", numbers[i],
                                 shop.machine_count - 1));
            }
            operations.push_back({numbers[i], numbers[i + 1]});
        }
    }
    if (job_count == 0) {
        throw std::runtime_error{"found no header with the numbers of jobs and of machines"};
    }
    if (shop.jobs.size() < job_count) {
        fail(fmt::format("the file ends after {} of {} jobs", shop.jobs.size(), job_count));
    }
    return shop;
}
