#include "support/testing.hpp"

#include <antiphase/stats.hpp>

TEST_CASE("a summary agrees with NumPy and SciPy") {
    const auto summary = ga::stats::describe({500, 600, 556, 573, 420, 590, 700, 472, 534, 512});
    CHECK(std::array{summary.least, summary.lower_quartile, summary.median, summary.upper_quartile,
                     summary.greatest} == std::array<double, 5>{420, 503, 545, 585.75, 700});
    CHECK(summary.sd == Approx(77.57727330432111).epsilon(1e-12));
    CHECK(summary.mean_interval.low == Approx(490.2045617967838).epsilon(1e-9));
    CHECK(summary.mean_interval.high == Approx(601.1954382032163).epsilon(1e-9));
    // The second and the ninth of ten enclose the median with probability 1 - 22 / 1024.
    CHECK(summary.median_interval.low == 472);
    CHECK(summary.median_interval.high == 600);
}

TEST_CASE("a sample is any range of numbers, without NaN and not empty") {
    CHECK(ga::stats::sample{std::array{1, 2, 6}}.mean() == 3);
    CHECK_REFUSED("value 1 of a sample is NaN", ga::stats::sample{1.0, not_a_number});
    CHECK_REFUSED("the size of a sample is 0", ga::stats::sample{std::vector<double>{}});
}

TEST_CASE("a summary has NaN for statistics that a single or an infinite value leaves undefined") {
    const auto single = ga::stats::describe({4});
    CHECK(single.median == 4);
    CHECK(std::isnan(single.sd));
    CHECK(std::isnan(single.median_interval.low));
    const auto unbounded = ga::stats::describe({1, 2, infinity});
    CHECK(unbounded.median == 2);
    CHECK(unbounded.mean == infinity);
    CHECK(std::isnan(unbounded.mean_interval.high));
}
