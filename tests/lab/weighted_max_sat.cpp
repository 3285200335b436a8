#include "support/testing.hpp"

#include <antiphase/problems/max_sat.hpp>

TEST_CASE("weighted MAX-SAT matches its definition for single genomes and for blocks") {
    struct clause {
        int first;
        int second;
        int weight;  // -1 for a hard clause
    };
    ga::rng random{1};
    const auto draw_literal = [&] {
        return (1 + random.below(70)) * (random.chance(0.5) ? 1 : -1);
    };
    ga::problems::max_sat formula{70};
    std::vector<clause> clauses;
    double total_weight = 0;
    for (int i = 0; i < 200; ++i) {
        const auto [first, second, weight] =
            clauses.emplace_back(draw_literal(), draw_literal(),
                                 i < 10        ? 1
                                 : i % 50 == 0 ? -1
                                               : random.below(1000));
        if (weight < 0) {
            formula.add_hard_clause({first, second});
        } else {
            formula.add_clause({first, second}, weight);
            total_weight += weight;
        }
    }
    ga::engine engine{ga::simple_ga(formula.domain()).population(70), ga::goal::maximize, 1};
    ga::run(engine, formula, {.generations = 1});
    for (std::size_t i = 0; i < 70; ++i) {
        const ga::bit_view genome = engine.population()[i];
        const auto is_true = [&](int literal) {
            return genome[static_cast<std::size_t>(std::abs(literal) - 1)] == (literal > 0);
        };
        double expected = total_weight;
        for (const auto& [first, second, weight] : clauses) {
            expected -= is_true(first) || is_true(second) ? 0
                        : weight < 0                      ? total_weight + 1
                                                          : weight;
        }
        CHECK(formula(genome) == expected);
        CHECK(engine.scores().fitness(i) == expected);
    }
}

TEST_CASE("an invalid clause weight is rejected and leaves the formula unchanged") {
    ga::problems::max_sat formula{1};
    formula.add_clause({1}, ga::problems::max_sat::max_total_weight - 1);
    CHECK_REFUSED("clause weight is -1", formula.add_clause({1}, -1));
    CHECK_REFUSED("clause weight is 0.5", formula.add_clause({1}, 0.5));
    CHECK_REFUSED("clause weight is 2", formula.add_clause({1}, 2));
    CHECK(formula.clauses() == 1);
}
