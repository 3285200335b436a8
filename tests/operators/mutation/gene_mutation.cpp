#include "support/variation.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <climits>
#include <cmath>

namespace {

/// Returns the chi-square score of mutations of the midpoint of [10, 30]. `cdf(step)` is the
/// expected distribution of the step as a fraction of the range; steps beyond a bound are clamped.
double compute_step_z(const ga::any_mutation<ga::reals>& mutation, auto cdf) {
    constexpr int bin_count = 400;
    std::vector<double> probabilities{cdf(-0.5)};
    for (int i = 0; i < bin_count; ++i) {
        probabilities.push_back(cdf((i + 1.0) / bin_count - 0.5) - cdf(1.0 * i / bin_count - 0.5));
    }
    probabilities.push_back(1 - cdf(0.5));
    std::vector<double> counts(probabilities.size());
    for_each_mutant(ga::reals{1, 10, 30}, mutation, {20.0}, 100'000, [&](auto x) {
        ++counts.at(x[0] == 10 ? 0 : 1 + static_cast<std::size_t>((x[0] - 10) / 20 * bin_count));
    });
    return compute_chi_square_z(counts, probabilities);
}

/// Returns the histogram of the values that `digit` mutates to, in [0, 9].
std::vector<double> count_mutated_values(const ga::any_mutation<ga::integers>& mutation,
                                         int digit) {
    std::vector<double> counts(10);
    for_each_mutant(ga::integers{1, 0, 9}, mutation, {digit}, 20'000,
                    [&](auto x) { ++counts.at(static_cast<std::size_t>(x[0])); });
    return counts;
}

template <ga::number T>
void check_changed_genes(const ga::any_mutation<ga::box<T>>& mutation, double rate) {
    constexpr std::size_t length = 13;
    std::vector<double> counts(length + 1);
    std::vector<double> loci(length);
    for_each_mutant(
        ga::box<T>{length, 0, 10}, mutation, std::vector<T>(length, 5), 5000, [&](auto x) {
            ++counts[length - static_cast<std::size_t>(std::count(x.begin(), x.end(), 5))];
            for (std::size_t i = 0; i < length; ++i) {
                loci[i] += x[i] != 5 ? 1 : 0;
            }
        });
    if (rate == 0 || rate == 1) {
        CHECK(counts[rate == 0 ? 0 : length] == std::accumulate(counts.begin(), counts.end(), 0.0));
    } else {
        CHECK(compute_chi_square_z(counts, binomial(length, rate)) < critical_z);
        CHECK(compute_uniform_z(loci) < critical_z);
    }
}

}  // namespace

TEST_CASE("Gaussian mutation has normally distributed steps, scaled by the range") {
    const double sigma = GENERATE(0.02, 0.1, 1.0);
    CHECK(compute_step_z(ga::gaussian{sigma, 1.0}, [&](double step) {
              return std::erfc(-step / sigma / std::sqrt(2.0)) / 2;
          }) < critical_z);
}

TEST_CASE("polynomial mutation has steps with Deb's density") {
    const double eta = GENERATE(0.0, 3.0, 20.0);
    CHECK(compute_step_z(ga::polynomial{eta, 1.0}, [&](double step) {
              const double tail = std::pow(1 - std::abs(step), eta + 1) / 2;
              return step < 0 ? tail : 1 - tail;
          }) < critical_z);
}

TEST_CASE("reset draws a real uniformly, and an integer from its other values") {
    CHECK(compute_step_z(ga::reset{1.0}, [](double step) { return step + 0.5; }) < critical_z);
    const int digit = GENERATE(0, 4, 9);
    std::vector<double> probabilities(10, 1);
    probabilities[static_cast<std::size_t>(digit)] = 0;
    CHECK(compute_chi_square_z(count_mutated_values(ga::reset{1.0}, digit), probabilities) <
          critical_z);
}

TEST_CASE("creep is uniform within max_step and the bounds") {
    const int digit = GENERATE(0, 1, 5, 9);
    const int max_step = GENERATE(1, 3, 100);
    std::vector<double> probabilities(10);
    for (int other = std::max(0, digit - max_step); other <= std::min(9, digit + max_step);
         ++other) {
        probabilities[static_cast<std::size_t>(other)] = other != digit ? 1 : 0;
    }
    CHECK(compute_chi_square_z(count_mutated_values(ga::creep{max_step, 1.0}, digit),
                               probabilities) < critical_z);
}

TEST_CASE("integer mutations stay in bounds at the limits of int and for single-valued ranges") {
    const char* const name = GENERATE("reset", "creep:4000000000");
    const ga::integers space{{INT_MIN, INT_MAX}, {INT_MAX - 1, INT_MAX}, {7, 7}};
    bool valid = true;
    for_each_mutant(space, ga::mutations<ga::integers>(1).parse(name), {INT_MIN, INT_MAX, 7}, 500,
                    [&](auto x) { valid &= x[0] != INT_MIN && x[1] == INT_MAX - 1 && x[2] == 7; });
    CHECK(valid);
}

TEST_CASE("genes mutate independently with the given probability") {
    const double rate = GENERATE(0.0, 0.05, 0.5, 0.95, 1.0);
    for (const char* const name : {"gaussian", "polynomial", "reset"}) {
        check_changed_genes(ga::mutations<ga::reals>(rate).parse(name), rate);
    }
    for (const char* const name : {"reset", "creep"}) {
        check_changed_genes(ga::mutations<ga::integers>(rate).parse(name), rate);
    }
}

TEST_CASE("the default mutation rate is 1 / length") {
    check_changed_genes<double>(ga::polynomial{}, 1.0 / 13);
    check_changed_genes<int>(ga::default_mutation(ga::integers{13, 0, 10}), 1.0 / 13);
}

TEST_CASE("parameter mutation changes every parameter type, and a choice uniformly") {
    const auto space = ga::parameters{}
                           .real("x", 0, 1)
                           .integer("n", 0, 3)
                           .choice("kind", {"a", "b", "c", "d", "e"})
                           .boolean("on");
    std::vector<double> options(5);
    bool changed = true;
    for_each_mutant(space.genes(), ga::parameter_mutation{10, 1.0}, {0.5, 3, 1, 0}, 10'000,
                    [&](auto x) {
                        changed &= x[0] != 0.5 && x[1] >= 0 && std::round(x[1]) < 3 && x[3] == 1;
                        ++options.at(static_cast<std::size_t>(x[2]));
                    });
    CHECK(changed);
    CHECK(compute_chi_square_z(options, {1, 0, 1, 1, 1}) < critical_z);
}

TEST_CASE("per-gene mutations reject invalid settings") {
    const double rate = GENERATE(1.5, -0.1, not_a_number);
    for (const char* const name : {"gaussian", "polynomial", "reset"}) {
        CHECK_REFUSED("rate is", ga::mutations<ga::reals>(rate).parse(name));
    }
    CHECK_REFUSED("rate is", ga::creep(1, rate));
    CHECK_REFUSED("gaussian sigma is -1", ga::gaussian{-1});
    CHECK_REFUSED("creep max_step is 0", ga::creep{0});
}

TEST_CASE("the default gene rate follows the length from one call to the next") {
    for (const std::size_t length : {4U, 4U, 8U, 1U, 4U}) {
        CHECK(ga::gene_rate{}.make_sampler(length).probability() ==
              1 / static_cast<double>(length));
    }
}
