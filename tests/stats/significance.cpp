#include "support/testing.hpp"

#include <antiphase/stats.hpp>

#include <bit>
#include <fstream>
#include <map>
#include <sstream>

namespace {

namespace stats = ga::stats;

const stats::sample old_scores{500, 600, 556, 573, 420, 590, 700, 472, 534, 512};
const stats::sample new_scores{657, 543, 654, 565, 654, 712, 456, 564, 675, 643};
const stats::sample tied_low{1, 2, 2, 3, 5, 5, 5, 8, 9, 9, 4, 7};
const stats::sample tied_high{2, 4, 5, 6, 6, 9, 10, 11, 11, 12, 13, 7};
const stats::sample five_values{1.1, 3.4, 2.2, 7.9, 5.3};
const stats::sample seven_values{4.4, 6.1, 8.2, 9.7, 10.5, 12.0, 2.9};

stats::sample make_eighty_values(int stride, int offset) {
    std::vector<int> values;
    for (int i = 1; i <= 80; ++i) {
        values.push_back(i * stride % 97 + offset);
    }
    return values;
}

void check_test(const stats::test_result& actual, double statistic, double p) {
    CHECK(actual.applies());
    CHECK(actual.statistic == Approx(statistic).epsilon(1e-9));
    CHECK(actual.p == Approx(p).epsilon(1e-9));
}

}  // namespace

TEST_CASE("tests of means and variances agree with SciPy") {
    check_test(student_t(old_scores, new_scores), -1.9203000563643609, 0.07080798151982118);
    check_test(welch_t(old_scores, new_scores), -1.9203000563643609, 0.07080798865952738);
    check_test(paired_t(old_scores, new_scores), -1.5419843473440356, 0.1574688546154935);
    check_test(welch_t(five_values, seven_values), -2.1245795696006318, 0.06019743972374499);
    check_test(welch_t(make_eighty_values(13, 0), make_eighty_values(29, 200)), -45.76883792676298,
               4.5312975856721985e-93);
    check_test(f_test(five_values, seven_values), 0.6465323336457358, 0.7008295233685503);
    check_test(stats::anova({tied_low, tied_high, seven_values}), 3.0261785182900445,
               0.06458801578018299);
}

TEST_CASE("rank tests agree with SciPy, exact or not, with ties or without") {
    check_test(mann_whitney(five_values, seven_values), 6, 0.07323232323232323);
    check_test(mann_whitney(tied_low, tied_high), 35.5, 0.03675515965759283);
    check_test(mann_whitney(old_scores, new_scores), 27, 0.08885290847904963);
    check_test(wilcoxon(old_scores, new_scores), 13, 0.16015625);
    check_test(wilcoxon(make_eighty_values(13, 0), make_eighty_values(29, 6)), 1241.5,
               0.09806352217288569);
    check_test(stats::kruskal_wallis({tied_low, tied_high, seven_values}), 5.3050941867530685,
               0.07047148681053686);
    CHECK(rank_correlation(tied_low, tied_high) == Approx(0.7500188629418673).epsilon(1e-9));
    CHECK(vargha_delaney(five_values, seven_values) == Approx(6.0 / 35));
}

TEST_CASE("the exact Mann-Whitney p is the fraction of splits that are as extreme") {
    std::vector<stats::test_result> splits;
    for (unsigned subset_mask = 0; subset_mask < 1U << 9; ++subset_mask) {
        std::vector<int> sides[2];
        for (int value = 0; value < 9; ++value) {
            sides[subset_mask >> value & 1].push_back(value);
        }
        if (sides[0].size() == 4) {
            splits.push_back(stats::mann_whitney(sides[0], sides[1]));
        }
    }
    for (const stats::test_result& split : splits) {
        const auto as_extreme_count = std::ranges::count_if(splits, [&](const auto& other) {
            return std::abs(other.statistic - 10) >= std::abs(split.statistic - 10);
        });
        REQUIRE(split.p == Approx(static_cast<double>(as_extreme_count) / 126));
    }
}

TEST_CASE("ANOVA agrees with NIST's certified values as far as doubles allow") {
    NEEDS_DATA();
    // Values near 1e6 and 1e12 that differ by 0.1 keep only nine and three digits of that.
    for (const auto& [name, tolerance] : std::map<std::string, double>{{"SiRstv", 1e-11},
                                                                       {"SmLs01", 1e-13},
                                                                       {"SmLs03", 1e-13},
                                                                       {"SmLs04", 1e-9},
                                                                       {"SmLs05", 1e-9},
                                                                       {"SmLs07", 1e-4},
                                                                       {"SmLs09", 1e-4}}) {
        std::ifstream file{get_data_directory() + "stats/" + name + ".dat"};
        double certified = 0;
        std::string line;
        for (int number = 1; number <= 60 && std::getline(file, line); ++number) {
            if (line.starts_with("Between")) {
                certified = std::stod(line.substr(line.rfind('.') - 1));
            }
        }
        std::vector<std::vector<double>> groups;
        double value = 0;
        for (std::size_t group = 0; file >> group >> value;) {
            groups.resize(std::max(group, groups.size()));
            groups[group - 1].push_back(value);
        }
        INFO(name);
        CHECK(stats::anova({groups.begin(), groups.end()}).statistic ==
              Approx(certified).epsilon(tolerance));
    }
}

TEST_CASE("constant samples have rank tests but no tests of means") {
    const stats::sample constant{std::vector(30, 100)};
    CHECK(mann_whitney(constant, constant).p == 1);
    CHECK(wilcoxon(constant, constant).p == 1);
    CHECK(stats::kruskal_wallis({constant, constant}).p == 1);
    for (const auto& test :
         {welch_t(constant, constant), student_t(constant, constant), paired_t(constant, constant),
          f_test(constant, constant), stats::anova({constant, constant}),
          stats::welch_t({1}, five_values), stats::welch_t({1, infinity}, five_values)}) {
        CHECK_FALSE(test.applies());
        CHECK(std::isnan(test.p));
    }
    const auto pairs = stats::pairwise({constant, constant, five_values});
    CHECK(std::isnan(pairs[0].welch_holm_p));
    CHECK(pairs[1].welch_holm_p == 2 * pairs[1].welch.p);
    CHECK_REFUSED("5 and 7 values", paired_t(five_values, seven_values));
}

TEST_CASE("Holm's correction keeps the order of the p-values") {
    CHECK(stats::holm({0.125, 0.5, 0.15625, 0.03125}) == std::vector{0.375, 0.5, 0.375, 0.125});
    CHECK(stats::holm({0.75, 0.875}) == std::vector{1.0, 1.0});
    CHECK_REFUSED("a p-value is 2", stats::holm({2}));
}
