#include "support/algorithms.hpp"
#include "support/driving.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/watch.hpp>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

namespace {

using gene_lists = std::vector<std::vector<std::uint32_t>>;
using index_span = std::span<const std::uint32_t>;

/// Term i reads the genes i, i + 1 and 7 i, modulo `gene_count`.
gene_lists make_chain(std::uint32_t gene_count) {
    gene_lists terms;
    for (std::uint32_t i = 0; i < gene_count; ++i) {
        terms.push_back({i, (i + 1) % gene_count, 7 * i % gene_count, i});
    }
    return terms;
}

/// A whole number that depends on the genes of `make_chain`.
const auto chain_term = [](std::size_t i, const auto& genome) {
    const auto get = [&](std::size_t index) { return 10.0 * genome[index % genome.size()]; };
    return std::floor(std::abs(get(i) - 2 * get(i + 1) + get(7 * i)));
};

/// Hides that `fitness` is incremental.
template <ga::search_space Space>
auto make_plain(const auto& fitness) {
    return std::function<decltype(fitness(std::declval<ga::view_t<Space>>()))(ga::view_t<Space>)>{
        fitness};
}

std::string describe_search(auto result) {
    result.verification_evaluations = 0;
    return to_string(result);
}

/// Checks that the run equals that of the full function in whole steps, with fewer terms evaluated.
template <ga::recipe Recipe>
void check_same_run(const Recipe& recipe, std::uint32_t gene_count, double max_term_fraction) {
    using space = typename Recipe::space_type;
    std::atomic<std::uint64_t> term_count = 0;
    const ga::additive_fitness fitness{make_chain(gene_count),
                                       [&](std::size_t i, ga::view_t<space> genome) {
                                           return ++term_count, chain_term(i, genome);
                                       }};
    ga::run_options options{.seed = 1, .evaluations = 3000};
    const auto expected =
        ga::minimize(ga::any_recipe<space>{recipe}, make_plain<space>(fitness), options);
    CHECK(describe_search(ga::minimize(recipe, make_plain<space>(fitness), options)) ==
          to_string(expected));
    term_count = 0;
    CHECK(describe_search(ga::minimize(recipe, fitness, options)) == to_string(expected));
    CHECK(static_cast<double>(term_count) <= max_term_fraction * 3000 * gene_count);
    options.threads = 3;
    CHECK(describe_search(ga::minimize(recipe, fitness, options)) == to_string(expected));
}

}  // namespace

TEST_CASE("moves in place give the run of whole steps, on every kind of gene") {
    check_same_run(ga::simulated_annealing(ga::bits{300}), 300, 0.05);
    check_same_run(ga::simulated_annealing(ga::integers{300, -5, 9}, 20), 300, 0.05);
    check_same_run(ga::hill_climbing(ga::reals{300, -5, 9}), 300, 0.05);
    check_same_run(ga::simulated_annealing(ga::permutations{300}).mutation(ga::swap_mutation{0.9}),
                   300, 0.07);
    check_same_run(ga::simulated_annealing(ga::permutations{30}), 30, 2);
}

TEST_CASE(
    "populations evaluate an additive function from the parents, and in full after large changes") {
    using erased = ga::any_recipe<ga::bits>;
    const ga::bits space{300};
    const auto mutating = ga::simple_ga(space).population(20).crossover_rate(0);
    check_same_run(erased{mutating}, 300, 0.1);
    check_same_run(erased{ga::islands(3, ga::cached(mutating))}, 300, 0.2);
    check_same_run(erased{ga::linkage_learning(space)}, 300, 0.3);
    check_same_run(erased{mutating.mutation(ga::bit_flip{0.95})}, 300, 1.001);
    const auto coded = ga::gray_coded(ga::reals{100, -5, 9}, 8);
    check_same_run(ga::any_recipe<std::remove_const_t<decltype(coded)>>{ga::hill_climbing(coded)},
                   100, 0.15);
    for (const auto& [name, recipe] : list_real_algorithms(ga::reals{6, -5, 9})) {
        CAPTURE(name);
        if (name != "surrogate search") {
            check_same_run(recipe, 6, 3);
        }
    }
}

