#include "support/testing.hpp"

#include <functional>
#include <set>

namespace {

using parameter_function = std::function<double(ga::parameter_view)>;

ga::parameters make_nested_space() {
    return ga::parameters{}
        .choice("solver", {"sgd", "adam", "adamw"})
        .integer("warmup", 0, 25)
        .step(10)
        .active_if("solver", {"adam", "adamw"})
        .boolean("momentum")
        .active_if("solver", "sgd")
        .log_integer("period", 1, 4)
        .active_if("momentum", false);
}

}  // namespace

TEST_CASE("no evaluation is spent on an inactive difference") {
    std::multiset<std::string> evaluated;
    const parameter_function record = [&](ga::parameter_view p) {
        evaluated.insert(to_string(p));
        CHECK(p.is_active("period") == (p.choice("solver") == "sgd" && !p.boolean("momentum")));
        return static_cast<double>(evaluated.size() % 3);
    };
    ga::minimize(make_nested_space(), record, {.seed = 1, .generations = 10});
    std::multiset<std::string> expected{"solver = sgd, momentum = true"};
    for (int i = 0; i < 6; ++i) {
        expected.insert(fmt::format("solver = adam{}, warmup = {}", i < 3 ? "" : "w", i % 3 * 10));
    }
    for (int period = 1; period <= 4; ++period) {
        expected.insert(fmt::format("solver = sgd, momentum = false, period = {}", period));
    }
    CHECK(evaluated == expected);
}

TEST_CASE("start values and random genomes are canonical") {
    const ga::parameters space = make_nested_space();
    CHECK(space.encode(space.point({1, 20, 1, 3})) ==
          space.encode(space.point({1, 20, not_a_number, -7})));
    CHECK_REFUSED("warmup is 25 in a given genome, but must be from 0 to 25 in steps of 10",
                  space.point({1, 25, 0, 1}));
    auto genomes = space.genes().make_store(200);
    ga::rng random{1};
    space.genes().randomize(ga::genome_range{genomes}, random);
    for (std::size_t row = 0; row < genomes.size(); ++row) {
        CHECK(space.encode(ga::detail::decode_genome(space, genomes, row)) ==
              ga::reals::own(genomes[row]));
    }
}

TEST_CASE("a subspace keeps the conditions of its genes, also through fixed parents") {
    const auto space = ga::parameters{}
                           .real("fixed", 1, 1)
                           .boolean("outer")
                           .choice("single", {"only"})
                           .active_if("outer", true)
                           .log_integer("inner", 1, 100)
                           .active_if("single", "only");
    const ga::mixed_genes subspace = space.genes().select_genes(std::vector<std::size_t>{1, 3});
    std::vector genome{0.9, std::log(7.2)};
    subspace.canonicalize(genome);
    CHECK((subspace.is_active(1, genome) && std::exp(genome[1]) == Approx(7)));
    genome[0] = 0.2;
    subspace.canonicalize(genome);
    CHECK((!subspace.is_active(1, genome) && std::exp(genome[1]) == Approx(10)));
}

TEST_CASE("steps are decimal numbers, and log-scale integers are exact and log-uniform") {
    const auto space =
        ga::parameters{}.real("x", -0.3, 0.75).step(0.1).log_integer("n", 1, 999'999'999'999);
    std::set<double> steps;
    int small_count = 0;
    ga::rng random{1};
    for (int i = 0; i < 2000; ++i) {
        steps.insert(space.schema().decode(0, space.genes().draw(0, random)));
        small_count += space.schema().decode(1, space.genes().draw(1, random)) <= 1000 ? 1 : 0;
        const double n = 999'999'999'999 - i;
        REQUIRE(space.schema().decode(1, space.encode(space.point({0.3, n}))[1]) == n);
    }
    CHECK(steps == std::set{-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7});
    CHECK(small_count == Approx(2000 * std::log(2001) / std::log(2e12)).margin(80));
    CHECK(ga::parameters{}.real("x", 0, 1).step(1.0 / 3).genes().highs()[0] == 3);
}

TEST_CASE("an inactive field keeps the value of the base struct") {
    struct model {
        bool has_dropout = false;
        float dropout = -1;
        int width = 1;
    };
    const auto space = ga::parameters_of<model>{}
                           .boolean("has_dropout", &model::has_dropout)
                           .real("dropout", &model::dropout, 0.1, 0.7)
                           .step(0.2)
                           .active_if("has_dropout", true)
                           .log_integer("width", &model::width, 8, 512);
    const auto round_trip = [&](const model& start) {
        auto genomes = space.genes().make_store(1);
        genomes.assign(0, space.encode(start));
        return ga::detail::decode_genome(space, genomes, 0);
    };
    CHECK(round_trip({false, 0.3F, 9}).dropout == -1);
    CHECK(to_string(round_trip({false, 5, 9})) == "has_dropout = false, width = 9");
    CHECK(to_string(round_trip({true, 0.7F, 512})) ==
          "has_dropout = true, dropout = 0.7, width = 512");
}

TEST_CASE("invalid steps and conditions are refused") {
    const ga::parameters space = make_nested_space().integer("n", 0, 9);
    CHECK_REFUSED("step must follow", ga::parameters{}.step(1));
    CHECK_REFUSED("period has a step", make_nested_space().step(1));
    for (const double step : {0.0, -1.0, 1.5, 10.0, not_a_number}) {
        CHECK_REFUSED("the step of n is", space.step(step));
    }
    CHECK_REFUSED("1 <= low", space.log_integer("m", 0, 5));
    for (const char* parent : {"n", "warmup", "unknown"}) {
        CHECK_REFUSED("declared before it", space.active_if(parent, true));
    }
    CHECK_REFUSED("solver has only: sgd, adam, adamw", space.active_if("solver", "cg"));
    CHECK_REFUSED("n can never be active",
                  space.active_if("solver", {"adam"}).active_if("momentum", true));
}
