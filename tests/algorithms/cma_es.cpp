#include "support/real_problems.hpp"

#include <antiphase/problems.hpp>

#include <cmath>

namespace {

/// An ellipsoid with a condition number of 10^6 that is not separable.
double compute_skewed_ellipsoid(std::span<const double> x) {
    double sum = 0;
    double prefix_sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        prefix_sum += x[i] - 1;
        sum += std::pow(1e6, static_cast<double>(i) / static_cast<double>(x.size() - 1)) *
               prefix_sum * prefix_sum;
    }
    return sum;
}

}  // namespace

TEST_CASE("the constants of CMA-ES are those of the tutorial") {
    CHECK(ga::detail::cma_constants::get_default_lambda(10) == 10);
    const ga::detail::cma_constants constants{10, 10, true};
    CHECK(double{constants.weights[0]} == Approx(0.456273).epsilon(1e-5));
    CHECK(double{constants.mu_eff} == Approx(3.167299).epsilon(1e-5));
    CHECK(double{constants.c_sigma} == Approx(0.284429).epsilon(1e-5));
    CHECK(double{constants.c_c} == Approx(0.294990).epsilon(1e-5));
    CHECK(double{constants.c_1} == Approx(0.0152838).epsilon(1e-5));
    CHECK(double{constants.chi_n} == Approx(3.084727).epsilon(1e-5));
    // With the negative weights, the covariance matrix does not decay.
    CHECK(double{constants.c_1 + constants.c_mu * constants.weight_sum} == Approx(0).margin(1e-12));
}

TEST_CASE("CMA-ES samples a normal distribution with the given mean, step size and population") {
    ga::engine run{ga::cma_es(ga::reals{2, -50, 50})
                       .population(20'000)
                       .initial_step_size(0.01)
                       .start_from({{3, -7}}),
                   ga::goal::minimize, 1};
    const auto genomes = run.ask();
    REQUIRE(genomes.size() == 20'000);
    CHECK((genomes[0][0] == 3 && genomes[0][1] == -7));
    double moments[5] = {};
    for (const auto x : genomes) {
        for (int order = 1; order <= 4; ++order) {
            moments[order] += std::pow(x[1] + 7, order) / 20'000;
        }
    }
    CHECK(moments[1] == Approx(0).margin(0.035));
    CHECK(moments[2] == Approx(1).margin(0.05));
    CHECK(moments[4] == Approx(3).margin(0.35));
}

TEST_CASE("CMA-ES learns an ill-conditioned covariance, also with 64 candidates pending") {
    const auto count_evaluations = [](std::optional<ga::count> max_pending) {
        return compute_median(3, [&](int seed) {
            return ga::minimize(ga::cma_es(ga::reals{10, -5, 5}), compute_skewed_ellipsoid,
                                {.seed = seed,
                                 .evaluations = 60'000,
                                 .target = 1e-10,
                                 .max_pending = max_pending})
                .evaluations;
        });
    };
    CHECK(count_evaluations({}) < 6500);
    CHECK(count_evaluations(64) < 30'000);
}

TEST_CASE("an optimum near or on a bound costs CMA-ES about as much as one in the middle") {
    const auto count_evaluations = [](double optimum) {
        const real_function sphere = [optimum](std::span<const double> x) {
            double sum = 0;
            for (const double value : x) {
                REQUIRE(std::abs(value) <= 5);
                sum += (value - optimum) * (value - optimum);
            }
            return sum;
        };
        return compute_median(5, [&](int seed) {
            return ga::minimize(ga::cma_es(ga::reals{6, -5, 5}), sphere,
                                {.seed = seed, .evaluations = 5000, .target = 1e-8})
                .evaluations;
        });
    };
    const double middle_count = count_evaluations(0);
    CHECK(middle_count < 1200);
    for (const double optimum : {4.9, 4.999, 5.0, -5.0}) {
        CHECK(count_evaluations(optimum) < 1.3 * middle_count);
    }
}

TEST_CASE("one generation of CMA-ES follows the equations of the tutorial") {
    using ga::detail::strict_double;
    const ga::detail::numeric_domain domain{ga::reals{2, 0, 1}};
    ga::detail::cma_distribution distribution{domain, {4, 0.1, true}};
    distribution.set_mean({0.5, 0.5});
    const double steps[4][2] = {{1, 0.5}, {-0.25, 1}, {0.5, -2}, {-1, -1}};
    std::vector<ga::detail::numeric_trial> trials(4);
    for (std::size_t k = 0; k < 4; ++k) {
        trials[k].sample = {0.5 + 0.1 * steps[k][0], 0.5 + 0.1 * steps[k][1]};
    }
    REQUIRE(distribution.update(domain, trials, std::vector<ga::slot>{0, 1, 2, 3}));

    const ga::detail::cma_constants& c = distribution.get_constants();
    double y_w[2];
    for (std::size_t i = 0; i < 2; ++i) {
        y_w[i] = c.weights[0] * steps[0][i] + c.weights[1] * steps[1][i];
    }
    const double p_sigma =
        sqrt(c.c_sigma * (2 - c.c_sigma) * c.mu_eff) * std::hypot(y_w[0], y_w[1]);
    const double sigma = 0.1 * std::exp(c.c_sigma / c.d_sigma * (p_sigma / c.chi_n - 1));
    for (std::size_t i = 0; i < 2; ++i) {
        strict_double variance = 1 - c.c_1 - c.c_mu * c.weight_sum +
                                 c.c_1 * c.c_c * (2 - c.c_c) * c.mu_eff * y_w[i] * y_w[i];
        for (std::size_t k = 0; k < 4; ++k) {
            const double factor = k < 2 ? 1 : 2 / std::pow(std::hypot(steps[k][0], steps[k][1]), 2);
            variance += c.c_mu * c.weights[k] * factor * steps[k][i] * steps[k][i];
        }
        CHECK(double{distribution.get_mean()[i]} == Approx(0.5 + 0.1 * y_w[i]).epsilon(1e-12));
        CHECK(double{distribution.get_deviation(i)} ==
              Approx(double{sigma * sqrt(variance)}).epsilon(1e-8));
    }
}

TEST_CASE("CMA-ES converges on constraints of very different scales") {
    const constrained_function cost = [](std::span<const double> x) {
        return ga::constrained{shifted_sphere(x)}
            .at_most(1e6 * x[0], 0)
            .equal(1e-3 * x[1], 2e-3, 1e-9);
    };
    CHECK(compute_median(3, [&](int seed) {
              const auto result = ga::minimize(ga::cma_es(ga::reals{4, -5, 5}), cost,
                                               {.seed = seed, .evaluations = 6000});
              return result.feasible ? result.fitness : 1e9;
          }) == Approx(2).margin(1e-5));
}

TEST_CASE("CMA-ES restarts when it has converged, and rejects bad settings") {
    const ga::reals space{2, -5, 5};
    const auto result =
        ga::minimize(ga::cma_es(space), shifted_sphere, {.seed = 1, .evaluations = 5000});
    CHECK((result.evaluations == 5000 && result.fitness < 1e-25 && result.method == "CMA-ES"));
    CHECK_REFUSED("population is 1,", ga::cma_es(space).population(1));
    CHECK_REFUSED("initial step size is 0,", ga::cma_es(space).initial_step_size(0));
}
