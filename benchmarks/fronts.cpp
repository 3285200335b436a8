// Prints the tables of docs/multi-objective.md: the median IGD and the CPU time of each algorithm.
// The arguments are a substring of the problem names, one of the algorithm names, the number of
// seeds and the first seed.
#include <antiphase/analysis/indicators.hpp>
#include <antiphase/antiphase.hpp>
#include <antiphase/problems/multi_objective.hpp>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

using point = std::vector<double>;
using objective_function = std::function<point(std::span<const double>)>;

struct benchmark {
    std::string name;
    ga::reals space;
    objective_function function;
    ga::point_list true_front;
    std::size_t nsga3_population = 100;
};

benchmark make_benchmark(const std::string& name, auto problem, ga::point_list true_front,
                         std::size_t nsga3_population = 100) {
    const auto function = [problem](std::span<const double> x) {
        const auto values = problem(x);
        return point(values.begin(), values.end());
    };
    return {name, problem.domain(), function, std::move(true_front), nsga3_population};
}

/// Moves the optimum of each distance variable to a value of its own inside the range.
benchmark shift_optimum(benchmark base, double optimum) {
    base.name += " shifted";
    base.function = [function = base.function, first = base.true_front[0].size() - 1,
                     optimum](std::span<const double> x) {
        point moved(x.begin(), x.end());
        for (std::size_t i = first; i < x.size(); ++i) {
            const double offset = x[i] - (0.2 + 0.6 * std::fmod(0.618 * static_cast<double>(i), 1));
            moved[i] = optimum + std::abs(offset);
        }
        return function(moved);
    };
    return base;
}

/// Reflects the front, so that its corners become its edges.
benchmark invert_front(benchmark base) {
    const auto reflect = [](point values) {
        const double sum = std::ranges::fold_left(values, 0.0, std::plus{});
        std::ranges::transform(values, values.begin(), [&](double value) { return sum - value; });
        return values;
    };
    base.name += " inverted";
    base.function = [=, function = base.function](auto x) { return reflect(function(x)); };
    std::ranges::transform(base.true_front, base.true_front.begin(), reflect);
    return base;
}

/// Returns a lattice, scaled so that the p-norm of each point is `radius`.
ga::point_list make_front(std::size_t objective_count, int partition_count, int p, double radius) {
    ga::point_list points = ga::make_simplex_lattice(objective_count, partition_count);
    for (point& values : points) {
        double sum = 0;
        for (const double value : values) {
            sum += std::pow(value, p);
        }
        for (double& value : values) {
            value *= radius / std::pow(sum, 1.0 / p);
        }
    }
    return points;
}

/// Returns the non-dominated images of a grid of the first one or two variables.
ga::point_list sample_front(const auto& problem, int row_count, int column_count, double optimum) {
    ga::point_list points;
    for (int row = 0; row < row_count; ++row) {
        for (int column = 0; column < column_count; ++column) {
            point x(problem.domain().size(), optimum);
            x[0] = row / (row_count - 1.0);
            x[1] = column_count > 1 ? column / (column_count - 1.0) : optimum;
            const auto values = problem(x);
            points.emplace_back(values.begin(), values.end());
        }
    }
    const ga::point_list all = points;
    std::erase_if(points, [&](const point& values) {
        return std::ranges::any_of(all, [&](auto& other) { return ga::dominates(other, values); });
    });
    return points;
}

template <std::size_t Objectives>
void add_dtlz(std::vector<benchmark>& list, int partition_count, std::size_t population) {
    const std::string suffix = ":" + std::to_string(Objectives);
    for (const benchmark& base :
         {make_benchmark("dtlz1" + suffix, ga::problems::dtlz1<Objectives>{},
                         make_front(Objectives, partition_count, 1, 0.5), population),
          make_benchmark("dtlz2" + suffix, ga::problems::dtlz2<Objectives>{},
                         make_front(Objectives, partition_count, 2, 1), population)}) {
        list.insert(list.end(), {base, shift_optimum(base, 0.5)});
    }
}

std::vector<benchmark> list_benchmarks() {
    using namespace ga::problems;
    std::vector<benchmark> list;
    add_dtlz<3>(list, 44, 91);
    add_dtlz<5>(list, 10, 210);
    add_dtlz<8>(list, 5, 120);
    add_dtlz<15>(list, 3, 135);
    list.insert(list.end(),
                {invert_front(list[0]), invert_front(list[4]),
                 make_benchmark("dtlz3:3", dtlz3<>{}, make_front(3, 44, 2, 1)),
                 make_benchmark("dtlz4:3", dtlz4<>{}, make_front(3, 44, 2, 1)),
                 make_benchmark("dtlz5:3", dtlz5<>{}, sample_front(dtlz5<>{}, 1000, 1, 0.5)),
                 make_benchmark("dtlz7:3", dtlz7<>{}, sample_front(dtlz7<>{}, 70, 70, 0)),
                 shift_optimum(make_benchmark("zdt1", zdt1{}, sample_front(zdt1{}, 1000, 1, 0)), 0),
                 shift_optimum(make_benchmark("zdt3", zdt3{}, sample_front(zdt3{}, 3000, 1, 0)), 0),
                 make_benchmark("zdt4", zdt4{}, sample_front(zdt4{}, 1000, 1, 0))});
    return list;
}

}  // namespace

int main(int argument_count, char** arguments) {
    constexpr int evaluations = 50'000;
    const auto get_argument = [&](int index, const char* fallback) -> std::string {
        return index < argument_count ? arguments[index] : fallback;
    };
    const std::size_t seed_count = std::max(1UL, std::stoul(get_argument(3, "5")));
    const std::uint64_t first_seed = std::stoul(get_argument(4, "101"));
    for (const benchmark& problem : list_benchmarks()) {
        if (!problem.name.contains(get_argument(1, ""))) {
            continue;
        }
        const auto measure = [&](const std::string& name, const auto& recipe) {
            if (!name.contains(get_argument(2, ""))) {
                return;
            }
            std::vector<double> distances(seed_count);
            std::clock_t ticks = 0;
            for (std::size_t i = 0; i < seed_count; ++i) {
                ticks -= std::clock();
                const auto result = ga::minimize(
                    recipe, problem.function, {.seed = first_seed + i, .evaluations = evaluations});
                ticks += std::clock();
                distances[i] = ga::igd(ga::points_of(result), problem.true_front);
            }
            std::ranges::sort(distances);
            fmt::print(" | {} {:.4f} {:4.1f} us", name, distances[seed_count / 2],
                       1e6 * static_cast<double>(ticks) / CLOCKS_PER_SEC / evaluations /
                           static_cast<double>(seed_count));
        };
        fmt::print("{:17}", problem.name);
        measure("nsga2", ga::nsga2(problem.space));
        measure("nsga3", ga::nsga3(problem.space).population(problem.nsga3_population));
        measure("nsga3:100", ga::nsga3(problem.space));
        measure("default", problem.space);
        fmt::print("\n");
    }
}
