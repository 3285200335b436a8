#include "support/scratch.hpp"

#include <antiphase/report/run_report.hpp>

#include <nlohmann/json.hpp>

#include <functional>

namespace {

/// Returns random trials of `loss`, and the result of their engine.
auto sample_trials(const std::function<double(ga::parameter_view, ga::rng&)>& loss,
                   int trial_count) {
    const auto space = ga::parameters{}
                           .log_real("rate", 1e-4, 1)
                           .choice("<kind>", {"a", "b&c"})
                           .real("unused", 0, 1)
                           .active_if("<kind>", "a")
                           .real("x", -1, 1)
                           .real("y", -1, 1);
    ga::engine run{ga::simple_ga(space).population(400), ga::goal::minimize, 1};
    ga::trial_table table;
    table.begin(run);
    ga::rng random{1};
    for (int i = 0; i < trial_count; ++i) {
        const auto [id, genome] = run.ask_candidate().value();
        const double value = loss(genome, random);
        run.tell_candidate(id, value);
        table.record_trial({.status = ga::trial_status::ok,
                            .parameters = ga::detail::get_column_values(genome),
                            .objectives = {value},
                            .elapsed = 1.0 * i});
    }
    return std::pair{table, run.result()};
}

}  // namespace

TEST_CASE("importance goes to the parameters that the objective depends on") {
    const auto compute = [](const auto& loss) {
        return ga::compute_importance(sample_trials(loss, 300).first);
    };
    const auto additive = compute(
        [](ga::parameter_view p, ga::rng&) { return std::log10(p["rate"]) + 4 * p["<kind>"]; });
    CHECK((additive.fractions[1] > additive.fractions[0] && additive.fractions[0] > 0.15));
    CHECK(
        (additive.fractions[2] < 0.02 && additive.fractions[3] < 0.02 && additive.r_squared > 0.9));
    const auto product = compute([](ga::parameter_view p, ga::rng&) { return p["x"] * p["y"]; });
    CHECK((product.fractions[3] > 0.4 && product.fractions[4] > 0.4));
    CHECK(compute([](ga::parameter_view, ga::rng& random) { return random.normal(); }).r_squared <
          0.05);
    CHECK(compute([](ga::parameter_view, ga::rng&) { return 1.0; }).fractions ==
          std::vector<double>(5));
}

TEST_CASE("the report of a run has its progress, its parameters and its result") {
    const int trial_count = GENERATE(1, 40);
    const auto [table, result] =
        sample_trials([](ga::parameter_view p, ga::rng&) { return p["x"]; }, trial_count);
    const temporary_directory directory;
    const std::string html =
        read_file(ga::write_run_report(directory.path, table, result, {.objectives = {"loss"}}));
    CHECK((html.contains("Progress of loss") && html.contains("&lt;kind&gt;") &&
           !html.contains("<kind>")));
    CHECK(html.contains("too few") == (trial_count == 1));
    CHECK(std::filesystem::exists(directory / "plots/objective-1-parameter-4.svg"));
    CHECK(nlohmann::json::parse(read_file(directory / "result.json"))["best"]["x"] ==
          result.fitness);
    CHECK(std::ranges::count(read_file(directory / "report-trials.csv"), '\n') == 1 + trial_count);
}

TEST_CASE("any result converts to valid JSON") {
    const ga::run_record run{5, 1, 0, ga::stop_reason::time, UINT64_MAX};
    const auto text = nlohmann::json::parse(
        ga::format_json(ga::result<std::string>{run, "a\"\\\n\xff", infinity, true, 0}));
    CHECK((text["best"] == "a\"\\\n\\xff" && text["fitness"].is_null() &&
           text["seed"] == UINT64_MAX));
    const auto front = nlohmann::json::parse(ga::format_json(ga::front_result<std::vector<int>>{
        run, {{{1, -2}, {0.5, 3}}}, true, 0, {ga::goal::minimize, ga::goal::maximize}}));
    CHECK(front["front"].dump() == R"([{"genome":[1,-2],"objectives":[0.5,3]}])");
    CHECK(front["directions"][1] == "maximize");
}
