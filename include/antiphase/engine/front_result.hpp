#pragma once

#include <antiphase/engine/result.hpp>

#include <concepts>
#include <string>
#include <vector>

namespace antiphase {

template <std::copy_constructible Genome>
struct front_point {
    Genome genome;
    std::vector<double> objectives;
};

/// The result of a multi-objective run. No evaluated point dominates one of its points. Both lists
/// have one genome for each point, from the best in the first objective to the worst. If no genome
/// was feasible, only those with the least violation count.
template <std::copy_constructible Genome>
struct front_result : run_record {
    /// A well-spread subset of `archive`, with at most as many points as the population.
    std::vector<front_point<Genome>> front;
    bool feasible;
    double violation;
    std::vector<goal> directions{};  ///< one for each objective
    /// Every non-dominated point, up to 1,000,000 points or 1 GiB of genomes.
    std::vector<front_point<Genome>> archive{};
};

template <std::copy_constructible Genome>
std::string to_string(const front_point<Genome>& point) {
    return detail::describe(point.objectives) + " at " + detail::describe(point.genome);
}

template <std::copy_constructible Genome>
std::string to_string(const front_result<Genome>& run_result) {
    std::string text = detail::format_text("front        {} points\n", run_result.front.size());
    for (const front_point<Genome>& point : run_result.front) {
        text += "  " + to_string(point) + "\n";
    }
    return text + detail::describe_run(run_result, run_result.violation);
}

}  // namespace antiphase

template <std::copy_constructible Genome>
struct fmt::formatter<antiphase::front_point<Genome>> : antiphase::detail::text_formatter {};
template <std::copy_constructible Genome>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it depends on a type of this library
struct std::formatter<antiphase::front_point<Genome>> : antiphase::detail::text_formatter {};
template <std::copy_constructible Genome>
struct fmt::formatter<antiphase::front_result<Genome>> : antiphase::detail::text_formatter {};
template <std::copy_constructible Genome>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it depends on a type of this library
struct std::formatter<antiphase::front_result<Genome>> : antiphase::detail::text_formatter {};
