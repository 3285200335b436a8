// Its own program, because it replaces the allocator.
#include "support/testing.hpp"

#include <antiphase/lanewise.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/runtime/catalogues.hpp>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations = 0;

ANTIPHASE_NOINLINE void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

ANTIPHASE_NOINLINE void release(void* memory) { std::free(memory); }

/// The allocations from the end of the initial population to the end of generation 20.
std::size_t allocations_in_steps(const auto& recipe, const auto& fitness) {
    const std::size_t at_start = allocations;
    std::size_t before = 0;
    std::size_t after = 0;
    ga::maximize(recipe, fitness, {.seed = 1, .generations = 20},
                 [&](const auto& run) { (run.generation() == 0 ? before : after) = allocations; });
    REQUIRE(before > at_start);
    return after - before;
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(size);
}
void* operator new(std::size_t size, std::align_val_t to) {
    return allocate(size, static_cast<std::size_t>(to));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*to*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*to*/) noexcept {
    release(memory);
}

TEST_CASE("a step on bits allocates nothing") {
    const auto selection =
        GENERATE("tournament:3", "tournament:3:0.5", "roulette", "sus:sigma", "roulette:window:5",
                 "rank", "exponential-rank", "truncation", "random");
    const auto crossover = GENERATE("one-point", "two-point", "uniform");
    const auto recipe = ga::simple_ga(ga::bits{700})
                            .population(333)
                            .elites(7)
                            .selection(ga::selections().parse(selection))
                            .crossover(ga::crossovers<ga::bits>().parse(crossover))
                            .mutation(ga::bit_flip{0.95});
    CHECK(allocations_in_steps(recipe, ones) == 0);
}

TEST_CASE("decoding and vector lanes allocate nothing in a step") {
    const ga::problems::rastrigin problem{30};
    const auto recipe = ga::simple_ga(ga::gray_coded(problem.domain(), 20));
    CHECK(allocations_in_steps(recipe, problem) == 0);
    CHECK(allocations_in_steps(recipe, ga::lanewise{problem}) == 0);
}

namespace {

/// Every pairing of some crossovers and mutations, and then two of each combined.
template <ga::genotype_space Space>
void check_steps_on(const Space& space, const std::vector<const char*>& crossovers,
                    const std::vector<const char*>& mutations) {
    const auto cross = [](const char* name) { return ga::crossovers<Space>().parse(name); };
    const auto mutate = [](const char* name) { return ga::mutations<Space>(0.3).parse(name); };
    const auto check = [&](const ga::any_crossover<Space>& crossover,
                           const ga::any_mutation<Space>& mutation) {
        const auto recipe =
            ga::simple_ga(space).population(33).elites(2).crossover(crossover).mutation(mutation);
        CHECK(allocations_in_steps(recipe, [](auto genome) { return genome[0]; }) == 0);
    };
    for (const char* const crossover : crossovers) {
        for (const char* const mutation : mutations) {
            check(cross(crossover), mutate(mutation));
        }
    }
    const auto either = [](const auto& a, const auto& b) {
        return ga::one_of{ga::weighted{1, a}, ga::weighted{1, ga::in_turn{a, b}}};
    };
    check(either(cross(crossovers[0]), cross(crossovers[1])),
          either(mutate(mutations[0]), mutate(mutations[1])));
}

}  // namespace

TEST_CASE("a step on reals or permutations allocates nothing") {
    check_steps_on(ga::reals{40, 0, 1}, {"sbx", "blend", "arithmetic", "two-point", "uniform"},
                   {"gaussian", "polynomial", "reset"});
    check_steps_on(ga::permutations{40}, {"order", "edge", "partially-mapped", "cycle", "position"},
                   {"swap", "insertion", "inversion", "scramble"});
}

TEST_CASE("a step on texts, named parameters or capped lists allocates nothing") {
    CHECK(allocations_in_steps(ga::simple_ga(ga::strings{40, "acgt"}),
                               [](std::string_view text) { return text.find("cat"); }) == 0);
    const auto named = ga::parameters{}.log_real("step", 1, 9).choice("kind", {"a", "b"});
    CHECK(allocations_in_steps(ga::simple_ga(named), [](ga::parameter_view p) {
              return ga::constrained{p["step"]}.at_most(p["kind"], 0);
          }) == 0);
    const ga::variable_length lists{[](ga::rng& random) { return random.unit(); }, 1, 5};
    CHECK(allocations_in_steps(ga::simple_ga(lists.at_most(30))
                                   .crossover(ga::cut_and_splice{})
                                   .selection(ga::parsimony{0.1}),
                               [](std::span<const double> genes) { return genes.size(); }) == 0);
}

TEST_CASE("a step on a composite allocates nothing, also with an operator on a span") {
    const ga::box<float> weights{40, -1, 1};
    const ga::composite space{ga::permutations{40}, ga::strings{9, "ab"}, weights};
    const auto mutate_weights = [&](std::span<float> genes, ga::rng& random) {
        ga::apply_mutation(ga::gaussian{}, weights, genes, random);
    };
    // The first call allocates the thread's buffer.
    std::vector<float> genes(weights.size());
    ga::rng random{1};
    mutate_weights(genes, random);
    CHECK(allocations_in_steps(ga::simple_ga(space).mutation(ga::for_part<2>(mutate_weights)),
                               [](const auto& genome) { return std::get<2>(genome)[0]; }) == 0);
}

TEST_CASE("a step of NSGA-II allocates nothing while its archive has under 1,024 points") {
    const ga::problems::dtlz2<3> problem;
    CHECK(allocations_in_steps(ga::nsga2(problem.domain()).population(33), problem) == 0);
}

TEST_CASE("a step on subsets or multiset permutations allocates nothing") {
    const auto get_first = [](std::span<const std::uint32_t> items) { return items[0]; };
    CHECK(allocations_in_steps(ga::simple_ga(ga::subsets{500, 10}), get_first) == 0);
    CHECK(allocations_in_steps(ga::simple_ga(ga::variable_subsets{50, 1, 30}), get_first) == 0);
    const ga::one_of crossovers{ga::weighted{1, ga::precedence_crossover{}},
                                ga::weighted{1, ga::job_order_crossover{}}};
    CHECK(allocations_in_steps(
              ga::simple_ga(ga::multiset_permutations{7, 9, 4}).crossover(crossovers), get_first) ==
          0);
}
