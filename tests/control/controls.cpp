#include "support/distribution.hpp"
#include "support/driving.hpp"

#include <antiphase/runtime/any_operator.hpp>

#include <numeric>
#include <set>

namespace {

/// Returns a recipe with type-erased policies, so that the engine is instantiated only once.
auto make_erased_recipe(const ga::bits& space) {
    return ga::simple_ga(space)
        .population(20)
        .selection(ga::any_selection{ga::tournament{}})
        .crossover(ga::any_crossover<ga::bits>{ga::two_point{}})
        .mutation(ga::any_mutation<ga::bits>{ga::default_mutation(space)});
}

auto make_mutation_recipe(ga::any_mutation<ga::bits> mutation) {
    return make_erased_recipe(ga::bits{60}).mutation(std::move(mutation));
}

const auto evaluate_sphere = [](std::span<const double> x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
};

}  // namespace

TEST_CASE("schedules have exact endpoints, and span the budget by default") {
    CHECK(ga::linear{0.9, 0.1, 4}({.generation = 0}) == 0.9);
    CHECK(ga::linear{0.9, 0.1, 4}({.generation = 1}) == Approx(0.7));
    CHECK(ga::linear{0.9, 0.1, 4}({.generation = 9}) == 0.1);
    CHECK(ga::exponential{100, 0.01, 4}({.generation = 3}) == Approx(0.1));
    CHECK(ga::exponential{100, 0.01}({.spent = 0.5}) == Approx(1));

    std::vector<double> rates;
    const auto make_recording_mutation = [&](double rate) {
        return [&rates, rate](ga::bit_span, ga::rng&) { rates.push_back(rate); };
    };
    ga::maximize(make_mutation_recipe(ga::controlled(ga::linear{0, 1}, make_recording_mutation))
                     .population(1),
                 ones, {.generations = 4});
    CHECK(rates == std::vector{0.0, 0.25, 0.5, 0.75});
}

TEST_CASE("a constant control gives the same run as the uncontrolled operator") {
    const auto base_recipe = make_erased_recipe(ga::bits{60});
    const auto hash_with_selection = [&](ga::any_selection selection) {
        return hash_each_generation(base_recipe.selection(std::move(selection)), ones, 10);
    };
    CHECK(hash_each_generation(
              make_mutation_recipe(ga::controlled<ga::bit_flip>(ga::linear{0.3, 0.3})), ones, 10) ==
          hash_each_generation(make_mutation_recipe(ga::bit_flip{0.3}), ones, 10));
    CHECK(hash_with_selection(ga::sus{ga::controlled<ga::boltzmann_scaling>(
              ga::exponential{3, 3})}) == hash_with_selection(ga::sus{ga::boltzmann_scaling{3}}));
    CHECK(hash_with_selection(ga::parsimony{0, ga::controlled<ga::rank>(ga::linear{1.2, 1.2})}) ==
          hash_with_selection(ga::rank{1.2}));
    CHECK(hash_with_selection(ga::parsimony{0, ga::controlled<ga::rank>(ga::linear{1.2, 2, 3})}) !=
          hash_with_selection(ga::rank{1.2}));
    CHECK(hash_with_selection(ga::sus{ga::controlled<ga::boltzmann_scaling>(ga::exponential{
              3, 1, 3})}) != hash_with_selection(ga::sus{ga::boltzmann_scaling{3}}));
}

TEST_CASE("the crossover rate follows its control") {
    int crossover_count = 0;
    const auto recipe =
        ga::simple_ga(ga::bits{8})
            .population(10)
            .crossover([&](ga::bit_span, ga::bit_span, ga::rng&) { ++crossover_count; },
                       [](const ga::progress& state) { return state.generation % 2; });
    ga::maximize(recipe, ones, {.generations = 7});
    CHECK(crossover_count == 3 * 5);
    CHECK_REFUSED("crossover rate is 2,", recipe.crossover(ga::one_point{}, ga::linear{0, 2}));
}

TEST_CASE("a control bound that the operator rejects is reported before the run") {
    CHECK_REFUSED("bit_flip rate is 1.5,", ga::controlled<ga::bit_flip>(ga::linear{0.1, 1.5}));
    CHECK_REFUSED("bit_flip rate is 2,",
                  ga::controlled<ga::bit_flip>(ga::self_adaptive{0.1, 0.01, 2}));
    CHECK_REFUSED("exponential schedule end value is 0,", ga::exponential{1, 0});
    CHECK_REFUSED("control start value is 3,", ga::one_fifth{3, 1, 2});
}

TEST_CASE("the bounds of a user-defined control are validated if they are member functions") {
    struct non_const_bound {
        double operator()(const ga::progress&) const { return 0.5; }
        double high() { return 3; }
    };
    struct data_members {
        double low = -1;
        double high = 3;
        double operator()(const ga::progress&) const { return 0.5; }
    };
    CHECK_REFUSED("bit_flip rate is 3,", ga::controlled<ga::bit_flip>(non_const_bound{}));
    CHECK_NOTHROW(ga::controlled<ga::bit_flip>(data_members{}));
}

TEST_CASE("a schedule nested in a self-adaptive control advances") {
    std::vector<double> rates;
    const auto make_mutation = [&](double /*outer_value*/) {
        return ga::controlled(ga::linear{0, 1}, [&rates](double rate) {
            return [&rates, rate](ga::bit_span, ga::rng&) { rates.push_back(rate); };
        });
    };
    ga::maximize(make_mutation_recipe(ga::controlled(ga::self_adaptive{1, 0.1, 10}, make_mutation))
                     .population(1),
                 ones, {.generations = 4});
    CHECK(rates == std::vector{0.0, 0.25, 0.5, 0.75});
}

