#include "support/item_lists.hpp"
#include "support/variation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace item_lists {
namespace {

constexpr std::uint32_t order_length = 30;

list make_identity() {
    list items(order_length);
    std::iota(items.begin(), items.end(), 0);
    return items;
}

// Three problems in which only adjacency, order or position matters. The identity has the optimum,
// 0.

ga::constrained<double> compute_detour(view tour) {
    int length = 0;
    for (std::size_t i = 0; i < tour.size(); ++i) {
        const int gap = std::abs(static_cast<int>(tour[i] - tour[(i + 1) % tour.size()]));
        length += std::min(gap, static_cast<int>(tour.size()) - gap) - 1;
    }
    return ga::constrained{1.0 * length};
}

ga::constrained<double> count_inversions(view items) {
    double inversion_count = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
        for (const std::uint32_t earlier : items.first(i)) {
            inversion_count += earlier > items[i] ? 1 : 0;
        }
    }
    return ga::constrained{inversion_count};
}

ga::constrained<double> compute_assignment_cost(view items) {
    double cost = 0;
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        cost += items[i] == i
                    ? 0
                    : static_cast<double>(5 + ga::detail::splitmix::hash(i * 100 + items[i]) % 10);
    }
    return ga::constrained{cost};
}

const ga::permutations order_space{order_length};

}  // namespace

TEST_CASE("the default for permutations solves problems of adjacency, order and position") {
    for (const function& fitness : {function{compute_detour}, function{count_inversions},
                                    function{compute_assignment_cost}}) {
        int solved_count = 0;
        for (const int seed : {1, 2, 3, 4, 5}) {
            const auto result =
                run_default(order_space, fitness, {.seed = seed, .evaluations = 8000, .target = 0});
            solved_count += result.fitness == 0 ? 1 : 0;
        }
        CHECK(solved_count >= 4);
    }
}

TEST_CASE("the features of a move on orders give its exact change of an additive cost") {
    // With exact features, a model that has seen many moves predicts new ones without error.
    const ga::detail::order_moves<ga::permutations> moves{ga::permutations{5}};
    const std::uint32_t arm = GENERATE(0U, 1U, 2U, 4U);
    const auto compute_cost = [&](view items) {
        double cost = 0;
        for (std::uint32_t i = 0; i < 5; ++i) {
            const std::uint32_t a = items[i];
            const std::uint32_t b = arm == 4 ? i : items[(i + 1) % 5];
            cost += static_cast<double>(
                ga::detail::splitmix::hash(arm < 2 ? (1U << a) + (1U << b) : 5 * a + b) % 100);
        }
        return cost;
    };
    ga::rng random{1};
    list genome{0, 1, 2, 3, 4};
    ga::detail::loss_model model{
        moves.get_feature_count(moves.get_model_index(moves.draw_move(arm, genome, random)))};
    double max_error = 0;
    for (int i = 0; i < 3000; ++i) {
        const auto step = moves.draw_move(arm, genome, random);
        list reapplied = genome;
        const double previous_cost = compute_cost(genome);
        moves.apply_move(step, genome);
        REQUIRE((moves.reapply_move(step, reapplied) && reapplied == genome));
        const double loss = compute_cost(genome) - previous_cost;
        const double error = std::abs(model.predict(moves.get_features(step), {1, 0}).loss - loss);
        max_error = i < 2800 ? 0 : std::max(max_error, error);
        model.update(moves.get_features(step), {loss, 0});
    }
    CHECK(max_error < 0.5);
}

TEST_CASE("the move selector follows its priors, and then the successes") {
    ga::detail::move_selector selector{
        3, [](std::size_t arm) { return 1.0 + static_cast<double>(arm); }};
    ga::rng random{1};
    const auto count_draws = [&] {
        std::vector<double> counts(3);
        for (int i = 0; i < 3000; ++i) {
            ++counts.at(selector.draw_arm(random));
        }
        return counts;
    };
    CHECK(compute_chi_square_z(count_draws(), {1, 2, 3}) < critical_z);
    for (int i = 0; i < 1000; ++i) {
        const std::uint32_t arm = selector.draw_arm(random);
        selector.record_trial(arm, random.chance(arm == 0 ? 0.3 : 0.03));
    }
    const std::vector<double> counts = count_draws();
    CHECK((counts[0] > 2400 && counts[1] > 0 && counts[2] > 0));
}

