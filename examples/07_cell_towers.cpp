// Places an unknown number of cell towers: the genome is a variable-length list.
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace ga = antiphase;

namespace {

struct point {
    double x;
    double y;
};

point draw_uniform_point(ga::rng& random) {
    return {random.between(0, 100), random.between(0, 100)};
}

point draw_normal_point(point centre, double sigma, ga::rng& random) {
    return {centre.x + sigma * random.normal(), centre.y + sigma * random.normal()};
}

bool is_in_range(point tower, point home) {
    const double dx = tower.x - home.x;
    const double dy = tower.y - home.y;
    return dx * dx + dy * dy <= 10 * 10;
}

}  // namespace

int main() {
    ga::rng map_random{2};
    std::vector<point> homes;
    for (const point village : {point{15, 20}, {50, 15}, {85, 30}, {45, 55}, {20, 80}, {75, 80}}) {
        for (int i = 0; i < 25; ++i) {
            homes.push_back(draw_normal_point(village, 4, map_random));
        }
    }

    const auto count_covered = [&](std::span<const point> towers) {
        return std::ranges::count_if(homes, [&](point home) {
            return std::ranges::any_of(towers,
                                       [&](point tower) { return is_in_range(tower, home); });
        });
    };
    // The cost of a tower equals the revenue from five homes.
    const auto compute_profit = [&](std::span<const point> towers) {
        return count_covered(towers) - 5 * std::ssize(towers);
    };
    const auto move_one_tower = [](std::vector<point>& towers, ga::rng& random) {
        point& tower = towers[random.below(towers.size())];
        tower = draw_normal_point(tower, 2, random);
    };

    const auto recipe =
        ga::simple_ga(ga::variable_length{draw_uniform_point, 1, 3}.at_most(20))
            .elites(1)
            .crossover(ga::cut_and_splice{}, 0.3)
            .mutation(ga::in_turn{move_one_tower, ga::gene_insertion{0.2}, ga::gene_deletion{0.2}});
    const auto result = ga::maximize(recipe, compute_profit, {.seed = 1, .generations = 200});

    fmt::print("{} towers cover {} of {} homes\n", result.best.size(), count_covered(result.best),
               homes.size());
    for (const point tower : result.best) {
        fmt::print("  at {:.0f}, {:.0f}\n", tower.x, tower.y);
    }
}
