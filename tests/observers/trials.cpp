#include "support/real_problems.hpp"
#include "support/scratch.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/trials.hpp>
#include <antiphase/watch.hpp>

#include <nlohmann/json.hpp>

#include <atomic>
#include <functional>
#include <set>

namespace {

using tuning_function = std::function<ga::constrained<double>(ga::parameter_view)>;

ga::parameters make_tuning_space() {
    return ga::parameters{}
        .choice("status", {"=1+1", "a,\"b\"\nc"})
        .real("x", -1, 1)
        .integer("n", -3, 3)
        .active_if("status", "=1+1");
}

ga::constrained<double> compute_tuning_loss(ga::parameter_view p) {
    return ga::constrained{p["x"] * p["x"] + p["n"]}.at_least(p["x"], -0.5);
}

/// Every test uses the same types, so that one run is compiled.
ga::result<ga::parameter_set> run_tuning(
    const std::filesystem::path& log_path, const tuning_function& loss,
    const ga::run_options& options, ga::trial_table& table,
    const std::vector<std::pair<ga::parameter_set, double>>& observations = {}) {
    return ga::minimize(ga::with_observations(make_tuning_space(), observations), loss, options,
                        ga::checkpoint{log_path.parent_path() / "checkpoint"},
                        ga::trial_log{log_path}, table);
}

std::vector<nlohmann::json> read_json_lines(const std::filesystem::path& path) {
    std::vector<nlohmann::json> rows;
    std::ifstream file{path};
    for (std::string line; std::getline(file, line);) {
        rows.push_back(nlohmann::json::parse(line));
    }
    return rows;
}

}  // namespace

TEST_CASE("each evaluation is in the log before the next starts on its thread") {
    for (const ga::run_options& options :
         {ga::run_options{.seed = 1, .evaluations = 40},
          ga::run_options{.seed = 1, .evaluations = 40, .threads = 3},
          ga::run_options{.seed = 1, .evaluations = 40, .threads = 3, .max_pending = 6}}) {
        const temporary_directory directory;
        const auto path = directory / "log.jsonl";
        std::atomic<std::ptrdiff_t> started_count = 0;
        std::atomic<bool> is_late = false;
        const tuning_function loss = [&](ga::parameter_view p) {
            const auto expected =
                ++started_count - static_cast<int>(options.threads.checked("", 1));
            if (std::ranges::count(read_file(path), '\n') < expected) {
                is_late = true;
            }
            return compute_tuning_loss(p);
        };
        ga::trial_table table;
        const auto result = run_tuning(path, loss, options, table);
        CHECK_FALSE(is_late);
        const std::vector rows = read_json_lines(path);
        REQUIRE((rows.size() == 40 && table.get_trials().size() == 40));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const nlohmann::json& values = rows[i]["parameters"];
            const double x = values["x"];
            CHECK(rows[i]["trial"] == i + 1);
            CHECK(values.contains("n") == (values["status"] == "=1+1"));
            CHECK(rows[i]["objectives"][0].get<double>() == Approx(x * x + values.value("n", 0)));
            CHECK(rows[i]["constraints"][0] == -0.5 - x);
            CHECK(rows[i]["status"] == (x < -0.5 ? "infeasible" : "ok"));
        }
        const auto narrow =
            ga::parameters{}.real("x", 0, 1).choice("status", {"new", "=1+1"}).integer("n", -3, 3);
        const auto is_inside = [](const nlohmann::json& row) {
            return row["parameters"]["x"] >= 0 && row["parameters"].contains("n");
        };
        const auto observations = table.get_observations(narrow);
        CHECK(std::ssize(observations) == std::ranges::count_if(rows, is_inside));
        for (const auto& [genome, outcome] : observations) {
            CHECK((genome["status"] == 1 && outcome.value == compute_tuning_loss(genome).value));
        }
        const auto json = nlohmann::json::parse(ga::format_json(result));
        CHECK((json["fitness"] == result.fitness && json["best"]["x"] == result.best["x"] &&
               json["evaluations"] == 40 && json["reason"] == "evaluations"));
    }
}

TEST_CASE("a CSV log gains columns, keeps text as text, and is continued after a crash") {
    const temporary_directory directory;
    const auto path = directory / "log.csv";
    int call_count = 0;
    const tuning_function failing = [&](ga::parameter_view p) {
        if (++call_count == 8) {
            throw std::runtime_error{"crash"};
        }
        return call_count == 1 ? ga::constrained{not_a_number} : compute_tuning_loss(p);
    };
    ga::trial_table table;
    CHECK_THROWS(run_tuning(path, failing, {.seed = 1, .evaluations = 20}, table));
    write_file(path, read_file(path) + "9,ok,'=1+1,0.");
    ga::trial_table resumed_table;
    run_tuning(path, compute_tuning_loss, {.evaluations = 20}, resumed_table);
    const std::string text = read_file(path);
    const std::vector lines = ga::detail::split_unquoted(text, '\n');
    REQUIRE((lines.size() == 23 && resumed_table.get_trials().size() == 21));
    CHECK(lines[0] ==
          "trial,status,params_status,x,n,objective,constraint_1,violation,calls,duration,elapsed");
    for (std::size_t i = 1; i <= 21; ++i) {
        const std::vector cells = ga::detail::split_unquoted(lines[i], ',');
        REQUIRE(cells.size() == 11);
        CHECK((cells[0] == std::to_string(i) && cells[8] == "1"));
        CHECK((cells[1] == "failed") == (i == 1 || i == 8));
        CHECK(cells[2] == (cells[4].empty() ? "\"a,\"\"b\"\"\nc\"" : "'=1+1"));
    }
}

