#include "support/distribution.hpp"
#include "support/driving.hpp"
#include "support/trees.hpp"

#include <antiphase/checkpoint.hpp>

#include <set>

// Every test uses the default recipe with `regression_error`, or drives that engine by hand,
// because each other combination takes seconds to compile.
namespace {

struct regression_task {
    ga::expression_trees space{make_arithmetic_primitives().add_random_constants(-2, 2)};
    ga::data_set data = sample_data_set(30);
    std::vector<double> targets;

    explicit regression_task(const std::string& formula)
        : targets{evaluate_tree(space.parse_formula(formula), data)} {}
};

auto run_regression(const ga::chosen_recipe<ga::expression_trees, ga::noise::absent>& recipe,
                    const ga::regression_error& error, const ga::run_options& options) {
    return ga::minimize(recipe, error, options);
}

/// Evaluates a Boolean tree on all 64 inputs of six variables at once.
std::uint64_t compute_truth_table(const ga::expression_tree& tree, std::size_t index = 0) {
    const ga::primitive& entry = tree.get_primitive(index);
    if (entry.arity == 0) {
        return UINT64_MAX / ((std::uint64_t{1} << (1U << entry.column)) + 1);
    }
    const std::uint64_t a = compute_truth_table(tree, index + 1);
    const std::uint64_t b = compute_truth_table(tree, tree.get_child_index(index, 1));
    return entry.arity == 2
               ? ~(a & b)
               : (a & b) | (~a & compute_truth_table(tree, tree.get_child_index(index, 2)));
}

}  // namespace

