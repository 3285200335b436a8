#include "support/testing.hpp"

TEST_CASE("a count accepts any integer type and integer-valued floating-point numbers") {
    CHECK(ga::count{std::int8_t{5}}.checked("n", 0) == 5);
    CHECK(ga::count{UINT64_MAX}.checked("n", 0) == UINT64_MAX);
    CHECK(ga::count{1e6}.checked("n", 0) == 1'000'000);
}

TEST_CASE("an error message names the setting, the value and the range") {
    CHECK_REFUSED("bits is -3, but must be a whole number from 1 to 4000000000", ga::bits{-3});
    CHECK_REFUSED("bits is 0,", ga::bits{0});
    CHECK_REFUSED("bits is 2.5,", ga::bits{2.5});
    CHECK_REFUSED("bits is nan,", ga::bits{not_a_number});
    CHECK_REFUSED("bit_flip rate is 1.5, but must be in [0, 1]", ga::bit_flip{1.5});
    CHECK_REFUSED("bit_flip rate is -0.1,", ga::bit_flip{-0.1});
    CHECK_REFUSED("bit_flip rate is nan,", ga::bit_flip{not_a_number});
    CHECK_REFUSED("uniform swap probability is 2,", ga::uniform{2});
    CHECK_REFUSED("tournament size is 0,", ga::tournament{0});
    CHECK_REFUSED("rank pressure is 3, but must be in [1, 2]", ga::rank{3});
    CHECK_REFUSED("temperature is 0,", ga::boltzmann_scaling{0});
}
