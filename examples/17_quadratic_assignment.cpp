// Quadratic assignment: places facilities on a grid so that those with a large flow between them
// are close. A swap changes 2 rows and columns of the cost, so its update is O(n), not O(n^2).
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

namespace ga = antiphase;

namespace {

using index_span = std::span<const std::uint32_t>;

constexpr std::uint32_t grid_side = 8;
constexpr std::size_t facility_count = std::size_t{grid_side} * grid_side;

int get_distance(std::uint32_t a, std::uint32_t b) {
    const auto get_gap = [](std::uint32_t x, std::uint32_t y) {
        return std::abs(static_cast<int>(x - y));
    };
    return get_gap(a / grid_side, b / grid_side) + get_gap(a % grid_side, b % grid_side);
}

/// Returns a symmetric matrix in which a fifth of the pairs have a flow.
std::vector<int> make_flows() {
    ga::rng random{1};
    std::vector<int> flows(facility_count * facility_count);
    for (std::size_t i = 0; i < facility_count; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            flows[i * facility_count + j] = flows[j * facility_count + i] =
                random.chance(0.2) ? 1 + random.below(9) : 0;
        }
    }
    return flows;
}

}  // namespace

int main() {
    const std::vector<int> flows = make_flows();
    const auto get_pair_cost = [&](index_span location, std::size_t i, std::size_t j) {
        return flows[i * facility_count + j] * get_distance(location[i], location[j]);
    };
    const auto evaluate = [&](index_span location) {
        int cost = 0;
        for (std::size_t i = 0; i < facility_count; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                cost += get_pair_cost(location, i, j);
            }
        }
        return cost;
    };
    // It is correct for any number of changes, so any operator can be used.
    const auto update = [&](index_span parent, double parent_cost, index_span child,
                            index_span changed) {
        int delta = 0;
        for (const std::uint32_t i : changed) {
            for (std::size_t j = 0; j < facility_count; ++j) {
                delta += get_pair_cost(child, i, j) - get_pair_cost(parent, i, j);
            }
            for (const std::uint32_t j : changed) {  // a pair of changed indices was counted twice
                delta -= j < i ? get_pair_cost(child, i, j) - get_pair_cost(parent, i, j) : 0;
            }
        }
        return parent_cost + delta;
    };

    const auto recipe =
        ga::simulated_annealing(ga::permutations{facility_count}).mutation(ga::swap_mutation{1.0});
    const auto result = ga::minimize(recipe, ga::incremental_fitness{evaluate, update},
                                     {.seed = 1, .evaluations = 500'000});
    fmt::print("cost {} after {} moves, of which {} were checked by a full evaluation\n",
               result.fitness, result.evaluations, result.verification_evaluations);
}
