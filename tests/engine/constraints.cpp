#include "support/testing.hpp"

#include <antiphase/runtime/catalogues.hpp>

namespace {

using plane_point = std::span<const double>;
using plane_function = ga::constrained<double> (*)(plane_point);

/// The minimum is 2, at (1, 1); most of the space is infeasible.
ga::constrained<double> evaluate_half_plane(plane_point x) {
    return ga::constrained{x[0] * x[0] + x[1] * x[1]}.at_least(x[0] + x[1], 2);
}

auto make_plane_ga(const char* selection = "tournament") {
    return ga::simple_ga(ga::reals{2, -5.0, 1.5})
        .elites(1)
        .selection(ga::selections().parse(selection));
}

auto solve_on_plane(const char* selection, ga::goal direction, plane_function f) {
    return ga::optimize(make_plane_ga(selection), direction, f, {.seed = 1, .generations = 150});
}

const char* generate_selection_name() {
    return GENERATE("tournament", "tournament:3:0.8", "roulette", "roulette:window:3",
                    "roulette:sigma", "roulette:boltzmann", "sus", "rank", "exponential-rank",
                    "truncation");
}

}  // namespace

TEST_CASE("violations add up, and satisfied constraints add nothing") {
    CHECK(ga::constrained{1.5}.at_most(3, 3).at_least(4, 3).equal(1.00005, 1).violation == 0);
    CHECK(ga::constrained{1.5}.at_most(5, 3).at_least(2, 6).equal(-1, 1, 0.5).violation == 7.5);
    CHECK(ga::constrained{1.5, -4}.violation == 0);
    CHECK(std::isnan(ga::constrained{1.5}.at_most(not_a_number, 1).at_most(2, 1).violation));
    const std::size_t unsigned_value = GENERATE(2U);
    CHECK(ga::constrained{unsigned_value, unsigned_value}
              .at_most(unsigned_value, 5U)
              .at_least(unsigned_value, 5)
              .violation == 5);
    CHECK_REFUSED("penalty factor is 0", ga::constrained{1}.penalty(0));
    CHECK_REFUSED("equality tolerance is -1", ga::constrained{1}.equal(1, 1, -1));
}

TEST_CASE("the feasible rank by value, then the infeasible by violation, then NaN") {
    const ga::goal direction = GENERATE(ga::goal::minimize, ga::goal::maximize);
    const double worse_sign = direction == ga::goal::minimize ? 1 : -1;
    using score_type = ga::constrained<double>;
    const std::vector<score_type> ranked{
        score_type{-worse_sign},           score_type{worse_sign},
        score_type{worse_sign * infinity}, score_type{worse_sign, 1e-300},
        score_type{-worse_sign * 9, 0.5},  score_type{-worse_sign * infinity, 0.5000001},
        score_type{0.0, infinity},         score_type{not_a_number, 1},
        score_type{0.0, not_a_number}};
    ga::engine run{make_plane_ga().population(ranked.size()), direction, 1};
    run.tell(ranked);
    for (std::size_t i = 0; i + 2 < ranked.size(); ++i) {
        CHECK(run.scores().better(i, i + 1));
    }
    CHECK(run.result().fitness == -worse_sign);
    CHECK(run.result().failed == 2);
}

TEST_CASE("a penalty ranks the population, but the result is the best feasible genome") {
    const ga::goal direction = GENERATE(ga::goal::minimize, ga::goal::maximize);
    const double worse_sign = direction == ga::goal::minimize ? 1 : -1;
    ga::engine run{make_plane_ga().population(3), direction, 1};
    run.tell(std::vector{ga::constrained{10 * worse_sign}.penalty(2),
                         ga::constrained{worse_sign, 3}.penalty(2),
                         ga::constrained{worse_sign, 6}.penalty(2)});
    CHECK(run.scores().fitness(0) == 10 * worse_sign);
    CHECK(run.scores().fitness(1) == 7 * worse_sign);
    CHECK(run.scores().fitness(2) == 13 * worse_sign);
    CHECK(run.result().fitness == 10 * worse_sign);
    CHECK(run.result().feasible);
}

TEST_CASE("every selection finds a constrained optimum, by feasibility first or by a penalty") {
    const char* const selection = generate_selection_name();
    INFO(selection);
    const auto check_optimum = [&](ga::goal direction, plane_function f) {
        const auto result = solve_on_plane(selection, direction, f);
        CHECK(result.feasible);
        CHECK(result.violation == 0);
        CHECK(f(result.best).violation == 0);
        CHECK(f(result.best).value == result.fitness);
        CHECK(std::abs(result.fitness) == Approx(2).margin(0.1));
    };
    check_optimum(ga::goal::minimize, evaluate_half_plane);
    check_optimum(ga::goal::minimize,
                  [](plane_point x) { return evaluate_half_plane(x).penalty(10); });
    check_optimum(ga::goal::maximize, [](plane_point x) {
        return ga::constrained{-evaluate_half_plane(x).value}.equal(x[0] + x[1], 2, 0.02);
    });
}

TEST_CASE("with no feasible genome, every selection reports a near-minimal violation") {
    const char* const selection = generate_selection_name();
    INFO(selection);
    const plane_function unsatisfiable = [](plane_point x) {
        return ga::constrained{x[0]}.at_least(x[0] + x[1], 4);
    };
    const auto result = solve_on_plane(selection, ga::goal::minimize, unsatisfiable);
    CHECK_FALSE(result.feasible);
    CHECK(result.violation == unsatisfiable(result.best).violation);
    CHECK(result.violation == Approx(1).margin(0.01));
    CHECK(result.fitness == result.best[0]);
    CHECK(fmt::format("{}", result).find("none was found; the least violation is 1") !=
          std::string::npos);
}

TEST_CASE("an infeasible genome does not reach a target") {
    const plane_function always_infeasible = [](plane_point x) { return ga::constrained{x[0], 1}; };
    CHECK(ga::optimize(make_plane_ga(), ga::goal::minimize, always_infeasible,
                       {.generations = 3, .target = 9})
              .reason == ga::stop_reason::generations);
}

TEST_CASE("a batch may give constrained scores") {
    const auto evaluate_batch = [](auto genomes, std::span<ga::constrained<double>> scores) {
        std::ranges::transform(genomes, scores.begin(), [](ga::bit_view g) {
            return ga::constrained{g.count()}.at_most(g.count(), 5);
        });
    };
    CHECK(ga::maximize(ga::simple_ga(ga::bits{12}),
                       ga::batch_of<ga::constrained<double>>(evaluate_batch),
                       {.seed = 1, .generations = 5})
              .fitness == 5);
}
