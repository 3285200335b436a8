#include "support/testing.hpp"

#include <algorithm>
#include <cmath>

TEST_CASE("portable functions agree with the C library") {
    namespace portable = ga::detail::portable;
    ga::rng random{1};
    double max_error = 0;
    const auto record_error = [&](double actual, double expected) {
        max_error = std::max(max_error, std::abs(actual / expected - 1));
    };
    for (int i = 0; i < 20'000; ++i) {
        const double exponent = random.between(-700, 700);
        const double near_one = random.between(0.5, 2);
        const double p = std::exp(-random.between(1e-9, i % 2 == 0 ? 3 : 600));
        const double angle = random.between(-1.57, 1.57);
        record_error(portable::exp(exponent), std::exp(exponent));
        record_error(portable::log(std::exp(exponent)), std::log(std::exp(exponent)));
        record_error(portable::log(near_one), std::log(near_one));
        record_error(portable::log_complement(p), std::log1p(-p));
        record_error(portable::sin(angle), std::sin(angle));
        record_error(portable::pow(near_one, angle), std::pow(near_one, angle));
    }
    CHECK(max_error < 1e-15);
    CHECK(portable::exp(-infinity) == 0);
    CHECK(portable::exp(0) == 1);
    CHECK(portable::log(1) == 0);
}