TEST_CASE("a file that is not a log of the problem is left unchanged") {
    for (const char* name : {"notes.csv", "notes.jsonl"}) {
        const temporary_directory directory;
        write_file(directory / name, "my,notes");
        ga::trial_table table;
        CHECK(get_exception_message<std::runtime_error>([&] {
                  return run_tuning(directory / name, compute_tuning_loss, {.evaluations = 5},
                                    table);
              }).contains("not a log of this problem"));
        CHECK((read_file(directory / name) == "my,notes" && table.get_trials().empty()));
    }
}

TEST_CASE("observations are not evaluated again, and a resumed run adds only new ones") {
    const temporary_directory directory;
    const ga::parameters space = make_tuning_space();
    ga::trial_table table;
    const auto tune = [&](int evaluations,
                          const std::vector<std::pair<ga::parameter_set, double>>& known) {
        return run_tuning(directory / "log.csv", compute_tuning_loss,
                          {.seed = 1, .evaluations = evaluations}, table, known);
    };
    CHECK(tune(5, {{space.point({0, 0.25, 1}), -50}}).fitness == -50);
    const auto result =
        tune(9, {{space.point({0, 0.25, 1}), -70}, {space.point({1, 0.5, 0}), -60}});
    CHECK((result.fitness == -60 && result.evaluations == 9 && table.get_trials().size() == 9));

    const auto recipe = ga::with_observations(ga::simple_ga(ga::integers{1, 0, 3}).population(20),
                                              {{{0}, 5.0}, {{2}, -1.0}});
    ga::engine run{recipe, ga::goal::minimize, 1, {.evaluations = 10}};
    std::multiset<int> evaluated;
    while (const auto candidate = run.ask_candidate()) {
        evaluated.insert(candidate->genome[0]);
        run.tell_candidate(candidate->id, 0.0);
    }
    CHECK((evaluated == std::multiset{1, 3} && run.result().best[0] == 2));
    CHECK_REFUSED(
        "observation 0: variable 0",
        ga::engine{ga::with_observations(ga::simple_ga(ga::integers{1, 0, 3}), {{{7}, 5.0}}),
                   ga::goal::minimize});
}

TEST_CASE("a run with only a time limit plans a budget, and its result repeats it") {
    for (const std::optional<ga::count> max_pending : {std::optional<ga::count>{}, {4}}) {
        // The stop request ends the run at a known point, whatever the speed of the machine.
        ga::stop_request stop;
        int call_count = 0;
        const tuning_function loss = [&](ga::parameter_view p) {
            if (++call_count == 60) {
                stop.request();
            }
            return compute_tuning_loss(p);
        };
        const auto list_trials = [&](const ga::run_options& options, auto& result) {
            const temporary_directory directory;
            ga::trial_table table;
            result.emplace(run_tuning(directory / "log.csv", loss, options, table));
            std::vector<double> values;
            values.reserve(60);
            for (const ga::trial& row : table.get_trials()) {
                values.push_back(row.parameters[1]);
            }
            return values;
        };
        std::optional<ga::result<ga::parameter_set>> timed, repeated;
        const std::vector expected =
            list_trials({.seed = 2, .time = 1e6, .stop = &stop, .max_pending = max_pending}, timed);
        const auto& pacing = timed.value().pacing;
        REQUIRE(pacing.size() > 1);
        CHECK(pacing.back().planned_evaluations < UINT64_MAX);
        CHECK(list_trials({.seed = 2,
                           .evaluations = timed.value().evaluations,
                           .max_pending = max_pending,
                           .pacing = pacing},
                          repeated) == expected);
        CHECK(repeated.value().pacing == pacing);
        // With a short plan, the default for reals starts with another search.
        const auto run_planned = [&](std::uint64_t planned_evaluations) {
            const std::vector<ga::pacing_decision> plan{pacing[0], {0, planned_evaluations}};
            return ga::minimize(ga::reals{4, -5, 5}, real_function{shifted_sphere},
                                {.seed = 2, .evaluations = 20, .pacing = plan})
                .method;
        };
        CHECK(run_planned(20) == "surrogate search");
        CHECK(run_planned(100'000) == "coordinate search (Brent-STEP)");
    }
}

TEST_CASE("a history can follow evaluations") {
    ga::history log{4};
    ga::maximize(ga::simple_ga(ga::bits{30}).population(10), ones, {.seed = 1, .evaluations = 20},
                 log);
    std::vector<std::uint64_t> counts;
    counts.reserve(log.rows().size());
    for (const auto& row : log.rows()) {
        counts.push_back(row.evaluations);
    }
    CHECK(counts == std::vector<std::uint64_t>{4, 8, 10, 12, 16, 20});
    CHECK(std::ranges::is_sorted(log.rows(), {}, &ga::history::row::best_ever));
    CHECK((log.rows()[0].best_ever > 0 && log.rows()[3].generation == 1 && log.rows()[5].mean > 0));
}
