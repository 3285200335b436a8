// Compares the distribution of the best fitness of whole runs with thesis/reference.csv, which an
// independent, bit-by-bit implementation of two protocols produced. Each one-sided bound rejects a
// correct engine with a probability of about 1e-6.
#include "support/distribution.hpp"
#include "support/testing.hpp"

#include <antiphase/problems.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <numbers>
#include <sstream>
#include <utility>

namespace {

constexpr std::size_t run_count = 256;

struct reference_row {
    std::string protocol;
    std::string problem;
    double p_m = 0;
    std::size_t run_count = 0;
    std::array<double, 3> quartiles{};
    double mean = 0;
    double standard_deviation = 0;

    bool is_binary() const { return problem == "trap" || problem == "royal-road"; }
};

std::vector<reference_row> read_reference_rows() {
    std::ifstream file{get_data_directory() + "thesis/reference.csv"};
    std::vector<reference_row> rows;
    std::string line;
    std::getline(file, line);
    while (std::getline(file, line)) {
        std::ranges::replace(line, ',', ' ');
        std::istringstream fields{line};
        reference_row& row = rows.emplace_back();
        fields >> row.protocol >> row.problem >> row.p_m >> row.run_count >> row.quartiles[0] >>
            row.quartiles[1] >> row.quartiles[2] >> row.mean >> row.standard_deviation;
        REQUIRE_FALSE(fields.fail());
    }
    REQUIRE(rows.size() == 64);
    return rows;
}

/// Returns the best fitness of each of `run_count` runs, minus `origin`. The fitness function is
/// type-erased, so that the engine is instantiated once for each space.
template <std::copyable View>
std::vector<double> run_protocol(const std::string& protocol, double p_m, const auto& space,
                                 const std::function<double(View)>& fitness, ga::goal direction,
                                 double origin) {
    const auto common =
        ga::simple_ga(space).crossover(ga::one_point{}, 0.2).mutation(ga::bit_flip{p_m});
    const auto plain =
        common.population(100).selection(ga::roulette{[](double f, const ga::statistics& all) {
            return all.best == all.worst ? 1 : 1 + (all.worst - f) / (all.worst - all.best);
        }});
    const auto elitist = common.population(30).elites(6).selection(ga::tournament{2});

    std::vector<double> sample;
    for (std::uint64_t seed = 0; seed < run_count; ++seed) {
        const ga::run_options options{.seed = seed, .generations = 1000};
        const auto result = protocol == "plain"
                                ? ga::optimize(plain, direction, fitness, options)
                                : ga::optimize(elitist, direction, fitness, options);
        sample.push_back(result.fitness - origin);
    }
    return sample;
}

/// Runs the protocol and problem of `row` at the mutation rate `p_m`. Returns the distances from
/// the optimum for a numerical problem, and the fitness values for a binary one.
std::vector<double> draw_sample(const reference_row& row, double p_m) {
    std::vector<double> sample;
    const auto run_if_numerical = [&](const char* name, const auto& problem) {
        if (row.problem == name) {
            sample = run_protocol<std::span<const double>>(row.protocol, p_m,
                                                           ga::gray_coded(problem.domain(), 20),
                                                           problem, problem.aim, problem.optimum());
        }
    };
    const auto run_if_binary = [&](const char* name, const auto& problem) {
        if (row.problem == name) {
            sample = run_protocol<ga::bit_view>(row.protocol, p_m, problem.domain(), problem,
                                                problem.aim, 0);
        }
    };
    run_if_numerical("dejong1", ga::problems::dejong1{2});
    run_if_numerical("michalewicz", ga::problems::michalewicz{});
    run_if_numerical("rastrigin", ga::problems::rastrigin{});
    run_if_numerical("rosenbrock", ga::problems::rosenbrock{});
    run_if_numerical("schwefel", ga::problems::schwefel{});
    run_if_numerical("six-hump", ga::problems::six_hump_camel{});
    run_if_binary("royal-road", ga::problems::hierarchical_royal_road{});
    run_if_binary("trap", ga::problems::trap{});
    REQUIRE(sample.size() == run_count);
    return sample;
}

/// Returns the lower bound on the number of `run_count` values that are below the `rank`-th
/// smallest of `reference_count` values, at the tail probability of `critical_z`. That number is
/// beta-binomial if both samples have the same continuous distribution.
std::size_t compute_min_count_below(std::size_t rank, std::size_t reference_count) {
    const auto log_beta = [](std::size_t a, std::size_t b) {
        return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
    };
    const double tail_probability = std::erfc(critical_z / std::numbers::sqrt2) / 2;
    const std::size_t reverse_rank = reference_count + 1 - rank;
    double cumulative_probability = 0;
    for (std::size_t count = 0;; ++count) {
        cumulative_probability +=
            std::exp(log_beta(rank + count, reverse_rank + run_count - count) -
                     log_beta(rank, reverse_rank) - log_beta(count + 1, run_count - count + 1)) /
            (run_count + 1);
        if (cumulative_probability > tail_probability) {
            return count;
        }
    }
}

/// Returns the inclusive bounds on the number of values below quartile `quartile`, from 1 to 3.
std::pair<std::size_t, std::size_t> compute_count_bounds(std::size_t quartile,
                                                         std::size_t reference_count) {
    return {
        compute_min_count_below(quartile * reference_count / 4, reference_count),
        run_count - compute_min_count_below((4 - quartile) * reference_count / 4, reference_count)};
}

/// Returns a description of each statistic of `sample` that is inconsistent with `row`.
std::vector<std::string> find_mismatches(const reference_row& row,
                                         const std::vector<double>& sample) {
    std::vector<std::string> mismatches;
    const std::string name = fmt::format("{}, {}, p_m {}", row.protocol, row.problem, row.p_m);
    for (std::size_t quartile = 1; quartile <= 3; ++quartile) {
        const auto count_below = [&](double factor) {
            const double limit = factor * row.quartiles[quartile - 1];
            return std::ranges::count_if(sample, [&](double value) { return value < limit; });
        };
        // Values tie, and the reference has three significant digits, so the counts are taken just
        // below and just above the quartile.
        const auto exclusive_count = count_below(0.995);
        const auto inclusive_count = count_below(1.005);
        const auto [min_count, max_count] = compute_count_bounds(quartile, row.run_count);
        if (std::cmp_greater(exclusive_count, max_count) ||
            std::cmp_less(inclusive_count, min_count)) {
            mismatches.push_back(
                fmt::format("{}: {} to {} values below quartile {}, expected {} to {}", name,
                            exclusive_count, inclusive_count, quartile, min_count, max_count));
        }
    }
    // Quartiles of a few integers are coarse. The numerical problems have tails too heavy for a
    // z-test.
    if (row.is_binary()) {
        const double mean = std::ranges::fold_left(sample, 0.0, std::plus{}) / run_count;
        const double z = (mean - row.mean) / row.standard_deviation /
                         std::sqrt(1.0 / run_count + 1 / static_cast<double>(row.run_count));
        if (std::abs(z) > critical_z) {
            mismatches.push_back(
                fmt::format("{}: mean {:.2f}, expected {}, z = {:.1f}", name, mean, row.mean, z));
        }
    }
    return mismatches;
}

}  // namespace

