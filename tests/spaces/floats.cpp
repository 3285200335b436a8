#include "support/variation.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace {

using float_box = ga::box<float>;

/// Returns all genes of the children of a crossover or of the mutants of a mutation.
template <std::floating_point Gene, std::copy_constructible Operator>
std::vector<Gene> collect_genes(const Operator& op, std::size_t length) {
    std::vector<ga::interval> bounds;
    std::vector<Gene> first;
    std::vector<Gene> second;
    for (std::size_t i = 0; i < length; ++i) {
        const auto offset = static_cast<Gene>(i % 3);
        bounds.emplace_back(offset - 1, offset + 1);
        first.push_back(offset - Gene{0.75});
        second.push_back(offset + Gene{0.5});
    }
    const ga::box<Gene> space{bounds};
    std::vector<Gene> genes;
    const auto append_genes = [&](auto... children) {
        (genes.insert(genes.end(), children.begin(), children.end()), ...);
    };
    if constexpr (ga::crossover_policy<Operator, ga::box<Gene>>) {
        for_each_offspring_pair(space, op, 0.8, first, second, 11, append_genes);
    } else {
        for_each_mutant(space, op, first, 37, append_genes);
    }
    return genes;
}

/// The operators on doubles are tested against their distributions.
void check_same_as_on_doubles(const auto& op) {
    for (const std::size_t length : {1U, 3U, 4U, 15U, 16U, 37U, 1100U}) {
        INFO(length);
        CHECK(std::ranges::equal(
            collect_genes<float>(op, length), collect_genes<double>(op, length),
            [](float single, double full) { return std::abs(single - full) < 1e-6; }));
    }
}

}  // namespace

TEST_CASE("an operator gives on floats what it gives on doubles, but for rounding") {
    check_same_as_on_doubles(ga::arithmetic{});
    check_same_as_on_doubles(ga::blend{});
    check_same_as_on_doubles(ga::sbx{1});
    check_same_as_on_doubles(ga::two_point{});
    check_same_as_on_doubles(ga::uniform{});
    check_same_as_on_doubles(ga::gaussian{0.3, 0.5});
    check_same_as_on_doubles(ga::polynomial{});
    check_same_as_on_doubles(ga::reset{});
    check_same_as_on_doubles(ga::one_gene{});
}

TEST_CASE("a box of floats rounds its bounds, and checks its genomes") {
    const float_box space{20, -0.1, 0.1};
    CHECK(space.highs()[0] == 0.1F);
    CHECK_REFUSED("are [0, 1e+31], but must satisfy -1e+30 <= low <= high <= 1e+30",
                  float_box{1, 0, 1e31});
    CHECK_REFUSED("is 0.1, but must be exactly representable with a 24-bit significand",
                  space.own(std::vector{0.1}));
    CHECK(!ga::detail::are_spaces_equal(space, float_box{20, -0.1, 0.2}));
    for (std::size_t i = 0; i < space.size(); ++i) {
        std::vector<float> genome(space.size());
        genome[i] = i % 2 == 0 ? 1 : -1;
        space.conform(genome);
        CHECK(std::abs(genome[i]) == 0.1F);
        genome[i] = std::numeric_limits<float>::quiet_NaN();
        CHECK_REFUSED("to NaN", space.conform(genome));
    }
}

TEST_CASE("the numeric methods descend a curved valley on floats") {
    // Without finite differences that resolve a float, this takes thousands of evaluations.
    const float_box space{6, -2, 2};
    // It is driven directly, since an engine for another space takes seconds to compile.
    ga::detail::numeric_optimizer<float_box, ga::detail::numeric_portfolio> optimizer{space, {}};
    ga::step_context context{ga::rng{1}, 0, 0, ga::goal::minimize, {.evaluations = 100'000}};
    double best = infinity;
    for (; best > 1e-8 && context.evaluations < 1000; ++context.generation) {
        context.random = ga::rng{context.generation};
        optimizer.generate_candidates(context);
        const auto batch = optimizer.get_candidates();
        for (std::size_t k = 0; k < batch.size; ++k, ++context.evaluations) {
            const std::span<const float> x = batch.get_genomes()[k];
            double cost = 0;
            for (std::size_t i = 0; i + 1 < x.size(); ++i) {
                cost += 100 * std::pow(x[i + 1] - double{x[i]} * x[i], 2) + std::pow(1.0 - x[i], 2);
            }
            batch.get_grades()[k] = ga::grade_of(cost, ga::goal::minimize);
            best = std::min(best, cost);
        }
        optimizer.update_state(context);
    }
    CHECK(best <= 1e-8);
}
