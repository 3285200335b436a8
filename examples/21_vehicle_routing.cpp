// Capacitated vehicle routing. A genome is one tour through all customers, and dynamic programming
// splits it into the shortest routes that fit a vehicle, so every genome is feasible.
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace ga = antiphase;

namespace {

using tour_view = std::span<const std::uint32_t>;

constexpr std::size_t customer_count = 40;
constexpr std::size_t depot = customer_count;
constexpr int vehicle_capacity = 100;

struct instance {
    std::array<int, customer_count> demands;
    std::array<std::array<int, customer_count + 1>, customer_count + 1> distances;
};

/// Returns random customers in a square, with the depot at its centre.
instance make_instance() {
    ga::rng random{1};
    instance problem{};
    std::array<std::array<int, 2>, customer_count + 1> points{};
    for (std::size_t i = 0; i < customer_count; ++i) {
        points[i] = {random.below(1001) - 500, random.below(1001) - 500};
        problem.demands[i] = 5 + random.below(21);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t j = 0; j < points.size(); ++j) {
            problem.distances[i][j] = static_cast<int>(
                std::lround(std::hypot(points[i][0] - points[j][0], points[i][1] - points[j][1])));
        }
    }
    return problem;
}

/// For each prefix of a tour, the length of its best split and where its last route starts.
struct split {
    std::array<int, customer_count + 1> lengths;
    std::array<std::size_t, customer_count + 1> route_starts;
};

split split_tour(const instance& problem, tour_view tour) {
    split best{};
    std::ranges::fill(std::span{best.lengths}.subspan(1), std::numeric_limits<int>::max());
    for (std::size_t first = 0; first < tour.size(); ++first) {
        int load = 0;
        int length = best.lengths[first];
        for (std::size_t last = first; last < tour.size(); ++last) {
            load += problem.demands[tour[last]];
            if (load > vehicle_capacity) {
                break;
            }
            length += problem.distances[last == first ? depot : tour[last - 1]][tour[last]];
            if (const int total = length + problem.distances[tour[last]][depot];
                total < best.lengths[last + 1]) {
                best.lengths[last + 1] = total;
                best.route_starts[last + 1] = first;
            }
        }
    }
    return best;
}

}  // namespace

int main() {
    const instance problem = make_instance();
    const auto result =
        ga::minimize(ga::permutations{customer_count},
                     [&](tour_view tour) { return split_tour(problem, tour).lengths.back(); },
                     {.seed = 1, .evaluations = 20'000});

    fmt::print("total length {}\n", result.fitness);
    const split best = split_tour(problem, result.best);
    for (std::size_t end = customer_count; end > 0; end = best.route_starts[end]) {
        std::string stops;
        int load = 0;
        for (std::size_t i = best.route_starts[end]; i < end; ++i) {
            stops += fmt::format(" {}", result.best[i]);
            load += problem.demands[result.best[i]];
        }
        fmt::print("load {:3} of {}:{}\n", load, vehicle_capacity, stops);
    }
}