TEST_CASE("the default for permutations refines a warm start, with any number of workers") {
    list start = make_identity();
    std::swap(start[4], start[6]);
    std::swap(start[20], start[23]);
    // A cold run has dozens of inversions after this budget.
    ga::run_options options{.seed = 1, .evaluations = 150};
    const double start_cost = count_inversions(start).value;
    CHECK(run_default(order_space, count_inversions, options).fitness > 2 * start_cost);
    options.evaluations = 400;
    CHECK(run_default(order_space, count_inversions, options, {start}).fitness < start_cost);
    options.max_pending = 32;
    CHECK(run_default(order_space, count_inversions, options, {start}).fitness < start_cost);
}

TEST_CASE("the default for permutations reaches a tight constraint, and optimises within it") {
    // Only one permutation in 2^15 is feasible, and evaluations fail if item 7 is first.
    const function fitness = [](view tour) {
        double violation_count = 0;
        for (std::uint32_t item = 0; item < order_length; item += 2) {
            violation_count +=
                std::ranges::find(tour, item) > std::ranges::find(tour, item + 1) ? 1 : 0;
        }
        return ga::constrained{tour[0] == 7 ? not_a_number : compute_detour(tour).value}.at_most(
            violation_count, 0);
    };
    const auto result =
        run_default(order_space, fitness, {.seed = 1, .evaluations = 10'000, .target = 30});
    CHECK(result.violation == 0);
    CHECK(result.fitness <= 30);  // a random tour has 200
}

TEST_CASE("the default exhausts a small space of permutations") {
    for (const auto& [length, genome_count] : {std::pair{1, 1U}, {2, 2U}, {4, 24U}}) {
        CHECK(
            run_default(ga::permutations{length}, count_inversions, {.seed = 1, .generations = 20})
                .evaluations == genome_count);
    }
}

TEST_CASE("the default for permutations resumes exactly, and keeps 32 workers supplied") {
    check_default_resumes(order_space, compute_detour, 2);
    check_default_resumes(order_space, compute_assignment_cost, 32);
}

TEST_CASE("a version 1 checkpoint of the default for permutations opens with its population") {
    const function fitness = [](view items) {
        double cost = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            cost += static_cast<double>(
                (std::size_t{items[i]} * items[(i + 1) % 12] + 3 * i * items[i]) % 11);
        }
        return ga::constrained{cost};
    };
    const auto load_engine = [](const std::filesystem::path& path) {
        ga::engine run{ga::default_recipe(ga::permutations{12}), ga::goal::minimize, 99};
        ga::load(run, path);
        std::uint64_t genome_sum = 0;  // of the genomes as numbers in base 12
        for (const view genome : run.genotypes()) {
            genome_sum += std::accumulate(
                genome.begin(), genome.end(), std::uint64_t{0},
                [](std::uint64_t sum, std::uint32_t item) { return 12 * sum + item; });
        }
        // What release 0.1.0 printed when it wrote the file, within a batch of its third attempt.
        CHECK(fmt::format("{} {} {} {}", run.evaluations(), run.result().fitness,
                          run.genotypes().size(), genome_sum) == "2249 5 16 72933721566684");
        return run;
    };
    const temporary_directory directory;
    auto stored =
        load_engine(std::filesystem::path{STORED_FILES} / "version-1/default-orders.checkpoint");
    ga::save(stored, directory / "migrated");
    auto migrated = load_engine(directory / "migrated");
    double min_member_cost = infinity;
    for (const view genome : migrated.genotypes()) {
        min_member_cost = std::min(min_member_cost, fitness(genome).value);
    }
    const auto candidate = migrated.ask_candidate();
    CHECK(fitness(migrated.genotypes()[0]).value == min_member_cost);
    CHECK(candidate.has_value());
}

}  // namespace item_lists
