#include "support/scratch.hpp"

#include <antiphase/checkpoint.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <vector>

namespace {

using shop_space = ga::composite<ga::permutations, ga::integers, ga::reals>;
using shop_fitness = std::function<ga::constrained<double>(const shop_space::view&)>;

shop_space make_shop_space(std::size_t job_count) {
    return shop_space{ga::permutations{job_count}, ga::integers{job_count, 0, 2},
                      ga::reals{3, 0.5, 2}};
}

/// Returns the tardiness and the energy of jobs on three machines, which have a speed each.
std::array<double, 2> compute_shop_costs(const shop_space::view& genome) {
    const auto& [order, machines, speeds] = genome;
    std::array<double, 3> times{};
    std::array<double, 2> costs{};
    for (const std::size_t job : order) {
        const auto m = static_cast<std::size_t>(machines[job]);
        const auto work = static_cast<double>(2 + (job * 7 + m * (job + 3)) % 9);
        times[m] += work / speeds[m];
        costs[0] += std::max(0.0, times[m] - static_cast<double>(job * 11 % order.size()));
        costs[1] += work * speeds[m] * speeds[m];
    }
    return costs;
}

const shop_fitness shop_cost = [](const shop_space::view& genome) {
    const auto [tardiness, energy] = compute_shop_costs(genome);
    return ga::constrained{tardiness + energy};
};

/// Is 0 for the identity, machine 1 and the speeds (1, 1, 1), which lie in a curved valley.
const shop_fitness valley_cost = [](const shop_space::view& genome) {
    const auto& [order, machines, x] = genome;
    double cost = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        cost += std::abs(order[i] - static_cast<double>(i)) + std::abs(machines[i] - 1);
    }
    for (std::size_t i = 0; i < 2; ++i) {
        cost += 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(1 - x[i], 2);
    }
    return ga::constrained{cost};
};

using shop_term = std::function<double(std::size_t, const shop_space::view&)>;

}  // namespace

TEST_CASE("the default for a composite solves its discrete parts and refines its reals") {
    const std::uint64_t seed = GENERATE(1U, 2U, 3U);
    const auto result = ga::minimize(make_shop_space(8), valley_cost,
                                     {.seed = seed, .evaluations = 5000, .target = 1e-10});
    CHECK(result.fitness <= 1e-10);
    CHECK(result.method == "annealing on parts, with refinement");
}

TEST_CASE("the default for a composite reaches an optimum on a constraint") {
    const shop_fitness fitness = [](const shop_space::view& genome) {
        const auto& [order, machines, x] = genome;
        ga::constrained cost{x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + order[0]};
        cost.at_least(x[0] + x[1] + x[2] + 0.1 * (machines[0] + machines[1]), 4.0);
        return cost;
    };
    const auto result = ga::minimize(make_shop_space(5), fitness, {.seed = 1, .evaluations = 3000});
    CHECK(result.feasible);
    CHECK(result.fitness == Approx(3 * 1.2 * 1.2).epsilon(1e-6));
}

TEST_CASE("the default for a composite beats annealing on a schedule") {
    // As a sum of one term, so that annealing is compiled for only one type of function.
    std::vector<std::vector<std::size_t>> all_genes(1, std::vector<std::size_t>(63));
    std::iota(all_genes[0].begin(), all_genes[0].end(), 0U);
    const ga::additive_fitness one_term{all_genes, shop_term{[](std::size_t, const auto& genome) {
                                            return shop_cost(genome).value;
                                        }}};
    double default_sum = 0;
    double annealing_sum = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const ga::run_options options{.seed = seed, .evaluations = 5000};
        default_sum += ga::minimize(make_shop_space(30), shop_cost, options).fitness;
        annealing_sum +=
            ga::minimize(ga::simulated_annealing(make_shop_space(30)), one_term, options).fitness;
    }
    CHECK(default_sum < annealing_sum);
}

TEST_CASE("the default for a composite refines a start genome first") {
    const shop_space::value start{{0, 1, 2, 3, 4, 5, 6, 7}, std::vector(8, 1), {1.1, 1.2, 1.3}};
    std::vector<shop_space::value> evaluated;
    const shop_space space = make_shop_space(8);
    const shop_fitness fitness = [&](const shop_space::view& genome) {
        evaluated.push_back(space.own(genome));
        return valley_cost(genome);
    };
    const auto result = ga::minimize(ga::default_recipe(space).start_from({start}), fitness,
                                     {.seed = 1, .evaluations = 1'000'000, .target = 1e-10});
    CHECK(evaluated.front() == start);
    // The first cycle has 244 evaluations, and its refinement at most twice as many.
    CHECK(result.evaluations < 3 * 244);
}

