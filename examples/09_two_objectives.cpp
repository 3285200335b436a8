// Designs a hollow steel cantilever that is both light and stiff. The objectives conflict, so
// the result is the Pareto front of non-dominated designs.
#include <antiphase/analysis/indicators.hpp>
#include <antiphase/antiphase.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace ga = antiphase;

int main() {
    // The width, height and wall thickness of the cross-section, in millimetres.
    const ga::reals sections{{20, 100}, {20, 200}, {2, 9}};

    const auto compute_objectives = [](std::span<const double> section) {
        constexpr double length = 2000, load = 1000, modulus = 210'000, density = 7.85e-6;
        const double width = section[0], height = section[1], wall = section[2];
        const double hole_width = width - 2 * wall, hole_height = height - 2 * wall;
        const double inertia =
            (width * std::pow(height, 3) - hole_width * std::pow(hole_height, 3)) / 12;
        const double mass = (width * height - hole_width * hole_height) * length * density;
        const double deflection = load * std::pow(length, 3) / (3 * modulus * inertia);
        const double stress = load * length * height / 2 / inertia;
        return ga::constrained{std::array{mass, deflection}}
            .at_most(stress / 160, 1)  // normalised, so that both violations have one scale
            .at_most(height / wall / 40, 1);
    };

    const auto result =
        ga::minimize(ga::nsga2(sections), compute_objectives, {.seed = 1, .generations = 200});

    fmt::print("mass kg  deflection mm   section mm\n");
    for (std::size_t i = 0; i < result.front.size(); i += 9) {
        const auto& [section, objectives] = result.front[i];
        fmt::print("{:7.1f} {:14.2f}   {:.0f} x {:.0f} x {:.1f}\n", objectives[0], objectives[1],
                   section[0], section[1], section[2]);
    }
    fmt::print("hypervolume below 80 kg and 30 mm: {:.0f}\n",
               ga::hypervolume(ga::points_of(result), {80, 30}));
}
