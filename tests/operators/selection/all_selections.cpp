#include "support/selection.hpp"

#include <antiphase/runtime/catalogues.hpp>

TEST_CASE("every selection handles negative, extreme, infinite, NaN and equal fitness") {
    const char* const name =
        GENERATE("tournament", "tournament:5", "tournament:2:0.75", "tournament:4:0.6", "roulette",
                 "roulette:window", "roulette:sigma", "roulette:boltzmann", "sus", "sus:window:3",
                 "sus:sigma", "sus:boltzmann:2", "rank", "rank:1.5", "exponential-rank:0.5",
                 "truncation:0.25");
    INFO(name);
    const auto count_with_policy = [&](const std::vector<double>& fitness, ga::goal direction) {
        return count_selections(ga::selections().parse(name), fitness, direction, 40'000);
    };
    const auto is_first_most_frequent = [](const std::vector<double>& counts) {
        return counts[0] > *std::max_element(counts.begin() + 1, counts.end());
    };
    constexpr auto minimize = ga::goal::minimize;
    constexpr auto maximize = ga::goal::maximize;

    CHECK(is_first_most_frequent(count_with_policy({1, 2, 3, 4}, minimize)));
    CHECK(is_first_most_frequent(count_with_policy({-1, -2, -3, -4}, maximize)));
    CHECK(is_first_most_frequent(count_with_policy({1.7e308, 0, -1e308, -1.7e308}, maximize)));
    CHECK(is_first_most_frequent(count_with_policy({infinity, 1, 2, -infinity}, maximize)));
    CHECK(
        is_first_most_frequent(count_with_policy({5, infinity, not_a_number, infinity}, minimize)));
    CHECK(is_first_most_frequent(
        count_with_policy({infinity, not_a_number, not_a_number, not_a_number}, minimize)));
    CHECK(count_with_policy({3}, maximize)[0] == 40'000);
    for (const ga::goal direction : {minimize, maximize}) {
        for (const double value : {0.0, -7.0, 0.1, infinity, not_a_number}) {
            CHECK(compute_uniform_z(count_with_policy(std::vector(7, value), direction)) <
                  critical_z);
        }
    }
}