TEST_CASE("the default for a composite evaluates each genome of a small space once") {
    std::multiset<std::uint64_t> hashes;
    const shop_fitness fitness = [&](const shop_space::view& genome) {
        hashes.insert(ga::detail::compute_hash(genome));
        return ga::constrained{std::get<0>(genome)[0] == 0 ? not_a_number : std::get<1>(genome)[0]};
    };
    const shop_space space{ga::permutations{3}, ga::integers{2, 0, 2}, ga::reals{1, 1, 1}};
    const auto result = ga::minimize(space, fitness, {.seed = 1, .evaluations = 1000});
    CHECK(result.reason == ga::stop_reason::exhausted);
    CHECK(hashes.size() == 6 * 9);
    CHECK(std::set(hashes.begin(), hashes.end()).size() == hashes.size());
}

TEST_CASE("a seed fixes the default for a composite on any threads and across checkpoints") {
    const shop_space space = make_shop_space(6);
    const std::size_t max_pending = GENERATE(1U, 8U);
    ga::run_options options{.seed = 3, .evaluations = 1500, .max_pending = max_pending};
    const auto expected = ga::minimize(space, valley_cost, options);
    CHECK(expected.fitness < 0.1);
    options.threads = 2;
    CHECK(ga::minimize(space, valley_cost, options).best == expected.best);

    if (max_pending == 1) {
        // A stop after every generation falls in each phase.
        const temporary_directory directory;
        const auto resume = [&] {
            int generation_count = 0;
            return ga::minimize(space, valley_cost, {.seed = 3, .evaluations = 1500},
                                ga::stop_when{[&](const auto&) { return ++generation_count > 1; }},
                                ga::checkpoint{directory / "run"});
        };
        auto result = resume();
        int resume_count = 0;
        for (; result.evaluations < 1500 && resume_count < 100; ++resume_count) {
            result = resume();
        }
        CHECK(resume_count >= 5);
        CHECK(result.best == expected.best);
    }
}

TEST_CASE("NSGA-III on a composite resumes from a file") {
    const temporary_directory directory;
    const auto run = [&](std::size_t job_count, std::uint64_t generations, const char* name) {
        const auto recipe = ga::nsga3(make_shop_space(job_count))
                                .population(20)
                                .mutation(ga::for_part<0>(ga::insertion{0.5}));
        return ga::minimize(recipe, compute_shop_costs, {.seed = 1, .generations = generations},
                            ga::checkpoint{directory / name});
    };
    const auto expected = run(8, 30, "whole");
    run(8, 11, "resumed");
    const auto resumed = run(8, 30, "resumed");
    CHECK(resumed.resumed > 0);
    CHECK(expected.front.size() > 5);
    CHECK(std::ranges::equal(resumed.front, expected.front, [](const auto& a, const auto& b) {
        return a.genome == b.genome && a.objectives == b.objectives;
    }));
    CHECK(get_exception_message<ga::checkpoint_error>([&] {
              return run(9, 40, "resumed");
          }).contains("items 8 where this has items 9"));
}

TEST_CASE("annealing on a composite evaluates only the terms that a move touches") {
    constexpr std::uint32_t job_count = 200;
    std::vector<std::vector<std::uint32_t>> gene_indices(2 * job_count + 3);
    for (std::uint32_t i = 0; i < gene_indices.size(); ++i) {
        gene_indices[i] = {i};
    }
    std::size_t call_count = 0;
    const shop_term term = [&](std::size_t i, const shop_space::view& genome) -> double {
        ++call_count;
        const auto& [order, machines, speeds] = genome;
        const std::size_t n = order.size();
        return i < n       ? std::abs(order[i] - static_cast<double>(i))
               : i < 2 * n ? machines[i - n]
                           : speeds[i - 2 * n];
    };
    const ga::additive_fitness fitness{gene_indices, term};
    const shop_space space = make_shop_space(job_count);
    const auto result =
        ga::minimize(ga::simulated_annealing(space), fitness, {.seed = 1, .evaluations = 3000});
    // An inversion or an insertion, a third of the moves, often needs a full evaluation.
    CHECK(call_count < 3000 * gene_indices.size() / 2);
    CHECK(result.verification_evaluations > 16);
    CHECK(result.fitness == Approx(fitness(shop_space::view{result.best})));
    gene_indices.push_back({2 * job_count + 3});
    CHECK_REFUSED("a term has the gene index 403, but the genome has 403 genes",
                  ga::additive_fitness{gene_indices, term}(shop_space::view{result.best}));
}
