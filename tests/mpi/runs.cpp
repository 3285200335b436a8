// On every rank, a run across the ranks must equal that of one process.
#include "checks.hpp"

#include <antiphase/observers/ctrl_c.hpp>
#include <antiphase/observers/trial_table.hpp>
#include <antiphase/runtime/any_recipe.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <functional>
#include <limits>
#include <thread>

namespace {

using bit_recipe = ga::any_recipe<ga::bits>;
using bit_function = std::function<double(ga::bit_view)>;

const ga::bits space{90};
const auto small_ga = ga::simple_ga(space).population(11).elites(1);
constexpr auto completion = ga::result_order::completion;
const std::string error_text = "the simulator failed";

double compute_hash_fitness(const auto& genome) {
    return static_cast<double>(ga::detail::compute_hash(genome) % 100'000);
}

const bit_function hash_fitness = [](ga::bit_view genome) { return compute_hash_fitness(genome); };

const std::array all_options{
    ga::run_options{.seed = 1, .generations = 12},
    ga::run_options{.seed = 2, .evaluations = 333, .threads = 2},
    ga::run_options{.seed = 3, .evaluations = 200, .max_pending = 20},
    ga::run_options{.seed = 4, .generations = 6, .threads = 3, .max_pending = 7}};

/// The rank of the last of four islands.
int get_last_island_rank() { return 3 * get_rank_count() / 4; }

void check_same_results(const auto& problem, const auto& fitness) {
    for (ga::run_options options : all_options) {
        const auto distributed = ga::mpi::minimize(MPI_COMM_WORLD, problem, fitness, options);
        options.threads = 1;
        const auto local = ga::minimize(problem, fitness, options);
        check_equal(to_string(distributed), to_string(local));
        check(distributed.retries == local.retries, "the number of retries");
    }
}

/// Rank 0 must record the trials of all ranks, and a run with only a time limit must repeat.
void check_trials(const auto& problem) {
    const auto run = [&](const ga::run_options& options, ga::trial_table& table) {
        const std::vector<std::pair<ga::bit_string, double>> observations{
            {ga::bit_string{90}, 1e6}};
        return ga::mpi::minimize(MPI_COMM_WORLD, ga::with_observations(problem, observations),
                                 hash_fitness, options, table);
    };
    for (const ga::run_options& options : all_options) {
        ga::trial_table table;
        const auto result = run(options, table);
        check(table.get_trials().size() == (get_rank() == 0 ? result.evaluations : 0),
              "the number of trials");
        const auto is_best = [&](const ga::trial& row) {
            return row.genome == to_string(result.best) && row.objectives[0] == result.fitness;
        };
        check(get_rank() != 0 || std::ranges::any_of(table.get_trials(), is_best),
              "the best genome is a trial");
    }
    ga::trial_table table;
    const auto timed = run({.seed = 1, .time = 1e6, .stagnation = 3}, table);
    const auto repeated =
        run({.seed = 1, .evaluations = timed.evaluations, .pacing = timed.pacing}, table);
    check(timed.pacing.size() > 1 && repeated.fitness == timed.fitness, "the pacing is repeated");
}

/// Resumes `path` on all ranks and a copy of it in one process, and returns the ranks' result.
auto check_same_resumption(const auto& problem, const bit_function& fitness,
                           const ga::run_options& options, const std::filesystem::path& path) {
    const std::string copy_path = fmt::format("{}.{}", path.string(), get_rank());
    std::filesystem::copy_file(path, copy_path, std::filesystem::copy_options::overwrite_existing);
    auto distributed =
        ga::mpi::minimize(MPI_COMM_WORLD, problem, fitness, options, ga::checkpoint{path});
    check_equal(to_string(distributed),
                to_string(ga::minimize(problem, fitness, options, ga::checkpoint{copy_path})));
    check(distributed.resumed > 0 && distributed.verification_evaluations > 0,
          "the run is resumed and verified");
    return distributed;
}

/// Checks that `path` continues to the result of a run that was never interrupted.
void check_continuation(const auto& problem, ga::run_options options,
                        const std::filesystem::path& path, std::uint64_t saved_evaluations) {
    options.generations = 3 + saved_evaluations / 10;
    auto resumed = check_same_resumption(problem, hash_fitness, options, path);
    check(options.max_pending ? resumed.resumed <= saved_evaluations
                              : resumed.resumed == saved_evaluations,
          "the resumed evaluations, which exclude results that are still pending");
    resumed.resumed = resumed.verification_evaluations = 0;
    check_equal(to_string(resumed), to_string(ga::minimize(problem, hash_fitness, options)));
}

/// Interrupts a synchronous and an asynchronous run in evaluation 100 of `rank`, in each way.
void check_interruptions(const auto& problem, int rank) {
    enum class cause { exception, cancellation, stop_request };
    for (const cause interruption : {cause::exception, cause::cancellation, cause::stop_request}) {
        for (ga::run_options options :
             {ga::run_options{.seed = 1},
              ga::run_options{.seed = 1, .threads = 2, .max_pending = 40}}) {
            const shared_directory directory;
            const std::filesystem::path path = directory.path / "run";
            ga::stop_request stop;
            std::atomic<int> call_count = 0;
            std::atomic<int> success_count = 0;
            const bit_function fitness = [&, is_interrupted = get_rank() == rank](ga::bit_view x) {
                if (is_interrupted && ++call_count == 100) {
                    if (interruption == cause::exception) {
                        throw std::range_error{error_text};
                    }
                    if (interruption == cause::cancellation) {
                        throw ga::cancelled{};
                    }
                    stop.request();
                }
                ++success_count;
                return hash_fitness(x);
            };
            options.generations = 1e9;
            options.stop = &stop;
            const std::string message = get_exception_message([&] {
                const auto result = ga::mpi::minimize(MPI_COMM_WORLD, problem, fitness, options,
                                                      ga::checkpoint{path, 1e6});
                check(result.reason == ga::stop_reason::request, "the stop reason");
            });
            check_equal(message, interruption == cause::exception
                                     ? get_expected_message(rank, error_text)
                                     : "nothing was thrown");
            const auto evaluations = static_cast<std::uint64_t>(sum_over_ranks(success_count));
            ga::engine saved{problem, ga::goal::minimize};
            ga::load(saved, path);
            check(saved.result().evaluations == evaluations, "every evaluation is saved");
            options.stop = nullptr;
            check_continuation(problem, options, path, evaluations);
        }
    }
}

void check_pending_candidates_resume(const auto& problem) {
    for (const ga::run_options& options : {ga::run_options{.generations = 15},
                                           ga::run_options{.generations = 15, .max_pending = 9}}) {
        const shared_directory directory;
        if (get_rank() == 0) {
            ga::engine run{problem, ga::goal::minimize, 5};
            for (int i = 0; i < 150; ++i) {
                const auto candidate = run.ask_candidate();
                if (candidate && (i < 60 || i % 3 != 0)) {
                    run.tell_candidate(candidate->id, hash_fitness(candidate->genome));
                }
            }
            check(run.get_pending_candidates().size() > 1, "candidates are pending");
            ga::save(run, directory.path / "run");
        }
        ANTIPHASE_CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
        check_same_resumption(problem, hash_fitness, options, directory.path / "run");
    }
}

/// A checkpoint that is always due interrupts every batch.
void check_pauses_change_nothing(const auto& problem) {
    const shared_directory directory;
    const ga::run_options options{.seed = 1, .evaluations = 100};
    check_equal(to_string(ga::mpi::minimize(MPI_COMM_WORLD, problem, hash_fitness, options,
                                            ga::checkpoint{directory.path / "run", 0})),
                to_string(ga::minimize(problem, hash_fitness, options)));
}

void check_limits(const auto& problem) {
    for (ga::run_options options :
         {ga::run_options{}, ga::run_options{.threads = 2, .max_pending = 30},
          ga::run_options{.ordering = completion}}) {
        options.time = 0.02;
        check(ga::mpi::minimize(MPI_COMM_WORLD, problem, hash_fitness, options).reason ==
                  ga::stop_reason::time,
              "the time limit ends the run");
    }
    for (const int threads : {1, 3}) {
        std::atomic<int> call_count = 0;
        const bit_function fitness = [&](ga::bit_view x) { return ++call_count, hash_fitness(x); };
        const auto result =
            ga::mpi::minimize(MPI_COMM_WORLD, problem, fitness,
                              {.evaluations = 150, .threads = threads, .ordering = completion});
        check(sum_over_ranks(call_count) == 150 && result.evaluations == 150, "the budget is used");
        check(result.fitness == hash_fitness(result.best), "the fitness is that of the genome");
        check((call_count > 0) == (get_rank() > 0 || threads > 1),
              "all ranks evaluate, except a rank 0 without threads");
    }
}

/// Each evaluation waits until all threads of its rank have one, or for a minute.
void check_threads_evaluate_concurrently(const bit_recipe& recipe) {
    std::atomic<int> started_count = 0;
    std::atomic<bool> has_timed_out = false;
    const bit_function fitness = [&](ga::bit_view genome) {
        ++started_count;
        for (const ga::detail::deadline timeout{60}; started_count < 2 && !has_timed_out;) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
            has_timed_out = timeout.has_expired();
        }
        return hash_fitness(genome);
    };
    ga::mpi::minimize(MPI_COMM_WORLD, recipe, fitness,
                      {.evaluations = 60, .threads = 2, .max_pending = 40});
    check(started_count >= 2 && !has_timed_out, "two evaluations overlap on each rank");
}

void check_islands_are_distributed(const auto& islands, const auto& fitness) {
    int call_count = 0;
    const std::remove_cvref_t<decltype(fitness)> counted = [&](auto genome) {
        return ++call_count, fitness(genome);
    };
    ga::mpi::minimize(MPI_COMM_WORLD, islands, counted, {.generations = 5});
    bool has_island = false;
    for (int island = 0; island < static_cast<int>(islands.size()); ++island) {
        has_island |= island * get_rank_count() / static_cast<int>(islands.size()) == get_rank();
    }
    check((call_count > 0) == has_island, "exactly the ranks with islands evaluate");
}

/// A resumed run verifies the first success and the first failure. Here one of them is an offspring
/// of the last island, since every rank has the initial genomes and the first island never changes.
void check_reference_genomes(bool fails_initially) {
    const bit_function fitness = [=](ga::bit_view genome) {
        return (genome.count() == 0) == fails_initially ? std::numeric_limits<double>::quiet_NaN()
                                                        : hash_fitness(genome);
    };
    const auto from_zeros = small_ga.start_from(std::vector(11, ga::bit_string{space.size()}));
    const ga::islands<bit_recipe> islands{from_zeros.mutation(ga::bit_flip{0.0}),
                                          from_zeros.mutation(ga::bit_flip{0.5})};
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const shared_directory directory;
        const std::filesystem::path path = directory.path / "run";
        ga::mpi::minimize(MPI_COMM_WORLD, islands, fitness, {.seed = seed, .generations = 1},
                          ga::checkpoint{path});
        ga::engine saved{islands, ga::goal::minimize};
        ga::load(saved, path);
        const auto& core = saved.get_core();
        check(fitness(core.first_success.genome[0]) == core.first_success.values.at(0),
              "the genome of the first success");
        check(std::isnan(fitness(core.first_failure.genome[0])), "the genome of the first failure");
        check_same_resumption(islands, fitness, {.generations = 4}, path);
    }
}

