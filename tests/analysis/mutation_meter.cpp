#include "support/testing.hpp"

#include <antiphase/analysis/mutation_meter.hpp>

TEST_CASE("without selection, the measured rates are the formula's, whatever crossover does") {
    const double p_m = GENERATE(0.05, 0.95, 1.0);
    const ga::mutation_meter meter;
    const auto recipe = ga::simple_ga(ga::bits{130})
                            .population(301)
                            .selection(ga::random_selection{})
                            .mutation(ga::bit_flip{p_m});
    CHECK(std::isnan(meter.p_em()));
    const ga::run_options options{.seed = 1, .generations = 100};
    CHECK(ga::maximize(meter.attach(recipe), ones, options).best ==
          ga::maximize(recipe, ones, options).best);
    CHECK(meter.p_m() == Approx(p_m).margin(6e-4));
    CHECK(meter.p_em() == Approx(ga::effective_mutation(p_m)).margin(1e-3));
}

TEST_CASE("selection that prefers unmutated parents lowers the measured effective rate") {
    const ga::mutation_meter meter;
    const auto recipe =
        ga::simple_ga(ga::bits{20}).selection(ga::truncation{0.1}).mutation(ga::bit_flip{0.05});
    ga::maximize(meter.attach(recipe), ones, {.seed = 1, .generations = 1000});
    CHECK(meter.p_em() == Approx(0.05).margin(0.003));
}
