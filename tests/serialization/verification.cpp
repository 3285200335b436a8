#include "support/driving.hpp"
#include "support/real_problems.hpp"

#include <antiphase/checkpoint.hpp>

#include <array>
#include <functional>

namespace {

const auto verified_recipe = ga::default_recipe(ga::reals{3, -5, 5});

auto resume_run(const std::filesystem::path& path, const real_function& fitness, int evaluations) {
    return ga::minimize(verified_recipe, fitness, {.seed = 1, .evaluations = evaluations},
                        ga::checkpoint{path});
}

std::string get_rejection(const std::filesystem::path& path, const real_function& fitness) {
    return get_exception_message<ga::checkpoint_error>(
        [&] { return resume_run(path, fitness, 9000); });
}

double compute_moved_sphere(std::span<const double> x) {
    return shifted_sphere(std::array{x[0] + 4, x[1] + 4, x[2] + 4});
}

}  // namespace

TEST_CASE("a changed function is rejected with both values, and its genomes can be continued") {
    const temporary_directory directory;
    const auto first = resume_run(directory / "run", shifted_sphere, 3000);
    const std::string contents = read_file(directory / "run");
    const std::string message = get_rejection(directory / "run", compute_moved_sphere);
    CHECK(message.contains(
        fmt::format("is {} now gives {}", first.fitness, compute_moved_sphere(first.best))));
    CHECK(message.contains("load_genomes"));
    // A change that leaves the optimum as it is shows in the first genome of the run.
    CHECK(get_rejection(directory / "run", [](auto x) {
              return shifted_sphere(x) + (shifted_sphere(x) > 1e-3);
          }).contains("has changed"));
    CHECK(read_file(directory / "run") == contents);

    ga::engine loaded{verified_recipe, ga::goal::minimize};
    ga::load(loaded, directory / "run");
    CHECK_THROWS_AS(ga::run(loaded, real_function{compute_moved_sphere}, {}), ga::checkpoint_error);

    const auto small = ga::simple_ga(verified_recipe.space()).population(3);
    const auto genomes = ga::load_genomes(small, directory / "run");
    CHECK((genomes.at(0) == first.best && genomes.size() <= 3));
    ga::engine continued{small.start_from(genomes), ga::goal::minimize};
    CHECK(std::ranges::equal(continued.ask()[0], first.best));
}

TEST_CASE("verification is reported apart, and does not change the run") {
    const temporary_directory directory;
    std::uint64_t call_count = 0;
    ga::stop_request stop;
    const real_function counted = [&](std::span<const double> x) {
        if (++call_count == 200) {
            stop.request();
        }
        return shifted_sphere(x);
    };
    ga::minimize(verified_recipe, counted, {.seed = 1, .evaluations = 700, .stop = &stop},
                 ga::checkpoint{directory / "run"});
    const auto result = resume_run(directory / "run", counted, 700);
    CHECK((result.evaluations == 700 && result.resumed == 200));
    CHECK((result.verification_evaluations == 2 && call_count == 702));
    CHECK(result.best == resume_run(directory / "other", shifted_sphere, 700).best);
}

TEST_CASE("undeclared noise resumes, but a change beyond the noise does not") {
    const temporary_directory directory;
    ga::rng random{1};
    for (int repetition = 0; repetition < 40; ++repetition) {
        const auto path = directory / fmt::format("run-{}", repetition);
        const real_function noisy = [&](auto x) {
            return shifted_sphere(x) + 0.01 * random.normal();
        };
        resume_run(path, noisy, 500);
        REQUIRE(
            get_rejection(path, [&](auto x) { return noisy(x) + 0.5; }).contains("has changed"));
        REQUIRE(resume_run(path, noisy, 600).resumed == 500);
    }
}

TEST_CASE("a noisy run resumes within its estimation, and a finished one keeps its estimate") {
    const temporary_directory directory;
    std::uint64_t call_count = 0;
    ga::stop_request stop;
    double offset = 0;
    const auto noisy = [&](std::span<const double> x, ga::rng& random) {
        if (++call_count == 950) {
            stop.request();
        }
        return shifted_sphere(x) + offset + random.normal();
    };
    const auto resume = [&](const char* name, const ga::stop_request* request = nullptr) {
        return ga::minimize(verified_recipe, noisy,
                            {.seed = 1, .evaluations = 1000, .stop = request},
                            ga::checkpoint{directory / name});
    };
    CHECK(resume("run", &stop).evaluations == 950);
    const auto expected = resume("other");
    for (int repetition = 0; repetition < 2; ++repetition) {
        const auto result = resume("run");
        CHECK((result.fitness == expected.fitness &&
               result.standard_error == expected.standard_error));
    }
    offset = 30;
    CHECK_THROWS_AS(resume("run"), ga::checkpoint_error);
}

