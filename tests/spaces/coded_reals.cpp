#include "support/variation.hpp"

TEST_CASE("to_gray and from_gray implement the reflected binary code") {
    CHECK(ga::to_gray(0b01101011) == 0b01011110);
    ga::rng random{1};
    for (int i = 0; i < 1000; ++i) {
        const std::uint64_t number = random();
        REQUIRE(ga::from_gray(ga::to_gray(number)) == number);
        REQUIRE(std::popcount(ga::to_gray(number) ^ ga::to_gray(number + 1)) == 1);
    }
}

TEST_CASE("both bounds decode exactly at every bit width") {
    ga::rng random{2};
    for (std::size_t width = 1; width <= 64; ++width) {
        for (int trial = 0; trial < 50; ++trial) {
            const double low = random.normal() * std::pow(10, random.between(-8, 8));
            const double high = low + (trial == 0 ? 0 : std::pow(10, random.between(-8, 8)));
            const ga::reals domain{3, low, high};
            const auto binary = ga::binary_coded(domain, width);
            const auto gray = ga::gray_coded(domain, width);
            ga::bit_string gray_maximum{3 * width};
            for (std::size_t i = 1; i <= 3; ++i) {
                gray_maximum.set(i * width - 1);
            }
            REQUIRE(binary.decode(ga::bit_string{3 * width}) == std::vector(3, low));
            REQUIRE(binary.decode(all_ones(3 * width)) == std::vector(3, high));
            REQUIRE(gray.decode(gray_maximum) == std::vector(3, high));
            REQUIRE(gray.decode(gray.encode(std::vector{low, high, low})) ==
                    std::vector{low, high, low});
        }
    }
}

TEST_CASE("variables of mixed widths decode as in a reference implementation") {
    const ga::reals domain{{-1, 1}, {0, 1000}, {5, 6}, {-500, -400}, {0, 1}};
    const std::vector<int> widths{7, 64, 1, 45, 33};
    const auto space = ga::gray_coded(domain, widths);
    ga::bit_store store = space.genes().make_store(50);
    ga::rng random{3};
    space.genes().randomize(ga::genome_range{store}, random);
    for (const ga::bit_view genome : ga::genome_range{std::as_const(store)}) {
        const std::vector<double> decoded = space.decode(genome);
        std::size_t end = 0;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            end += space.width(i);
            double number = 0;
            bool parity = false;
            for (std::size_t bit = 1; bit <= space.width(i); ++bit) {
                parity = parity != genome[end - bit];
                number = 2 * number + (parity ? 1 : 0);
            }
            const double range = domain.highs()[i] - domain.lows()[i];
            REQUIRE(decoded[i] ==
                    Approx(domain.lows()[i] + range * number / (std::ldexp(1, widths[i]) - 1))
                        .epsilon(1e-14)
                        .margin(1e-15));
        }
    }
}

TEST_CASE("encoding finds the nearest grid point") {
    const auto space = ga::binary_coded(ga::reals{1, 0, 7}, 3);
    CHECK(space.encode(std::vector{3.4}) == ga::bit_string{"110"});
    CHECK(space.encode(std::vector{3.6}) == ga::bit_string{"001"});
}

TEST_CASE("precision selects the minimum sufficient width for each variable") {
    const auto space = ga::gray_coded(ga::reals{{0, 1023}, {0, 1024}, {2, 2}}, ga::precision{1});
    CHECK(space.width(0) == 10);
    CHECK(space.width(1) == 11);
    CHECK(space.width(2) == 1);
}

TEST_CASE("coded reals reject invalid bounds and widths") {
    const ga::reals unit_square{2, 0, 1};
    CHECK_REFUSED("bounds of variable 0 are [1, 0]", ga::reals{2, 1, 0});
    CHECK_REFUSED("bounds of variable 1 are [0, inf]", ga::reals{{0, 1}, {0, infinity}});
    CHECK_REFUSED("bounds of variable 0 are [nan, 1]", ga::reals{1, not_a_number, 1});
    CHECK_REFUSED("bits per variable is 65, but must be a whole number from 1 to 64",
                  ga::gray_coded(unit_square, 65));
    CHECK_REFUSED("bits per variable is 0", ga::binary_coded(unit_square, {8, 0}));
    CHECK_REFUSED("3 bit widths", ga::binary_coded(unit_square, {8, 8, 8}));
    CHECK_REFUSED("precision is 1e-30", ga::binary_coded(unit_square, ga::precision{1e-30}));
}
