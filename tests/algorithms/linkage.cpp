#include "support/driving.hpp"

#include <antiphase/problems.hpp>

#include <set>

namespace {

using locus_set = std::set<std::uint32_t>;

std::set<locus_set> collect_groups(const ga::detail::linkage_tree& tree) {
    std::set<locus_set> groups;
    for (std::size_t i = 0; i < tree.size; ++i) {
        REQUIRE((i == 0 || tree[i - 1].size() <= tree[i].size()));
        groups.emplace(tree[i].begin(), tree[i].end());
    }
    return groups;
}

}  // namespace

TEST_CASE("the linkage tree has the groups of correlated bits") {
    const ga::problems::scattered_trap layout{14, 5, 1};
    ga::rng random{1};
    ga::bit_store members{200, 70};
    for (const ga::bit_span genome : ga::genome_range{members}) {
        bool value = false;
        for (std::size_t i = 0; i < 70; ++i) {
            value = i % 5 == 0 ? random.chance(0.5) : value;
            genome.set(layout.loci()[i], value != random.chance(0.05));
        }
    }
    ga::detail::linkage_tree tree;
    ga::detail::linkage_learner{}.learn(tree, members.rows(0, 200).data(), 200, 70, random);
    const std::set<locus_set> groups = collect_groups(tree);
    CHECK(groups.size() == 2 * 70 - 2);
    for (auto block = layout.loci().begin(); block != layout.loci().end(); block += 5) {
        CHECK(groups.contains(locus_set(block, block + 5)));
    }
}

TEST_CASE("above the model's size limit, adjacent loci are grouped") {
    const std::size_t length = GENERATE(2049U, 2050U, 3001U, 4096U);
    ga::rng random{1};
    ga::detail::linkage_tree tree;
    ga::detail::linkage_learner{}.learn(tree, nullptr, 0, length, random);
    const std::set<locus_set> groups = collect_groups(tree);
    CHECK(groups.size() == 2 * length - 2);
    CHECK(std::ranges::all_of(groups, [](const locus_set& group) {
        return *group.rbegin() - *group.begin() + 1 == group.size();
    }));
}

TEST_CASE("linkage learning generates batches, and evaluates no genome twice") {
    const ga::problems::scattered_trap problem{20, 5, 7};
    ga::engine run{ga::linkage_learning(problem.domain()), ga::goal::maximize, 1};
    std::set<std::uint64_t> evaluated_hashes;
    std::size_t max_batch_size = 0;
    while (run.evaluations() < 30'000) {
        max_batch_size = std::max(max_batch_size, run.ask().size());
        run_step(run, [&](ga::bit_view genome) {
            evaluated_hashes.insert(ga::detail::compute_hash(genome));
            return problem(genome);
        });
    }
    CHECK(evaluated_hashes.size() == run.evaluations());
    CHECK(max_batch_size >= 4);
    CHECK(run.best_fitness() == problem.optimum());
}
