#include "support/driving.hpp"
#include "support/real_problems.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/runtime/any_recipe.hpp>

#include <deque>
#include <functional>
#include <set>

namespace {

using constrained_bit_function = std::function<ga::constrained<double>(ga::bit_view)>;
using erased_bit_recipe = ga::any_recipe<ga::bits>;

erased_bit_recipe make_bit_default(std::size_t length) {
    return ga::default_recipe(ga::bits{length});
}

std::size_t count_leading_ones(ga::bit_view genome) {
    std::size_t count = 0;
    while (count < genome.size() && genome[count]) {
        ++count;
    }
    return count;
}

/// Returns a function that is `level(genome)` with each odd level swapped with the even one below.
constrained_bit_function make_rugged(std::size_t (*level)(ga::bit_view)) {
    return [level](ga::bit_view genome) {
        const std::size_t value = level(genome);
        return ga::constrained{static_cast<double>(value == genome.size() ? value : value ^ 1)};
    };
}

struct random_knapsack {
    std::vector<std::size_t> weights;
    std::vector<double> profits;
    std::size_t capacity = 0;

    random_knapsack(std::size_t item_count, bool is_correlated, std::uint64_t seed) {
        ga::rng random{seed};
        weights.resize(item_count);
        profits.resize(item_count);
        for (std::size_t i = 0; i < item_count; ++i) {
            weights[i] = 1 + random.below(100U);
            profits[i] =
                static_cast<double>(is_correlated ? weights[i] + 10 : 1 + random.below(100U));
            capacity += weights[i];
        }
        capacity /= 3;
    }

    ga::constrained<double> operator()(ga::bit_view genome) const {
        double profit = 0;
        double weight = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            profit += genome[i] ? profits[i] : 0;
            weight += genome[i] ? static_cast<double>(weights[i]) : 0;
        }
        return ga::constrained{profit}.at_most(weight, static_cast<double>(capacity));
    }

    double compute_optimum() const {
        std::vector<double> best(capacity + 1);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            for (std::size_t limit = capacity; limit >= weights[i]; --limit) {
                best[limit] = std::max(best[limit], best[limit - weights[i]] + profits[i]);
            }
        }
        return best.back();
    }
};

}  // namespace

TEST_CASE("the default for bits crosses plateaus and rugged slopes") {
    const constrained_bit_function plateaus = [](ga::bit_view genome) {
        const std::size_t pair_count = count_leading_ones(genome) / 2;
        return ga::constrained{2 * static_cast<double>(pair_count)};
    };
    const auto count_set_bits = [](ga::bit_view genome) -> std::size_t { return genome.count(); };
    for (const auto& fitness :
         {plateaus, make_rugged(count_leading_ones), make_rugged(count_set_bits)}) {
        CHECK(compute_median(3, [&](int seed) {
                  return ga::maximize(make_bit_default(60), fitness,
                                      {.seed = seed, .evaluations = 6000, .target = 60})
                      .evaluations;
              }) < 6000);
    }
}

