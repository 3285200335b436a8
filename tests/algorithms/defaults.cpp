#include "support/driving.hpp"
#include "support/real_problems.hpp"

#include <antiphase/problems.hpp>

#include <functional>
#include <set>

namespace {

using bit_function = std::function<double(ga::bit_view)>;

double count_real_evaluations(const ga::reals& space, const real_function& f, double minimum = 0) {
    return compute_median(3, [&](int seed) {
        const auto result = ga::minimize(
            space, f, {.seed = seed, .evaluations = 300'000, .target = minimum + 1e-8});
        CHECK(f(result.best) == result.fitness);
        return result.evaluations;
    });
}

double count_bit_evaluations(const auto& problem) {
    return compute_median(5, [&](int seed) {
        return ga::maximize(problem.domain(), bit_function{problem},
                            {.seed = seed, .evaluations = 1e6, .target = problem.optimum()})
            .evaluations;
    });
}

}  // namespace

TEST_CASE("the default for reals solves ill-conditioned, multimodal and boundary problems") {
    CHECK(count_real_evaluations({30, -3, 7}, ga::problems::sphere{30}) < 300);
    CHECK(count_real_evaluations({10, -5, 10}, ga::problems::rosenbrock{10}) < 3000);
    CHECK(count_real_evaluations({10, -3, 7}, ga::problems::rastrigin{10}) < 2000);
    CHECK(count_real_evaluations({{1, 2}, {-4, -3}, {5, 5}, {-1e9, 1e9}}, ga::problems::sphere{4},
                                 35) < 500);
    const auto rotated_ellipsoid = [](std::span<const double> x) {
        double sum = 0;
        double partial = 0;
        for (const double v : x) {
            partial += v - 1;
            sum = 4 * sum + partial * partial;
        }
        return sum;
    };
    CHECK(count_real_evaluations({10, -5, 5}, rotated_ellipsoid) < 600);
}

TEST_CASE("the default for bits solves problems with unknown linkage") {
    CHECK(count_bit_evaluations(ga::problems::scattered_trap{20, 5, 3}) < 25'000);
    CHECK(count_bit_evaluations(ga::problems::ising_torus{10}) < 12'000);
    CHECK(count_bit_evaluations(ga::problems::hierarchical_royal_road{}) < 40'000);
    CHECK(count_bit_evaluations(ga::problems::onemax{10'000}) < 25'000);
}

TEST_CASE("the defaults handle one gene, fixed variables, failures and a constant function") {
    for (const int length : {1, 2, 3, 65}) {
        const auto result =
            ga::maximize(ga::bits{length}, bit_function{ones}, {.seed = 1, .evaluations = 3000});
        CHECK(result.fitness == length);
        CHECK(result.evaluations == (length == 65 ? 3000U : 1U << length));
    }
    const auto minimize_checked = [](const ga::reals& space, const real_function& f, int budget) {
        const real_function checked_fitness = [&](std::span<const double> x) {
            space.check(x);
            return f(x);
        };
        return ga::minimize(space, checked_fitness, {.seed = 1, .evaluations = budget});
    };
    for (const int budget : {100, 20'000}) {
        CHECK(minimize_checked({2, 4, 4}, hash_fitness, budget).evaluations == 1);
        CHECK(minimize_checked({3, 0, 1}, [](auto) { return 7; }, budget).fitness == 7);
        CHECK(minimize_checked(
                  {1, -1e300, 1e300}, [](auto x) { return x[0]; }, budget)
                  .fitness < -9e299);
        CHECK(minimize_checked(
                  {2, -1, 1}, [](auto x) { return std::sqrt(x[0]) + std::sqrt(x[1]); }, budget)
                  .fitness < 0.6);
    }
    const ga::problems::sphere large_sphere{300};
    CHECK(minimize_checked({300, -3, 7}, large_sphere, 8000).fitness < 10);
}

TEST_CASE(
    "with few evaluations of mixed parameters, the default is far better than random search") {
    const auto space = ga::parameters{}
                           .log_real("rate", 1e-6, 1)
                           .real("share", 0, 1)
                           .integer("layers", 1, 40)
                           .choice("kind", {"a", "b", "c", "d"})
                           .boolean("scaled")
                           .real("decay", 0, 5);
    const auto loss = [](ga::parameter_view p) {
        const double value = std::pow(std::log10(p["rate"]) + 3 - p["share"], 2) +
                             std::abs(p["share"] - 0.3) + std::abs(p["layers"] - 17) / 9 +
                             (p.choice("kind") == "c" ? 0 : 0.5) + (p.boolean("scaled") ? 0 : 0.3) +
                             (p["decay"] - 2);
        return ga::constrained{value}.at_least(p["decay"], 2);
    };
    const auto compute_median_loss = [&](const auto& algorithm) {
        return compute_median(5, [&](int seed) {
            const auto result = ga::minimize(algorithm, loss, {.seed = seed, .evaluations = 200});
            CHECK(result.feasible);
            return result.fitness;
        });
    };
    CHECK(compute_median_loss(space) < compute_median_loss(ga::random_search(space)) / 4);
}

TEST_CASE("the default for other genomes beats the Simple GA, and the baselines rank as expected") {
    const ga::permutations space{40};
    std::set<std::uint64_t> evaluated_hashes;
    const auto compute_path_length = [&](std::span<const std::uint32_t> order) {
        evaluated_hashes.insert(ga::detail::compute_hash(order));
        double length = 0;
        for (std::size_t i = 1; i < order.size(); ++i) {
            length += std::hypot(order[i] % 7 - 1.0 * (order[i - 1] % 7),
                                 order[i] * 0.15 - order[i - 1] * 0.15);
        }
        return length;
    };
    const auto run_algorithm = [&](const auto& algorithm, std::string_view method) {
        evaluated_hashes.clear();
        const auto result =
            ga::minimize(algorithm, compute_path_length, {.seed = 1, .evaluations = 10'000});
        CHECK((result.method == method && result.evaluations == 10'000));
        return result.fitness;
    };
    const double default_length = run_algorithm(space, "adaptive annealing on orders");
    CHECK(evaluated_hashes.size() == 10'000);
    const double simple_ga_length = run_algorithm(ga::simple_ga(space), "simple GA");
    CHECK(default_length < 0.8 * simple_ga_length);
    CHECK(simple_ga_length < run_algorithm(ga::random_search(space), "random search"));
    CHECK(run_algorithm(ga::hill_climbing(space), "hill climbing") < 0.8 * simple_ga_length);
    CHECK(run_algorithm(ga::beam_search(space, 3, 4), "beam search") < 0.8 * simple_ga_length);
    CHECK(run_algorithm(ga::simulated_annealing(space), "simulated annealing") <
          0.8 * simple_ga_length);
}

TEST_CASE("annealing accepts fewer worse moves as its budget runs out") {
    std::vector<double> best_values;
    ga::maximize(ga::simulated_annealing(ga::bits{400}), bit_function{ones},
                 {.seed = 1, .generations = 400},
                 [&](const auto& run) { best_values.push_back(run.statistics().best); });
    CHECK(best_values.size() == 401);
    CHECK(best_values[40] < 385);
    CHECK(best_values[400] > 397);
}

TEST_CASE("the defaults start from given genomes, and repeat evaluations only for declared noise") {
    const ga::bit_string optimum{std::string(50, '1')};
    const bit_function is_optimum = [&](ga::bit_view genome) { return genome == optimum; };
    CHECK(ga::maximize(ga::default_recipe(ga::bits{50}).start_from({optimum}), is_optimum,
                       {.evaluations = 9})
              .fitness == 1);
    CHECK(ga::maximize(ga::bits{2}, ga::noisy{is_optimum}, {.evaluations = 500}).evaluations ==
          500);
}

namespace {
struct route : std::vector<int> {
    double speed = 0;
    bool operator==(const route&) const = default;
};
}  // namespace

TEST_CASE("the default distinguishes range genomes that differ only in another member") {
    int mutation_count = 0;
    const ga::custom space{[](ga::rng&) { return route{}; }, [](route&, route&, ga::rng&) {},
                           [&](route& genome, ga::rng& random) {
                               if (random.chance(0.2)) {
                                   genome.speed += 1;
                                   ++mutation_count;
                               }
                           }};
    const auto result = ga::maximize(space, [](const route& genome) { return genome.speed; },
                                     {.seed = 1, .generations = 20});
    CHECK(result.fitness > 10);
    CHECK(result.evaluations <= 64U + static_cast<unsigned>(mutation_count));
}

TEST_CASE("a warm start evaluates every genome it is given, and respects declared noise") {
    std::vector<ga::bit_string> start_genomes(100, ga::bit_string{200});
    for (std::size_t i = 0; i < 99; ++i) {
        start_genomes[i].set(i, true);
    }
    start_genomes.back() = ga::bit_string{std::string(200, '1')};
    const auto warm_recipe = ga::default_recipe(ga::bits{200}).start_from(start_genomes);
    CHECK(ga::maximize(warm_recipe, ones, {.seed = 1, .evaluations = 100}).fitness == 200);
    CHECK(ga::maximize(warm_recipe, ones, {.seed = 1, .evaluations = 2000}).evaluations == 2000);
    CHECK(ga::maximize(warm_recipe, ga::noisy{ones}, {.seed = 1, .evaluations = 100}).method ==
          "simple GA");
}

TEST_CASE("the default for a user's type refines a warm start before it draws random genomes") {
    const ga::custom space{[](ga::rng&) { return route{{}, -1000}; },
                           [](route&, route&, ga::rng&) {},
                           [](route& genome, ga::rng&) { genome.speed += 1; }};
    const auto get_speed = [](const route& genome) {
        REQUIRE(genome.speed >= 0);
        return genome.speed;
    };
    CHECK(ga::maximize(ga::default_recipe(space).start_from({route{}}), get_speed,
                       {.seed = 1, .generations = 5})
              .fitness > 4);
}
