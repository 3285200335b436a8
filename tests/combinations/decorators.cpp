// Every algorithm under every decorator, with every form of fitness function.
#include "support/algorithms.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/lanewise.hpp>
#include <antiphase/runtime/any_fitness.hpp>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace {

template <ga::search_space Space>
std::vector<named_recipe<Space>> apply_each_decorator(
    const std::vector<named_recipe<Space>>& algorithms) {
    using erased = ga::any_recipe<Space>;
    std::vector<named_recipe<Space>> recipes;
    for (const auto& [name, recipe] : algorithms) {
        const erased cached = ga::cached(recipe);
        const erased islands = ga::islands{recipe, algorithms[0].recipe}.migration(2);
        const erased restarts = ga::with_restarts(recipe, 5, 1.5);
        recipes.insert(recipes.end(),
                       {{name, recipe},
                        {"cached " + name, cached},
                        {"reusing " + name, ga::reuse_unchanged(recipe)},
                        {"reevaluating " + name, ga::reevaluate_survivors(recipe)},
                        {"restarts of " + name, restarts},
                        {"islands of " + name, islands},
                        {"portfolio of " + name, ga::portfolio(3, recipe, algorithms[0].recipe)},
                        {"restarts of cached " + name, ga::with_restarts(cached, 5, 2)},
                        {"reevaluating cached " + name, ga::reevaluate_survivors(cached)},
                        {"cached islands of " + name, ga::cached(islands)},
                        {"restarts of islands of " + name, ga::with_restarts(islands, 5)},
                        {"islands of restarts of " + name, ga::islands(2, restarts).migration(3)}});
    }
    return recipes;
}

/// The surrogate search, which the default uses for small budgets, is slow without optimization.
std::uint64_t get_evaluation_budget(const std::string& name) {
    return name.ends_with("surrogate search") || name.ends_with("default") ? 24 : 100;
}

/// Checks the budget, the count and the result, by batches and asynchronously, and that threads do
/// not change either run. `call_count` counts the genomes that the user's function has evaluated.
template <ga::search_space Space>
void check_runs(const std::vector<named_recipe<Space>>& recipes, const auto& fitness,
                const auto& true_fitness, std::atomic<std::uint64_t>& call_count,
                double tolerance = 0) {
    for (const auto& [name, recipe] : recipes) {
        const std::uint64_t evaluation_budget = get_evaluation_budget(name);
        for (const bool is_asynchronous : {false, true}) {
            CAPTURE(name, is_asynchronous);
            ga::run_options options{.seed = 1, .evaluations = evaluation_budget};
            if (is_asynchronous) {
                options.max_pending = 9;
            }
            call_count = 0;
            const auto result = ga::minimize(recipe, fitness, options);
            REQUIRE(result.evaluations == evaluation_budget);
            REQUIRE(call_count == evaluation_budget);
            REQUIRE(std::abs(result.fitness - true_fitness(result.best)) <= tolerance);
            options.threads = 3;
            REQUIRE(to_string(ga::minimize(recipe, fitness, options)) == to_string(result));
        }
    }
}

/// Runs `check_runs` with each form of `true_fitness`.
template <ga::search_space Space>
void check_fitness_forms(const std::vector<named_recipe<Space>>& recipes, const auto& true_fitness,
                         const auto& perturb) {
    using view = ga::view_t<Space>;
    std::atomic<std::uint64_t> call_count = 0;
    const auto plain = [&](view genome) { return ++call_count, true_fitness(genome); };
    const auto block = [&](auto genomes, std::span<double> scores) {
        std::ranges::transform(genomes, scores.begin(), plain);
    };
    const auto unreliable = [&](view genome, ga::rng& random) {
        const double value = plain(genome);
        return random.chance(0.2) ? throw std::runtime_error{"failure"} : value;
    };
    const auto local_search = [&](ga::edit_t<Space> genome, auto& evaluate, ga::rng& random) {
        evaluate(genome);
        perturb(genome, random);
    };
    const auto check = [&](const char* form, const auto& fitness, double tolerance = 0) {
        CAPTURE(form);
        check_runs(recipes, fitness, true_fitness, call_count, tolerance);
    };
    check("plain", plain);
    check("constrained", [&](view genome) { return ga::constrained{plain(genome)}.at_most(1, 2); });
    check(
        "noisy",
        [&](view genome, ga::rng& random) { return plain(genome) + 1e-3 * random.normal(); }, 0.01);
    check("batch", ga::batch{block});
    check("any_fitness", ga::any_fitness<Space>{plain});
    check("guarded", ga::guarded{unreliable, ga::on_failure::worst, 2}, 1e-12);
    check("guarded batch", ga::guarded{ga::batch{block}, ga::on_failure::worst, 1});
    check("memetic", ga::memetic{plain, local_search});
    check("memetic batch", ga::memetic{ga::batch{block}, local_search});
    check("guarded memetic",
          ga::guarded{ga::memetic{unreliable, local_search}, ga::on_failure::worst, 1}, 1e-12);
    check("memetic guarded",
          ga::memetic{ga::guarded{unreliable, ga::on_failure::worst, 1}, local_search}, 1e-12);
}

