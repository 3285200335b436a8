#include "support/line_population.hpp"

#include <algorithm>
#include <numeric>

namespace {

struct tag_column {
    std::vector<int> tags;
    void copy(std::size_t to, const tag_column& source, std::size_t from) {
        tags.at(to) = source.tags.at(from);
    }
};

/// Returns the next population, with parent i tagged i and child i tagged 100 + i.
std::vector<int> run_survival(auto& policy, line_population parents, line_population children,
                              const std::vector<ga::slot>& parent_indices, ga::rng& random,
                              bool population_modified = true) {
    ga::succession survivors;
    survivors.reserve(100);
    policy.survive(
        {parents.get_scores(), children.get_scores(), parent_indices, population_modified},
        survivors, random);
    survivors.check_moves({parents.get_scores(), children.get_scores(), parent_indices});
    tag_column parent_tags{std::vector<int>(parents.get_scores().size())};
    tag_column child_tags{std::vector<int>(children.get_scores().size())};
    std::iota(parent_tags.tags.begin(), parent_tags.tags.end(), 0);
    std::iota(child_tags.tags.begin(), child_tags.tags.end(), 100);
    survivors.apply(parent_tags, child_tags, 0);
    return parent_tags.tags;
}

std::vector<double> draw_tied_fitness(std::size_t size, ga::rng& random) {
    std::vector<double> values(size);
    std::ranges::generate(values, [&] { return random.below(5); });
    return values;
}

}  // namespace

TEST_CASE("steady state replaces the worst or the oldest, matching a sorted reference") {
    ga::rng random{1};
    const auto check_replacement = [&](auto replacement, bool by_fitness) {
        const std::size_t size = 1 + random.below(13U);
        const std::size_t offspring_count = 1 + random.below(size);
        ga::steady_state policy{replacement, offspring_count};
        policy.reserve(size);
        std::vector<double> fitness = draw_tied_fitness(size, random);
        std::vector<int> birth_times(size);
        for (int step = 1; step < 40; ++step) {
            const bool population_modified = step % 10 == 1;
            fitness = population_modified ? draw_tied_fitness(size, random) : fitness;
            const std::vector<double> offspring = draw_tied_fitness(offspring_count, random);
            std::vector<int> expected(size);
            std::iota(expected.begin(), expected.end(), 0);
            std::vector<std::size_t> order(expected.begin(), expected.end());
            std::ranges::stable_sort(order, {}, [&](std::size_t i) {
                return std::pair{by_fitness ? fitness[i] : 0, birth_times[i]};
            });
            const auto actual =
                run_survival(policy, line_population{fitness}, line_population{offspring}, {},
                             random, population_modified);
            for (std::size_t child = 0; child < offspring_count; ++child) {
                expected[order[child]] = 100 + static_cast<int>(child);
                fitness[order[child]] = offspring[child];
                birth_times[order[child]] = 100 * step + static_cast<int>(child);
            }
            REQUIRE(actual == expected);
        }
    };
    for (int trial = 0; trial < 50; ++trial) {
        check_replacement(ga::replace_worst{}, true);
        check_replacement(ga::replace_oldest{}, false);
    }
}

TEST_CASE(
    "tournament replacement and the generation gap have the expected replacement distribution") {
    ga::rng random{2};
    const auto count_replacements = [&](auto policy, std::size_t offspring_count) {
        REQUIRE(policy.children(5) == offspring_count);
        policy.reserve(5);
        std::vector<double> counts(5);
        for (int trial = 0; trial < 5000; ++trial) {
            const auto occupants =
                run_survival(policy, line_population{std::vector<double>{1, 2, 3, 4, 5}},
                             line_population{std::vector<double>(offspring_count)}, {}, random);
            for (std::size_t i = 0; i < 5; ++i) {
                counts[i] += occupants[i] >= 100 ? 1 : 0;
            }
        }
        REQUIRE(std::accumulate(counts.begin(), counts.end(), 0.0) ==
                5000.0 * static_cast<double>(offspring_count));
        return counts;
    };
    CHECK(compute_chi_square_z(
              count_replacements(ga::steady_state{ga::replace_by_tournament{2}, 1}, 1),
              {9, 7, 5, 3, 1}) < critical_z);
    CHECK(compute_uniform_z(count_replacements(ga::generation_gap{0.55}, 3)) < critical_z);
    CHECK(count_replacements(ga::generation_gap{0.01, ga::replace_worst{}}, 1)[0] == 5000);
    CHECK_REFUSED("generation gap is 0,", ga::generation_gap{0});
    CHECK_REFUSED("children per step is 2,", ga::steady_state{}.children(1));
}

TEST_CASE("plus and comma survival keep a prefix of a stable sort with the children first") {
    ga::rng random{3};
    for (int trial = 0; trial < 500; ++trial) {
        const bool plus = trial % 2 == 0;
        const std::size_t mu = 1 + random.below(8U);
        const std::size_t lambda = (plus ? 1 : mu) + random.below(8U);
        const std::vector<double> parent_fitness = draw_tied_fitness(mu, random);
        const std::vector<double> offspring = draw_tied_fitness(lambda, random);
        std::vector<int> expected(lambda + (plus ? mu : 0));
        std::iota(expected.begin(), expected.end(), 100);
        std::iota(expected.begin() + static_cast<std::ptrdiff_t>(lambda), expected.end(), 0);
        std::ranges::stable_sort(expected, {}, [&](std::size_t i) {
            return i < 100 ? -parent_fitness[i] : -offspring[i - 100];
        });
        expected.resize(mu);
        const auto run_policy = [&](auto policy) {
            policy.reserve(mu);
            return run_survival(policy, line_population{parent_fitness}, line_population{offspring},
                                {}, random);
        };
        REQUIRE(std::ranges::is_permutation(
            plus ? run_policy(ga::mu_plus_lambda{lambda}) : run_policy(ga::mu_comma_lambda{lambda}),
            expected));
    }
    CHECK_REFUSED("lambda is 4, but must be a whole number from 5",
                  ga::mu_comma_lambda{4}.children(5));
}