TEST_CASE("an update receives the parent, its fitness, the child and the ascending changes") {
    const auto evaluate = [](index_span order) {
        double sum = 0;
        for (std::size_t i = 0; i < order.size(); ++i) {
            sum += static_cast<double>(i * order[i]);
        }
        return sum;
    };
    std::uint64_t update_count = 0;
    const ga::incremental_fitness fitness{
        evaluate, [&](auto parent, double value, auto child, index_span changed) {
            ++update_count;
            std::vector<std::uint32_t> expected;
            for (std::uint32_t i = 0; i < parent.size(); ++i) {
                if (parent[i] != child[i]) {
                    expected.push_back(i);
                }
            }
            REQUIRE((std::ranges::equal(changed, expected) && value == evaluate(parent)));
            return evaluate(child);
        }};
    const ga::permutations space{80};
    const ga::run_options options{.seed = 1, .evaluations = 2000};
    const auto check = [&](const auto& recipe) {
        update_count = 0;
        CHECK(describe_search(ga::minimize(recipe, fitness, options)) ==
              to_string(ga::minimize(recipe, evaluate, options)));
        CHECK(update_count > 300);
    };
    check(ga::simulated_annealing(space));
    check(ga::simple_ga(space).crossover_rate(0.2).mutation(ga::swap_mutation{1}));
}

