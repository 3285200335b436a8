// A GA tunes another GA for off-line performance, after Grefenstette (1986). The result is then
// compared with De Jong's settings on held-out seeds.
#include <antiphase/experiment.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <string>

namespace ga = antiphase;

namespace {

constexpr int evaluations = 2000;
const ga::problems::rastrigin problem{4};
const auto genome_space = ga::gray_coded(problem.domain(), 10);

const auto parameter_space = ga::parameters{}
                                 .integer("population", 10, 160)
                                 .real("p_cx", 0, 1)
                                 .log_real("p_m", 0.0005, 0.5)
                                 .real("gap", 0.1, 1)
                                 .choice("selection", {"roulette", "sus", "rank", "tournament"})
                                 .choice("scaling", {"window:1", "window:7", "sigma"});

auto make_recipe(ga::parameter_view p) {
    const bool proportional = p["selection"] < 2;
    return ga::simple_ga(genome_space)
        .population(p.integer("population"))
        .selection(ga::selections().parse(p.choice("selection") +
                                          (proportional ? ":" + p.choice("scaling") : "")))
        .crossover(ga::one_point{}, p["p_cx"])
        .mutation(ga::bit_flip{p["p_m"]})
        .survival(ga::generation_gap{p["gap"], ga::replace_worst{}});
}

/// The parameter `random` declares the function noisy: each evaluation uses new seeds.
double measure_offline_performance(ga::parameter_view p, ga::rng& random) {
    constexpr int run_count = 3;
    double mean = 0;
    for (int run = 0; run < run_count; ++run) {
        ga::performance performance;
        ga::minimize(make_recipe(p), problem, {.seed = random(), .evaluations = evaluations},
                     performance);
        mean += performance.offline() / run_count;
    }
    return mean;
}

}  // namespace

int main() {
    const auto outer =
        ga::reevaluate_survivors(ga::simple_ga(parameter_space).population(30).elites(2));
    const auto tuned = ga::minimize(outer, measure_offline_performance,
                                    {.seed = 1, .generations = 20, .threads = 0});
    fmt::print("tuned: {}\nits off-line performance while tuning, with selection bias: {:.3g}\n\n",
               tuned.best, tuned.fitness);

    const auto make_configuration = [](const char* name, const ga::parameter_set& p) {
        return ga::configuration{name, [p](const auto& /*space*/) { return make_recipe(p); }};
    };
    const auto results =
        ga::experiment{{.runs = 51, .evaluations = evaluations, .seed = 2}}
            .add(ga::test_problem{"Rastrigin", genome_space, problem},
                 make_configuration("tuned", tuned.best),
                 make_configuration("De Jong", parameter_space.point({50, 0.6, 0.001, 1, 0, 1})))
            .run();
    fmt::print("{}\n\n{}", results, ga::report::effort_table(results.problems[0]).text());
}
