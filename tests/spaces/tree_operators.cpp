#include "support/trees.hpp"
#include "support/variation.hpp"

#include <map>

namespace {

/// The probability of each formula, up to a common factor.
using formula_weights = std::map<std::string, double>;

void check_formula_distribution(formula_weights counts, const formula_weights& expected) {
    std::vector<double> observed;
    std::vector<double> weights;
    for (const auto& [formula, weight] : expected) {
        observed.push_back(counts[formula]);
        weights.push_back(weight);
    }
    CHECK(counts.size() == expected.size());
    CHECK(compute_chi_square_z(observed, weights) < critical_z);
}

/// All tree mutations have this base, so the tests instantiate one loop.
using any_tree_mutation = ga::detail::tree_edit_mutation;

std::vector<ga::expression_tree> sample_mutants(const ga::expression_trees& space,
                                                const any_tree_mutation& mutation,
                                                const std::string& formula) {
    std::vector<ga::expression_tree> mutants;
    for_each_mutant(space, mutation, space.parse_formula(formula), 2000,
                    [&](const ga::expression_tree& tree) { mutants.push_back(tree); });
    return mutants;
}

void check_mutant_distribution(const ga::expression_trees& space, const any_tree_mutation& mutation,
                               const std::string& formula, const formula_weights& expected) {
    INFO(formula);
    formula_weights counts;
    for (const ga::expression_tree& tree : sample_mutants(space, mutation, formula)) {
        ++counts[to_string(tree)];
    }
    check_formula_distribution(counts, expected);
}

}  // namespace

TEST_CASE("subtree crossover chooses uniformly among the points that respect the limits") {
    const auto check_children = [](const ga::tree_limits& limits, const formula_weights& expected) {
        const ga::expression_trees space{make_arithmetic_primitives(), limits};
        formula_weights counts;
        for_each_offspring_pair(
            space, ga::subtree_crossover{0.75}, 1, space.parse_formula("sin(x)"),
            space.parse_formula("sin(y) * x"), 3000,
            [&](const auto& child, const auto&) { ++counts[to_string(child)]; });
        check_formula_distribution(counts, expected);
    };
    // The target is the root with probability 3/4. The source is one of 2 functions with 3/4.
    check_children({}, {{"sin(y) * x", 9},
                        {"sin(y)", 9 + 1},
                        {"y", 3},
                        {"x", 3},
                        {"sin(sin(y) * x)", 3},
                        {"sin(sin(y))", 3},
                        {"sin(x)", 1}});
    const formula_weights limited{{"sin(y) * x", 9}, {"sin(y)", 9 + 1},  {"y", 3},
                                  {"x", 3},          {"sin(sin(y))", 6}, {"sin(x)", 1}};
    check_children({.max_size = 4}, limited);
    check_children({.max_depth = 2}, limited);
}

TEST_CASE("structural tree mutations have the expected distributions") {
    const ga::expression_trees space{make_arithmetic_primitives()};
    check_mutant_distribution(space, ga::point_mutation{0.5}, "sin(x) * y",
                              {{"sin(x) * y", 9},
                               {"sin(x) + y", 1},
                               {"sin(x) - y", 1},
                               {"sin(x) / y", 1},
                               {"sin(y) * y", 3},
                               {"sin(x) * x", 3}});
    check_mutant_distribution(space, ga::hoist_mutation{}, "sin(x) * y",
                              {{"x * y", 3}, {"sin(x)", 1}, {"x", 1}, {"y", 1}});
    const auto small = ga::primitive_set{}.add_variables({"x", "y"}).add_functions({"-", "sin"});
    check_mutant_distribution(ga::expression_trees{small}, ga::function_insertion{}, "x",
                              {{"sin(x)", 4}, {"x - x", 2}, {"x - y", 1}, {"y - x", 1}});
    // The root is regrown as a terminal with probability 1/4. Its child can only be a terminal.
    check_mutant_distribution(ga::expression_trees{small, {.max_size = 2}}, ga::subtree_mutation{},
                              "sin(x)", {{"x", 1}, {"y", 1}, {"sin(x)", 3 + 4}, {"sin(y)", 3 + 4}});
}

TEST_CASE("constant mutation takes normal steps of log-uniform deviation") {
    const ga::expression_trees space{make_arithmetic_primitives().add_random_constants(0, 1)};
    const auto mutants = sample_mutants(space, ga::constant_mutation{}, "x * 100");
    // For |N(0, 1)| = z, log(step) is uniform on [log(scale z) - 13.8, log(scale z)].
    const auto compute_cdf = [](double step) {
        constexpr int point_count = 100;
        double probability = 0;
        for (int i = 0; i < point_count; ++i) {
            const double fraction =
                std::exp(-13.8 * (i / 2 + 0.5) / (point_count / 2.0));  // NOLINT
            probability += std::erfc(-step / (fraction * (i % 2 == 0 ? 1 : 100) * std::sqrt(2.0)));
        }
        return probability / (2 * point_count);
    };
    std::vector<double> counts(20);
    for (const ga::expression_tree& tree : mutants) {
        ++counts.at(static_cast<std::size_t>(19.999 * compute_cdf(tree[2].get_value() - 100)));
    }
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("coefficient insertion adds a nearly neutral constant in one of three forms") {
    const ga::expression_trees space{ga::primitive_set{}
                                         .add_variables({"x"})
                                         .add_functions({"+", "*"})
                                         .add_random_constants(0, 1)};
    std::vector<double> form_counts(3);
    double max_change = 0;
    for (const auto& tree : sample_mutants(space, ga::coefficient_insertion{}, "x")) {
        ++form_counts[tree.size() > 3 ? 2 : tree.get_primitive(0).name == "*" ? 0 : 1];
        max_change = std::max(max_change, std::abs(evaluate_tree_at(tree, std::array{0.5}) - 0.5));
    }
    CHECK(compute_chi_square_z(form_counts, {1, 1, 2}) < critical_z);
    CHECK((max_change > 0.01 && max_change < 0.2));
}

TEST_CASE("repeated variation keeps trees valid and reaches their limits") {
    const ga::expression_trees space{
        make_arithmetic_primitives().add_symbol("if", 3).add_random_constants(-1, 1),
        {.max_size = 15, .max_depth = 4}};
    auto parents = space.make_store(10);
    auto children = space.make_store(10);
    ga::rng random{2};
    space.randomize(ga::genome_range{parents}, random);
    std::vector<ga::slot> parent_indices{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    auto crossover = default_crossover(space);
    auto mutation = ga::default_neighbour(space);
    std::size_t max_size = 0;
    std::size_t max_depth = 0;
    bool are_valid = true;
    for (int generation = 0; generation < 200; ++generation) {
        random.shuffle(parent_indices);
        crossover.cross(space, {parents, parent_indices, ga::genome_range{children}}, 0.8, random);
        mutation.mutate(space, ga::genome_range{children}, random);
        std::swap(parents, children);
        for (const ga::expression_tree& tree : ga::genome_range{parents}) {
            const std::span nodes = tree.get_subtree();
            are_valid &= tree == ga::expression_tree{space.get_sampler().get_primitives(),
                                                     {nodes.begin(), nodes.end()}};
            max_size = std::max(max_size, tree.size());
            max_depth = std::max(max_depth, tree.get_depth());
        }
    }
    CHECK(are_valid);
    CHECK(max_size == 15);
    CHECK(max_depth == 4);
}
