#include "support/random_genomes.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <cmath>

namespace {

ga::parameters make_mixed_parameters() {
    return ga::parameters{}
        .real("gain", -1, 3)
        .log_real("step", 1e-6, 1e-1)
        .integer("layers", -3, 4)
        .choice("solver", {"cg", "lu", "qr"})
        .boolean("warm");
}

enum class solver_kind { cg, lu, qr };

struct solver_settings {
    float gain = 0;
    double step = 1e-3;
    std::uint8_t layers = 1;
    solver_kind solver = solver_kind::cg;
    bool warm = false;
    std::string unbound_field = "default";
};

}  // namespace

TEST_CASE("parameters are sampled uniformly, and log_real ones log-uniformly") {
    const ga::parameters space = make_mixed_parameters();
    std::vector<double> counts(4 * 5 * 8 * 3 * 2);
    for_each_random_genome(space.genes(), [&](auto x) {
        const double decade = std::floor(std::log10(space.schema().decode(1, x[1])) + 6);
        const double bin_index =
            std::floor(x[0] + 1) + 4 * (decade + 5 * (x[2] + 3 + 8 * (x[3] + 3 * x[4])));
        counts.at(static_cast<std::size_t>(bin_index)) += 1;
    });
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("parameters are read and formatted by name") {
    const ga::parameter_set genome = make_mixed_parameters().point({0.5, 1e-3, -0.0, 2, 1});
    const ga::parameter_view view = genome;
    CHECK(view.real("gain") == 0.5);
    CHECK(view["step"] == 1e-3);
    CHECK(view.integer("layers") == 0);
    CHECK(view.choice("solver") == "qr");
    CHECK(view.boolean("warm"));
    CHECK(fmt::format("{}", genome) ==
          "gain = 0.5, step = 0.001, layers = 0, solver = qr, warm = true");
    CHECK_REFUSED("no parameter named gian; the parameters are: gain, step,", view["gian"]);
    CHECK_REFUSED("gain is read as an integer", view.integer("gain"));
    CHECK_REFUSED("warm is read as a choice", view.choice("warm"));
}

TEST_CASE("errors for invalid parameters name the parameter") {
    const ga::parameters empty_space;
    CHECK_REFUSED("the bounds of x are [2, 1]", empty_space.real("x", 2, 1));
    CHECK_REFUSED("the bounds of x are [0, 1]", empty_space.log_real("x", 0, 1));
    CHECK_REFUSED("the bounds of x are [3, -3]", empty_space.integer("x", 3, -3));
    CHECK_REFUSED("options of x is 0", empty_space.choice("x", {}));
    CHECK_REFUSED("two parameters named x", empty_space.boolean("x").real("x", 0, 1));
    CHECK_REFUSED("the number of parameters is 0", empty_space.genes());
    CHECK_REFUSED("in a given genome is 1", make_mixed_parameters().point({0.5}));
    CHECK_REFUSED("layers is 0.5", make_mixed_parameters().point({0, 1e-3, 0.5, 0, 0}));
    CHECK_REFUSED("solver is 3", make_mixed_parameters().point({0, 1e-3, 0, 3, 0}));
}

TEST_CASE("the options of a choice are equidistant") {
    const auto space = ga::parameters{}.choice("kind", {"a", "b", "c"}).integer("n", 0, 4);
    const auto get_distance_from_origin = [&](double kind, double n) {
        return space.genes().distance(std::array{0.0, 0.0}, std::array{kind, n});
    };
    CHECK(get_distance_from_origin(1, 0) == get_distance_from_origin(2, 0));
    CHECK(get_distance_from_origin(0, 2) == Approx(get_distance_from_origin(0, 4) / 2));
    CHECK(get_distance_from_origin(1, 4) == 1);
}

TEST_CASE("every real-valued operator optimises mixed parameters and keeps them valid") {
    const char* const crossover = GENERATE("sbx", "blend", "arithmetic", "two-point");
    const bool gaussian = GENERATE(false, true);
    const ga::parameters space = make_mixed_parameters();
    const auto compute_error = [&](ga::parameter_view p) {
        space.schema().check(p.values());
        return std::abs(p["gain"] - 2) + std::log10(p["step"]) + 6 + std::abs(p["layers"] + 1) +
               (p.choice("solver") == "lu" ? 0 : 1) + (p.boolean("warm") ? 0 : 1);
    };
    using mutation = ga::any_mutation<ga::mixed_genes>;
    const auto recipe =
        ga::simple_ga(space)
            .crossover(ga::crossovers<ga::mixed_genes>().parse(crossover))
            .mutation(gaussian ? mutation{ga::gaussian{0.3}} : ga::default_mutation(space.genes()));
    const auto result = ga::minimize(recipe, compute_error, {.seed = 1, .generations = 100});
    CHECK(compute_error(result.best) == result.fitness);
    CHECK(result.best["gain"] == Approx(2).margin(0.05));
    CHECK(fmt::format("{}", result).find("step = 1e-06, layers = -1, solver = lu, warm = true\n") !=
          std::string::npos);

    const auto warm_start = recipe.population(1).start_from({result.best});
    CHECK(ga::minimize(warm_start, compute_error, {.generations = 0}).fitness == result.fitness);
}

TEST_CASE("parameters can be fields of a user-defined struct") {
    using enum solver_kind;
    const ga::parameters_of<solver_settings> base{{.unbound_field = "kept"}};
    const auto space = base.real("gain", &solver_settings::gain, 0.1, 0.7)
                           .log_real("step", &solver_settings::step, 1e-6, 1e-1)
                           .integer("layers", &solver_settings::layers, 1, 200)
                           .choice("solver", &solver_settings::solver, {{"LU", lu}, {"QR", qr}})
                           .boolean("warm", &solver_settings::warm);
    bool all_valid = true;
    const auto compute_fitness = [&](const solver_settings& s) {
        all_valid &= s.gain >= 0.1F && s.gain <= 0.7F && s.step >= 1e-6 && s.step <= 1e-1 &&
                     s.layers >= 1 && s.layers <= 200 && s.solver != cg &&
                     s.unbound_field == "kept";
        return s.gain + std::log(s.step) - std::abs(s.layers - 77) + (s.solver == qr ? 1 : 0) +
               (s.warm ? 1 : 0);
    };
    const auto recipe = ga::simple_ga(space);
    const auto result = ga::maximize(recipe, compute_fitness, {.seed = 1, .generations = 100});
    CHECK(all_valid);
    CHECK(compute_fitness(result.best) == result.fitness);
    CHECK(result.best.layers == 77);
    CHECK(fmt::format("{}", result.best) ==
          "gain = 0.7, step = 0.1, layers = 77, solver = QR, warm = true");

    const auto warm_start = recipe.population(1).start_from({result.best});
    CHECK(ga::maximize(warm_start, compute_fitness, {.generations = 0}).fitness == result.fitness);
    CHECK_REFUSED("solver in a given genome equals none of its 2 options",
                  recipe.start_from({solver_settings{.gain = 0.5}}));
    CHECK_REFUSED("[0, 255]", base.integer("layers", &solver_settings::layers, 0, 256));
}
