#include "support/testing.hpp"

#include <cmath>
#include <cstdint>
#include <set>
#include <thread>
#include <vector>

namespace {

struct numeric_fields {
    double rate = 1;
    float gain = 1;
    long double offset = 0;
    std::int64_t signed_count = 0;
    std::uint64_t unsigned_count = 0;
};

/// Returns the first genome that `simple_ga` evaluates when it starts from `genome`.
template <ga::search_space Space, std::copyable Genome>
typename Space::value get_first_evaluated(const Space& space, const Genome& genome) {
    ga::engine run{ga::simple_ga(space).population(1).start_from(std::vector<Genome>{genome}),
                   ga::goal::minimize, 1};
    return space.own(run.ask()[0]);
}

/// Returns `value` and the doubles that follow it, `count` in total.
std::vector<double> get_consecutive_doubles(double value, std::size_t count) {
    std::vector<double> values;
    for (; values.size() < count; value = std::nextafter(value, infinity)) {
        values.push_back(value);
    }
    return values;
}

}  // namespace

TEST_CASE("log_real start values are evaluated exactly, even if they have the same logarithm") {
    const auto space = ga::parameters{}.log_real("x", 1e-200, 1e250);
    std::vector<double> expected{1, 0.1, 1e250, std::nextafter(1e250, 0)};
    expected.append_range(get_consecutive_doubles(100, 20));
    expected.append_range(get_consecutive_doubles(1e-200, 20));
    ga::rng random{1};
    while (expected.size() < 1000) {
        expected.push_back(std::pow(10, random.between(-199, 249)) * random.between(1, 2));
    }
    std::vector<ga::parameter_set> genomes(expected.size(), space.point({1}));
    std::ranges::transform(expected, genomes.begin(), [&](double x) { return space.point({x}); });

    ga::engine run{ga::simple_ga(space).population(genomes.size()).start_from(genomes),
                   ga::goal::minimize, 1};
    const auto candidates = run.ask();
    for (std::size_t i = 0; i < expected.size(); ++i) {
        REQUIRE(candidates[i]["x"] == expected[i]);
        REQUIRE(space.encode(genomes[i])[0] == Approx(std::log(expected[i])).epsilon(1e-13));
    }
}

TEST_CASE("the default algorithm returns an optimal log_real start value exactly") {
    const auto space = ga::parameters{}.log_real("x", 1e-3, 1e6);
    const auto recipe = ga::default_recipe(space).start_from({space.point({100})});
    const auto result =
        ga::minimize(recipe, [](ga::parameter_view p) { return std::abs(p["x"] - 100); },
                     {.seed = 1, .evaluations = 50});
    CHECK(result.best["x"] == 100);
    CHECK(result.fitness == 0);
}

TEST_CASE("a log_real result is an exact start value in a space with other bounds") {
    const auto source = ga::parameters{}.log_real("x", 1e-9, 1e9);
    const auto target = ga::parameters{}.log_real("x", 1e-12, 1e12);
    ga::engine run{ga::simple_ga(source), ga::goal::minimize, 1};
    for (const ga::parameter_view genome : run.ask()) {
        REQUIRE(get_first_evaluated(target, source.own(genome))["x"] == genome["x"]);
    }
}

TEST_CASE("both log_real bounds are exact, even if they have the same logarithm") {
    const std::vector<double> values = get_consecutive_doubles(1e100, 3);
    const auto space = ga::parameters{}.log_real("x", values[0], values[2]);
    CHECK(space.schema().decode(0, space.genes().lows()[0]) == values[0]);
    CHECK(space.schema().decode(0, space.genes().highs()[0]) == values[2]);
    CHECK_REFUSED("too narrow", space.encode(space.point({values[1]})));
}

TEST_CASE("concurrent encoding gives each log_real value one gene of its own") {
    const auto space = ga::parameters{}.log_real("x", 1, 1e200);
    const std::vector<double> values = get_consecutive_doubles(1e100, 300);
    std::vector<double> genes[2];
    const auto encode_all = [&](std::vector<double>& output) {
        for (const double value : values) {
            output.push_back(space.encode(space.point({value}))[0]);
        }
    };
    {
        const std::jthread worker{[&] { encode_all(genes[0]); }};
        encode_all(genes[1]);
    }
    CHECK(genes[0] == genes[1]);
    CHECK(std::set(genes[0].begin(), genes[0].end()).size() == values.size());
}

TEST_CASE("a parameter_set of another space is matched by name and by option label") {
    const auto source = ga::parameters{}.real("a", 0, 1).real("b", 0, 1).choice("c", {"x", "y"});
    const auto reordered = ga::parameters{}.choice("c", {"y", "z"}).real("b", 0, 1).real("a", 0, 1);
    CHECK(to_string(get_first_evaluated(reordered, source.point({0.25, 0.5, 1}))) ==
          "c = y, b = 0.5, a = 0.25");
    CHECK_REFUSED("c is x in a given genome",
                  get_first_evaluated(reordered, source.point({0, 0, 0})));
    const auto renamed = ga::parameters{}.real("a", 0, 1).real("d", 0, 1).choice("c", {"x", "y"});
    CHECK_REFUSED("no parameter named b", get_first_evaluated(renamed, source.point({0, 0, 0})));
}