void check_observers(bool tracks_mutation) {
    const auto get_history = [&](bool is_distributed) {
        ga::history observer;
        const auto islands = ga::islands(
            3, tracks_mutation
                   ? bit_recipe{small_ga.mutation(observer.track("flip", ga::bit_flip{0.1}))}
                   : bit_recipe{small_ga});
        const ga::stop_when rule{[](const auto& run) { return run.generation() == 7; }};
        if (is_distributed) {
            ga::mpi::minimize(MPI_COMM_WORLD, islands, hash_fitness, {.seed = 1}, observer, rule);
        } else {
            ga::minimize(islands, hash_fitness, {.seed = 1}, observer, rule);
        }
        return observer.csv();
    };
    const std::string distributed = get_history(true);
    if (get_rank() == 0) {
        check_equal(distributed, get_history(false));
    }
}

void check_mismatches(const bit_recipe& recipe) {
    const auto get_message = [&](const bit_recipe& rank_recipe, int generations) {
        return get_exception_message([&] {
            ga::mpi::minimize(MPI_COMM_WORLD, rank_recipe, hash_fitness,
                              {.generations = generations});
        });
    };
    check(get_message(get_rank() == 1 ? small_ga.population(12) : recipe, 3)
              .contains("cannot load the run of rank 0: it is from another recipe"),
          "different recipes are refused");
    check(get_message(recipe, get_rank() == 1 ? 4 : 3).contains("differs from rank 0's"),
          "different budgets are refused");
}