TEST_CASE("a feedback rule receives the exact success and stagnation counts") {
    std::vector<ga::progress> states;
    const ga::feedback rule{0.1, [&](double rate, const ga::progress& state) {
                                states.push_back(state);
                                return rate;
                            }};
    ga::engine run{
        make_mutation_recipe(ga::in_turn{ga::controlled<ga::bit_flip>(rule)}).population(4),
        ga::goal::maximize, 1};
    for (const std::vector<double>& scores :
         {std::vector<double>{5, 5, 5, 5}, {6, 5, 6, 6}, {1, 1, 1, 1}, {0, 2, 1, 1}}) {
        run.ask();
        run.tell(scores);
    }
    run.ask();
    REQUIRE(states.size() == 3);
    CHECK((states[0].generation == 1 && states[0].success_rate() == 0.75 &&
           states[0].stagnation == 0));
    CHECK((states[2].evaluations == 16 && states[2].successes == 1 && states[2].stagnation == 2));
}

TEST_CASE("the one-fifth rule is stationary at a success rate of 0.2") {
    ga::one_fifth rule{1, 0.1, 2};
    CHECK(rule({.children = 10, .successes = 2}) == Approx(1));
    CHECK(rule({.children = 10, .successes = 10}) == Approx(1.5));
    CHECK(rule({.children = 10, .successes = 10}) == 2);
    CHECK(rule({.children = 10, .successes = 0}) < 2);
}

TEST_CASE("adapted step sizes converge where a fixed one cannot") {
    const auto minimize_with_mutation = [](ga::any_mutation<ga::reals> mutation) {
        const auto recipe = ga::simple_ga(ga::reals{5, -1, 1})
                                .population(5)
                                .selection(ga::random_pairing{})
                                .crossover(ga::no_crossover{})
                                .mutation(std::move(mutation))
                                .survival(ga::mu_comma_lambda{40});
        return ga::minimize(recipe, evaluate_sphere, {.seed = 1, .generations = 300}).fitness;
    };
    CHECK(minimize_with_mutation(ga::gaussian{0.1, 1.0}) > 1e-5);
    CHECK(minimize_with_mutation(
              ga::controlled<ga::gaussian>(ga::one_fifth{0.1, 1e-20, 1, 3}, 1.0)) < 1e-15);
    CHECK(minimize_with_mutation(
              ga::controlled<ga::gaussian>(ga::self_adaptive{0.1, 1e-20, 1, 0.4}, 1.0)) < 1e-15);
}

TEST_CASE("a self-adaptive value is its parent's times a log-normal factor") {
    // Each genome stores the value of its last mutation, or 0 if it has not been mutated.
    std::vector<double> counts(20);
    const auto make_recording_mutation = [&](double value) {
        return [&counts, value](std::span<double> x, ga::rng&) {
            const double z = std::log(value / (x[0] == 0 ? 1 : x[0])) / 0.3;
            ++counts.at(static_cast<std::size_t>(10 * std::erfc(z / std::sqrt(2))));
            x[0] = value;
        };
    };
    const auto recipe = ga::simple_ga(ga::reals{1, 0, 1e100})
                            .population(31)
                            .elites(4)
                            .crossover(ga::no_crossover{})
                            .mutation(ga::controlled(ga::self_adaptive{1, 1e-100, 1e100, 0.3},
                                                     make_recording_mutation))
                            .start_from(std::vector(31, std::vector{0.0}));
    ga::maximize(recipe, hash_fitness, {.seed = 1, .generations = 300});
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("stagnation alternates the rate with its complement") {
    const ga::complement_on_stagnation rule{0.25, 3, 2};
    std::vector<double> rates;
    rates.reserve(6);
    for (std::uint64_t stagnation = 0; stagnation < 6; ++stagnation) {
        rates.push_back(rule({.stagnation = stagnation}));
    }
    CHECK(rates == std::vector{0.25, 0.25, 0.25, 0.75, 0.75, 0.25});
}

TEST_CASE("under non-destructive crossover, every crossed pair follows a copy of its parents") {
    const auto complement = [](ga::bit_span a, ga::bit_span b, ga::rng&) {
        a.words()[0] = ~a.words()[0];
        b.words()[0] = ~b.words()[0];
    };
    const auto recipe =
        make_erased_recipe(ga::bits{64})
            .population(6000)
            .crossover(ga::any_crossover<ga::bits>{ga::non_destructive{complement}}, 0.25)
            .mutation(ga::any_mutation<ga::bits>{ga::bit_flip{0}});
    ga::engine run{recipe, ga::goal::maximize, 1};
    run_step(run, ones);
    std::set<std::uint64_t> parents;
    for (const ga::bit_view genome : run.population()) {
        parents.insert(genome.words()[0]);
    }
    const auto words = run.ask().flat();
    std::vector<double> counts(2);
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const bool copied = parents.contains(words[i]);
        REQUIRE((copied || (i >= 2 && words[i] == ~words[i - 2] && words[i + 1] == ~words[i - 1])));
        ++counts[copied ? 0 : 1];
    }
    CHECK(compute_chi_square_z(counts, {1, 0.25}) < critical_z);
}