TEST_CASE("struct fields of every numeric width are evaluated exactly or rejected") {
    constexpr std::int64_t limit = 1'000'000'000'000'000;
    const ga::parameters_of<numeric_fields> base;
    const auto space = base.log_real("rate", &numeric_fields::rate, 1e-3, 1e6)
                           .log_real("gain", &numeric_fields::gain, 0.1, 1e6)
                           .real("offset", &numeric_fields::offset, 0, 1)
                           .integer("signed", &numeric_fields::signed_count, -limit, limit)
                           .integer("unsigned", &numeric_fields::unsigned_count, 0, limit);
    const numeric_fields actual =
        get_first_evaluated(space, numeric_fields{100, 0.3F, 0.1, 1 - limit, limit - 1});
    CHECK(actual.rate == 100);
    CHECK(actual.gain == 0.3F);
    CHECK(actual.offset == 0.1);
    CHECK(actual.signed_count == 1 - limit);
    CHECK(actual.unsigned_count == limit - 1);

    CHECK_REFUSED("offset in a given genome is 0.1", space.encode({.offset = 0.1L}));
    CHECK_REFUSED("unsigned in a given genome is 18446744073709551615",
                  space.encode({.unsigned_count = UINT64_MAX}));
    CHECK_REFUSED("high <= 1000000000000000",
                  base.integer("signed", &numeric_fields::signed_count, 0, INT64_MAX));
    CHECK_REFUSED("[0, 1e+100], but must fit", base.real("gain", &numeric_fields::gain, 0, 1e100));
    CHECK_REFUSED("[1e-60, 1], but must fit",
                  base.log_real("gain", &numeric_fields::gain, 1e-60, 1));
}

TEST_CASE("integer bounds that a gene cannot represent are rejected") {
    CHECK_REFUSED("high <= 1000000000000000", ga::parameters{}.integer("n", 0, (1LL << 53) + 1));
    CHECK_REFUSED("[0, 2147483648]", ga::integers(1, 0, 1U << 31));
    CHECK_REFUSED("[-2147483649, 0]", ga::integers(1, -(1LL << 31) - 1, 0));
}

TEST_CASE("start genomes of another element type are converted exactly or rejected") {
    const ga::integers integers{2, -9, 9};
    CHECK(get_first_evaluated(integers, std::vector{-3.0, 4.0}) == std::vector{-3, 4});
    CHECK_REFUSED("gene 1 of a given genome is 2.5, but must be an integer",
                  get_first_evaluated(integers, std::vector{1.0, 2.5}));
    CHECK_REFUSED("is nan", get_first_evaluated(integers, std::vector{not_a_number, 0.0}));
    CHECK_REFUSED("is 4294967297", get_first_evaluated(integers, std::vector{0LL, 4294967297LL}));
    CHECK_REFUSED("is 4294967295", get_first_evaluated(integers, std::vector{0U, 4294967295U}));

    const ga::permutations permutations{2};
    CHECK(get_first_evaluated(permutations, std::vector{1, 0}) == std::vector{1U, 0U});
    CHECK_REFUSED("is 4294967296",
                  get_first_evaluated(permutations, std::vector{4294967296LL, 1LL}));

    const ga::reals reals{1, 0, 1e18};
    const std::vector wide_integer{(1LL << 53) + 1};
    CHECK(get_first_evaluated(reals, std::vector{0.1F}) == std::vector{double{0.1F}});
    CHECK_REFUSED("is 9007199254740993, but must be exactly representable",
                  get_first_evaluated(reals, wide_integer));
    CHECK_REFUSED("is 9007199254740993",
                  get_first_evaluated(ga::gray_coded(reals, 64), wide_integer));

    const auto generate_digit = [](ga::rng& random) { return random.below(10); };
    CHECK_REFUSED("is 0.5",
                  get_first_evaluated(ga::variable_length{generate_digit, 1, 2}, std::vector{0.5}));
    const ga::custom digits{generate_digit, [](int&, int&, ga::rng&) {}, [](int&, ga::rng&) {}};
    CHECK(get_first_evaluated(digits, 7.0) == 7);
    CHECK_REFUSED("a given genome is 7.5", get_first_evaluated(digits, 7.5));
}

TEST_CASE("encoding a decoded value reproduces it exactly at every bit width") {
    ga::rng random{1};
    for (std::size_t width = 1; width <= 64; ++width) {
        const auto space = ga::gray_coded(ga::reals{{-5.12, 5.12}, {0, 0.7}, {1e6, 3e6}}, width);
        ga::bit_store genomes = space.genes().make_store(100);
        space.genes().randomize(ga::genome_range{genomes}, random);
        for (const ga::bit_view genome : ga::genome_range{std::as_const(genomes)}) {
            const std::vector<double> expected = space.decode(genome);
            REQUIRE(space.decode(space.encode(expected)) == expected);
        }
    }
}