TEST_CASE("the default recovers a formula with its constants") {
    const regression_task task{"41.5 * x * y - 0.03 / x"};
    const ga::regression_error error{task.data, task.targets};
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        const auto result = run_regression(ga::default_recipe(task.space), error,
                                           {.seed = seed, .evaluations = 100'000, .target = 0});
        CHECK(result.method == "size-niched GP");
        CHECK(result.fitness == 0);
        CHECK(evaluate_tree_at(result.best, std::array{3.0, -1.0}) == Approx(-124.51));
    }
}

TEST_CASE("a regression keeps its budget, its warm start, and its run on several threads") {
    const regression_task task{"sin(3 * x * y) / (x + 0.2)"};
    const ga::regression_error error{task.data, task.targets};
    const auto recipe = ga::default_recipe(task.space);
    const auto serial = run_regression(recipe, error, {.seed = 1, .evaluations = 1500});
    const auto parallel =
        run_regression(recipe, error, {.seed = 1, .evaluations = 1500, .threads = 3});
    CHECK(serial.evaluations == 1500);
    CHECK(serial.fitness == error(serial.best));
    CHECK(serial.best == parallel.best);
    const auto warm = recipe.start_from({task.space.parse_formula("sin(2.9 * x * y) / (x + 0.3)")});
    CHECK(run_regression(warm, error, {.seed = 1, .evaluations = 3000, .target = 0}).fitness == 0);
    CHECK(serial.fitness > 0);
}

TEST_CASE("the default refines the constants of any function, and resumes from stored state") {
    const ga::expression_trees space{ga::primitive_set{}
                                         .add_variables({"x"})
                                         .add_functions({"+", "*"})
                                         .add_random_constants(-2, 2)};
    const auto compute_error = [](const ga::expression_tree& tree) {
        return std::hypot(evaluate_tree_at(tree, std::array{0.0}) - 0.123,
                          evaluate_tree_at(tree, std::array{1.0}) - 37.7);
    };
    ga::engine original{ga::default_recipe(space), ga::goal::minimize, 1};
    ga::engine resumed{ga::default_recipe(space), ga::goal::minimize, 2};
    for (int step = 0; step < 10; ++step) {
        run_step(original, compute_error);
        if (step == 5) {
            ga::detail::restore(resumed, ga::detail::serialize_to_bytes(original));
        } else if (step > 5) {
            run_step(resumed, compute_error);
        }
    }
    CHECK(std::ranges::equal(original.ask(), resumed.ask()));
    for (int step = 0; step < 5000 && original.result().fitness > 0.01; ++step) {
        run_step(original, compute_error);
    }
    CHECK(original.result().fitness <= 0.01);
}

TEST_CASE("the default solves the 6-multiplexer without repeats or bloat") {
    const ga::expression_trees space{ga::primitive_set{}
                                         .add_variables({"a0", "a1", "d0", "d1", "d2", "d3"})
                                         .add_symbol("nand", 2)
                                         .add_symbol("if", 3),
                                     {.max_size = 1000, .max_depth = 100}};
    const std::uint64_t expected =
        compute_truth_table(space.parse_formula("if(a0, if(a1, d0, d1), if(a1, d2, d3))"));
    std::set<std::uint64_t> hashes;
    const auto count_errors = [&](const ga::expression_tree& tree) {
        hashes.insert(tree.hash());
        return static_cast<double>(std::popcount(compute_truth_table(tree) ^ expected));
    };
    ga::engine run{ga::default_recipe(space), ga::goal::minimize, 1};
    for (int step = 0; step < 5000 && (step < 100 || run.result().fitness > 0); ++step) {
        run_step(run, count_errors);
    }
    CHECK(run.result().fitness == 0);
    CHECK(run.result().evaluations == hashes.size());
    std::size_t node_count = 0;
    for (const ga::expression_tree& tree : run.population()) {
        node_count += tree.size();
    }
    CHECK(node_count < 60 * run.population().size());
}

TEST_CASE("size niching ranks by size class, then oversized, duplicate and failed genomes") {
    // Each row has an error and a size, which are also the objectives, and no violation.
    constexpr std::size_t total = 9;
    static constexpr double rows[total][3] = {
        {1, 5}, {2, 5}, {3, 5}, {9, 1}, {4, 3}, {1, 5}, {1.5, 40}, {not_a_number, 7}, {8, 3}};
    std::vector<ga::grade> grades;
    for (const auto& row : rows) {
        grades.push_back(ga::grade_of(row[0], ga::goal::minimize));
    }
    const auto make_context = [](std::size_t first) {
        ga::detail::score_context context{0, {nullptr, nullptr, first}, rows[first], 2};
        context.genomes.length = [](const ga::detail::genome_probe& probe, std::size_t i) {
            return static_cast<std::size_t>(rows[probe.first + i][1]);
        };
        return context;
    };
    struct index_column {
        std::vector<std::size_t> indices{0, 1, 2, 3, 4, 5, 6, 7, 8};
        void copy(std::size_t to, const index_column& source, std::size_t from) {
            indices[to] = source.indices[from];
        }
    };
    const auto check_ranking = [&](auto survival) {
        // Of the equal rows 0 and 5, the later ranks first.
        constexpr std::size_t expected[total] = {5, 4, 3, 1, 8, 2, 6, 0, 7};
        for (const std::size_t parent_count : {3U, 5U, 6U, 7U, 8U}) {
            const auto parents = make_context(0);
            const auto children = make_context(parent_count);
            ga::succession survivors;
            survivors.reserve(total);
            ga::rng random{1};
            survival.survive(
                {{std::span{grades}.first(parent_count), ga::goal::minimize, &parents},
                 {std::span{grades}.subspan(parent_count), ga::goal::minimize, &children},
                 {}},
                survivors, random);
            index_column population;
            index_column offspring;
            survivors.apply(population, offspring, parent_count);
            CHECK(std::ranges::is_permutation(std::span{population.indices}.first(parent_count),
                                              std::span{expected}.first(parent_count)));
        }
    };
    check_ranking(ga::detail::size_niching{});
    check_ranking(ga::detail::pareto_size_niching{});

    // By fitness and size, rows 0, 3 and 4 are on the first front, and rows 1 and 2 behind it.
    const auto context = make_context(0);
    std::vector<ga::slot> selected(5000);
    ga::rng random{1};
    ga::detail::size_dominance_tournament{2}.select(
        {std::span{grades}.first(5), ga::goal::minimize, &context}, selected, random);
    std::vector<double> counts(5);
    for (const ga::slot index : selected) {
        ++counts[index];
    }
    CHECK(compute_chi_square_z(counts, {4 * 7 + 9, 4 * 3 + 7, 4 * 1 + 5, 4 * 7 + 1, 4 * 7 + 3}) <
          critical_z);
}
