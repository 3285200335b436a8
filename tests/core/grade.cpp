#include "support/selection.hpp"

TEST_CASE("grades order fitness under both goals, with NaN last") {
    const std::vector<double> ascending{-infinity, -1e308, -1,    -5e-324, 0,
                                        5e-324,    1,      1e308, infinity};
    for (std::size_t i = 0; i < ascending.size(); ++i) {
        for (const ga::goal direction : {ga::goal::minimize, ga::goal::maximize}) {
            const ga::grade grade_value = ga::grade_of(ascending[i], direction);
            CHECK(ga::fitness_of(grade_value, direction) == ascending[i]);
            CHECK(grade_value < ga::grade_of(not_a_number, direction));
            CHECK(grade_value < ga::grade_of(-not_a_number, direction));
            if (i > 0) {
                CHECK((ga::grade_of(ascending[i - 1], direction) < grade_value) ==
                      (direction == ga::goal::minimize));
            }
        }
    }
    CHECK(ga::grade_of(-0.0, ga::goal::minimize) == ga::grade_of(0.0, ga::goal::minimize));
    CHECK(std::isnan(ga::fitness_of(ga::failed_grade, ga::goal::maximize)));
}

TEST_CASE("statistics summarise the finite values") {
    const auto summarize_fitness = [](const std::vector<double>& fitness) {
        return ga::summarize({make_grades(fitness, ga::goal::minimize), ga::goal::minimize});
    };
    const ga::statistics summary =
        summarize_fitness({2, 4, not_a_number, 4, 4, 5, 5, infinity, 7, 9});
    CHECK(summary.counted == 8);
    CHECK(summary.best == 2);
    CHECK(summary.worst == 9);
    CHECK(summary.mean == Approx(5));
    CHECK(summary.sd == Approx(2));
    CHECK(summarize_fitness({0.1, 0.1, 0.1}).sd == 0);
    CHECK(summarize_fitness({-1e308, 1e308}).sd == Approx(1e308));
    CHECK(std::isnan(summarize_fitness({not_a_number}).mean));
}
