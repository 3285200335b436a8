#pragma once

#include "support/distribution.hpp"
#include "support/scratch.hpp"
#include "support/testing.hpp"

#include <antiphase/checkpoint.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

// Shared by the tests of the spaces whose genomes are lists of items.
namespace item_lists {

using list = std::vector<std::uint32_t>;
using view = std::span<const std::uint32_t>;
/// One type for all runs, since each costs seconds of compiling.
using function = std::function<ga::constrained<double>(view)>;

/// Compares the frequencies of genomes with their exact distribution.
struct histogram {
    std::map<list, double> weights;
    std::map<list, double> counts;

    void add_sample(view genome) { ++counts[list(genome.begin(), genome.end())]; }

    double compute_z() {
        for (const auto& [genome, count] : counts) {
            weights[genome] += 0;
        }
        std::vector<double> observed;
        std::vector<double> expected;
        for (const auto& [genome, weight] : weights) {
            observed.push_back(counts[genome]);
            expected.push_back(weight);
        }
        return compute_chi_square_z(observed, expected);
    }

    template <ga::genotype_space Space>
    void add_random_genomes(const Space& space, std::size_t genome_count) {
        auto genomes = space.make_store(genome_count);
        ga::rng random{3};
        space.randomize(ga::genome_range{genomes}, random);
        for (const view genome : ga::genome_range{genomes}.read_only()) {
            add_sample(genome);
        }
    }
};

/// Returns `genome` after a user's operator has produced it.
template <ga::genotype_space Space>
list conform_genome(const Space& space, const list& genome) {
    auto genomes = space.make_store(1);
    genomes.assign(0, genome);
    space.conform(genomes[0]);
    return {genomes[0].begin(), genomes[0].end()};
}

/// Runs the default, with the cache and the checks of a real run.
template <ga::genotype_space Space>
auto run_default(const Space& space, const function& fitness, const ga::run_options& options,
                 const std::vector<list>& start = {}) {
    return ga::minimize(ga::default_recipe(space).start_from(start), fitness, options);
}

/// Checks that the default evaluates the same genomes after it is saved and loaded with `window`
/// candidates pending, and that it always has another candidate.
template <ga::genotype_space Space>
void check_default_resumes(const Space& space, const function& fitness, std::size_t window) {
    const auto make_engine = [&](std::uint64_t seed) {
        return ga::engine{
            ga::default_recipe(space), ga::goal::minimize, seed, {.evaluations = 1500}};
    };
    using pending_list = std::vector<std::pair<std::uint64_t, list>>;
    const auto advance = [&](auto& run, pending_list& pending, int result_count) {
        for (int i = 0; i < result_count; ++i) {
            while (pending.size() < window) {
                const auto candidate = run.ask_candidate();
                if (!candidate) {
                    FAIL("no candidate with " << pending.size() << " pending");
                }
                space.check(candidate->genome);
                pending.emplace_back(candidate->id, candidate->genome);
            }
            run.tell_candidate(pending.front().first, fitness(pending.front().second));
            pending.erase(pending.begin());
        }
    };
    const temporary_directory directory;
    auto original = make_engine(1);
    pending_list pending;
    advance(original, pending, 700);
    ga::save(original, directory / "run");
    auto resumed = make_engine(2);
    ga::load(resumed, directory / "run");
    pending_list resumed_pending = pending;
    advance(original, pending, 600);
    advance(resumed, resumed_pending, 600);
    CHECK(resumed_pending == pending);
    CHECK(resumed.result().best == original.result().best);
}

}  // namespace item_lists
