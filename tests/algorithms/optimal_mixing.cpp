#include "support/driving.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/runtime/any_recipe.hpp>

#include <functional>
#include <stdexcept>

TEST_CASE("an updated hash equals the hash of the whole genome") {
    const std::size_t length = GENERATE(1U, 64U, 200U);
    ga::rng random{1};
    ga::bit_string parent{length};
    ga::detail::updatable_hash hash{parent};
    for (int step = 0; step < 50; ++step) {
        ga::bit_string child = parent;
        std::vector<std::uint32_t> changed;
        for (std::uint32_t locus = 0; locus < length; ++locus) {
            if (random.chance(0.03)) {
                child.flip(locus);
                changed.push_back(locus);
            }
        }
        hash.update(parent, child, changed);
        REQUIRE(hash.get_value() == ga::detail::compute_hash(ga::bit_view{child}));
        parent = child;
    }
}

TEST_CASE("optimal mixing in place gives the run of whole steps, also across interruptions") {
    // The longer genome has room to list the stale genes of the best.
    const std::size_t length = GENERATE(8U, 40U, 2100U);
    const double penalty = GENERATE(0.0, 2.0);
    std::vector<std::vector<std::size_t>> gene_indices(length);
    for (std::size_t i = 0; i < length; ++i) {
        gene_indices[i] = {i, (i + 1) % length};
    }
    std::uint64_t term_count = 0;
    std::uint64_t next_failure = UINT64_MAX;
    const ga::additive_fitness fitness{
        gene_indices, [&](std::size_t i, ga::bit_view genome) {
            if (++term_count == next_failure) {
                throw std::runtime_error{"crash"};
            }
            const std::uint64_t pair = (genome[i] ? 2U : 0U) + (genome[(i + 1) % length] ? 1U : 0U);
            auto outcome =
                ga::constrained{static_cast<double>(ga::rng{4 * i + pair}.below(9))}.require(
                    i % 16 != 0 || pair != 3);
            return penalty > 0 ? outcome.penalty(penalty) : outcome;
        }};
    const auto recipe = ga::linkage_learning(ga::bits{length});
    using trace = std::vector<std::uint64_t>;
    const auto record_to = [](trace& hashes) {
        return [&hashes](const auto& run) {
            hashes.push_back(ga::detail::compute_hash(run.genotypes()) +
                             ga::detail::compute_hash(run.result().best) + run.evaluations());
        };
    };
    trace expected;
    const ga::run_options options{.seed = 1, .evaluations = 2501};
    ga::maximize(ga::any_recipe<ga::bits>{recipe}, fitness, options, record_to(expected));

    trace actual;
    ga::engine run{recipe, ga::goal::maximize, 1, ga::budget_of(options)};
    // An odd budget ends within a batch.
    ga::run(run, fitness, {.evaluations = 101}, record_to(actual));
    next_failure = term_count + 100;
    CHECK_THROWS_WITH(ga::run(run, fitness, options, record_to(actual)), "crash");
    const temporary_directory directory;
    ga::save(run, directory / "run");
    ga::engine resumed{recipe, ga::goal::maximize, 2};
    ga::load(resumed, directory / "run");
    ga::run(resumed, fitness, options, record_to(actual));
    CHECK(actual == expected);
}
