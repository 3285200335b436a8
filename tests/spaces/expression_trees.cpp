#include "support/distribution.hpp"
#include "support/trees.hpp"

#include <antiphase/checkpoint.hpp>

#include <map>

TEST_CASE("a tree prints as a formula that parses to the same tree") {
    const ga::expression_trees space{make_arithmetic_primitives()
                                         .add_variables({"Temp (C)", "2nd"})
                                         .add_constant("1", 1)
                                         .add_constant("0.5", 0.5)
                                         .add_symbol("if", 3)
                                         .add_random_constants(-1e-4, 1e-4)};
    for (const std::string_view formula :
         {"x - y - 1", "x - (y - 1.0)", "(x + y) * sin(x / -2.5)", "x + y * `Temp (C)`",
          "if(x + `2nd`, 1e-09, `0.5` / (0.5 * y))"}) {
        CHECK(fmt::format("{}", space.parse_formula(formula)) == formula);
    }
    const ga::expression_tree tree = space.parse_formula(" ((x)+y*3.14159 )");
    CHECK(to_string(tree, 3) == "x + y * 3.14");
    CHECK((tree.size() == 5 && tree.get_depth() == 2 && tree.count_ancestors(4) == 2));
    CHECK(tree.get_primitive(tree.get_child_index(0, 1)).name == "*");
    CHECK(std::ranges::all_of(sample_trees(space, 200), [&](const ga::expression_tree& sample) {
        return space.parse_formula(to_string(sample)) == sample;
    }));
}

TEST_CASE("invalid primitives, limits and formulas are rejected with the cause") {
    const ga::primitive_set primitives = make_arithmetic_primitives();
    CHECK_REFUSED("two primitives are named \"sin\"", primitives.add_variables({"sin"}));
    CHECK_REFUSED("\"tan\" is not a built-in function", primitives.add_functions({"tan"}));
    CHECK_REFUSED("arity is 9", primitives.add_symbol("wide", 9));
    CHECK_REFUSED("high of random constants is 0", primitives.add_random_constants(1, 0));
    CHECK_REFUSED("no terminal", ga::expression_trees{ga::primitive_set{}.add_functions({"+"})});
    CHECK_REFUSED("max_size is 0", ga::expression_trees{primitives, {.max_size = 0}});
    CHECK_REFUSED("min_initial_depth is 5",
                  ga::expression_trees{primitives, {.min_initial_depth = 5}});

    const ga::expression_trees space{primitives, {.max_size = 4, .max_depth = 2}};
    std::string long_sum = "x";
    for (int i = 0; i < 1001; ++i) {
        long_sum += "+x";
    }
    const std::pair<std::string, std::string> cases[] = {
        {"x + z", "offset 4: the primitive set has no \"z\""},
        {"sin(x, y)", "expected ')', since sin has arity 1"},
        {"x y", "expected an operator"},
        {"", "expected a name"},
        {"`x", "closing `"},
        {"-x", "negates only numbers"},
        {"x + 2", "needs add_random_constants"},
        {long_sum, "depth of at most 1000"},
        {"x + x + x", "the size of a given tree is 5"},
        {"sin(sin(sin(x)))", "the depth of a given tree is 3"}};
    for (const auto& invalid : cases) {
        CHECK_REFUSED(invalid.second, ga::start_genomes<ga::expression_trees>{
                                          space, std::vector{space.parse_formula(invalid.first)}});
    }
}

TEST_CASE("a tree of another space is matched by name") {
    const ga::expression_trees space{make_arithmetic_primitives()};
    const ga::expression_trees other{
        ga::primitive_set{}.add_functions({"/", "cos"}).add_variables({"y", "x"})};
    CHECK(space.own(other.parse_formula("x / y")) == space.parse_formula("x / y"));
    CHECK_REFUSED("has no \"cos\"", space.own(other.parse_formula("cos(x)")));
}

