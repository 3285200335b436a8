#include "support/testing.hpp"

#include <antiphase/runtime/catalogues.hpp>

TEST_CASE("type-erased operators give the same run as statically typed ones") {
    const auto base = ga::simple_ga(ga::bits{300});
    const auto static_recipe = base.selection(ga::sus{ga::sigma_scaling{3}})
                                   .crossover(ga::uniform{0.2})
                                   .mutation(ga::bit_flip{0.9});
    const auto erased_recipe = base.selection(ga::selections().parse("SUS: Sigma:3"))
                                   .crossover(ga::crossovers<ga::bits>().parse("uniform:0.2"))
                                   .mutation(ga::any_mutation<ga::bits>{ga::bit_flip{0.9}});
    const ga::run_options options{.seed = 1, .generations = 20};
    CHECK(ga::maximize(erased_recipe, ones, options).best ==
          ga::maximize(static_recipe, ones, options).best);
}

TEST_CASE("an invalid spec is rejected with a specific message") {
    CHECK_REFUSED("selection is 'lottery', but must be one of: tournament",
                  ga::selections().parse("lottery"));
    CHECK_REFUSED("scaling is 'linear', but must be one of: window",
                  ga::selections().parse("sus:linear"));
    CHECK_REFUSED("argument 'five' of 'tournament:five' must be a number",
                  ga::selections().parse("tournament:five"));
    CHECK_REFUSED("tournament size is 2.5", ga::selections().parse("tournament:2.5"));
    CHECK_REFUSED("has the unexpected argument '3'",
                  ga::crossovers<ga::bits>().parse("one_point:3"));
}
