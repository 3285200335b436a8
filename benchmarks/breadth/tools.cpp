// Statistics, indicators, checkpoints, experiments and the lab's readers.
#include "engine_timing.hpp"
#include "formats/dimacs.hpp"
#include "formats/knapsacks.hpp"
#include "formats/spreadsheet.hpp"
#include "formats/tsplib.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/experiment.hpp>

#include <benchmark/benchmark.h>

#include <filesystem>

namespace {

namespace stats = ga::stats;

std::vector<double> draw_uniform_sample(std::size_t n, std::uint64_t seed) {
    std::vector<double> values(n);
    std::ranges::generate(values, [random = ga::rng{seed}]() mutable { return random.unit(); });
    return values;
}

void time_statistics() {
    table rows{"statistic, ns a value; values", gene_counts};
    const auto add_row = [&](const char* name, const auto& compute) {
        rows.add_row(name, [&](std::size_t n) {
            const std::vector<double> a = draw_uniform_sample(n, 1);
            const std::vector<double> b = draw_uniform_sample(n, 2);
            return measure_ns_per_unit([&] {
                auto result = compute(a, b);
                benchmark::DoNotOptimize(result);
                return 2 * n;
            });
        });
    };
    add_row("copy", [](const auto& a, const auto& b) { return std::pair{a, b}; });
    add_row("describe", [](const auto& a, const auto& b) {
        return std::pair{stats::describe(a), stats::describe(b)};
    });
    add_row("Student", [](const auto& a, const auto& b) { return stats::student_t(a, b); });
    add_row("Welch", [](const auto& a, const auto& b) { return stats::welch_t(a, b); });
    add_row("paired t", [](const auto& a, const auto& b) { return stats::paired_t(a, b); });
    add_row("F-test", [](const auto& a, const auto& b) { return stats::f_test(a, b); });
    add_row("ANOVA", [](const auto& a, const auto& b) { return stats::anova({a, b}); });
    add_row("Mann-Whitney", [](const auto& a, const auto& b) { return stats::mann_whitney(a, b); });
    add_row("Wilcoxon", [](const auto& a, const auto& b) { return stats::wilcoxon(a, b); });
    add_row("Kruskal-Wallis",
            [](const auto& a, const auto& b) { return stats::kruskal_wallis({a, b}); });
    add_row("Holm",
            [](const auto& a, const auto& b) { return std::pair{stats::holm(a), stats::holm(b)}; });
}

void time_indicators() {
    table rows{"indicator, ns a point; points", gene_counts};
    const auto add_row = [&](const char* name, std::size_t objective_count, const auto& compute,
                             double max_size = 1e18) {
        rows.add_row(
            name,
            [&](std::size_t n) {
                ga::point_list front;
                for (ga::rng random{1}; front.size() < n;) {
                    const double x = random.unit();
                    const double y = random.unit();
                    front.push_back(objective_count == 2 ? std::vector{x, 2 - x}
                                                         : std::vector{x, y, 2 - x - y});
                }
                return measure_ns_per_unit([&] { return compute(front) >= 0 ? n : 0; });
            },
            max_size);
    };
    add_row("hypervolume, 2 objectives", 2,
            [](const auto& front) { return ga::hypervolume(front, {3, 3}); });
    add_row("hypervolume, 3 objectives", 3,
            [](const auto& front) { return ga::hypervolume(front, {3, 3, 3}); });
    add_row("IGD of a front from itself", 2,
            [](const auto& front) { return ga::igd(front, front); });
}

void time_checkpoints(const std::filesystem::path& directory) {
    table rows{"checkpoint, 1,000 bits, ns a genome; population", population_sizes};
    const auto add_row = [&](const char* name, const auto& operation) {
        rows.add_row(name, [&](std::size_t n) {
            ga::engine engine{ga::simple_ga(ga::bits{1000}).population(n), ga::goal::maximize, 1};
            ga::run(engine, hash_fitness, {.generations = 1});
            ga::save(engine, directory / "run");
            return measure_ns_per_unit([&] { return operation(engine), n; });
        });
    };
    add_row("copy of the engine", [](const auto& engine) {
        auto copy = engine;
        benchmark::DoNotOptimize(copy);
    });
    add_row("save, with its flushes", [&](auto& engine) { ga::save(engine, directory / "run"); });
    add_row("load", [&](auto& engine) { ga::load(engine, directory / "run"); });
}

void time_experiments(const std::filesystem::path& directory) {
    table rows{"experiment, 1,024 bits, ns a run; evaluations", {1000, 60'000, 1'000'000}};
    const auto onemax = [](ga::bit_view genome) { return genome.count(); };
    const auto make_recipe = [](const ga::bits& space) { return ga::simple_ga(space); };
    const auto get_run_count = [](std::size_t evaluations) { return 2 + 1'000'000 / evaluations; };
    rows.add_row("a loop over seeds", [&](std::size_t n) {
        return measure_ns_per_unit([&] {
            for (std::size_t seed = 0; seed < get_run_count(n); ++seed) {
                ga::maximize(make_recipe(ga::bits{1024}), onemax, {.seed = seed, .evaluations = n});
            }
            return get_run_count(n);
        });
    });
    for (const bool stored : {false, true}) {
        rows.add_row(stored ? "the runner, storing rows" : "the runner", [&](std::size_t n) {
            return measure_ns_per_unit([&] {
                std::filesystem::remove(directory / "runs.log");
                return ga::experiment{{.runs = get_run_count(n),
                                       .evaluations = n,
                                       .folder = stored ? directory : "",
                                       .threads = 1}}
                    .add(ga::test_problem{"OneMax", ga::bits{1024}, onemax, ga::goal::maximize},
                         ga::configuration{"GA", make_recipe})
                    .run()
                    .problems[0]
                    .cells[0]
                    .runs.size();
            });
        });
    }
}

void time_readers() {
    table rows{"reader, ns a line; lines", {7, 65, 1000, 100'000, 1'000'003}};
    // {0} is the line count in `header` and the line number in `line`; other fields are random.
    const auto add_row = [&](const char* name, const char* header, const char* line,
                             const auto& read, double max_size = 1e18) {
        rows.add_row(
            name,
            [&](std::size_t n) {
                ga::rng random{1};
                std::string text = fmt::format(fmt::runtime(header), n);
                for (std::size_t i = 1; i <= n; ++i) {
                    text += fmt::format(fmt::runtime(line), i, 1 + random.below(n),
                                        1 + random.below(n), 1 + random.below(28));
                }
                return measure_ns_per_unit([&] {
                    lab::text_reader reader{"text", text};
                    read(reader);
                    return n;
                });
            },
            max_size);
    };
    add_row("copy", "", "{0} {1} {2}\n",
            [](lab::text_reader& text) { benchmark::DoNotOptimize(text); });
    add_row("DIMACS", "p cnf {0} {0}\n", "{0} -{1} {2} 0\n", lab::read_dimacs);
    add_row("TSPLIB", "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n",
            "{0} {1}.5 {2}.25\n", lab::read_tsplib, 1e5);
    add_row(
        "knapsack", "{0} {0}\n", "{1} {2}\n",
        [](lab::text_reader& text) { lab::read_knapsack(text, lab::detect_format(text), 0); }, 1e5);
    add_row("spreadsheet", "group;value\n", "g{1};{2},5\n", [](lab::text_reader& text) {
        lab::parse_number_column({text, {"group", "value"}}, 1, "");
    });
    add_row("spreadsheet of dates", "day\n", "2027-01-{3:02}\n",
            [](lab::text_reader& text) { lab::rank_time_columns({text, {"day"}}, 0, 1); });
}

}  // namespace

void time_tools() {
    const auto directory =
        std::filesystem::temp_directory_path() / fmt::format("antiphase-{}", ga::random_seed());
    std::filesystem::create_directory(directory);
    time_statistics();
    time_indicators();
    time_checkpoints(directory);
    time_experiments(directory);
    time_readers();
    std::filesystem::remove_all(directory);
}
