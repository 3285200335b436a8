#include "support/experiments.hpp"
#include "support/scratch.hpp"

#include <functional>

namespace {

constexpr std::size_t run_count = 6;

/// OneMax plus `offset`, plus undeclared noise if `noise` is given.
bit_problem make_problem(double offset, const std::function<double()>& noise = {}) {
    return {"OneMax", ga::bits{40},
            [=](ga::bit_view genome) {
                return static_cast<double>(genome.count()) + offset + (noise ? noise() : 0);
            },
            ga::goal::maximize};
}

ga::experiment_options make_options(const std::filesystem::path& directory) {
    return {.runs = run_count, .evaluations = 100, .folder = directory, .threads = 1};
}

ga::experiment_results run_experiment(const ga::experiment_options& options,
                                      const bit_problem& problem) {
    return ga::experiment{options}.add(problem, make_rate_grid({0.02})).run();
}

std::string compute_fresh_csv(const bit_problem& problem) {
    return to_csv(run_experiment(make_options({}), problem));
}

using reuse_counts = std::array<std::size_t, 3>;

reuse_counts get_counts(const ga::experiment_results& results) {
    return {results.reused, results.replayed, results.stale};
}

/// A probe that returns a constant.
struct constant_probe {
    double value = 0;
    void operator()(const auto& /*state*/) const {}
    std::vector<double> measured(const auto& /*state*/) const { return {value}; }
};

}  // namespace

TEST_CASE("rows of a changed function are superseded, and stay in the log") {
    const temporary_directory directory;
    ga::experiment_options options = make_options(directory.path);
    options.threads = GENERATE(1, 3);
    const double offset = GENERATE(1000.0, 1e-9);
    CHECK(get_counts(run_experiment(options, make_problem(0))) == reuse_counts{0, 0, 0});
    const std::string old_log = read_file(directory / "runs.log");
    CHECK(get_counts(run_experiment(options, make_problem(0))) == reuse_counts{6, 2, 0});
    CHECK(read_file(directory / "runs.log") == old_log);
    for (const reuse_counts& expected : {reuse_counts{0, 9, 6}, reuse_counts{6, 2, 0}}) {
        const ga::experiment_results results = run_experiment(options, make_problem(offset));
        CHECK(get_counts(results) == expected);
        CHECK(to_csv(results) == compute_fresh_csv(make_problem(offset)));
    }
    CHECK(read_file(directory / "runs.log").starts_with(old_log));
}

TEST_CASE("a changed operator invalidates only its own cell") {
    const temporary_directory directory;
    const auto run_with_flips = [&](std::size_t flip_count) {
        const ga::configuration custom{
            "custom", [=](const ga::bits& space) {
                return ga::any_recipe<ga::bits>{ga::simple_ga(space).population(10).mutation(
                    [=](ga::bit_span genome, ga::rng&) {
                        for (std::size_t i = 0; i < flip_count; ++i) {
                            genome.flip(i);
                        }
                    })};
            }};
        return ga::experiment{make_options(directory.path)}
            .add(make_problem(0), custom, make_rate_grid({0.02}))
            .run();
    };
    run_with_flips(1);
    const ga::experiment_results results = run_with_flips(5);
    CHECK(get_counts(results) == reuse_counts{6, 11, 6});
    CHECK(results["OneMax"]["custom"].runs[3].reuse.stale);
    CHECK(results["OneMax"]["p_m=0.02"].runs[3].reuse.reused);
}

TEST_CASE("a changed probe is detected") {
    const temporary_directory directory;
    for (const double value : {1, 2}) {
        const auto results =
            ga::experiment{make_options(directory.path)}
                .add(make_problem(0).measuring(constant_probe{value}), make_rate_grid({0.02}))
                .run();
        CHECK(results.problems[0].cells[0].measured(0) == std::vector(run_count, value));
    }
}

TEST_CASE("a change that only the best run reaches is detected") {
    const temporary_directory directory;
    const ga::experiment_options options = make_options(directory.path);
    const double best =
        std::ranges::max(run_experiment(options, make_problem(0)).problems[0].cells[0].bests());
    const auto add_bonus = [=](ga::bit_view genome) {
        const auto count = static_cast<double>(genome.count());
        return count >= best ? count + 5 : count;
    };
    CHECK(run_experiment(options, {"OneMax", ga::bits{40}, add_bonus, ga::goal::maximize}).stale ==
          run_count);
}

