#include "support/driving.hpp"

#include <antiphase/problems.hpp>

#include <set>

namespace {

const auto small_ga = ga::simple_ga(ga::bits{12}).population(21).elites(1);

}  // namespace

TEST_CASE("a cache and the reuse of unchanged offspring save evaluations and change nothing else") {
    std::vector<std::uint64_t> evaluated;
    const auto recording_fitness = [&](ga::bit_view genome) {
        evaluated.push_back(genome.words()[0]);
        return hash_fitness(genome);
    };
    const auto expected = hash_each_generation(small_ga, recording_fitness, 60);
    const std::vector uncached = std::exchange(evaluated, {});
    const std::set distinct(uncached.begin(), uncached.end());

    CHECK(hash_each_generation(ga::cached(small_ga), recording_fitness, 60) == expected);
    CHECK(std::exchange(evaluated, {}).size() == distinct.size());
    CHECK(hash_each_generation(ga::cached(small_ga, 8), recording_fitness, 60) == expected);
    CHECK((evaluated.size() > distinct.size() && evaluated.size() < uncached.size()));
    evaluated.clear();
    CHECK(hash_each_generation(ga::reuse_unchanged(small_ga), recording_fitness, 60) == expected);
    CHECK(evaluated.size() < uncached.size() * 9 / 10);
}

TEST_CASE("a cached run that has nothing new to evaluate ends, as exhausted") {
    const auto result =
        ga::maximize(ga::cached(small_ga.mutation(ga::bit_flip{0})), ones, {.evaluations = 1e6});
    CHECK(result.reason == ga::stop_reason::exhausted);
    CHECK(result.evaluations < 4096);
}

TEST_CASE("a cache stores every objective of a multi-objective run") {
    const ga::problems::zdt1 problem{3};
    const auto recipe = ga::nsga2(problem.domain()).population(12).crossover_rate(0.2);
    const auto expected = ga::minimize(recipe, problem, {.seed = 1, .generations = 30});
    const auto cached = ga::minimize(ga::cached(recipe), problem, {.seed = 1, .generations = 30});
    CHECK(cached.evaluations < expected.evaluations);
    CHECK(std::ranges::equal(cached.front, expected.front, [](const auto& a, const auto& b) {
        return a.objectives == b.objectives;
    }));
}

TEST_CASE("survivors are evaluated again, so an outlier does not persist") {
    ga::engine run{ga::reevaluate_survivors(small_ga.population(3)), ga::goal::maximize, 1};
    const ga::bit_string outlier{run.ask()[1]};
    run.tell({1, 99, 1});
    REQUIRE(run.ask().size() == 2);
    run.tell({2, 3});
    REQUIRE(run.ask().size() == 1);
    CHECK((run.ask()[0] == outlier && run.generation() == 0));
    run.tell({1});
    CHECK((run.statistics().best == 3 && run.generation() == 1 && run.evaluations() == 6));
}

TEST_CASE("a stagnant run restarts with a larger random population") {
    std::vector<std::size_t> sizes;
    const auto recipe = small_ga.population(4).start_from({ga::bit_string{"111111111111"}});
    std::vector<double> bests;
    const auto result = ga::maximize(
        ga::with_restarts(recipe, 2, 2), [](ga::bit_view g) { return g.count() / 12; },
        {.seed = 1, .generations = 6},
        [&](const auto& run) {
            sizes.push_back(run.population().size());
            bests.push_back(run.statistics().best);
        });
    CHECK(sizes == std::vector<std::size_t>{4, 4, 4, 8, 8, 8, 16});
    CHECK((bests[2] == 1 && bests[3] == 0 && result.fitness == 1));
}

TEST_CASE("a steady-state generation is population-size offspring, which replace the longest") {
    const ga::variable_length lists{[](ga::rng& random) { return random.below(9); }, 1, 30};
    const auto recipe =
        ga::simple_ga(lists).population(10).survival(ga::steady_state{ga::replace_longest{}});
    std::size_t max_length = 0;
    const auto result = ga::maximize(
        recipe, [](const auto&) { return 0; }, {.seed = 1, .generations = 40},
        [&](const auto& run) {
            max_length = 0;
            for (const auto& genes : run.population()) {
                max_length = std::max(max_length, genes.size());
            }
        });
    CHECK(result.evaluations == 410);
    CHECK(max_length <= 3);
}

TEST_CASE("a cache returns correct objectives after a first batch in which all failed") {
    int calls = 0;
    const auto compute_objectives = [](ga::bit_view genome) {
        return std::vector{hash_fitness(genome), static_cast<double>(genome.count())};
    };
    const auto initially_failing = [&](ga::bit_view genome) {
        return ++calls <= 8 ? throw std::runtime_error{"not yet"} : compute_objectives(genome);
    };
    const auto result = ga::maximize(ga::cached(ga::nsga2(ga::bits{5}).population(8)),
                                     ga::guarded{initially_failing, ga::on_failure::worst},
                                     {.seed = 1, .generations = 20});
    REQUIRE_FALSE(result.front.empty());
    for (const auto& point : result.front) {
        CHECK(point.objectives == compute_objectives(point.genome));
    }
}

namespace {

/// A point whose `hash()` has many collisions. With `int` it has no padding.
template <ga::number T>
struct colliding_point {
    T x;
    T y;
    bool operator==(const colliding_point&) const = default;
    std::size_t hash() const {
        return static_cast<std::size_t>(static_cast<int>(x) ^ (static_cast<int>(y) << 1));
    }
};

template <ga::number T>
void check_colliding_hash() {
    using point = colliding_point<T>;
    const auto draw = [](ga::rng& random) { return static_cast<T>(random.below(30)); };
    const ga::custom space{
        [=](ga::rng& random) { return point{draw(random), draw(random)}; },
        [](point& a, point& b, ga::rng&) { std::swap(a.y, b.y); },
        [=](point& p, ga::rng& random) { (random.chance(0.5) ? p.x : p.y) = draw(random); }};
    const auto get_index = [](const point& p) { return static_cast<double>(30 * p.x + p.y); };
    const auto recipe = ga::cached(ga::simple_ga(space).selection(ga::random_selection{}));
    const auto result =
        ga::maximize(recipe, get_index, {.seed = 1, .generations = 200}, [&](const auto& run) {
            for (std::size_t i = 0; i < run.population().size(); ++i) {
                REQUIRE(run.scores().fitness(i) == get_index(run.population()[i]));
            }
        });
    CHECK(result.evaluations == 900);
}

}  // namespace

TEST_CASE("a cache distinguishes genomes whose hash() collides") {
    check_colliding_hash<int>();
    check_colliding_hash<double>();
}

TEST_CASE("a portfolio passes the best individual to its next recipe") {
    const auto static_ga =
        small_ga.population(4).elites(1).crossover_rate(0).mutation(ga::bit_flip{0});
    const auto recipe = ga::portfolio(2, static_ga.start_from({ga::bit_string{"111111111111"}}),
                                      static_ga.population(5));
    std::vector<std::pair<std::size_t, bool>> stages;
    ga::maximize(recipe, ones, {.seed = 1, .generations = 9}, [&](const auto& run) {
        stages.emplace_back(run.population().size(), run.statistics().best == 12);
    });
    CHECK((stages[2] == std::pair{4UZ, true} && stages[3] == std::pair{5UZ, true}));
    CHECK(std::ranges::contains(stages, std::pair{4UZ, false}));
    CHECK_REFUSED("different spaces", ga::portfolio(2, static_ga, ga::simple_ga(ga::bits{3})));
}
