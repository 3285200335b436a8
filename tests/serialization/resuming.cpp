#include "support/driving.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <array>

namespace {

/// Checks that a run generates the batches of an uninterrupted run if it is serialized and restored
/// into a new engine within and after every `interval`-th batch.
template <ga::direction_type Direction = ga::goal>
void check_resumes(const auto& recipe, const auto& fitness, int steps, int interval = 1,
                   Direction direction = ga::goal::minimize, ga::budget planned_budget = {}) {
    ga::engine uninterrupted{recipe, direction, 3, planned_budget};
    std::optional interrupted{uninterrupted};
    const auto interrupt = [&] {
        const std::string bytes = ga::detail::serialize_to_bytes(*interrupted);
        ga::detail::restore(interrupted.emplace(recipe, direction, 99U), bytes);
    };
    for (int step = 0; step < steps; ++step) {
        uninterrupted.ask();
        if (const auto batch = interrupted->ask(); step % interval == 0 && batch.size() > 1) {
            interrupted->tell(0, std::vector(1, fitness(batch[0])));
            interrupt();
        }
        REQUIRE(ga::detail::compute_hash(interrupted->batch()) ==
                ga::detail::compute_hash(uninterrupted.batch()));
        run_step(uninterrupted, fitness);
        run_step(*interrupted, fitness);
        if (step % interval == 0) {
            interrupt();
        }
    }
    CHECK(to_string(interrupted->result()) == to_string(uninterrupted.result()));
}

auto make_type_erased_ga(const ga::any_selection& selection,
                         const ga::any_crossover<ga::bits>& crossover,
                         const ga::any_mutation<ga::bits>& mutation) {
    return ga::simple_ga(ga::bits{70})
        .population(9)
        .selection(selection)
        .crossover(crossover)
        .mutation(mutation);
}

const auto stored_ga = make_type_erased_ga(ga::tournament{}, ga::uniform{}, ga::bit_flip{0.05});

struct word {
    explicit word(std::string letters) : text{std::move(letters)} {}
    std::size_t hash() const { return ga::detail::compute_hash(text); }
    void serialize(auto& archive) { archive(text); }
    std::string text;
};

}  // namespace

TEST_CASE("stateful controls and selections resume") {
    const ga::feedback feedback_control{0.5, [](double rate, const ga::progress& progress) {
                                            return (rate + progress.success_rate()) / 2;
                                        }};
    const ga::self_adaptive self_adaptive_control{0.1, 0.01, 0.9};
    for (const auto& recipe : {
             make_type_erased_ga(ga::roulette{ga::window_scaling{4}},
                                 ga::controlled<ga::uniform>(feedback_control), ga::heavy_tailed{}),
             make_type_erased_ga(ga::fitness_sharing{0.5}, ga::non_destructive{ga::one_point{}},
                                 ga::controlled<ga::bit_flip>(ga::one_fifth{0.1, 0.01, 0.5})),
             make_type_erased_ga(
                 ga::incest_prevention{0.2}, ga::controlled<ga::uniform>(self_adaptive_control),
                 ga::controlled<ga::bit_flip>(ga::complement_on_stagnation{0.02, 2, 2})),
         }) {
        check_resumes(recipe.elites(2), hash_fitness, 25);
    }
    const auto adaptive = make_type_erased_ga(ga::rank{}, ga::two_point{},
                                              ga::controlled<ga::bit_flip>(self_adaptive_control));
    check_resumes(ga::islands{adaptive, adaptive.population(5), stored_ga}.migration(2),
                  hash_fitness, 25);
}

TEST_CASE("every population model resumes") {
    check_resumes(stored_ga.survival(ga::steady_state{ga::replace_oldest{}}), hash_fitness, 40);
    check_resumes(stored_ga.survival(ga::generation_gap{0.4}), hash_fitness, 20);
    check_resumes(ga::reuse_unchanged(stored_ga.survival(ga::crowding{})), hash_fitness, 20);
    check_resumes(ga::with_restarts(stored_ga, 2, 1.5), hash_fitness, 25);
    check_resumes(ga::reevaluate_survivors(stored_ga.elites(2)), hash_fitness, 20);
    const auto compute_objectives = [](ga::bit_view genome) {
        return std::array{hash_fitness(genome), 1.0 * static_cast<double>(genome.count())};
    };
    check_resumes(ga::cached(stored_ga.survival(ga::pareto_survival{}), 20), compute_objectives, 20,
                  1, ga::goals{ga::goal::maximize});
}

TEST_CASE("every default method, on every kind of space, resumes") {
    check_resumes(ga::default_recipe(ga::gray_coded({3, 0, 1}, 6)), hash_fitness, 1500, 17);
    const auto mixed =
        ga::parameters{}.log_real("a", 1, 9).integer("b", 0, 5).choice("c", {"x", "y"});
    const auto step_function = [](ga::parameter_view p) {
        return std::floor(p["a"] * 3) + p["b"] + p["c"];
    };
    check_resumes(ga::default_recipe(mixed), step_function, 250, 3, ga::goal::minimize,
                  {.evaluations = 3000});
    check_resumes(ga::default_recipe(ga::permutations{5}), hash_fitness, 1500, 29);
    check_resumes(ga::simulated_annealing(ga::strings{9, "abc"}), hash_fitness, 60, 1,
                  ga::goal::minimize, {.evaluations = 60});
    const auto make_word = [](ga::rng& random) {
        return word{std::string(random.below(30U), 'x')};
    };
    check_resumes(ga::simple_ga(ga::variable_length{make_word, 1, 4}).population(7), hash_fitness,
                  20);
}