TEST_CASE("old and new rows are never mixed, wherever the log is truncated") {
    const temporary_directory directory;
    const ga::experiment_options options = make_options(directory.path);
    run_experiment(options, make_problem(0));
    const std::size_t old_size = read_file(directory / "runs.log").size();
    run_experiment(options, make_problem(1));
    const std::string log = read_file(directory / "runs.log");
    for (const double offset : {0, 1}) {
        const std::string expected = compute_fresh_csv(make_problem(offset));
        for (std::size_t size = old_size; size < log.size(); size += 61) {
            write_file(directory / "runs.log", log.substr(0, size));
            REQUIRE(to_csv(run_experiment(options, make_problem(offset))) == expected);
        }
    }
}

TEST_CASE("a change also supersedes the stored rows beyond the current run count") {
    const temporary_directory directory;
    ga::experiment_options options = make_options(directory.path);
    run_experiment(options, make_problem(0));
    options.runs = 2;
    CHECK(run_experiment(options, make_problem(1)).stale == 2);
    const auto results = run_experiment(make_options(directory.path), make_problem(1));
    CHECK(results.reused == 2);
    CHECK(to_csv(results) == compute_fresh_csv(make_problem(1)));
}

TEST_CASE("a stop request during a replay returns no unverified row and writes nothing") {
    const temporary_directory directory;
    ga::experiment_options options = make_options(directory.path);
    run_experiment(options, make_problem(0));
    const std::string log = read_file(directory / "runs.log");
    ga::stop_request stop;
    options.stop = &stop;
    options.runs = run_count + 1;
    const auto results = run_experiment(options, make_problem(1, [&] {
                                            stop.request();
                                            return 0;
                                        }));
    CHECK(results.problems.empty());
    CHECK(to_string(results).contains("was stopped"));
    CHECK(read_file(directory / "runs.log") == log);
}

TEST_CASE("undeclared noise resumes, and a change far beyond it is detected") {
    const double deviation = GENERATE(1e-13, 0.01, 3.0);
    ga::rng random{1};
    const auto noise = [&] { return deviation * random.normal(); };
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const temporary_directory directory;
        ga::experiment_options options = make_options(directory.path);
        options.seed = seed;
        run_experiment(options, make_problem(0, noise));
        CHECK(run_experiment(options, make_problem(0, noise)).reused == run_count);
        CHECK(run_experiment(options, make_problem(30 * deviation, noise)).stale == run_count);
    }
}

TEST_CASE("two replays that coincide do not prove a change") {
    const temporary_directory directory;
    ga::experiment_options options = make_options(directory.path);
    options.runs = 1;
    int call_count = 0;
    // The first evaluation is off by one in the first two replays only.
    const auto noise = [&] {
        ++call_count;
        return call_count == 101 || call_count == 201 ? 1 : 0;
    };
    run_experiment(options, make_problem(0, noise));
    CHECK(get_counts(run_experiment(options, make_problem(0, noise))) == reuse_counts{1, 3, 0});
}

TEST_CASE("the replays option sets the size of the sample") {
    const temporary_directory directory;
    ga::experiment_options options = make_options(directory.path);
    run_experiment(options, make_problem(0));
    for (const std::size_t replays : {0U, 1U, 99U}) {
        options.replays = replays;
        CHECK(get_counts(run_experiment(options, make_problem(0))) ==
              reuse_counts{run_count, std::min(replays, run_count), 0});
    }
    CHECK_REFUSED("replays is -1", ga::experiment{{.evaluations = 1, .replays = -1}});
}

TEST_CASE("every output states the counts of reused, replayed and stale runs") {
    const temporary_directory directory;
    run_experiment(make_options(directory.path), make_problem(0));
    const auto results = run_experiment(make_options(directory.path), make_problem(1));
    const char* const expected = "0 reused, 9 replayed for verification, 6 stale";
    CHECK(to_string(results).contains(expected));
    write_report(results, directory.path);
    for (const char* const name : {"report.html", "tables.md", "tables.tex"}) {
        CHECK(read_file(directory / name).contains(expected));
    }
    CHECK(read_file(directory / "reuse.csv").ends_with("OneMax,40,p_m=0.02,6,0,9,6\n"));
    CHECK(to_json(results).contains(R"("reused":false,"replayed":3,"stale":true)"));
}
