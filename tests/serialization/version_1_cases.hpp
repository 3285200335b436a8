#pragma once

// The runs whose checkpoints release 0.1.0 wrote to tests/stored/version-1. For each of them,
// expected.txt has that release's `describe_state` at the save and after `continue_run`.

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/runtime/any_recipe.hpp>
#include <antiphase/runtime/catalogues.hpp>
#include <antiphase/watch.hpp>

#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace version_1 {

namespace ga = antiphase;

struct stored_run {
    std::string name;
    int step_count;          ///< complete batches before the save
    bool has_partial_batch;  ///< whether the first genome of the next batch was told too
    bool continues_exactly;  ///< false if the algorithm has been replaced since
    ga::budget budget{};
};

/// A type whose `hash()` collides.
struct grid_point {
    int x;
    int y;
    bool operator==(const grid_point&) const = default;
    std::size_t hash() const { return static_cast<std::size_t>(x ^ (y << 1)); }
};

inline constexpr auto hash_score = [](const auto& genome) {
    return static_cast<double>(ga::detail::compute_hash(genome) % 1000);
};

void run_steps(auto& run, const auto& fitness, int step_count, auto&... history) {
    for (int step = 0; step < step_count; ++step) {
        std::vector<decltype(fitness(run.ask()[0]))> scores;
        for (const auto& genome : run.ask()) {
            scores.push_back(fitness(genome));
        }
        run.tell(scores);
        (history(run), ...);
    }
}

void continue_run(auto& run, const auto& fitness, auto&... history) {
    run_steps(run, fitness, 30, history...);
}

std::string describe_state(const auto& run, const auto&... history) {
    const auto result = run.result();
    std::string best;
    if constexpr (requires { result.fitness; }) {
        best = fmt::format("{}", result.fitness);
    } else {
        best = fmt::format("{}/{}", result.front.size(), result.front[0].objectives[0]);
    }
    // The sum does not depend on the order of the population.
    std::uint64_t population_hash = 0;
    for (const auto& genome : run.genotypes()) {
        population_hash += ga::detail::compute_hash(genome);
    }
    return fmt::format("{},{},{},{},{},{:x},{:x}", result.evaluations, result.generations,
                       result.overflows, best, run.genotypes().size(), population_hash,
                       (ga::detail::compute_hash(history.csv()) + ... + 0U));
}

/// Calls `visit(stored_run, recipe, direction, fitness, history...)` for each run.
void visit_runs(const auto& visit) {
    constexpr ga::goal minimize = ga::goal::minimize;
    const auto make_ga = [](const ga::any_mutation<ga::bits>& mutation) {
        return ga::simple_ga(ga::bits{14}).population(9).elites(2).mutation(mutation);
    };
    const auto plain = make_ga(ga::bit_flip{0.05});
    const auto adaptive = make_ga(ga::controlled<ga::bit_flip>(ga::self_adaptive{0.1, 0.01, 0.9}));
    const auto visit_ga = [&](const char* name, int step_count, const auto& recipe) {
        visit(stored_run{name, step_count, true, true}, ga::any_recipe<ga::bits>{recipe}, minimize,
              hash_score);
    };
    visit_ga("initial", 0, plain);
    visit_ga("partial", 7, plain);
    visit_ga("feedback", 7, make_ga(ga::controlled<ga::bit_flip>(ga::one_fifth{0.1, 0.01, 0.5})));
    visit_ga("cached", 9, ga::cached(adaptive, 30));
    visit_ga("reusing", 9, ga::reuse_unchanged(plain));
    visit_ga("reevaluating-offspring", 5, ga::reevaluate_survivors(plain));
    visit_ga("reevaluating-survivors", 6, ga::reevaluate_survivors(plain));
    visit_ga("restarts", 17, ga::with_restarts(plain, 2, 1.5));
    visit_ga("mixed-islands", 7, ga::islands{plain, adaptive, adaptive.population(5)}.migration(2));
    visit(stored_run{"annealing", 40, false, true, {.evaluations = 200}},
          ga::simulated_annealing(ga::strings{9, "abc"}), minimize, hash_score);
    const auto two_objectives = [](ga::bit_view genome) {
        return std::array{hash_score(genome), static_cast<double>(genome.count())};
    };
    visit(stored_run{"nsga2", 6, true, true}, ga::cached(ga::nsga2(ga::bits{14}).population(10)),
          ga::goals{minimize}, two_objectives);
    const ga::variable_length lists{[](ga::rng& random) { return random.below(9); }, 1, 6};
    ga::history list_history;
    visit(stored_run{"lists", 6, true, true},
          list_history.attach(ga::simple_ga(lists.at_most(6)).population(7)), minimize, hash_score,
          list_history);

    visit(stored_run{"default-bits-partial", 150, true, true},
          ga::any_recipe<ga::bits>{ga::linkage_learning(ga::bits{20})}, minimize, hash_score);
    visit(stored_run{"default-bits-partial", 150, true, false}, ga::default_recipe(ga::bits{20}),
          minimize, hash_score);
    const ga::custom grid{
        [](ga::rng& random) { return grid_point{random.below(200), random.below(200)}; },
        [](grid_point& a, grid_point& b, ga::rng&) { std::swap(a.y, b.y); },
        [](grid_point& point, ga::rng& random) { point.x = random.below(200); }};
    visit(stored_run{"default-custom", 3, true, false}, ga::default_recipe(grid), minimize,
          hash_score);
    const ga::strings words{12, "acgt"};
    visit(stored_run{"default-strings", 40, true, false}, ga::default_recipe(words), minimize,
          hash_score);
    visit(stored_run{"default-strings-noisy", 3, true, false},
          ga::default_recipe<ga::noise::present>(words), minimize, hash_score);
    const auto terraces = [](std::span<const double> x) {
        return std::floor(1e4 * (x[0] * x[0] + x[1] * x[1]) - 4e3 * std::cos(9 * x[0]));
    };
    for (const stored_run& stored : {
             stored_run{"default-reals-sample", 0, true, false, {.evaluations = 20'000}},
             stored_run{"default-reals-surrogate", 4, true, false, {.evaluations = 300}},
             stored_run{"default-reals-cma-es", 5, true, false, {.evaluations = 20'000}},
             stored_run{"default-reals-de", 50, false, false, {.evaluations = 3000}},
             stored_run{"default-reals-late", 110, true, false, {.evaluations = 3000}},
         }) {
        ga::history history;
        visit(stored, ga::default_recipe(ga::reals{2, -3, 5}), minimize, terraces, history);
    }
}

}  // namespace version_1
