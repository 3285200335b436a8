#include "support/testing.hpp"

#include <functional>
#include <numeric>

TEST_CASE("the default operators for strings find a target string") {
    const std::string_view expected = "methinks it is";
    const std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz ";
    bool all_valid = true;
    const auto count_matches = [&](std::string_view text) {
        all_valid &=
            text.size() == expected.size() && text.find_first_not_of(alphabet) == text.npos;
        return std::inner_product(text.begin(), text.end(), expected.begin(), 0, std::plus{},
                                  std::equal_to{});
    };
    const auto recipe = ga::simple_ga(ga::strings{expected.size(), alphabet}).elites(1);
    const std::uint64_t seed = GENERATE(1U, 2U, 3U);
    CHECK(ga::maximize(recipe, count_matches, {.seed = seed, .target = 14}).best == expected);
    CHECK(all_valid);

    const auto warm_start = recipe.population(1).elites(0).start_from({"methinks it im"});
    CHECK(ga::maximize(warm_start, count_matches, {.generations = 0}).best == "methinks it im");
    CHECK_REFUSED("character 0 of a given genome is 'M'", recipe.start_from({"Methinks it is"}));
    CHECK_REFUSED("but must have 14", recipe.start_from({"me"}));
}

TEST_CASE("strings rejects an invalid alphabet") {
    CHECK_REFUSED("the alphabet size is 0", ga::strings(3, ""));
    CHECK_REFUSED("distinct", ga::strings(3, "aba"));
    CHECK_REFUSED("ASCII", ga::strings(3, "a\xc3\xa9"));
}