TEST_CASE("the bounds on each quartile are narrow and exclude both ends of the range") {
    const auto quartile = GENERATE(1U, 2U, 3U);
    const auto [min_count, max_count] = compute_count_bounds(quartile, 1024);
    const double level = quartile / 4.0;
    CHECK(static_cast<double>(min_count) / run_count == Approx(level).margin(0.17));
    CHECK(static_cast<double>(max_count) / run_count == Approx(level).margin(0.17));
}

TEST_CASE("both protocols agree with the reference within sampling error") {
    NEEDS_DATA();
    for (const reference_row& row : read_reference_rows()) {
        const auto mismatches = find_mismatches(row, draw_sample(row, row.p_m));
        CAPTURE(mismatches);
        CHECK(mismatches.empty());
    }
}

TEST_CASE("the comparison with the reference rejects a mutation rate that is off by a fifth") {
    NEEDS_DATA();
    const double factor = GENERATE(0.8, 1.2);
    const std::vector<reference_row> rows = read_reference_rows();
    const auto is_rejected = [&](double p_m, double wrong_p_m) {
        return std::ranges::any_of(rows, [&](const reference_row& row) {
            return row.problem == "trap" && row.p_m == p_m &&
                   !find_mismatches(row, draw_sample(row, wrong_p_m)).empty();
        });
    };
    CAPTURE(factor);
    CHECK(is_rejected(0.01, factor * 0.01));
    // 1.2 * 0.95 is not a probability, so `factor` scales 1 - p_m, which is a far smaller error.
    CHECK(is_rejected(0.95, 1 - factor * 0.05));
}