TEST_CASE("a wrong declaration or update throws an error that names the genes and both values") {
    const ga::reals space{50, -5, 9};
    const ga::any_recipe<ga::reals> population =
        ga::simple_ga(space).population(10).crossover_rate(0);
    gene_lists incomplete = make_chain(50);
    incomplete[20] = {20, 21};
    const ga::additive_fitness wrong_terms{incomplete, chain_term};
    const ga::incremental_fitness wrong_update{
        shifted_sphere, [](auto, double value, auto, index_span) { return value - 1; }};
    const ga::run_options options{.seed = 1, .evaluations = 20'000};
    CHECK_REFUSED("term 20 reads a gene that is not among its gene indices [20, 21]",
                  ga::minimize(ga::simulated_annealing(space), wrong_terms, options));
    CHECK_REFUSED("but a full evaluation gives", ga::minimize(population, wrong_terms, options));
    CHECK_REFUSED("after a change of the genes [",
                  ga::minimize(ga::hill_climbing(space), wrong_update, options));
    CHECK_REFUSED("the update function is wrong", ga::minimize(population, wrong_update, options));
    CHECK_REFUSED(
        "gene index 59, but the genome has 50 genes",
        ga::minimize(population, ga::additive_fitness{make_chain(60), chain_term}, options));
}

TEST_CASE("rounding errors do not accumulate, and NaN and infinite terms do not persist") {
    const ga::additive_fitness fitness{
        make_chain(20), [](std::size_t i, std::span<const double> x) {
            return x[i] > 8.9 ? not_a_number : x[i] < -4.9 ? infinity : 1e8 * std::pow(x[i] - 1, 4);
        }};
    const auto recipe = ga::hill_climbing(ga::reals{20, -5, 9}).start_from({std::vector(20, 8.0)});
    const auto check_accuracy = [&](const auto& run) {
        REQUIRE(run.scores().fitness(0) ==
                Approx(fitness(run.population()[0])).epsilon(1e-11).scale(0));
    };
    const auto result =
        ga::minimize(recipe, fitness, {.seed = 1, .evaluations = 20'000}, check_accuracy);
    CHECK((result.fitness == fitness(result.best) && result.fitness < 1e-6 && result.failed > 0));
    // About 5% of the moves give a term that is not finite, and each of those is evaluated in full.
    CHECK((result.verification_evaluations > result.failed &&
           result.verification_evaluations < 2000));
    std::vector start(20, 0.0);
    start[3] = 9;
    CHECK(ga::minimize(recipe.start_from({start}), fitness, {.seed = 1, .evaluations = 20'000})
              .fitness < 1e-6);
}

TEST_CASE("incremental evaluation handles constraints and penalties") {
    for (const double penalty : {0.0, 3.0}) {
        const ga::additive_fitness fitness{
            make_chain(100), [=](std::size_t i, ga::bit_view genome) {
                auto outcome =
                    ga::constrained{genome[i]}.require(!genome[i] || !genome[(i + 1) % 100]);
                return penalty > 0 ? outcome.penalty(penalty) : outcome;
            }};
        const ga::run_options options{.seed = 1, .evaluations = 3000};
        const auto check = [&](const auto& recipe) {
            const auto result = ga::maximize(recipe, fitness, options);
            CHECK((result.feasible && result.verification_evaluations > 10));
            CHECK(describe_search(result) ==
                  to_string(ga::maximize(recipe, make_plain<ga::bits>(fitness), options)));
        };
        check(ga::simulated_annealing(ga::bits{100}));
        check(ga::cached(ga::simple_ga(ga::bits{100}).population(10).elites(1)));
    }
}

TEST_CASE("an incremental run with rounding is the same across exceptions and checkpoints") {
    const temporary_directory directory;
    std::uint64_t term_count = 0;
    std::uint64_t next_failure = UINT64_MAX;
    const ga::additive_fitness fitness{make_chain(40),
                                       [&](std::size_t i, std::span<const double> x) {
                                           if (++term_count == next_failure) {
                                               throw std::runtime_error{"crash"};
                                           }
                                           return std::sin(x[i] * x[(i + 1) % 40]);
                                       }};
    const auto run = [&](auto... observers) {
        return ga::minimize(ga::simulated_annealing(ga::reals{40, -5, 9}), fitness,
                            {.seed = 1, .evaluations = 3000}, observers...);
    };
    const auto expected = run();
    for (int crash = 0; crash < 5; ++crash) {
        next_failure = term_count + 1500;
        CHECK_THROWS_WITH(run(ga::checkpoint{directory / "run"}), "crash");
    }
    const auto result = run(ga::checkpoint{directory / "run"});
    CHECK((result.best == expected.best && result.fitness == expected.fitness &&
           result.resumed > 500));
}

TEST_CASE(
    "with several objectives, an incremental function gives the same front from fewer terms") {
    const ga::integers space{60, 0, 9};
    std::size_t term_count = 0;
    bool is_wrong = false;
    const ga::additive_fitness costs{
        make_chain(60), [&](std::size_t i, std::span<const int> genome) {
            ++term_count;
            const std::pair objectives{chain_term(i, genome), genome[is_wrong ? 59 - i : i]};
            return ga::constrained{objectives}.at_most(genome[i], 8);
        }};
    const auto solve = [&](const auto& fitness) {
        term_count = 0;
        return ga::optimize(ga::nsga2(space).population(20).crossover_rate(0.1),
                            {ga::goal::minimize, ga::goal::maximize}, fitness,
                            {.seed = 1, .generations = 100});
    };
    const auto expected = solve(make_plain<ga::integers>(costs));
    const std::size_t full_term_count = term_count;
    const auto result = solve(costs);
    CHECK(term_count < full_term_count / 2);
    REQUIRE((result.feasible && result.archive.size() == expected.archive.size()));
    for (std::size_t i = 0; i < result.archive.size(); ++i) {
        CHECK(result.archive[i].genome == expected.archive[i].genome);
        CHECK(result.archive[i].objectives == expected.archive[i].objectives);
    }
    is_wrong = true;
    CHECK_REFUSED("incremental evaluation gives objective 1 as", solve(costs));
}
