#include "support/experiments.hpp"
#include "support/scratch.hpp"

#include <antiphase/analysis/mutation_meter.hpp>
#include <antiphase/problems/nk_landscape.hpp>

namespace {

ga::experiment_results run_stored(const std::filesystem::path& directory, int runs = 3,
                                  const bit_problem& problem = make_one_max(40),
                                  int evaluations = 100) {
    return ga::experiment{
        {.runs = runs, .evaluations = evaluations, .curves = true, .folder = directory}}
        .add(problem, make_rate_grid({0.01, 0.95}))
        .run();
}

}  // namespace

TEST_CASE("a stopped experiment resumes to the results of an uninterrupted one") {
    const temporary_directory directory;
    ga::stop_request stop;
    const auto stop_at_four = [&](std::size_t done, std::size_t) {
        if (done == 4) {
            stop.request();
        }
    };
    const auto partial = ga::experiment{{.runs = 3,
                                         .evaluations = 100,
                                         .curves = true,
                                         .folder = directory.path,
                                         .threads = 1,
                                         .stop = &stop,
                                         .progress = stop_at_four}}
                             .add(make_one_max(40), make_rate_grid({0.01, 0.95}))
                             .run();
    CHECK_FALSE(partial.complete);
    const auto resumed = run_stored(directory.path);
    CHECK(resumed.reused == 4);
    CHECK(to_csv(resumed) == to_csv(run_stored({})));
    CHECK(run_stored(directory.path, 5).reused == 6);
}

TEST_CASE("rows of other settings are kept, and never used") {
    const temporary_directory directory;
    run_stored(directory.path);
    CHECK(run_stored(directory.path, 3, make_one_max(41)).reused == 0);
    CHECK(run_stored(directory.path, 3, make_one_max(40).target(39)).reused == 0);
    CHECK(run_stored(directory.path, 3, make_one_max(40).version("2")).reused == 0);
    CHECK(run_stored(directory.path, 3, make_one_max(40), 101).reused == 0);
    const ga::grid same_names{
        [](const ga::bits& space, double p_m) { return make_ga(space, p_m).elites(2); },
        ga::axis{"p_m", {0.01}}};
    CHECK(ga::experiment{{.runs = 3, .evaluations = 100, .curves = true, .folder = directory.path}}
              .add(make_one_max(40), same_names)
              .run()
              .reused == 0);
    CHECK(run_stored(directory.path).reused == 6);
}

TEST_CASE("start genomes, metered operators and a built-in problem's parameters change the key") {
    const temporary_directory directory;
    const auto count_reused = [&](const auto& problem, const ga::any_recipe<ga::bits>& recipe) {
        return ga::experiment{{.runs = 1, .generations = 1, .folder = directory.path}}
            .add(problem, ga::configuration{"GA", [&](const ga::bits&) { return recipe; }})
            .run()
            .reused;
    };
    const auto recipe = make_ga(ga::bits{4}, 0.1);
    const ga::mutation_meter meter;
    for (const std::size_t expected : {0U, 1U}) {
        CHECK(count_reused(make_one_max(4), recipe) == expected);
        for (const char* const start : {"0000", "0001"}) {
            CHECK(count_reused(make_one_max(4), recipe.start_from({ga::bit_string{start}})) ==
                  expected);
        }
        CHECK(count_reused(make_one_max(4), meter.attach(make_ga(ga::bits{4}, 0.2))) == expected);
        CHECK(count_reused(make_one_max(4), meter.attach(make_ga(ga::bits{4}, 0.3))) == expected);
    }
    const auto get_facts = [](int seed) {
        return ga::test_problem{"NK", ga::bits{9},
                                ga::problems::nk_landscape{9, 2, static_cast<std::uint64_t>(seed)}}
            .facts();
    };
    CHECK(get_facts(1) == get_facts(1));
    CHECK(get_facts(1) != get_facts(2));
}

TEST_CASE("a run that a stop request interrupts is not stored, even if it has met its target") {
    ga::stop_request stop;
    const auto stopping_fitness = [&](ga::bit_view) { return stop.request(), 1; };
    const bit_problem problem{"met", ga::bits{8}, stopping_fitness, ga::goal::maximize};
    CHECK(ga::experiment{{.runs = 1, .generations = 1, .stop = &stop}}
              .add(problem.target(1), make_rate_grid({0.1}))
              .run()
              .problems.empty());
}

TEST_CASE("a run log truncated at any offset keeps its complete rows") {
    const temporary_directory directory;
    const std::string expected = to_csv(run_stored(directory.path));
    const std::string bytes = read_file(directory / "runs.log");
    std::size_t reused_count = 0;
    for (std::size_t size = 0; size < bytes.size(); size += 37) {
        write_file(directory / "runs.log", bytes.substr(0, size));
        const auto resumed = run_stored(directory.path);
        REQUIRE(to_csv(resumed) == expected);
        REQUIRE(resumed.reused >= reused_count);
        reused_count = resumed.reused;
    }
    CHECK(reused_count == 5);
}

TEST_CASE("a corrupt or foreign run log is rejected and not modified") {
    const temporary_directory directory;
    run_stored(directory.path);
    std::string damaged = read_file(directory / "runs.log");
    damaged[80] ^= 1;
    for (const auto& [bytes, cause] :
         {std::pair{damaged, "damaged at byte 19"},
          std::pair{std::string{"another format"}, "format version 1"}}) {
        write_file(directory / "runs.log", bytes);
        CHECK(get_exception_message<ga::checkpoint_error>([&] {
                  return run_stored(directory.path);
              }).contains(cause));
        CHECK(read_file(directory / "runs.log") == bytes);
    }
}

TEST_CASE("runs that were stored in format version 1 are reused") {
    const temporary_directory directory;
    std::filesystem::copy(STORED_FILES "/version-1/runs.log", directory.path);
    const auto results = run_stored(directory.path);
    CHECK(results.reused == 6);
    CHECK(to_csv(results) == to_csv(run_stored({})));
}