void check_wrapped_functions(const bit_recipe& recipe, const ga::islands<bit_recipe>& islands) {
    const auto make_fitness = [](std::uint64_t failure_period) {
        const bit_function unreliable = [=](ga::bit_view x) {
            return ga::detail::compute_hash(x) % failure_period == 0
                       ? throw std::range_error{error_text}
                       : hash_fitness(x);
        };
        return ga::memetic{ga::guarded{unreliable, ga::on_failure::worst, 1},
                           [](ga::bit_span genome, auto& evaluate, ga::rng& random) {
                               evaluate(genome);
                               genome.flip(random.below(genome.size()));
                           }};
    };
    const auto fitness = make_fitness(5);
    check_same_results(recipe, fitness);
    check_same_results(islands, fitness);
    const auto always_failing = make_fitness(1);
    check(get_exception_message([&] {
              ga::mpi::minimize(MPI_COMM_WORLD, recipe, always_failing,
                                {.evaluations = 20, .max_pending = 2});
          }).ends_with(error_text),
          "every rank has the message of the guard");
}

void check_noisy_function(const ga::islands<bit_recipe>& islands) {
    const auto fitness = [](ga::bit_view genome, ga::rng& random) {
        return static_cast<double>(genome.count()) + random.unit();
    };
    check_same_results(islands, fitness);
    check(ga::mpi::minimize(MPI_COMM_WORLD, islands, fitness, all_options[1]).standard_error > 0,
          "the standard error");
}

