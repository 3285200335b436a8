#include "support/variation.hpp"

#include <antiphase/problems.hpp>

#include <fstream>
#include <set>

namespace problems = ga::problems;

namespace {

ga::bit_string sample_biased_string(std::size_t length, double p_one, ga::rng& random) {
    ga::bit_string genome{length};
    for (std::size_t i = 0; i < length; ++i) {
        genome.set(i, random.chance(p_one));
    }
    return genome;
}

}  // namespace

TEST_CASE("block functions agree with reference implementations") {
    const std::size_t width = GENERATE(1U, 5U, 8U);
    const std::size_t block_count = GENERATE(8U, 27U);
    const std::size_t length = block_count * width;
    ga::rng random{length};
    for (int trial = 0; trial < 200; ++trial) {
        const ga::bit_string genome =
            sample_biased_string(length, 1 - std::pow(random.unit(), 4), random);
        const std::string text = to_string(genome);
        const auto count_ones = [&](std::size_t first, std::size_t n) {
            return static_cast<std::size_t>(std::count(&text[first], &text[first + n], '1'));
        };
        std::size_t expected_trap = 0;
        std::size_t expected_royal_road = 0;
        std::size_t expected_hierarchical = 0;
        for (std::size_t first = 0; first < length; first += width) {
            expected_trap += count_ones(first, width) == 0 ? width : count_ones(first, width) - 1;
            expected_royal_road += count_ones(first, width) == width ? width : 0;
            for (std::size_t span = width; first % span == 0 && first + span <= length; span *= 2) {
                expected_hierarchical += count_ones(first, span) == span ? span : 0;
            }
        }
        REQUIRE(problems::trap{block_count, width}(genome) == static_cast<double>(expected_trap));
        REQUIRE(problems::royal_road{block_count, width}(genome) ==
                static_cast<double>(expected_royal_road));
        REQUIRE(problems::hierarchical_royal_road{block_count, width}(genome) ==
                static_cast<double>(expected_hierarchical));
        REQUIRE(problems::leading_ones{length}(genome) ==
                static_cast<double>(std::min(length, text.find('0'))));
    }
    const problems::hierarchical_royal_road problem{block_count, width};
    CHECK(problem(all_ones(length)) == problem.optimum());
    CHECK(problems::hierarchical_royal_road{}.optimum() == 256);
    CHECK(problems::trap{}(ga::bit_string{64}) == problems::trap{}.optimum());
}

TEST_CASE("OneMax and LeadingOnes have IOHprofiler's values") {
    NEEDS_DATA();
    std::ifstream file{get_data_directory() + "function_values/pbofitness100.in"};
    int comparison_count = 0;
    int function = 0;
    int instance = 0;
    double value = 0;
    for (std::string text; file >> function >> instance >> text >> value;) {
        if (instance == 1 && function <= 2) {
            const ga::bit_string genome{text};
            CHECK((function == 1 ? problems::onemax{}(genome) : problems::leading_ones{}(genome)) ==
                  value);
            ++comparison_count;
        }
    }
    CHECK(comparison_count == 12);
}

TEST_CASE(
    "an NK landscape is determined by its seed, and bits interact only within a subfunction") {
    const problems::nk_landscape landscape{30, 2, 1};
    ga::rng random{1};
    ga::bit_string genome = sample_biased_string(30, 0.5, random);
    CHECK(landscape(genome) == problems::nk_landscape{30, 2, 1}(genome));
    CHECK(landscape(genome) != problems::nk_landscape{30, 2, 2}(genome));
    std::set<std::size_t> interacting_loci;
    for (std::size_t i = 0; i < 30; ++i) {
        const std::set<std::size_t> inputs(landscape.inputs(i).begin(), landscape.inputs(i).end());
        REQUIRE(inputs.size() == 3);
        if (inputs.contains(0)) {
            interacting_loci.insert(inputs.begin(), inputs.end());
        }
    }
    const auto compute_flip_gain = [&] {
        const double original_fitness = landscape(genome);
        ga::bit_string mutant = genome;
        mutant.flip(0);
        return landscape(mutant) - original_fitness;
    };
    for (std::size_t other = 1; other < 30; ++other) {
        const double original_gain = compute_flip_gain();
        genome.flip(other);
        CHECK((std::abs(compute_flip_gain() - original_gain) > 1e-12) ==
              interacting_loci.contains(other));
    }
    CHECK_REFUSED("k is 30, but must be a whole number from 0 to 29",
                  problems::nk_landscape{30, 30, 1});
}

TEST_CASE("scalar and bit-parallel MAX-SAT agree with a reference implementation") {
    const int variable_count = GENERATE(1, 64, 150);
    ga::rng random{3};
    problems::max_sat formula{variable_count};
    std::vector<std::vector<int>> clauses(GENERATE(0U, 1U, 333U));
    for (std::vector<int>& clause : clauses) {
        clause.resize(random.below(8U));
        for (int& literal : clause) {
            literal = (1 + random.below(variable_count)) * (random.chance(0.5) ? 1 : -1);
        }
        formula.add_clause(clause);
    }
    ga::engine run{ga::simple_ga(formula.domain()).population(70), ga::goal::maximize, 1};
    ga::run(run, formula, {.generations = 1});
    for (std::size_t i = 0; i < 70; ++i) {
        const ga::bit_view genome = run.population()[i];
        const auto is_satisfied = [&](int literal) {
            return genome[static_cast<std::size_t>(std::abs(literal) - 1)] == (literal > 0);
        };
        const auto expected = static_cast<double>(
            std::count_if(clauses.begin(), clauses.end(), [&](const auto& clause) {
                return std::any_of(clause.begin(), clause.end(), is_satisfied);
            }));
        REQUIRE(formula(genome) == expected);
        REQUIRE(run.scores().fitness(i) == expected);
    }
    CHECK_REFUSED("a literal is 151", formula.add_clause({1, 151}));
}

TEST_CASE("any assignment satisfies seven eighths of a random 3-SAT formula") {
    const problems::max_sat formula = problems::random_3sat(5, 80'000, 1);
    for (const char* const text : {"00000", "11111", "01101"}) {
        const double satisfied_count = formula(ga::bit_string{text});
        CHECK(compute_chi_square_z({satisfied_count, 80'000 - satisfied_count}, {7, 1}) <
              critical_z);
    }
}
