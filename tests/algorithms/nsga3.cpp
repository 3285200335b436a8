#include "support/fronts.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/problems/multi_objective.hpp>

TEST_CASE("reference directions are distinct points of the simplex, in the published numbers") {
    const auto [objective_count, max_size, expected] =
        GENERATE(table<std::size_t, std::size_t, std::size_t>({{2, 7, 7},
                                                               {3, 92, 91},
                                                               {5, 212, 210},
                                                               {8, 156, 156},
                                                               {10, 276, 275},
                                                               {15, 136, 135},
                                                               {15, 100, 100},
                                                               {6, 4, 4},
                                                               {3, 1, 1}}));
    const ga::point_list directions = ga::make_reference_directions(objective_count, max_size);
    CHECK(directions.size() == expected);
    CHECK(std::set(directions.begin(), directions.end()).size() == expected);
    CHECK(std::ranges::all_of(directions, [](const std::vector<double>& direction) {
        return ga::detail::compute_sum(direction) == Approx(1) && std::ranges::min(direction) >= 0;
    }));
}

TEST_CASE("invalid reference directions are rejected") {
    const ga::reals space{5, 0, 1};
    CHECK(ga::make_simplex_lattice(2, 2) == ga::point_list{{1, 0}, {0.5, 0.5}, {0, 1}});
    CHECK_REFUSED("partition_count is 100", ga::make_simplex_lattice(15, 100));
    CHECK_REFUSED("objective_count is 1", ga::make_reference_directions(1, 10));
    CHECK_REFUSED("directions is 0", ga::nsga3(space, {}));
    CHECK_REFUSED("direction is 3", ga::nsga3(space, {{1, 0}, {1, 0, 0}}));
    CHECK_REFUSED("direction is -1", ga::nsga3(space, {{1, -1}}));
    CHECK_REFUSED("largest coordinate", ga::nsga3(space, {{0, 0}}));
    CHECK_REFUSED("has 2 coordinates, but there are 3 objectives",
                  ga::minimize(ga::nsga3(space, {{1, 0}, {0, 1}}),
                               erase_problem(ga::problems::dtlz2<3>{5}), {.generations = 1}));
}

TEST_CASE("a point is associated with the nearest reference line") {
    const ga::point_list directions = project_on_sphere(ga::make_reference_directions(5, 37));
    ga::detail::point_table table{5};
    for (const std::vector<double>& direction : directions) {
        table.append(direction);
    }
    ga::detail::direction_niches niches;
    niches.assign(table);
    // On the unit sphere, the nearest line is that of the nearest point.
    for (const std::vector<double>& point : draw_sphere_points(5, 50)) {
        const auto nearest = std::ranges::min_element(directions, {}, [&](const auto& direction) {
            return ga::detail::compute_squared_distance(point, direction);
        });
        const ga::detail::niche_position position = niches.associate(std::span{point});
        CHECK(position.niche == nearest - directions.begin());
        CHECK(position.length * position.length + position.squared_distance == Approx(1));
    }
}

TEST_CASE("NSGA-III has a point on each reference direction, in any units") {
    const objective_function problem = erase_problem(ga::problems::dtlz2<5>{8});
    const std::vector units{1e-6, 1.0, -1e3, 1e9, 7.0};
    const objective_function scaled = [&](std::span<const double> x) {
        objective_values values = problem(x);
        std::ranges::transform(values.value, units, values.value.begin(), std::multiplies{});
        return values;
    };
    using enum ga::goal;
    const auto result = ga::optimize(ga::nsga3(ga::reals{8, 0, 1}).population(35),
                                     {minimize, minimize, maximize, minimize, minimize}, scaled,
                                     {.seed = 1, .generations = 250});
    ga::point_list points = ga::points_of(result);
    for (std::vector<double>& point : points) {
        std::ranges::transform(point, units, point.begin(), std::divides{});
    }
    CHECK(points.size() == 35);
    CHECK(ga::igd(points, project_on_sphere(ga::make_simplex_lattice(5, 3))) < 0.05);
}

TEST_CASE("NSGA-III follows given directions under constraints, and resumes exactly") {
    const objective_function problem = [](std::span<const double> x) {
        objective_values values = erase_problem(ga::problems::dtlz2<3>{4})(x);
        return values.at_least(compute_norm(values.value), 1.1);
    };
    const ga::point_list directions{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {4, 2, 2},
                                    {3, 2, 2}, {4, 3, 2}, {4, 2, 3}};
    const auto recipe = ga::nsga3(ga::reals{4, 0, 1}, directions).population(28);
    ga::engine run{recipe, ga::goals{ga::goal::minimize}, 1};
    ga::run(run, problem, {.generations = 100});
    ga::archive output;
    serialize(output, run);
    ga::engine resumed{recipe, ga::goals{ga::goal::minimize}, 1};
    ga::archive input{output.written()};
    serialize(input, resumed);
    const auto result = ga::run(run, problem, {.generations = 200});
    CHECK(ga::points_of(ga::run(resumed, problem, {.generations = 200})) == ga::points_of(result));

    const ga::point_list points = ga::points_of(result);
    CHECK(
        std::ranges::all_of(points, [](const auto& point) { return compute_norm(point) >= 1.1; }));
    CHECK(ga::igd(project_on_sphere(points), project_on_sphere(directions)) < 0.02);
}