TEST_CASE("in crowding a child competes only with the nearest individual") {
    ga::rng random{4};
    const line_population parents{{0.1, 0.9, 0.5}, {5, 5, 5}};
    ga::crowding deterministic_crowding;
    deterministic_crowding.reserve(3);
    CHECK(run_survival(deterministic_crowding, parents, {{0.8, 0.2, 0.45}, {6, 4, 5}}, {0, 1, 0, 2},
                       random) == std::vector{0, 100, 102});
    // When two children compete for one index, the better one survives.
    CHECK(run_survival(deterministic_crowding, parents, {{0.1, 0.9, 0.1}, {9, 0, 7}}, {0, 1, 0, 1},
                       random) == std::vector{100, 1, 2});
    ga::restricted_tournament restricted_replacement{100};
    restricted_replacement.reserve(3);
    CHECK(run_survival(restricted_replacement, parents, {{0.8, 0.2, 0.95}, {6, 4, 7}}, {},
                       random) == std::vector{0, 102, 2});
}

TEST_CASE("a worse child replaces its parent with the Metropolis probability") {
    ga::rng random{5};
    ga::metropolis policy{[](const ga::progress&) { return 2; }};
    policy.reserve(1);
    std::vector<double> counts(2);
    for (int trial = 0; trial < 10'000; ++trial) {
        ++counts[run_survival(policy, line_population{std::vector<double>{5}},
                              line_population{std::vector<double>{2}}, {0, 0}, random)[0] == 100
                     ? 1
                     : 0];
    }
    CHECK(compute_chi_square_z(counts, {1 - std::exp(-1.5), std::exp(-1.5)}) < critical_z);
    CHECK(run_survival(policy, line_population{std::vector<double>{5}},
                       line_population{std::vector<double>{5}}, {0, 0}, random)[0] == 100);
    CHECK(run_survival(policy, line_population{std::vector<double>{5}},
                       line_population{std::vector<double>{not_a_number}}, {0, 0}, random)[0] == 0);
}

TEST_CASE("the moves of a survival are checked against the population sizes") {
    const std::vector<ga::grade> grades(3);
    const ga::contest candidates{
        {grades, ga::goal::minimize}, {std::span{grades}.first(2), ga::goal::minimize}, {}};
    const auto check_replacement = [&](std::size_t parent, std::size_t child) {
        ga::succession survivors;
        survivors.reserve(3);
        survivors.keep_parents();
        survivors.replace(parent, child);
        survivors.check_moves(candidates);
    };
    const auto check_spared = [&](const std::vector<std::size_t>& parents) {
        ga::succession survivors;
        survivors.reserve(3);
        survivors.keep_children();
        for (const std::size_t parent : parents) {
            survivors.spare(parent);
        }
        survivors.check_moves(candidates);
    };
    CHECK_NOTHROW(check_replacement(2, 1));
    CHECK_REFUSED("parent index 3, but it must be from 0 to 2", check_replacement(3, 1));
    CHECK_REFUSED("child index 2, but it must be from 0 to 1", check_replacement(2, 2));
    CHECK_NOTHROW(check_spared({2}));
    CHECK_REFUSED("parent index 3,", check_spared({3}));
    CHECK_REFUSED("2 children and 0 parents, but the population size is 3", check_spared({}));
    CHECK_REFUSED("2 children and 2 parents,", check_spared({0, 1}));
    CHECK_REFUSED("more than 3 moves", check_spared({0, 1, 2, 0}));
}

namespace {

/// Replaces the individual whose index is the current generation.
struct replace_by_generation {
    std::size_t index = 0;

    void reserve(std::size_t /*population_size*/) {}
    void prepare(const ga::progress& state) { index = state.generation; }
    std::size_t choose(const ga::contest&, std::size_t /*child*/, ga::rng&) const { return index; }
    void refill(const ga::contest&, std::size_t /*child*/, std::size_t /*index*/) {}
};

}  // namespace

TEST_CASE("a replacement receives prepare, and an out-of-range index from it is rejected") {
    const auto check_policy = [](auto policy) {
        ga::rng random{6};
        const line_population parents{std::vector<double>(3)};
        const line_population children{std::vector<double>(1)};
        policy.reserve(3);
        ga::preparation context;
        context.generation = 2;
        ga::prepare(policy, context);
        CHECK(run_survival(policy, parents, children, {}, random) == std::vector{0, 1, 100});
        context.generation = 3;
        ga::prepare(policy, context);
        CHECK_REFUSED("a replacement returned 3, but must return an index from 0 to 2",
                      run_survival(policy, parents, children, {}, random));
    };
    check_policy(ga::steady_state{replace_by_generation{}, 1});
    check_policy(ga::generation_gap{0.1, replace_by_generation{}});
}
