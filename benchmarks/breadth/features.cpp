// The defaults and the other adaptive algorithms, through each interface. Their cost depends on the
// budget, so these are whole runs, in CPU time. Evaluation takes about 1 ns for each gene.
// A discrete space of 3 genes is exhausted early, so that cell has the cost of detecting this.
#include "engine_timing.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/runtime/any_recipe.hpp>
#include <antiphase/trees.hpp>
#include <antiphase/trials.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>

namespace {

enum class interface_kind { run, window, batches, candidates, observations, checkpoint };

struct interface_case {
    const char* name;
    interface_kind kind;
    std::size_t concurrency = 1;  ///< threads for `run`, and otherwise pending candidates
};

constexpr interface_case interface_cases[] = {{"run", interface_kind::run},
                                              {"2 threads", interface_kind::run, 2},
                                              {"max_pending 300", interface_kind::window, 300},
                                              {"ask and tell", interface_kind::batches},
                                              {"1 candidate", interface_kind::candidates},
                                              {"300 candidates", interface_kind::candidates, 300},
                                              {"observations", interface_kind::observations},
                                              {"save and load", interface_kind::checkpoint}};

std::filesystem::path get_scratch_path(const char* name) {
    return std::filesystem::temp_directory_path() / fmt::format("antiphase-breadth-{}", name);
}

void tell_batches(auto& engine, const auto& evaluate, std::size_t budget) {
    std::vector<decltype(evaluate(engine.ask()[0]))> scores;
    while (engine.evaluations() < budget && evaluate_batch(engine, evaluate, scores) > 0) {
    }
}

/// Keeps `pending_count` candidates pending, and tells the oldest.
template <ga::callable Engine>
void tell_candidates(Engine& engine, const auto& evaluate, std::size_t pending_count) {
    std::deque<typename Engine::candidate_type> pending;
    for (;; pending.pop_front()) {
        while (auto candidate =
                   pending.size() < pending_count ? engine.ask_candidate() : std::nullopt) {
            pending.push_back(std::move(*candidate));
        }
        if (pending.empty()) {
            return;
        }
        engine.tell_candidate(pending.front().id, evaluate(pending.front().genome));
    }
}

/// Adds `count` random genomes, or as many as fill 128 MiB, and returns their number.
std::size_t add_observations(auto& engine, const auto& evaluate, std::size_t count) {
    const auto& genes = ga::genes_of(engine.space());
    auto store = genes.make_store(1);
    ga::rng random{2};
    count = std::min(count, (std::size_t{1} << 27) / genes.genome_bytes());
    for (std::size_t i = 0; i < count; ++i) {
        genes.randomize({store, 0, 1}, random);
        const auto genome = ga::detail::decode_genome(engine.space(), store, 0);
        engine.add_observation(genome, evaluate(genome));
    }
    return count;
}

/// Returns CPU nanoseconds for each evaluation or observation. For a checkpoint, that is the time
/// of one save and load at the end of the run, divided by the run's evaluations.
/// @param fitness for a run; `evaluate` is the same function for the caller's own loops
template <ga::recipe Recipe, ga::direction_type Direction>
double measure_interface(const Recipe& recipe, const Direction& direction, const auto& fitness,
                         const auto& evaluate, const interface_case& driver, std::size_t budget) {
    using engine_type = ga::engine<Recipe, Direction>;
    constexpr std::size_t budget_after_observations = 70;
    const auto drive_engine = [&](engine_type& engine) -> std::size_t {
        ga::run_options options{.evaluations = budget};
        if (driver.kind == interface_kind::batches) {
            tell_batches(engine, evaluate, budget);
        } else if (driver.kind == interface_kind::candidates) {
            tell_candidates(engine, evaluate, driver.concurrency);
        } else if (driver.kind == interface_kind::observations) {
            const std::size_t observation_count = add_observations(engine, evaluate, budget);
            tell_candidates(engine, evaluate, 1);
            return observation_count + engine.evaluations();
        } else {
            if (driver.kind == interface_kind::window) {
                options.max_pending = driver.concurrency;
            } else {
                options.threads = driver.concurrency;
            }
            ga::run(engine, fitness, options);
        }
        return engine.evaluations();
    };
    const ga::budget plan{driver.kind == interface_kind::observations ? budget_after_observations
                                                                      : budget};
    if (driver.kind != interface_kind::checkpoint) {
        return measure_ns_per_unit(
            [&] {
                engine_type engine{recipe, direction, 1, plan};
                return drive_engine(engine);
            },
            CLOCK_PROCESS_CPUTIME_ID);
    }
    engine_type engine{recipe, direction, 1, plan};
    const std::size_t evaluation_count = drive_engine(engine);
    const std::filesystem::path path = get_scratch_path("run.checkpoint");
    const double time = measure_ns_per_unit(
        [&] {
            ga::save(engine, path);
            ga::load(engine, path);
            return evaluation_count;
        },
        CLOCK_PROCESS_CPUTIME_ID);
    std::filesystem::remove(path);
    return time;
}

/// A function of each gene and its predecessor, which is rugged on discrete genes.
template <ga::number Gene>
double sum_differences(std::span<const Gene> genes) {
    double sum = 0;
    for (std::size_t i = 0; i < genes.size(); ++i) {
        sum += std::abs(static_cast<double>(genes[i]) -
                        0.5 * static_cast<double>(genes[i == 0 ? 0 : i - 1]) - 0.3);
    }
    return sum;
}

template <ga::number Gene>
constexpr auto differences = [](std::span<const Gene> genes) { return sum_differences(genes); };

class feature_table {
public:
    explicit feature_table(std::size_t budget)
        : rows_{fmt::format("{} evaluations, CPU ns each; genes", budget), {3, 37, 1500, 20'000}},
          budget_{budget} {}

    /// Adds a row for each interface.
    /// @param measure receives the gene count, the interface and the budget
    void add_rows(
        const char* name,
        const std::function<double(std::size_t, const interface_case&, std::size_t)>& measure,
        double max_size = 1e18) {
        for (const interface_case& driver : interface_cases) {
            add_row(
                fmt::format("{}, {}", name, driver.name),
                [&](std::size_t n) { return measure(n, driver, budget_); }, max_size);
        }
    }

    template <ga::direction_type Direction = ga::goal>
    void add_recipe(const char* name, const auto& make_recipe, const auto& fitness,
                    const Direction& direction = ga::goal::minimize, double max_size = 1e18) {
        add_rows(
            name,
            [&](std::size_t n, const interface_case& driver, std::size_t budget) {
                return measure_interface(make_recipe(n), direction, fitness, fitness, driver,
                                         budget);
            },
            max_size);
    }

    void add_row(const std::string& name, const std::function<double(std::size_t)>& measure,
                 double max_size = 1e18) {
        rows_.add_row(name, measure, std::min(max_size, 2e8 / static_cast<double>(budget_)));
    }

    std::size_t get_budget() const { return budget_; }

private:
    table rows_;
    std::size_t budget_;
};

void time_numeric_features(feature_table& rows) {
    using erased = ga::any_recipe<ga::reals>;
    const auto make_reals = [](std::size_t n) { return ga::reals{n, -1, 2}; };
    const auto add_erased = [&](const char* name, const std::function<erased(std::size_t)>& make) {
        rows.add_recipe(name, make, differences<double>);
    };
    add_erased("reals", [&](std::size_t n) { return ga::default_recipe(make_reals(n)); });
    add_erased("CMA-ES", [&](std::size_t n) { return ga::cma_es(make_reals(n)); });
    add_erased("differential evolution",
               [&](std::size_t n) { return ga::differential_evolution(make_reals(n)); });
    add_erased("noisy reals", [&](std::size_t n) {
        return ga::default_recipe<ga::noise::present>(make_reals(n));
    });
    rows.add_recipe(
        "parameters",
        [](std::size_t n) {
            ga::parameters space;
            for (std::size_t i = 0; i < n; ++i) {
                const std::string name = fmt::format("p{}", i);
                space = i % 3 == 0   ? space.log_real(name, 0.1, 10)
                        : i % 3 == 1 ? space.integer(name, -9, 9)
                                     : space.choice(name, {"a", "b", "c"});
            }
            return ga::default_recipe(space);
        },
        [](ga::parameter_view values) { return sum_differences(values.values()); },
        ga::goal::minimize, 1500);
    for (const char* name : {"trials.csv", "trials.jsonl"}) {
        rows.add_row(
            fmt::format("CMA-ES, logged to {}", name),
            [&](std::size_t n) {
                const std::filesystem::path path = get_scratch_path(name);
                return measure_ns_per_unit(
                    [&] {
                        const auto result = ga::minimize(
                            erased{ga::cma_es(make_reals(n))}, differences<double>,
                            {.seed = 1, .evaluations = rows.get_budget()}, ga::trial_log{path});
                        std::filesystem::remove(path);
                        return result.evaluations;
                    },
                    CLOCK_PROCESS_CPUTIME_ID);
            },
            5e6 / static_cast<double>(rows.get_budget()));
    }
}

void time_multi_objective_features(feature_table& rows) {
    const ga::goals directions{ga::goal::minimize};
    const auto objectives = [](std::span<const double> x) {
        const double distance = 1 + sum_differences(x.subspan(2));
        return std::array{distance * x[0] * x[1], distance * x[0] * (1 - x[1]),
                          distance * (1 - x[0])};
    };
    rows.add_recipe(
        "3 objectives", [](std::size_t n) { return ga::default_front_recipe(ga::reals{n, 0, 1}); },
        objectives, directions);
    rows.add_recipe(
        "NSGA-III", [](std::size_t n) { return ga::nsga3(ga::reals{n, 0, 1}); }, objectives,
        directions);
}

void time_bit_features(feature_table& rows) {
    const auto count_ones = [](ga::bit_view genome) {
        return static_cast<double>(genome.count()) + hash_fitness(genome) / (1 << 22);
    };
    rows.add_recipe(
        "bits", [](std::size_t n) { return ga::default_recipe(ga::bits{n}); }, count_ones);
    rows.add_rows("additive bits",
                  [](std::size_t n, const interface_case& driver, std::size_t budget) {
                      std::vector<std::vector<std::size_t>> gene_indices;
                      gene_indices.reserve(n);
                      for (std::size_t i = 0; i + 1 < n; ++i) {
                          gene_indices.push_back({i, i + 1});
                      }
                      const auto term = [](std::size_t i, ga::bit_view genome) {
                          return genome[i] == genome[i + 1] ? 0 : 1;
                      };
                      const ga::additive_fitness ring{gene_indices, term};
                      const auto evaluate = [&](ga::bit_view genome) { return ring(genome); };
                      return measure_interface(ga::default_recipe(ga::bits{n}, ring),
                                               ga::goal::minimize, ring, evaluate, driver, budget);
                  });
}

void time_structured_features(feature_table& rows) {
    rows.add_recipe(
        "permutations", [](std::size_t n) { return ga::default_recipe(ga::permutations{n}); },
        differences<std::uint32_t>);
    rows.add_recipe(
        "subsets", [](std::size_t n) { return ga::default_recipe(ga::subsets{7 * n, n}); },
        differences<std::uint32_t>);
    rows.add_recipe(
        "composite",
        [](std::size_t n) {
            return ga::default_recipe(
                ga::composite{ga::permutations{n - n / 2}, ga::reals{n / 2, -1, 2}});
        },
        [](const auto& genome) {
            return sum_differences<std::uint32_t>(std::get<0>(genome)) +
                   sum_differences<double>(std::get<1>(genome));
        });
    // The gene count is the size limit, and larger trees are better.
    rows.add_recipe(
        "trees",
        [](std::size_t n) {
            return ga::default_recipe(ga::expression_trees{
                ga::primitive_set{}.add_variables({"x", "y"}).add_functions({"+", "*", "sin"}),
                {.max_size = n, .max_depth = 100}});
        },
        [](const ga::expression_tree& tree) {
            return static_cast<double>(tree.hash() % 16) - static_cast<double>(tree.size());
        });
}

}  // namespace

void time_features() {
    for (const std::size_t budget : {70U, 3000U, 100'000U}) {
        feature_table rows{budget};
        time_numeric_features(rows);
        time_multi_objective_features(rows);
        time_bit_features(rows);
        time_structured_features(rows);
    }
}