TEST_CASE("the default for bits is within 1% of the optimum of a constrained knapsack") {
    const bool is_correlated = GENERATE(false, true);
    const random_knapsack problem{200, is_correlated, 1};
    const double target = 0.99 * problem.compute_optimum();
    const auto result = ga::maximize(make_bit_default(200), constrained_bit_function{problem},
                                     {.seed = 1, .evaluations = 20'000, .target = target});
    CHECK(result.feasible);
    CHECK(result.fitness >= target);
}

TEST_CASE("the default for bits refines a warm start before it evaluates random genomes") {
    ga::bit_string start{std::string(300, '1')};
    for (const std::size_t locus : {7U, 150U, 299U}) {
        start.flip(locus);
    }
    std::size_t distant_count = 0;
    const constrained_bit_function fitness = [&](ga::bit_view genome) {
        distant_count += genome.count() < 290 ? 1U : 0U;
        return ga::constrained{static_cast<double>(genome.count())};
    };
    const erased_bit_recipe recipe = ga::default_recipe(ga::bits{300}).start_from({start});
    CHECK(ga::maximize(recipe, fitness, {.seed = 1, .evaluations = 302}).fitness == 300);
    CHECK(distant_count <= 1);
}

TEST_CASE("the default for bits always has a fresh candidate for 64 workers") {
    const constrained_bit_function fitness = make_rugged(count_leading_ones);
    ga::engine run{make_bit_default(30), ga::goal::maximize, 1};
    std::deque<typename decltype(run.ask_candidate())::value_type> pending;
    std::set<std::uint64_t> issued_hashes;
    constexpr std::size_t candidate_count = 4000;
    for (std::size_t i = 0; i < candidate_count; ++i) {
        const auto candidate = run.ask_candidate();
        REQUIRE(candidate.has_value());
        pending.push_back(*candidate);
        issued_hashes.insert(ga::detail::compute_hash(pending.back().genome));
        if (pending.size() == 64) {
            run.tell_candidate(pending.front().id, fitness(pending.front().genome));
            pending.pop_front();
        }
    }
    CHECK(issued_hashes.size() == candidate_count);
    CHECK(run.best_fitness() >= 20);
}

TEST_CASE("the default for bits resumes exactly in any slice, alone and on islands") {
    const constrained_bit_function fitness = random_knapsack{60, true, 2};
    const erased_bit_recipe single = make_bit_default(60);
    const temporary_directory directory;
    for (const erased_bit_recipe& recipe :
         {single, erased_bit_recipe{ga::islands(2, single).migration(2)}}) {
        ga::engine original{recipe, ga::goal::maximize, 1};
        for (int stage = 0; stage < 8; ++stage) {
            ga::save(original, directory / "run");
            ga::engine resumed{recipe, ga::goal::maximize, 2};
            ga::load(resumed, directory / "run");
            for (int step = 0; step < 90; ++step) {
                run_step(original, fitness);
                run_step(resumed, fitness);
            }
            REQUIRE(resumed.evaluations() == original.evaluations());
            REQUIRE(ga::detail::compute_hash(resumed.genotypes()) ==
                    ga::detail::compute_hash(original.genotypes()));
        }
    }
}

TEST_CASE("the default for bits evaluates only repaired genomes") {
    const auto space = ga::repaired(ga::bits{40}, [](ga::bit_span genome, ga::rng&) {
        for (std::size_t i = 0; i < genome.size(); i += 4) {
            genome.set(i, false);
        }
    });
    // No genome of the space has more than 30 ones.
    CHECK(ga::maximize(space, ones, {.seed = 1, .evaluations = 1500}).fitness == 30);
}

TEST_CASE("time slices go to the member that succeeds, and no member starves") {
    ga::detail::slice_scheduler<3> scheduler{{1, 1, 1}};
    std::array<int, 3> slice_counts{};
    std::size_t index = 0;
    for (int slice = 0; slice < 1000; ++slice) {
        const bool is_successful = ++slice_counts[index] % 3 == 0 && index == 2;
        index = scheduler.finish_slice(index, is_successful);
    }
    CHECK(slice_counts[2] > 850);
    CHECK(std::min(slice_counts[0], slice_counts[1]) > 20);
}

TEST_CASE("the default for noise doubles its population while noise hides its progress") {
    const erased_bit_recipe recipe = ga::default_recipe<ga::noise::present>(ga::bits{60});
    const auto run_noisy = [&](const erased_bit_recipe& algorithm, const ga::run_options& options) {
        ga::engine run{algorithm, ga::goal::maximize, 1, ga::budget_of(options)};
        ga::run(
            run,
            [](ga::bit_view genome, ga::rng& random) {
                return static_cast<double>(genome.count()) + 10 * random.normal();
            },
            options);
        double one_count = 0;
        for (const ga::bit_view genome : run.genotypes()) {
            one_count += static_cast<double>(genome.count());
        }
        // The grown population survives a checkpoint.
        const temporary_directory directory;
        ga::save(run, directory / "run");
        ga::engine resumed{algorithm, ga::goal::maximize, 2};
        ga::load(resumed, directory / "run");
        const std::size_t size = resumed.genotypes().size();
        return std::pair{size, one_count / static_cast<double>(size)};
    };
    const auto [size, mean] = run_noisy(recipe, {.evaluations = 40'000});
    const auto [fixed_size, fixed_mean] = run_noisy(recipe, {.generations = 400});
    CHECK(size >= 200);
    CHECK(fixed_size == 100);
    CHECK(mean > fixed_mean + 2);
}
