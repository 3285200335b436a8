#include "support/testing.hpp"

#include <cmath>

namespace {

using ga::detail::real_matrix;
using ga::detail::real_vector;
using ga::detail::strict_double;

real_matrix draw_matrix(std::size_t row_count, std::size_t column_count, ga::rng& random) {
    real_matrix matrix{row_count, column_count};
    for (strict_double& value : matrix.get_values()) {
        value = random.normal();
    }
    return matrix;
}

/// Returns A^T A + I for a random A.
real_matrix draw_positive_definite(std::size_t n, ga::rng& random) {
    const real_matrix a = draw_matrix(n, n, random);
    real_matrix product{n, n};
    for (std::size_t i = 0; i < n; ++i) {
        product[i][i] = 1;
        for (std::size_t j = 0; j < n; ++j) {
            for (std::size_t k = 0; k < n; ++k) {
                product[i][j] += a[k][i] * a[k][j];
            }
        }
    }
    return product;
}

}  // namespace

TEST_CASE("the Cholesky factor solves and inverts, at every remainder of the vector width") {
    ga::rng random{1};
    for (const std::size_t n : {1U, 2U, 3U, 7U, 9U, 18U, 43U}) {
        const real_matrix matrix = draw_positive_definite(n, random);
        real_matrix factor = matrix;
        real_vector x;
        REQUIRE(ga::detail::factorize_cholesky(factor, x));
        const real_matrix b = draw_matrix(1, n, random);
        x.assign(b[0].begin(), b[0].end());
        ga::detail::solve_transposed(factor, x);
        ga::detail::solve_upper(factor, x);
        real_matrix inverse;
        ga::detail::invert_upper(factor, inverse);
        for (std::size_t i = 0; i < n; ++i) {
            double row_product = 0;
            double last_column_product = 0;
            for (std::size_t j = 0; j < n; ++j) {
                row_product += matrix[i][j] * x[j];
                last_column_product += j >= i ? double{factor[i][j] * inverse[j][n - 1]} : 0;
            }
            REQUIRE(row_product == Approx(double{b[0][i]}).margin(1e-10));
            REQUIRE(last_column_product == Approx(i == n - 1 ? 1 : 0).margin(1e-12));
        }
    }
    real_matrix singular{2, 2};
    real_vector scratch;
    CHECK_FALSE(ga::detail::factorize_cholesky(singular, scratch));
}

TEST_CASE("the solution of a quadratic program satisfies the Karush-Kuhn-Tucker conditions") {
    ga::rng random{2};
    std::size_t active_count = 0;
    for (int repetition = 0; repetition < 200; ++repetition) {
        const std::size_t n = 1 + random.below(7UZ);
        const std::size_t m = random.below(12UZ);
        const real_matrix hessian = draw_positive_definite(n, random);
        real_matrix factor = hessian;
        real_vector scratch;
        REQUIRE(ga::detail::factorize_cholesky(factor, scratch));
        const real_matrix a = draw_matrix(m, n, random);
        const real_matrix gradient = draw_matrix(1, n, random);
        const real_vector lows(n, -0.1);
        const real_vector highs(n, 0.2);
        real_vector b(m);
        for (std::size_t j = 0; j < m; ++j) {  // so that 0.05 in every variable is feasible
            b[j] = ga::detail::compute_dot(a[j], real_vector(n, 0.05)) + 0.1 * random.unit();
        }
        ga::detail::quadratic_program program{factor, a, lows, highs};
        REQUIRE(program.solve(gradient[0], b));
        const real_vector& d = program.get_step();
        const real_vector multipliers = program.get_multipliers();
        for (std::size_t j = 0; j < m; ++j) {
            const double slack = b[j] - ga::detail::compute_dot(a[j], d);
            REQUIRE((slack > -1e-10 && multipliers[j] > -1e-10 && slack * multipliers[j] < 1e-10));
            active_count += multipliers[j] > 0 ? 1U : 0U;
        }
        for (std::size_t i = 0; i < n; ++i) {
            double slope = gradient[0][i] + ga::detail::compute_dot(hessian[i], d);
            for (std::size_t j = 0; j < m; ++j) {
                slope += multipliers[j] * a[j][i];
            }
            REQUIRE((d[i] > -0.1 - 1e-10 && d[i] < 0.2 + 1e-10));
            REQUIRE((slope < 1e-9 || d[i] < -0.1 + 1e-10));
            REQUIRE((slope > -1e-9 || d[i] > 0.2 - 1e-10));
        }
    }
    CHECK(active_count > 100);

    real_matrix identity{1, 1};
    identity[0][0] = 1;
    const real_vector zero{0};
    const real_vector one{1};
    CHECK_FALSE(
        ga::detail::quadratic_program{identity, identity, zero, one}.solve(zero, real_vector{-1}));
}

TEST_CASE("a Gaussian process learns which features matter, and predicts within its error") {
    const auto compute_value = [](double x) { return std::sin(4 * x); };
    ga::rng random{3};
    ga::detail::gaussian_process process;
    auto& data = process.get_data();
    data.caps.assign(3, 1e100);
    data.features.reset(3, 25);
    data.outputs.reset(1, 25);
    for (strict_double& value : data.features.get_values()) {
        value = random.unit();
    }
    for (std::size_t k = 0; k < 25; ++k) {
        data.outputs[0][k] = compute_value(data.features[1][k]);
    }
    ga::detail::kernel_parameters parameters{3, false};
    for (int step = 0; step < 20; ++step) {
        REQUIRE(process.fit(parameters));
        process.adapt(parameters);
    }
    CHECK(parameters.get_weight(1) >
          100 * fmax(parameters.get_weight(0), parameters.get_weight(2)));
    real_vector prediction;
    process.predict(real_vector{0.5, 0.4, 0.5}, prediction);
    const double inside_deviation = process.compute_deviation();
    CHECK(double{prediction[0]} == Approx(compute_value(0.4)).margin(0.01));
    process.predict(real_vector{0.5, 3, 0.5}, prediction);
    CHECK(process.compute_deviation() > 20 * inside_deviation);
}

TEST_CASE("the budget allocator favours the leader and recent successes, and starves no method") {
    ga::detail::budget_allocator<3> allocator;
    const auto count_turns = [&] {
        std::array<double, 3> turns{};
        for (int turn = 0; turn < 70'000; ++turn) {
            const std::size_t method = allocator.choose(0b111, true);
            allocator.charge(method, 1);
            ++turns[method];
        }
        return turns;
    };
    allocator.record_success(1);
    allocator.record_success(2);
    const auto turns = count_turns();
    CHECK(turns[0] == Approx(10'000).margin(5));
    CHECK(turns[1] == Approx(20'000).margin(5));
    allocator.set_leader(0);
    const auto led_turns = count_turns();
    CHECK((led_turns[0] > 63'000 && led_turns[1] > 500));
}
