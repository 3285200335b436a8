#include "support/testing.hpp"

namespace {

/// A genome type that owns memory and has neither a default constructor nor a formatter.
class unary_number {
public:
    explicit unary_number(std::size_t value) : digits_(value, '|') {}
    std::size_t size() const { return digits_.size(); }

private:
    std::string digits_;
};

unary_number generate_unary_number(ga::rng& random) { return unary_number{random.below(20U)}; }

unary_number average_unary_numbers(const unary_number& a, const unary_number& b,
                                   ga::rng& /*random*/) {
    return unary_number{(a.size() + b.size() + 1) / 2};
}

void mutate_unary_number(unary_number& genome, ga::rng& random) {
    genome = unary_number{std::max<std::size_t>(genome.size() + random.below(3U), 1) - 1};
}

double compute_distance_to_40(const unary_number& genome) {
    return std::abs(static_cast<double>(genome.size()) - 40);
}

}  // namespace

TEST_CASE("a user-defined genome type needs no default constructor") {
    const int population = GENERATE(1, 2, 7, 300);
    const auto recipe =
        ga::simple_ga(ga::custom{generate_unary_number, average_unary_numbers, mutate_unary_number})
            .population(population)
            .elites(std::min(population - 1, 1));
    const auto result =
        ga::minimize(recipe, compute_distance_to_40, {.seed = 1, .generations = 300});
    CHECK(result.fitness == compute_distance_to_40(result.best));
    CHECK((result.best.size() == 40 || population == 1));
    CHECK(fmt::format("{}", result).find("needs a fmt::formatter") != std::string::npos);
    CHECK(ga::minimize(recipe.start_from({unary_number{40}}), compute_distance_to_40,
                       {.generations = 0})
              .fitness == 0);

    ga::engine original{recipe, ga::goal::minimize, 1};
    ga::run(original, compute_distance_to_40, {.generations = 3});
    auto copy = original;
    ga::run(original, compute_distance_to_40, {.generations = 9});
    ga::run(copy, compute_distance_to_40, {.generations = 9, .threads = 3});
    CHECK(std::ranges::equal(original.scores().grades(), copy.scores().grades()));
}

TEST_CASE("a user-defined genome type accepts in-place, returning and combined operators") {
    const auto swap_genomes = [](unary_number& a, unary_number& b, ga::rng&) { std::swap(a, b); };
    const auto double_value = [](const unary_number& a, ga::rng&) {
        return unary_number{2 * a.size()};
    };
    const auto recipe =
        ga::simple_ga(ga::custom{generate_unary_number,
                                 ga::in_turn{swap_genomes, &average_unary_numbers}, double_value})
            .population(2)
            .crossover_rate(1)
            .selection(
                [next_index = 0U](const ga::scores&, ga::rng&) mutable { return next_index++ % 2; })
            .start_from({unary_number{2}, unary_number{8}});
    ga::engine run{recipe, ga::goal::minimize, 1};
    run.tell({0, 0});
    CHECK(run.ask()[0].size() == 10);
    CHECK(run.ask()[1].size() == 10);
}