/// The terms are not integers, so the runs are equal only if every rank updates the same parents.
void check_incremental_function(const bit_recipe& recipe, const ga::islands<bit_recipe>& islands) {
    std::vector<std::array<std::size_t, 2>> gene_indices;
    for (std::size_t i = 0; i + 1 < space.size(); ++i) {
        gene_indices.push_back({i, i + 1});
    }
    const ga::additive_fitness fitness{
        gene_indices, [](std::size_t i, ga::bit_view genome) {
            return genome[i] == genome[i + 1] ? 0.1 * static_cast<double>(i) : 0.3;
        }};
    check_same_results(recipe, fitness);
    check_same_results(islands, fitness);
}

/// An optimizer without a member `serialize`, whose islands cannot travel between ranks.
struct unserializable_optimizer {
    static constexpr ga::optimizer_capabilities capabilities{};
    decltype(small_ga.make_optimizer({})) inner = small_ga.make_optimizer({});

    void generate_candidates(const ga::step_context& step) { inner.generate_candidates(step); }
    auto get_candidates() { return inner.get_candidates(); }
    auto update_state(const ga::step_context& step) { return inner.update_state(step); }
    void insert_individuals(const auto&... args) { inner.insert_individuals(args...); }
    auto get_population() { return inner.get_population(); }
    auto get_status() const { return inner.get_status(); }
};

/// SIGTERM reaches only `rank`, twice, as it does under Slurm.
void check_signal(const auto& problem, int rank) {
    const shared_directory directory;
    const ga::ctrl_c stop;
    int call_count = 0;
    const bit_function fitness = [&](ga::bit_view genome) {
        if (get_rank() == rank && ++call_count == 20) {
            std::raise(SIGTERM);
            std::raise(SIGTERM);
        }
        return hash_fitness(genome);
    };
    const auto result = ga::mpi::minimize(MPI_COMM_WORLD, problem, fitness,
                                          {.seed = 1, .generations = 1e9, .stop = &stop},
                                          ga::checkpoint{directory.path / "run"});
    check(result.reason == ga::stop_reason::request, "the stop reason");
    check_continuation(problem, {.seed = 1}, directory.path / "run", result.evaluations);
}

