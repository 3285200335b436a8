#include "support/driving.hpp"
#include "support/selection.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <cmath>
#include <functional>

namespace {

const std::vector<const char*> incremental_selection_names{
    "roulette",     "roulette:window:3", "sus",         "sus:window:4",
    "truncation:0", "truncation:0.3",    "truncation:1"};

/// Runs a selection, and a reference copy that is not given the population's changes and therefore
/// reads every grade. Requires the same parents and the same final state of the generator.
struct reference_checked_selection {
    ga::any_selection selection;
    std::size_t* incremental_step_count;
    ga::any_selection reference = selection;

    void select(const ga::scores& population, std::span<ga::slot> selected, ga::rng& random) {
        std::vector<ga::slot> expected(selected.size());
        ga::rng reference_random = random;
        reference.select({population.grades(), population.direction()}, expected, reference_random);
        selection.select(population, selected, random);
        if (!std::ranges::equal(selected, expected) || ga::rng{random}() != reference_random()) {
            FAIL("the selection differs from its reference");
        }
        *incremental_step_count +=
            ga::detail::is_incremental_step(population, selected.size()) ? 1U : 0U;
    }

    void serialize(ga::serializer auto& archive) {
        archive.part(selection);
        archive.part(reference);
    }
};

/// A column of grades that records its changes, as a GA does.
struct revised_grades {
    std::vector<ga::grade> grades;
    ga::goal direction = ga::goal::minimize;
    std::vector<ga::succession::move> moves{};
    ga::detail::population_changes changes{};
    ga::detail::score_context context{};

    void replace_random(std::size_t count, ga::rng& random, const auto& draw_grade) {
        moves.resize(count);
        for (ga::succession::move& move : moves) {
            move.to = static_cast<ga::slot>(random.below(grades.size()));
            grades[move.to] = draw_grade();
        }
        changes = {grades.data(), changes.revision + 1, moves};
    }

    ga::scores get_scores() {
        context.changes = &changes;
        return {grades, direction, &context};
    }
};

}  // namespace

TEST_CASE("an incremental selection equals its reference as the distribution of grades changes") {
    const char* const name = GENERATE(from_range(incremental_selection_names));
    const ga::goal direction = GENERATE(ga::goal::minimize, ga::goal::maximize);
    const std::size_t size = GENERATE(128U, 145U);
    CAPTURE(name, direction, size);
    ga::rng random{1};
    const auto encode = [&](double fitness) { return ga::grade_of(fitness, direction); };
    const std::vector<std::function<ga::grade()>> distributions{
        [&] { return encode(random.unit()); },
        [&] { return ga::grade_of_violation(1 + random.unit()); },
        [&] { return encode(random.below(4) - 2); },
        [&] { return ga::failed_grade; },
        [&] { return encode(1e9 + random.unit() * 1e-6); },
        [&] { return encode(0); },
        [&] { return encode(random.between(-1, 1) * 1.7e308); },
        [&] { return encode(random.unit() * 1e-310); },
        [&] { return encode(random.chance(0.02) ? -infinity : infinity); },
        [&] { return ga::grade_of_violation(random.chance(0.5) ? 3 : infinity); },
        [&] { return encode(std::exp(40 * random.normal())); },
    };
    std::size_t incremental_step_count = 0;
    reference_checked_selection policy{ga::selections().parse(name), &incremental_step_count};
    revised_grades population{std::vector<ga::grade>(size), direction};
    for (const auto& draw_grade : distributions) {
        for (int step = 0; step < 600; ++step) {
            population.replace_random(random.below(5U), random, draw_grade);
            // A revision is sometimes skipped, and sometimes read twice.
            for (int call_count = random.chance(0.9) ? 1 : 2 * random.below(2); call_count > 0;
                 --call_count) {
                std::vector<ga::slot> selected(random.below(5U));
                policy.select(population.get_scores(), selected, random);
            }
        }
    }
    CHECK(incremental_step_count > 6000);
}

TEST_CASE("the linear weight tree rejects imprecise sums, and recovers with a new origin") {
    ga::rng random{1};
    revised_grades population{std::vector<ga::grade>(100, ga::grade_of(1e30, ga::goal::minimize))};
    ga::detail::linear_weight_tree tree;
    const auto try_step = [&] {
        population.replace_random(2, random,
                                  [&] { return ga::grade_of(random.unit(), ga::goal::minimize); });
        tree.update(population.get_scores());
        ga::slot selected[2];
        return tree.try_sample(population.get_scores(), tree.get_worst_value(),
                               ga::detail::sampling_method::independent, selected, random);
    };
    population.replace_random(0, random, [] { return 0; });
    tree.update(population.get_scores());
    int failure_count = 0;
    for (int step = 0; step < 3000; ++step) {
        failure_count += try_step() ? 0 : 1;
    }
    CHECK(failure_count == 1);
}

TEST_CASE("an incremental selection equals its reference throughout a steady-state run") {
    const char* const name = GENERATE(from_range(incremental_selection_names));
    CAPTURE(name);
    std::size_t incremental_step_count = 0;
    const auto recipe = ga::simple_ga(ga::bits{40})
                            .population(100)
                            .selection(reference_checked_selection{ga::selections().parse(name),
                                                                   &incremental_step_count})
                            .survival(ga::steady_state{});
    ga::engine run{recipe, ga::goal::minimize, 1};
    const auto run_steps = [](auto& engine, int step_count) {
        for (int step = 0; step < step_count; ++step) {
            run_step(engine, hash_fitness);
        }
    };

    SECTION("with migration") {
        ga::minimize(ga::islands(3, recipe).migration(1, 20), hash_fitness,
                     {.seed = 1, .generations = 6});
    }
    SECTION("after a copy") {
        run_steps(run, 100);
        auto copy = run;
        run_steps(run, 100);
        run_steps(copy, 100);
    }
    SECTION("after a load into a used engine, with or without an open batch") {
        const temporary_directory directory;
        for (const bool is_open : {false, true}) {
            run_steps(run, 20);
            if (is_open) {
                static_cast<void>(run.ask());
            }
            ga::save(run, directory / "run");
            run_steps(run, 50);
            ga::load(run, directory / "run");
            run_steps(run, 50);
        }
    }
    SECTION("with late results") {
        std::vector<decltype(run)::candidate_type> pending;
        ga::rng random{2};
        for (int i = 0; i < 800; ++i) {
            while (pending.size() < 9) {
                pending.push_back(run.ask_candidate().value());
            }
            std::swap(pending[random.below(pending.size())], pending.back());
            run.tell_candidate(pending.back().id, random.unit());
            pending.pop_back();
        }
    }
    CHECK(incremental_step_count > 200);
}

TEST_CASE("a view with other grades has no population changes") {
    ga::rng random{1};
    revised_grades population{std::vector<ga::grade>(100)};
    population.replace_random(1, random, [] { return 1; });
    const std::vector<ga::grade> other_grades(100);
    CHECK(population.get_scores().get_changes() != nullptr);
    CHECK(population.get_scores().regraded(other_grades, ga::goal::minimize).get_changes() ==
          nullptr);
}
