#include "support/testing.hpp"

#include <antiphase/analysis/length_drift.hpp>

TEST_CASE("counts of splices equal an enumeration of all cut points") {
    std::int64_t shorter_count_up_to_five = 0;
    for (int j = 1; j <= 9; ++j) {
        for (int k = 1; k <= 9; ++k) {
            std::array<std::int64_t, 4> expected{};
            for (int cuts = 0; cuts < j * k; ++cuts) {
                const int child = cuts / k + k - cuts % k;
                const bool inside = std::min(j, k) < child && child < std::max(j, k);
                ++expected[child == j || child == k ? 0 : inside ? 1 : 2];
                expected[3] += (child < 3 ? 1 : 0) + (j + k - child < 3 ? 1 : 0);
            }
            const ga::splice_counts actual = ga::count_splices(j, k, 3);
            REQUIRE(expected == std::array{actual.equal, actual.inside, actual.outside,
                                           actual.shorter_children});
            shorter_count_up_to_five += j <= 5 && k <= 5 ? actual.shorter_children : 0;
        }
    }
    CHECK(shorter_count_up_to_five == 130);
}

TEST_CASE("probabilities of splices agree with Stringer's table") {
    const auto [n, shorter, inside, outside, equal] =
        GENERATE(table<int, double, double, double, double>({{5, .442967, .1827, .2913, .5260},
                                                             {10, .551239, .3086, .3793, .3121},
                                                             {200, .551788, .4878, .4926, .0196},
                                                             {499, .550724, .4950, .4970, .0079},
                                                             {500, .551837, .4951, .4970, .0079}}));
    const ga::splice_chances actual = ga::splice_chances_of(ga::uniform_lengths(n));
    CHECK(std::abs(actual.shorter - shorter) < 5e-7);
    CHECK(std::abs(actual.inside - inside) < 5e-5);
    CHECK(std::abs(actual.outside - outside) < 5e-5);
    CHECK(std::abs(actual.equal - equal) < 5e-5);
}

TEST_CASE("a length's weight counts as that many parents") {
    const std::vector<ga::weighted_length> weighted{{2, 2}, {8, 1}};
    const std::vector<ga::weighted_length> repeated{{2}, {2}, {8}};
    CHECK(ga::splice_chances_of(weighted).shorter ==
          Approx(ga::splice_chances_of(repeated).shorter));
    CHECK_REFUSED("a parent's length is 0", ga::count_splices(0, 3, 1));
}
