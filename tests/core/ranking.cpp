#include "support/testing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace {

/// Draws grades that include distinct values, ties, infinities and failures.
std::vector<ga::grade> draw_grades(std::size_t size, ga::rng& random) {
    std::vector<ga::grade> grades(size);
    for (ga::grade& grade_value : grades) {
        const double values[] = {random.normal(), std::round(random.normal()), not_a_number,
                                 -infinity};
        grade_value = ga::grade_of(values[random.below(4)], ga::goal::minimize);
    }
    return grades;
}

void check_ranking(const std::vector<ga::grade>& grades, std::size_t selected_count) {
    CAPTURE(grades.size(), selected_count);
    std::vector<ga::slot> expected(grades.size());
    std::iota(expected.begin(), expected.end(), 0U);
    std::ranges::stable_sort(expected, {}, [&](ga::slot i) { return grades[i]; });
    expected.resize(selected_count);

    const auto select_with = [&](auto select) {
        std::vector<ga::slot> indices(selected_count, UINT32_MAX);
        select(ga::scores{grades, ga::goal::minimize}, indices);
        return indices;
    };
    REQUIRE(select_with(ga::detail::rank_best) == expected);
    REQUIRE(select_with(ga::detail::rank_best_by_heap) == expected);
    if (selected_count > 0) {
        std::vector<ga::grade> scratch = grades;
        const auto cutoff = ga::detail::find_cutoff(scratch, selected_count);
        REQUIRE(cutoff.value == grades[expected.back()]);
        REQUIRE(cutoff.tie_count ==
                std::ranges::count(expected, cutoff.value, [&](ga::slot i) { return grades[i]; }));
    }
    std::ranges::sort(expected);
    REQUIRE(select_with(ga::detail::select_best_unordered) == expected);
}

}  // namespace

TEST_CASE("every ranking routine matches a prefix of a stable sort") {
    ga::rng random{1};
    for (int trial = 0; trial < 700; ++trial) {
        const std::vector<ga::grade> grades =
            draw_grades(1 + random.below(trial < 500 ? 40U : 300U), random);
        check_ranking(grades, random.below(grades.size() + 1));
        check_ranking(grades, grades.size());
    }
    for (const std::size_t selected_count : {0U, 1U, 1000U, 1001U, 2999U, 3000U}) {
        check_ranking(draw_grades(3000, random), selected_count);
    }
    check_ranking({}, 0);
}
