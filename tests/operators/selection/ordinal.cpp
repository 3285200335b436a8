#include "support/selection.hpp"

namespace {

const std::vector<double> ascending_fitness{-5, 0, 1, 1000, 1e9};

}  // namespace

TEST_CASE("a tournament selects the best of its entrants") {
    const int size = GENERATE(1, 2, 3, 4, 7);
    std::vector<double> probabilities(5);
    for (std::size_t i = 0; i < 5; ++i) {
        probabilities[i] = std::pow(i + 1, size) - std::pow(i, size);
    }
    CHECK(compute_chi_square_z(count_selections(ga::tournament{size}, ascending_fitness),
                               probabilities) < critical_z);
}

TEST_CASE("a stochastic tournament matches the enumeration of its draws") {
    const std::size_t size = GENERATE(1U, 2U, 3U);
    const double p_win = GENERATE(0.0, 0.7, 1.0);
    std::vector<double> probabilities(5);
    for (std::size_t draw = 0; draw < 125; ++draw) {
        std::vector<std::size_t> entrants{draw % 5, draw / 5 % 5, draw / 25};
        entrants.resize(size);
        std::sort(entrants.rbegin(), entrants.rend());
        for (std::size_t index = 0; index < size; ++index) {
            probabilities[entrants[index]] +=
                std::pow(1 - p_win, index) * (index + 1 < size ? p_win : 1);
        }
    }
    CHECK(compute_chi_square_z(
              count_selections(ga::stochastic_tournament{size, p_win}, ascending_fitness),
              probabilities) < critical_z);
}

TEST_CASE("rank selections weight by rank, and tied individuals have equal probability") {
    CHECK(compute_chi_square_z(count_selections(ga::rank{}, ascending_fitness), {0, 1, 2, 3, 4}) <
          critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::rank{1.5}, ascending_fitness),
                               {0.5, 0.75, 1, 1.25, 1.5}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::rank{}, {1, 9, 1, 5}), {0.5, 3, 0.5, 2}) <
          critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::exponential_rank{0.5}, ascending_fitness),
                               {1, 2, 4, 8, 16}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::exponential_rank{0.5}, {1, 9, 1, 5}),
                               {1.5, 8, 1.5, 4}) < critical_z);
}

TEST_CASE("truncation selects uniformly from the best, and ties at the cutoff share their weight") {
    CHECK(compute_chi_square_z(count_selections(ga::truncation{0.4}, ascending_fitness),
                               {0, 0, 0, 1, 1}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::truncation{0}, ascending_fitness),
                               {0, 0, 0, 0, 1}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::truncation{0.5}, {5, 9, 5, 1}),
                               {0.5, 1, 0.5, 0}) < critical_z);
}

TEST_CASE("random selection ignores fitness") {
    CHECK(compute_uniform_z(count_selections(ga::random_selection{}, ascending_fitness)) <
          critical_z);
}