const ga::reals real_space{2, -4, 5};

auto list_real_recipes() {
    auto algorithms = list_real_algorithms(real_space);
    algorithms.push_back({"synchronous optimizer", make_user_recipe<false>(real_space)});
    return apply_each_decorator(algorithms);
}

}  // namespace

TEST_CASE("every algorithm for reals runs under every decorator with every form of fitness") {
    const auto recipes = list_real_recipes();
    check_fitness_forms(recipes, shifted_sphere, [](std::span<double> x, ga::rng& random) {
        x[0] += 0.1 * random.normal();
    });
    const ga::lanewise lanes{[](auto x) { return x[0] * x[0] + x[1] * x[1]; }};
    for (const auto& [name, recipe] : recipes) {
        CAPTURE(name);
        const auto result =
            ga::minimize(recipe, lanes, {.seed = 1, .evaluations = get_evaluation_budget(name)});
        REQUIRE(result.fitness == lanes(result.best));
    }
}

TEST_CASE("every algorithm for bits runs under every decorator with every form of fitness") {
    check_fitness_forms(
        apply_each_decorator(list_bit_algorithms(ga::bits{60})),
        [](ga::bit_view genome) { return static_cast<double>(genome.count()); },
        [](ga::bit_span genome, ga::rng& random) { genome.flip(random.below(genome.size())); });
}

TEST_CASE("every combination continues from its serialized state, with candidates pending") {
    for (const auto& [name, recipe] : list_real_recipes()) {
        if (name.ends_with("optimizer")) {
            continue;  // they have no state to continue from exactly
        }
        CAPTURE(name);
        const std::uint64_t evaluation_budget = 2 * get_evaluation_budget(name);
        ga::engine uninterrupted{recipe, ga::goal::minimize, 3, {.evaluations = evaluation_budget}};
        std::optional interrupted{uninterrupted};
        ga::rng random{1};
        for (int step = 0; uninterrupted.evaluations() < evaluation_budget; ++step) {
            for (const auto pending = interrupted->get_pending_candidates().size();
                 interrupted->get_pending_candidates().size() <
                 std::min<std::size_t>(pending + 2, 7);) {
                const auto expected = uninterrupted.ask_candidate();
                const auto actual = interrupted->ask_candidate();
                REQUIRE(actual.has_value() == expected.has_value());
                if (!actual) {
                    break;
                }
                REQUIRE((actual->id == expected->id && actual->genome == expected->genome));
            }
            if (step % 7 == 0) {
                const std::string bytes = ga::detail::serialize_to_bytes(*interrupted);
                ga::detail::restore(interrupted.emplace(recipe, ga::goal::minimize, 99U), bytes);
            }
            const auto pending = interrupted->get_pending_candidates();
            REQUIRE_FALSE(pending.empty());
            const auto& [id, genome] = pending[random.below(pending.size())];
            uninterrupted.tell_candidate(id, shifted_sphere(genome));
            interrupted->tell_candidate(id, shifted_sphere(genome));
        }
        REQUIRE(to_string(interrupted->result()) == to_string(uninterrupted.result()));
    }
}
