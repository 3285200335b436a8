#include "support/variation.hpp"

TEST_CASE("an operator may take a view as auto") {
    bool changed = true;
    for_each_mutant(
        ga::reals{2, 0, 1},
        ga::detail::as_mutation_policy<ga::reals>([](auto x, ga::rng&) { x.last(1)[0] = 7; }),
        {0.5, 0.5}, 1, [&](auto x) { changed &= x[0] == 0.5 && x[1] == 1; });
    CHECK(changed);
    const auto crossover = [](auto a, auto b, ga::rng&) { a.flip(0), b.flip(0); };
    STATIC_REQUIRE(ga::crossover_for<decltype(crossover), ga::bits>);
}

TEST_CASE("a function that modifies only a copy of the genome is not an operator") {
    using genome_type = std::string;
    const ga::custom space{[](ga::rng&) { return genome_type{}; }, 0, 0};
    const auto is_mutation = []<class F>(F) {
        return ga::mutation_for<F, std::decay_t<decltype(space)>>;
    };
    const auto is_crossover = []<class F>(F) {
        return ga::crossover_for<F, std::decay_t<decltype(space)>>;
    };
    // NOLINTBEGIN(performance-unnecessary-value-param)
    CHECK(is_mutation([](genome_type& x, ga::rng&) { x += 'a'; }));
    CHECK(is_mutation([](auto&& x, ga::rng&) { x += 'a'; }));
    CHECK(is_mutation([](genome_type x, ga::rng&) { return x += 'a'; }));
    CHECK_FALSE(is_mutation([](genome_type x, ga::rng&) { x += 'a'; }));
    CHECK_FALSE(is_mutation([](auto x, ga::rng&) { x += 'a'; }));
    CHECK_FALSE(
        is_mutation([character = 'a'](genome_type x, ga::rng&) mutable { x += character++; }));
    CHECK(is_crossover([](auto& a, auto& b, ga::rng&) { a.swap(b); }));
    CHECK(is_crossover([](const genome_type& a, const genome_type& b, ga::rng&) { return a + b; }));
    CHECK_FALSE(is_crossover([](genome_type a, genome_type b, ga::rng&) { a.swap(b); }));
    CHECK_FALSE(is_crossover([](genome_type& a, genome_type b, ga::rng&) { a.swap(b); }));
    CHECK_FALSE(is_crossover([](genome_type& a, genome_type& b, ga::rng&) { return a += b; }));
    // NOLINTEND(performance-unnecessary-value-param)
}

TEST_CASE("a child that an operator returns must be in the space") {
    const auto mutate_to = [](auto space, const auto& genome, const auto& child) {
        const auto policy = ga::detail::as_mutation_policy<decltype(space)>(
            [&](auto /*parent*/, ga::rng&) { return child; });
        for_each_mutant(space, policy, genome, 1, [](auto) {});
    };
    using real_genome = std::vector<double>;
    using permutation = std::vector<std::uint32_t>;
    CHECK_REFUSED("length 1, but it must be 2",
                  mutate_to(ga::reals{2, 0, 1}, real_genome(2), real_genome(1)));
    CHECK_REFUSED("variable 0 to NaN",
                  mutate_to(ga::reals{1, 0, 1}, real_genome(1), real_genome{not_a_number}));
    CHECK_REFUSED("the item 0 twice",
                  mutate_to(ga::permutations{2}, permutation{0, 1}, permutation(2)));
}

namespace {

/// A mutation function that records the calls of its hooks.
struct hooked_mutation {
    std::vector<std::string>* calls;

    void reserve(const ga::bits& /*space*/) const { calls->emplace_back("reserve"); }
    void prepare(const ga::progress& /*state*/) const { calls->emplace_back("prepare"); }
    void operator()(ga::bit_span /*genome*/, ga::rng& /*random*/) const {
        calls->emplace_back("mutate");
    }
};

std::vector<std::string> record_hook_calls(auto wrap_mutation, int generations) {
    std::vector<std::string> calls;
    const auto recipe =
        ga::simple_ga(ga::bits{8}).population(1).mutation(wrap_mutation(hooked_mutation{&calls}));
    ga::maximize(recipe, [](ga::bit_view) { return 0; }, {.seed = 1, .generations = generations});
    return calls;
}

}  // namespace

TEST_CASE("a function object receives its reserve and prepare hooks") {
    CHECK(record_hook_calls([](auto mutation) { return mutation; }, 2) ==
          std::vector<std::string>{"reserve", "prepare", "mutate", "prepare", "mutate"});
}

TEST_CASE("a reconstructed operator receives its hooks before it is used") {
    const auto record_controlled = [](auto control) {
        return record_hook_calls(
            [&](auto mutation) {
                return ga::controlled(control, [=](double) { return mutation; });
            },
            2);
    };
    CHECK(record_controlled(ga::linear{0, 1}) ==
          std::vector<std::string>{"reserve", "prepare", "mutate", "prepare", "reserve", "mutate"});
    CHECK(record_controlled(ga::self_adaptive{1, 1e-9, 1e9}) ==
          std::vector<std::string>{"reserve", "prepare", "reserve", "prepare", "mutate", "prepare",
                                   "reserve", "prepare", "mutate"});
}