/// An operator of another rank's island throws. The last checkpoint must stay valid, and must be
/// refused with another function.
void check_operator_exception() {
    const int failing_rank = get_last_island_rank();
    int remaining_calls = get_rank() == failing_rank ? 50 : 0;
    const auto mutate = [&](ga::bit_span genome, ga::rng& random) {
        if (--remaining_calls == 0) {
            throw std::range_error{error_text};
        }
        genome.flip(random.below(genome.size()));
    };
    const auto islands = ga::islands(4, bit_recipe{small_ga.mutation(mutate)}).migration(2);
    const shared_directory directory;
    const std::filesystem::path path = directory.path / "run";
    const auto get_message = [&](const bit_function& fitness) {
        return get_exception_message([&] {
            ga::mpi::minimize(MPI_COMM_WORLD, islands, fitness, {.seed = 1, .generations = 20},
                              ga::checkpoint{path, 0});
        });
    };
    check_equal(get_message(hash_fitness), get_expected_message(failing_rank, error_text));
    check(get_message([](ga::bit_view) { return -1.0; }).contains("function has changed"),
          "a changed function is refused on every rank");
    ga::engine saved{islands, ga::goal::minimize};
    ga::load(saved, path);
    check_continuation(islands, {.seed = 1}, path, saved.evaluations());
}

void check_real_islands() {
    using real_recipe = ga::any_recipe<ga::reals>;
    const ga::reals box{4, -1, 1};
    const std::function<double(std::span<const double>)> fitness = [](auto x) {
        return compute_hash_fitness(x);
    };
    const auto islands = ga::islands<real_recipe>{ga::cma_es(box), ga::default_recipe(box),
                                                  ga::differential_evolution(box)}
                             .migration(2);
    check_same_results(islands, fitness);
    check_islands_are_distributed(islands, fitness);
}

void check_multi_objective_islands() {
    const auto make_word = [](ga::rng& random) { return std::string(random.below(9U), 'x'); };
    const auto recipe = ga::nsga2(ga::variable_length{make_word, 1, 5}).population(9);
    check_same_results(
        ga::islands(2, recipe).migration(4), [](const std::vector<std::string>& words) {
            return std::array{compute_hash_fitness(words), compute_hash_fitness(words[0])};
        });
}

}  // namespace

int main() {
    const ga::mpi::session world;
    const bit_recipe recipe = small_ga;
    const auto islands = ga::islands<bit_recipe>{recipe, small_ga.mutation(ga::bit_flip{0.95}),
                                                 small_ga.population(5), recipe}
                             .migration(3);
    const auto check_recipe = [](const auto& problem) {
        check_same_results(problem, hash_fitness);
        check_interruptions(problem, get_last_island_rank());
        check_pending_candidates_resume(problem);
        check_pauses_change_nothing(problem);
        check_limits(problem);
        check_signal(problem, get_last_island_rank());
    };
    check_recipe(recipe);
    check_recipe(islands);
    check_interruptions(islands, 0);
    check_threads_evaluate_concurrently(recipe);
    check_mismatches(recipe);
    check_trials(recipe);

    const bit_recipe default_recipe = ga::default_recipe(space);
    check_same_results(default_recipe, hash_fitness);
    check_same_results(ga::islands{recipe, default_recipe}.migration(2), hash_fitness);
    check_islands_are_distributed(islands, hash_fitness);
    const ga::made_recipe unserializable{space, [] { return unserializable_optimizer{}; }};
    check_same_results(ga::islands<bit_recipe>{recipe, unserializable}.migration(2), hash_fitness);
    check_reference_genomes(false);
    check_reference_genomes(true);
    check_operator_exception();
    check_observers(false);
    check_observers(true);
    check_wrapped_functions(recipe, islands);
    check_noisy_function(islands);
    check_incremental_function(recipe, islands);
    check_real_islands();
    check_multi_objective_islands();
    return failure_count == 0 ? 0 : 1;
}
