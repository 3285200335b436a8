#include "support/testing.hpp"

#include <fmt/ranges.h>

#include <algorithm>

static_assert(std::ranges::random_access_range<ga::genome_range<const ga::bit_store>>);
static_assert(std::ranges::forward_range<ga::bit_view>);

TEST_CASE("bit_view accessors agree with the source string") {
    const std::size_t length = GENERATE(1U, 63U, 64U, 65U, 300U, 512U, 1100U);
    ga::rng random{length};
    std::string text;
    for (std::size_t i = 0; i < length; ++i) {
        text += random.chance(0.5) ? '1' : '0';
    }
    const ga::bit_string owner{text};
    const ga::bit_view view = owner;
    CHECK(fmt::format("{} {}", owner, view) == text + " " + text);
    CHECK(view.count() == static_cast<std::size_t>(std::count(text.begin(), text.end(), '1')));
    CHECK(ga::hamming_distance(view, ga::bit_string{length}) == view.count());
    CHECK(ga::bit_string{view} == owner);
    for (int i = 0; i < 200; ++i) {
        const std::size_t first = random.below(length);
        const std::size_t width = 1 + random.below(std::min<std::size_t>(64, length - first));
        std::uint64_t expected = 0;
        for (std::size_t bit = 0; bit < width; ++bit) {
            expected |= std::uint64_t{text[first + bit] == '1'} << bit;
        }
        REQUIRE(view.field(first, width) == expected);
    }
}

TEST_CASE("bit_string rejects characters other than 0 and 1") {
    CHECK_REFUSED("character 2 of a bit string is 'x'", ga::bit_string{"01x"});
}
