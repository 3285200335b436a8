#include "support/trees.hpp"

#include <cmath>

namespace {

double blend_values(double a, double b, double weight) { return a + weight * (b - a) * weight; }

ga::primitive_set make_all_primitives() {
    return make_arithmetic_primitives()
        .add_functions({"square", "sqrt", "abs", "exp", "log", "cos", "tanh"})
        .add_function("blend", blend_values)
        .add_constant("half", 0.5)
        .add_random_constants(-2, 2);
}

bool are_same_number(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace

TEST_CASE("the built-in functions of trees agree with the C library") {
    using unary_function = double (*)(double);
    const std::pair<std::string, unary_function> references[] = {
        {"sqrt", std::sqrt}, {"abs", std::fabs}, {"exp", std::exp},  {"log", std::log},
        {"sin", std::sin},   {"cos", std::cos},  {"tanh", std::tanh}};
    const ga::expression_trees space{make_all_primitives()};
    std::vector<double> arguments{0, 1, -1, 709.7, 710, -708, -746, 1e300, -1e300, 1e-300};
    ga::rng random{1};
    while (arguments.size() < 2000) {
        arguments.push_back(random.normal() * std::exp(random.between(-10, 15)));
    }
    const ga::data_set data{arguments, arguments};
    for (const auto& [name, reference] : references) {
        INFO(name);
        const ga::expression_tree tree = space.parse_formula(name + "(x)");
        const std::vector<double> values = evaluate_tree(tree, data);
        const bool is_periodic = name == "sin" || name == "cos";
        std::size_t mismatch_count = 0;
        for (std::size_t row = 0; row < values.size(); ++row) {
            const double exact = is_periodic && std::abs(arguments[row]) > 0x1p50
                                     ? not_a_number
                                     : reference(arguments[row]);
            const double tolerance = 1e-15 * (is_periodic ? 1 : std::abs(exact)) + 0x1p-1022;
            mismatch_count +=
                are_same_number(values[row], exact) ||
                        (std::isfinite(exact) && std::abs(values[row] - exact) <= tolerance)
                    ? 0U
                    : 1U;
        }
        CHECK(mismatch_count == 0);
        for (const double special : {infinity, -infinity, not_a_number}) {
            CHECK(are_same_number(evaluate_tree_at(tree, std::array{special, 0.0}),
                                  reference(special)));
        }
    }
}

TEST_CASE("batch evaluation equals recursive evaluation on every row") {
    const ga::expression_trees space{make_all_primitives(), {.min_initial_depth = 0}};
    CHECK(evaluate_tree(space.parse_formula("blend(x - y, x / y, half) * square(x + 1)"),
                        ga::data_set{{3}, {2}}) == std::vector{18.0});
    const auto trees = sample_trees(space, 40);
    for (const std::size_t row_count : {1U, 33U, 128U, 300U}) {
        const ga::data_set data = sample_data_set(row_count);
        const std::vector<double> targets(row_count, 0.25);
        const ga::regression_error error{data, targets};
        std::size_t mismatch_count = 0;
        for (const ga::expression_tree& tree : trees) {
            const std::vector<double> values = evaluate_tree(tree, data);
            double sum = 0;
            for (std::size_t row = 0; row < row_count; ++row) {
                const std::array point{data.get_column(0)[row], data.get_column(1)[row]};
                mismatch_count +=
                    are_same_number(values[row], evaluate_tree_at(tree, point)) ? 0U : 1U;
                sum += (values[row] - 0.25) * (values[row] - 0.25);
            }
            const double mean = sum / static_cast<double>(row_count);
            CHECK((std::isfinite(mean) ? std::abs(error(tree) - mean) <= 1e-13 * mean
                                       : std::isnan(error(tree))));
        }
        CHECK(mismatch_count == 0);
    }
}

TEST_CASE("tree evaluation is reentrant, and restores the handling of subnormal numbers") {
    const ga::expression_trees inner{make_arithmetic_primitives()};
    const ga::expression_trees outer{make_arithmetic_primitives().add_function(
        "twice", [sum = inner.parse_formula("x + y")](double x) {
            return evaluate_tree(sum, ga::data_set{{x}, {x}})[0];
        })};
    const ga::data_set data = sample_data_set(40);
    CHECK(evaluate_tree(outer.parse_formula("twice(x * y) - x / y"), data) ==
          evaluate_tree(inner.parse_formula("x * y + x * y - x / y"), data));
    const volatile double tiny = 1e-160;
    CHECK(evaluate_tree_at(inner.parse_formula("x * y"), std::array<double, 2>{tiny, tiny}) == 0);
    CHECK(tiny * tiny > 0);
}

TEST_CASE("the derivatives by constants agree with finite differences") {
    const ga::expression_trees space{make_all_primitives()};
    const ga::data_set data = sample_data_set(150);
    const ga::detail::regression_data problem{data, std::vector<double>(150, 3)};
    ga::detail::buffer<ga::detail::column_program::operand> columns;
    ga::detail::buffer<ga::detail::partial_sums> sums;
    for (const std::string_view formula :
         {"y - 0.7 * x", "y * (0.7 - x)", "y * (0.7 / x)", "x / (y + 0.7)", "y * square(x - 0.7)",
          "y * sqrt(x * 0.7)", "y * abs(0.7 - x)", "y * exp(0.7 * x)", "y * log(0.7 + x)",
          "y * sin(0.7 * x)", "y * cos(0.7 * x)", "y * tanh(0.7 * x)", "y * blend(x, y, 0.7 * x)",
          "blend(0.7, x, y)"}) {
        INFO(formula);
        ga::expression_tree tree = space.parse_formula(formula);
        std::size_t index = 0;
        while (tree[index].value_bits == 0) {
            ++index;
        }
        problem.compute_normal_equations(tree, {&index, 1}, columns, sums);
        const auto compute_error_at = [&](double constant) {
            tree.set_primitive(index, tree[index].symbol, constant);
            return problem.compute_error(tree);
        };
        const double slope = (compute_error_at(0.7 + 1e-6) - compute_error_at(0.7 - 1e-6)) / 2e-6;
        CHECK(-2 * sums[1].compute_total() / 150 == Approx(slope).epsilon(1e-6));
    }
}

TEST_CASE("least squares recovers nonlinear constants, and folds constant subtrees") {
    const ga::expression_trees space{make_all_primitives()};
    const ga::data_set data = sample_data_set(150);
    const ga::regression_error error{
        data, evaluate_tree(space.parse_formula("2500 * exp(-1.3 * x) + half / (y + 0.25)"), data),
        30};
    const ga::expression_tree fitted =
        error.fit_constants(space.parse_formula("2000 * exp((half - 1.5) * x) + half / (y + 0.5)"));
    CHECK(to_string(fitted, 6) == "2500 * exp(-1.3 * x) + half / (y + 0.25)");
    CHECK(error(fitted) == 0);
}

TEST_CASE("invalid data for trees is rejected with the cause") {
    const ga::expression_trees space{make_arithmetic_primitives().add_symbol("turn", 0)};
    const ga::data_set data = sample_data_set(3);
    const ga::expression_tree tree = space.parse_formula("x");
    std::vector<double> two_values(2);
    CHECK_REFUSED("column 1 of a data_set has 1 rows", ga::data_set{{1, 2}, {3}});
    CHECK_REFUSED("row 1 of column 0 of a data_set is nan", ga::data_set{{1, not_a_number}});
    CHECK_REFUSED("column count", ga::data_set{std::vector<std::vector<double>>{}});
    CHECK_REFUSED("2 variables, but the data has 1", evaluate_tree(tree, ga::data_set{two_values}));
    CHECK_REFUSED("results has 2 elements", evaluate_tree(tree, data, two_values));
    CHECK_REFUSED("\"turn\" is from add_symbol", evaluate_tree(space.parse_formula("turn"), data));
    CHECK_REFUSED("targets has 2 elements", ga::regression_error{data, two_values});
    CHECK_REFUSED("targets[2] is inf", ga::regression_error{data, {1, 2, infinity}});
}
