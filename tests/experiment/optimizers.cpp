#include "support/experiments.hpp"
#include "support/real_problems.hpp"
#include "support/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace {

using real_problem = ga::test_problem<ga::reals, ga::any_fitness<ga::reals>>;

auto make_real_configuration(const char* name, const ga::any_recipe<ga::reals>& recipe) {
    return ga::configuration{name, [recipe](const ga::reals& /*space*/) { return recipe; }};
}

}  // namespace

TEST_CASE("CMA-ES, differential evolution and a user's optimizer are stored configurations") {
    const temporary_directory directory;
    const ga::reals space{3, -5, 5};
    const real_problem problem{"sphere", space, shifted_sphere, ga::goal::minimize};
    const auto run_experiment = [&](double initial_step_size) {
        return ga::experiment{{.runs = 3, .evaluations = 1500, .folder = directory.path}}
            .add(problem, make_real_configuration(
                              "CMA-ES", ga::cma_es(space).initial_step_size(initial_step_size)))
            .add(problem, make_real_configuration("DE", ga::differential_evolution(space)))
            .add(problem, ga::configuration{"user", make_user_recipe<false>})
            .run();
    };
    const ga::experiment_results first = run_experiment(0.25);
    CHECK(first.reused == 0);
    // The best of 1,500 random points is about 0.3.
    CHECK(std::ranges::max(first["sphere"]["CMA-ES"].bests()) < 1e-8);
    CHECK(std::ranges::max(first["sphere"]["DE"].bests()) < 1e-3);
    CHECK(std::ranges::max(first["sphere"]["user"].bests()) < 1e-2);

    const ga::experiment_results second = run_experiment(0.25);
    CHECK((second.reused == 9 && second.replayed > 0 && second.stale == 0));
    CHECK(to_csv(second) == to_csv(first));
    CHECK(run_experiment(0.1).reused == 6);
}

TEST_CASE("the best of a noisy experiment is an unbiased estimate with its standard error") {
    const temporary_directory directory;
    // Every genome has the mean 10, and the luckiest of 1,000 samples is about 13.2.
    const auto flat_fitness = [](ga::bit_view /*genome*/, ga::rng& random) {
        return 10 + random.normal();
    };
    const auto run_experiment = [&] {
        return ga::experiment{{.runs = 30, .evaluations = 1000, .folder = directory.path}}
            .add(ga::test_problem{"noise", ga::bits{20}, flat_fitness, ga::goal::maximize},
                 make_rate_grid({0.05}))
            .run();
    };
    const ga::experiment_results results = run_experiment();
    const std::vector<ga::run_row>& rows = results.problems[0].cells[0].runs;
    REQUIRE(rows.size() == 30);
    double z_sum = 0;
    double z_square_sum = 0;
    for (const ga::run_row& row : rows) {
        REQUIRE((row.standard_error > 0 && row.standard_error < 0.5 && row.evaluations <= 1000));
        const double z = (row.best - 10) / row.standard_error;
        z_sum += z;
        z_square_sum += z * z;
    }
    CHECK(std::abs(z_sum) < 4 * std::sqrt(30.0));
    CHECK((z_square_sum > 8 && z_square_sum < 80));  // about chi-square with 30 degrees of freedom

    const ga::experiment_results stored = run_experiment();
    CHECK(stored.reused == 30);
    CHECK(stored.problems[0].cells[0].runs[0].standard_error == rows[0].standard_error);
}
