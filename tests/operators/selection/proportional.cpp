#include "support/selection.hpp"

TEST_CASE("roulette selects in proportion to fitness") {
    CHECK(compute_chi_square_z(count_selections(ga::roulette{}, {1, 2, 3, 4}), {1, 2, 3, 4}) <
          critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::roulette{}, {-1, 0, 3, -2}), {1, 2, 5, 0}) <
          critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::roulette{}, {1, 2, 3, 4}, ga::goal::minimize),
                               {3, 2, 1, 0}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(ga::roulette{}, {1e-310, not_a_number, 3e-310}),
                               {1, 0, 3}) < critical_z);
    CHECK(count_selections(ga::roulette{}, {0, 0, 0, 1}, ga::goal::maximize, 2) ==
          std::vector<double>{0, 0, 0, 2});
}

TEST_CASE("roulette is exact when many small weights share an entry of the guide table") {
    ga::rng random{1};
    std::vector<double> fitness(1000);
    for (double& value : fitness) {
        value = random.chance(0.2) ? 0 : std::pow(random.unit(), 12);
    }
    CHECK(compute_chi_square_z(
              count_selections(ga::roulette{}, fitness, ga::goal::maximize, 2'000'000), fitness) <
          critical_z);
}

TEST_CASE("SUS selects the floor or the ceiling of each expected count, without bias") {
    const std::vector<double> fitness{0.3, 5, 0, 1.7, 2.2, 0.05};
    std::vector<double> totals(fitness.size());
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        REQUIRE(count_selections(ga::sus{}, {7, 2, 1}, ga::goal::maximize, 10, seed) ==
                std::vector<double>{7, 2, 1});
        const std::vector<double> counts =
            count_selections(ga::sus{}, fitness, ga::goal::maximize, 13, seed);
        for (std::size_t i = 0; i < fitness.size(); ++i) {
            REQUIRE(std::abs(counts[i] - 13 * fitness[i] / 9.25) < 1);
            totals[i] += counts[i];
        }
    }
    CHECK(compute_chi_square_z(totals, fitness) < critical_z);
}

TEST_CASE("SUS shuffles the selected parents") {
    const std::vector<ga::grade> grades = make_grades({1, 1}, ga::goal::maximize);
    std::vector<ga::slot> selected(100'000);
    ga::rng random{2};
    ga::sus{}.select({grades, ga::goal::maximize}, selected, random);
    std::vector<double> pair_counts(4);
    for (std::size_t i = 0; i < selected.size(); i += 2) {
        ++pair_counts[2 * selected[i] + selected[i + 1]];
    }
    CHECK(compute_uniform_z(pair_counts) < critical_z);
}

TEST_CASE("scalings give the same weights under roulette and SUS") {
    const auto check_weights = [](auto scaling, const std::vector<double>& fitness,
                                  ga::goal direction, const std::vector<double>& weights) {
        CHECK(compute_chi_square_z(count_selections(ga::roulette{scaling}, fitness, direction),
                                   weights) < critical_z);
        CHECK(compute_chi_square_z(count_selections(ga::sus{scaling}, fitness, direction),
                                   weights) < critical_z);
    };
    const std::vector<double> sample_fitness{2, 4, 4, 4, 5, 5, 7, 9};  // mean 5, sd 2
    check_weights(ga::sigma_scaling{}, sample_fitness, ga::goal::maximize,
                  {.25, .75, .75, .75, 1, 1, 1.5, 2});
    check_weights(ga::sigma_scaling{}, sample_fitness, ga::goal::minimize,
                  {1.75, 1.25, 1.25, 1.25, 1, 1, .5, .1});
    check_weights(ga::window_scaling{}, {101, 102, 104}, ga::goal::maximize, {0, 1, 3});
    check_weights(ga::boltzmann_scaling{2}, {1, 3}, ga::goal::minimize,
                  {std::exp(-0.5), std::exp(-1.5)});
    check_weights(ga::boltzmann_scaling{0.01}, {1e6, 1e6 - 0.01, 0}, ga::goal::maximize,
                  {1, std::exp(-1), 0});
    const auto square_fitness = [](double fitness, const ga::statistics& summary) {
        return fitness * fitness / summary.mean;
    };
    check_weights(square_fitness, {1, 2, not_a_number, 3}, ga::goal::maximize, {1, 4, 0, 9});
}

TEST_CASE("window scaling uses the worst fitness of exactly its window") {
    ga::roulette selection{ga::window_scaling{2}};
    CHECK(compute_chi_square_z(count_selections(selection, {10, 20}), {0, 1}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(selection, {20, 40}), {1, 3}) < critical_z);
    CHECK(compute_chi_square_z(count_selections(selection, {30, 40}), {1, 2}) < critical_z);
}

TEST_CASE("a negative weight from a user-defined scaling is rejected") {
    const auto negative_scaling = [](double, const ga::statistics&) { return -1; };
    CHECK_REFUSED("scaling function result is -1",
                  count_selections(ga::roulette{negative_scaling}, {1, 2}));
}
