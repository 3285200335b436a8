#include "support/item_lists.hpp"
#include "support/variation.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace item_lists {
namespace {

list expand_mask(unsigned mask) {
    list items;
    for (; mask != 0; mask &= mask - 1) {
        items.push_back(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
    return items;
}

/// Returns the sum of costs that are a random permutation of the items.
function make_shuffled_sum(std::size_t item_count) {
    std::vector<double> costs(item_count);
    std::iota(costs.begin(), costs.end(), 0);
    ga::rng{1}.shuffle(costs);
    return [costs](view items) {
        double sum = 0;
        for (const std::uint32_t item : items) {
            sum += costs.at(item);
        }
        return ga::constrained{sum};
    };
}

}  // namespace

TEST_CASE("subsets reject bad sizes and genomes, and sort good ones") {
    CHECK_REFUSED("subset size is 6, but must be a whole number from 1 to 5", ga::subsets{5, 6});
    CHECK_REFUSED("items is 0", ga::subsets{0, 0});
    CHECK_REFUSED("minimum subset size is -1", ga::variable_subsets{5, -1, 2});
    CHECK_REFUSED("maximum subset size is 2, but must be a whole number from 3",
                  ga::variable_subsets{5, 3, 2});
    const ga::variable_subsets space{9, 2, 3};
    const auto start_from = [&](const std::vector<int>& genome) {
        return ga::start_genomes<ga::variable_subsets>{space, std::array{genome}}.get_genomes().at(
            0);
    };
    CHECK(start_from({8, 0, 3}) == list{0, 3, 8});
    CHECK_REFUSED("has 1 items, but must have from 2 to 3", start_from({1}));
    CHECK_REFUSED("the item 9, but items must be from 0 to 8", start_from({1, 9}));
    CHECK_REFUSED("the item 4 twice", start_from({4, 1, 4}));
    CHECK_REFUSED("gene 1 of a given genome is -1", start_from({4, -1}));
    CHECK(conform_genome(ga::subsets{9, 2}, {7, 2}) == list{2, 7});
    CHECK_REFUSED("has 1 items, but must have 2", ga::subsets{9, 2}.check(list{1}));
    CHECK_REFUSED("an operator's child has the item 2 twice", conform_genome(space, {2, 7, 2}));
    CHECK_REFUSED("has 4 items, but must have from 2 to 3", conform_genome(space, {1, 2, 3, 4}));
    CHECK(ga::subsets::distance(list{1, 2, 5, 7}, list{2, 3, 7}) == 0.5);
    CHECK(ga::subsets::distance({}, {}) == 0);
}

TEST_CASE("random subsets are uniform in size, and uniform within a size") {
    histogram ranged;
    constexpr std::array<double, 6> subset_counts{1, 5, 10, 10, 5, 1};
    for (unsigned mask = 0; mask < 32; ++mask) {
        const list items = expand_mask(mask);
        ranged.weights[items] = items.size() <= 3 ? 1 / subset_counts[items.size()] : 0;
    }
    ranged.add_random_genomes(ga::variable_subsets{5, 0, 3}, 4000);
    CHECK(ranged.compute_z() < critical_z);

    histogram sparse;  // these are sampled by sorting
    for (std::uint32_t a = 0; a < 17; ++a) {
        for (std::uint32_t b = 0; b < a; ++b) {
            sparse.weights[{b, a}] = 1;
        }
    }
    sparse.add_random_genomes(ga::subsets{17, 2}, 6000);
    CHECK(sparse.compute_z() < critical_z);
}

TEST_CASE("subset mutation is uniform over the allowed moves, and then over their items") {
    const unsigned parent = GENERATE(0U, 0b010010U, 0b101100U, 0b111111U);
    const int size = std::popcount(parent);
    for (const auto& [min_size, max_size] :
         {std::pair{0, 6}, {std::min(size, 2), std::max(size, 3)}}) {
        histogram children;
        for (unsigned mask = 0; mask < 64; ++mask) {
            const int removed = std::popcount(parent & ~mask);
            const int added = std::popcount(mask & ~parent);
            if (mask != parent && removed <= 1 && added <= 1 && std::popcount(mask) >= min_size &&
                std::popcount(mask) <= max_size) {
                children.weights[expand_mask(mask)] =
                    1.0 / ((removed > 0 ? size : 1) * (added > 0 ? 6 - size : 1));
            }
        }
        for_each_mutant(ga::variable_subsets{6, min_size, max_size}, ga::subset_mutation{1},
                        expand_mask(parent), 2000, [&](view child) { children.add_sample(child); });
        CHECK(children.compute_z() < critical_z);
    }
}

TEST_CASE("subset mutation of a fixed size is uniform over the exchanges") {
    histogram children;
    for (unsigned mask = 0; mask < 64; ++mask) {
        children.weights[expand_mask(mask)] =
            std::popcount(mask) == 3 && std::popcount(mask & 0b101100) == 2 ? 1 : 0;
    }
    for_each_mutant(ga::subsets{6, 3}, ga::subset_mutation{1}, {2, 3, 5}, 2000,
                    [&](view child) { children.add_sample(child); });
    CHECK(children.compute_z() < critical_z);
}

TEST_CASE("subset crossover keeps shared items and sizes, and divides the others uniformly") {
    constexpr unsigned a = 0b10010110;
    constexpr unsigned b = 0b01101101;
    histogram children;  // both children, concatenated
    for (unsigned mask = 0; mask < 256; ++mask) {
        if ((mask & a & b) == (a & b) && std::popcount(mask) == std::popcount(a)) {
            list pair = expand_mask(mask);
            pair.append_range(expand_mask(a ^ b ^ mask));
            children.weights[pair] = 1;
        }
    }
    for_each_offspring_pair(ga::variable_subsets{8, 2, 5}, ga::subset_crossover{}, 1,
                            expand_mask(a), expand_mask(b), 3000, [&](view first, view second) {
                                list pair(first.begin(), first.end());
                                pair.append_range(second);
                                children.add_sample(pair);
                            });
    CHECK(children.compute_z() < critical_z);
}

TEST_CASE("the default chooses the best 10 of 500 items in a few thousand evaluations") {
    // Hill climbing needs about 4,900 evaluations for its last exchange alone.
    std::vector<std::uint64_t> counts;
    for (const int seed : {1, 2, 3, 4, 5}) {
        const auto result = run_default(ga::subsets{500, 10}, make_shuffled_sum(500),
                                        {.seed = seed, .evaluations = 50'000, .target = 45});
        CHECK((result.fitness == 45 && result.method == "adaptive annealing on subsets"));
        counts.push_back(result.evaluations);
    }
    std::ranges::sort(counts);
    CHECK(counts[2] < 4000);
}

TEST_CASE("the default for subsets solves a knapsack over a range of sizes") {
    constexpr std::size_t capacity = 250;
    ga::rng random{1};
    std::vector<std::pair<std::size_t, double>> items(40);
    std::vector<double> best_profits(capacity + 1);
    for (auto& [weight, profit] : items) {
        weight = 1 + random.below(50U);
        profit = 1 + random.below(50);
        for (std::size_t load = capacity; load >= weight; --load) {
            best_profits[load] = std::max(best_profits[load], best_profits[load - weight] + profit);
        }
    }
    const function compute_cost = [&](view chosen) {
        double load = 0;
        double cost = 0;
        for (const std::uint32_t item : chosen) {
            load += static_cast<double>(items[item].first);
            cost -= items[item].second;
        }
        return ga::constrained{cost}.at_most(load, capacity);
    };
    const auto result = run_default(ga::variable_subsets{40, 0, 40}, compute_cost,
                                    {.seed = 1, .evaluations = 3000});
    CHECK(result.violation == 0);
    CHECK(-result.fitness >= 0.98 * best_profits.back());
}

TEST_CASE("the default exhausts a small space of subsets, and evaluates nothing twice") {
    for (const auto& [space, genome_count] :
         {std::pair{ga::variable_subsets{3, 3, 3}, 1U}, {ga::variable_subsets{6, 0, 6}, 64U}}) {
        std::set<list> evaluated;
        const function record = [&](view items) {
            space.check(items);
            evaluated.emplace(items.begin(), items.end());
            return ga::constrained{static_cast<double>(items.size())};
        };
        CHECK(run_default(space, record, {.seed = 1, .generations = 50}).evaluations ==
              genome_count);
        CHECK(evaluated.size() == genome_count);
    }
}

TEST_CASE("the default for subsets resumes exactly, and keeps 32 workers supplied") {
    check_default_resumes(ga::variable_subsets{300, 5, 12}, make_shuffled_sum(300), 32);
}

TEST_CASE("an incremental function on subsets gives the run of the full function") {
    const function evaluate = make_shuffled_sum(60);
    int update_count = 0;
    const ga::incremental_fitness incremental{
        evaluate, [&](view parent, ga::constrained<double> fitness, view child, view changed) {
            ++update_count;
            for (const std::uint32_t i : changed) {
                fitness.value +=
                    evaluate(child.subspan(i, 1)).value - evaluate(parent.subspan(i, 1)).value;
            }
            return fitness;
        }};
    const ga::run_options options{.seed = 1, .evaluations = 300};
    const ga::subsets space{60, 4};
    const auto updated = ga::minimize(ga::default_recipe(space), incremental, options);
    const auto full = run_default(space, evaluate, options);
    CHECK((updated.best == full.best && updated.fitness == full.fitness &&
           updated.generations == full.generations));
    CHECK(update_count > 50);
}

}  // namespace item_lists