TEST_CASE("ramped half-and-half has the expected distribution of shapes") {
    const auto primitives = ga::primitive_set{}.add_variables({"x"}).add_functions({"+"});
    // Depth 1 gives x + x. At depth 2, full gives the largest tree and grow each with 1/4.
    std::map<std::string, double> counts;
    for (const auto& tree :
         sample_trees(ga::expression_trees{primitives, {.max_initial_depth = 2}}, 2000)) {
        ++counts[to_string(tree)];
    }
    CHECK(counts.size() == 4);
    CHECK(compute_chi_square_z({counts["x + x"], counts["x + x + x"], counts["x + (x + x)"],
                                counts["x + x + (x + x)"]},
                               {9, 1, 1, 5}) < critical_z);

    const ga::expression_trees narrow{make_arithmetic_primitives().add_symbol("if", 3),
                                      {.max_size = 9, .max_depth = 3, .max_initial_depth = 8}};
    const auto trees = sample_trees(narrow, 300);
    CHECK(std::ranges::max(trees, {}, &ga::expression_tree::size).size() == 9);
    CHECK(std::ranges::max(trees, {}, &ga::expression_tree::get_depth).get_depth() == 3);
}

TEST_CASE("replacing a subtree by any subtree of the same tree equals a splice of the nodes") {
    const ga::expression_trees space{make_arithmetic_primitives()};
    const ga::expression_tree original = space.parse_formula("sin(x * y) - y / (x + sin(y))");
    for (std::size_t target = 0; target < original.size(); ++target) {
        for (std::size_t source = 0; source < original.size(); ++source) {
            std::vector<ga::tree_node> nodes;
            for (const std::span part :
                 {original.get_subtree().first(target), original.get_subtree(source),
                  original.get_subtree().subspan(target + original[target].size)}) {
                nodes.insert(nodes.end(), part.begin(), part.end());
            }
            ga::expression_tree tree = original;
            tree.replace_subtree(target, tree.get_subtree(source));
            REQUIRE((tree == ga::expression_tree{space.get_sampler().get_primitives(), nodes}));
        }
    }
}

TEST_CASE("a tree beyond the limits is replaced by its largest valid subtree") {
    const ga::expression_trees space{make_arithmetic_primitives(), {.max_size = 4}};
    auto store = space.make_store(2);
    store.assign(0, space.parse_formula("x * x + sin(x - y)"));
    store.assign(1, space.parse_formula("x"));
    ga::rng random{1};
    CHECK(space.settle(ga::genome_range{store}, random) == 1);
    CHECK(to_string(store[0]) == "sin(x - y)");
}

TEST_CASE("the distance and the hash of trees depend on structure and constants") {
    const ga::expression_trees space{make_arithmetic_primitives().add_random_constants(0, 1)};
    const ga::expression_tree tree = space.parse_formula("sin(x) + 2");
    const std::pair<const char*, double> cases[] = {
        {"sin(x) + 2", 0}, {"sin(x) + 3", 0.25}, {"sin(y) * 2", 0.5}, {"x * x + 2", 0.6}, {"x", 1}};
    for (const auto& [formula, expected] : cases) {
        const ga::expression_tree other = space.parse_formula(formula);
        CHECK(space.distance(tree, other) == expected);
        CHECK(space.distance(other, tree) == expected);
        CHECK((tree.hash() == other.hash()) == (expected == 0));
    }
}

TEST_CASE("a stored tree is validated when it is loaded") {
    const ga::expression_trees space{make_arithmetic_primitives()};
    ga::expression_tree tree = space.parse_formula("x * sin(y)");
    const std::string bytes = ga::detail::serialize_to_bytes(tree);
    ga::expression_tree loaded = space.parse_formula("x");
    ga::detail::restore(loaded, bytes);
    CHECK(loaded == tree);
    std::vector nodes(tree.get_subtree().begin(), tree.get_subtree().end());
    const auto get_load_error = [&] {
        return get_exception_message<ga::checkpoint_error>(
            [&] { ga::detail::restore(loaded, ga::detail::serialize_to_bytes(nodes)); });
    };
    nodes.pop_back();
    CHECK(get_load_error().contains("fewer nodes than its arities require"));
    nodes[1].symbol = 99;
    CHECK(get_load_error().contains("not in the primitive set"));
}