TEST_CASE("stored failures are retried when the function has been repaired") {
    const temporary_directory directory;
    const real_function broken = [](auto) { return not_a_number; };
    CHECK_THROWS_AS(resume_run(directory / "run", broken, 200), ga::no_result);
    CHECK_THROWS_AS(resume_run(directory / "run", broken, 200), ga::no_result);
    const auto repaired = resume_run(directory / "run", shifted_sphere, 200);
    CHECK((repaired.failed == 0 && repaired.resumed == 0 && repaired.fitness < 0.1));

    bool is_repaired = false;
    const auto partly_broken = [&](ga::bit_view genome) {
        return genome.count() > 2 && !is_repaired ? not_a_number
                                                  : static_cast<double>(genome.count());
    };
    const auto resume = [&](int generations) {
        return ga::maximize(ga::bits{4}, partly_broken, {.seed = 1, .generations = generations},
                            ga::checkpoint{directory / "bits"});
    };
    CHECK(resume(20).fitness == 2);
    is_repaired = true;
    CHECK(resume(40).fitness == 4);
}

TEST_CASE("changed objectives and constraints are rejected") {
    const temporary_directory directory;
    const auto resume = [&](double second_objective, double limit) {
        const auto fitness = [=](std::span<const double> x) {
            return ga::constrained{std::array{x[0], second_objective - x[0]}}.at_most(x[0], limit);
        };
        return ga::minimize(ga::reals{1, 0, 1}, fitness, {.seed = 1, .generations = 3},
                            ga::checkpoint{directory / "run"});
    };
    const std::uint64_t evaluation_count = resume(1, 2).evaluations;
    CHECK((evaluation_count > 100 && resume(1, 2).resumed == evaluation_count));
    CHECK_THROWS_AS(resume(2, 2), ga::checkpoint_error);
    CHECK_THROWS_AS(resume(1, -1), ga::checkpoint_error);
}

TEST_CASE("a checkpoint has one writer, also through a link, and leaves no other file") {
    const temporary_directory directory;
    std::filesystem::create_symlink("target", directory / "link");
    std::string message;
    const auto start_second_run = [&](const auto& /*run*/) {
        message = get_rejection(directory / "target", shifted_sphere);
    };
    ga::minimize(verified_recipe, real_function{shifted_sphere}, {.seed = 1, .evaluations = 100},
                 ga::checkpoint{directory / "link"}, start_second_run);
    CHECK(message.contains("another run is writing to it"));
    CHECK(std::filesystem::is_symlink(directory / "link"));
    CHECK(resume_run(directory / "target", shifted_sphere, 200).resumed == 100);
    CHECK(std::distance(std::filesystem::directory_iterator{directory.path}, {}) == 2);
}

TEST_CASE("an optimizer whose state cannot be read continues from the stored individuals") {
    const temporary_directory directory;
    const auto recipe = make_user_recipe<true>(verified_recipe.space());
    ga::engine run{recipe, ga::goal::minimize, 1};
    const auto stored = ga::run(run, real_function{shifted_sphere}, {.evaluations = 300});
    const auto pending = run.ask_candidate().value();
    ga::save(run, directory / "run");
    ga::engine resumed{recipe, ga::goal::minimize};
    ga::load(resumed, directory / "run");
    CHECK((resumed.result().best == stored.best && resumed.evaluations() == 300));
    resumed.tell_candidate(pending.id, shifted_sphere(pending.genome));
    CHECK(shifted_sphere(resumed.ask()[0]) < 2);
    CHECK(std::ranges::equal(resumed.population()[0], stored.best));
}

TEST_CASE("an exact start value survives a checkpoint") {
    const temporary_directory directory;
    const auto make_space = [] { return ga::parameters{}.log_real("x", 1, 1000); };
    const auto distance = [](ga::parameter_view p) { return std::abs(p["x"] - 100); };
    const auto space = make_space();
    const ga::checkpoint file{directory / "run"};
    ga::minimize(ga::default_recipe(space).start_from({space.point({100})}), distance,
                 {.evaluations = 20}, file);
    CHECK(ga::minimize(make_space(), distance, {.evaluations = 40}, file).best["x"] == 100);
}

TEST_CASE("a noisy run that a rule has ended does not continue for being resumed") {
    const temporary_directory directory;
    const auto run_to_rule = [&] {
        return ga::minimize(
            ga::simple_ga(ga::reals{3, -4, 5}).population(20),
            [](std::span<const double> x, ga::rng& random) { return x[0] + random.normal(); },
            {.seed = 1}, ga::stop_when{[](const auto& run) { return run.generation() >= 5; }},
            ga::checkpoint{directory / "run"});
    };
    const auto first = run_to_rule();
    const auto second = run_to_rule();
    CHECK(second.reason == ga::stop_reason::rule);
    CHECK(second.evaluations == first.evaluations);
    CHECK(second.fitness == first.fitness);
}
