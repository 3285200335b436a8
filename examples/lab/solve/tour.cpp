#include "formats/tour_svg.hpp"
#include "formats/tsplib.hpp"
#include "solve/output_file.hpp"
#include "solve/run_limits.hpp"
#include "solve/solvers.hpp"

#include <antiphase/problems/tsp/tour_ga.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

namespace lab {
namespace {

using ga::problems::city;
using ga::problems::neighbour_lists;
using ga::problems::travelling_salesman;
using tour_result = ga::result<std::vector<city>>;

/// With fewer cities, `tour_ga` reaches the optimum long before the default time limit.
constexpr std::size_t small_instance_size = 200;

auto make_tour_crossovers(const travelling_salesman& problem) {
    auto catalogue = ga::crossovers<ga::permutations>();
    catalogue.add({"edge-assembly[:TRIES]", [problem](ga::spec& spec) {
                       return ga::problems::edge_assembly{neighbour_lists{problem},
                                                          spec.number_or(30)};
                   }});
    return catalogue;
}

auto make_tour_mutations(const travelling_salesman& problem, double rate) {
    auto catalogue = ga::mutations<ga::permutations>(rate);
    catalogue.add({"or-opt[:KICKS]", [problem, rate](ga::spec& spec) {
                       return ga::problems::or_opt{neighbour_lists{problem}, rate,
                                                   spec.number_or(0)};
                   }});
    return catalogue;
}

tour_result run_simple_ga(const travelling_salesman& problem, const solve_request& request) {
    const auto recipe =
        make_simple_ga(request, problem.domain(), tour_defaults, make_tour_crossovers(problem),
                       make_tour_mutations(problem, request.p_m.value_or(tour_mutation_rate)));
    return run_within_limits(recipe, problem, request);
}

tour_result run_tour_ga(const travelling_salesman& problem, const solve_request& request) {
    early_stopping stopping;
    if (problem.size() <= 3) {  // there is only one cycle
        std::vector<city> only_tour(problem.size());
        std::iota(only_tour.begin(), only_tour.end(), 0U);
        stopping.target = problem(only_tour);
    } else if (problem.size() < small_instance_size) {
        stopping.stagnation = 1000;
    }
    return run_within_limits(apply_population_size(ga::problems::tour_ga(problem), request),
                             problem, request, stopping);
}

/// Merges cities with equal coordinates, whose equivalent orderings would dominate the search.
/// Visiting them separately can gain only a rounding error, so small instances are not merged.
tour_result run_on_distinct_points(const tsplib_file& file, const solve_request& request) {
    std::map<ga::problems::point, std::size_t> point_indices;
    std::vector<ga::problems::point> distinct_points;
    std::vector<std::vector<city>> cities_by_point;
    for (city index = 0; index < file.coordinates.size(); ++index) {
        const auto [entry, is_new] =
            point_indices.try_emplace(file.coordinates[index], distinct_points.size());
        if (is_new) {
            distinct_points.push_back(entry->first);
            cities_by_point.emplace_back();
        }
        cities_by_point[entry->second].push_back(index);
    }
    tour_result result = run_tour_ga(travelling_salesman{distinct_points, file.metric}, request);
    for (const city point_index : std::exchange(result.best, {})) {
        result.best.insert(result.best.end(), cities_by_point[point_index].begin(),
                           cities_by_point[point_index].end());
    }
    result.fitness = file.problem(result.best);
    return result;
}

}  // namespace

solution_report solve_tour(text_reader& text, const solve_request& request) {
    std::optional<output_file> svg_file;
    if (request.svg) {
        svg_file.emplace(*request.svg, request.file);
    }
    const tsplib_file file = read_tsplib(text);
    tour_result result = request.selects_simple_ga() ? run_simple_ga(file.problem, request)
                         : file.coordinates.size() < small_instance_size
                             ? run_tour_ga(file.problem, request)
                             : run_on_distinct_points(file, request);
    std::vector<city>& tour = result.best;
    std::rotate(tour.begin(), std::min_element(tour.begin(), tour.end()), tour.end());
    if (svg_file) {
        svg_file->write(render_tour_svg(file, tour));
    }
    std::vector<std::int64_t> city_numbers(tour.size());
    std::transform(tour.begin(), tour.end(), city_numbers.begin(),
                   [&](city index) { return file.city_numbers[index]; });
    return {fmt::format("travelling salesman, {} cities, {}", tour.size(), file.distance_type),
            result.fitness, "tour length", city_numbers, result};
}

operator_names get_tour_operator_names() {
    const travelling_salesman placeholder{1, {}};
    return {make_tour_crossovers(placeholder).usage(), make_tour_mutations(placeholder, 0).usage()};
}

}  // namespace lab
