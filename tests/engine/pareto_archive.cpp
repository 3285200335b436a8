#include "support/fronts.hpp"

#include <antiphase/checkpoint.hpp>

namespace {

/// Each genome is the index of its point.
class numbered_archive {
public:
    ga::detail::pareto_archive<ga::reals> contents;

    numbered_archive(std::size_t objective_count, std::size_t capacity)
        : contents{ga::reals{1, 0, 1e9}, capacity} {
        contents.reset(objective_count);
    }

    void offer_range(const ga::point_list& points, std::size_t first, std::size_t end) {
        auto genomes = ga::reals{1, 0, 1e9}.make_store(1);
        for (std::size_t i = first; i < end; ++i) {
            genomes[0][0] = static_cast<double>(i);
            contents.offer(points[i], genomes, 0);
        }
    }

    /// Returns the points that the genomes of the archive stand for.
    ga::point_list list_points(const ga::point_list& points) const {
        ga::point_list members;
        members.reserve(contents.size());
        for (const ga::slot id : contents.get_index().list_sorted()) {
            members.push_back(points[static_cast<std::size_t>(contents.get_genomes()[id][0])]);
        }
        return members;
    }
};

/// Returns points that approach the unit sphere, with ties, duplicates and infinities.
ga::point_list draw_converging_points(std::size_t objective_count, std::size_t size) {
    ga::rng random{objective_count};
    ga::point_list points = draw_sphere_points(objective_count, size);
    for (std::size_t i = 0; i < size; ++i) {
        const double radius = 1 + 30 * random.unit() / static_cast<double>(i + 30);
        for (double& value : points[i]) {
            value = random.chance(0.002) ? infinity : std::round(value * radius * 300);
        }
    }
    return points;
}

ga::detail::point_table convert_to_table(const ga::point_list& points) {
    ga::detail::point_table table{points[0].size()};
    for (const std::vector<double>& point : points) {
        table.append(point);
    }
    return table;
}

ga::point_list select_subset(const ga::point_list& archive, std::size_t size) {
    ga::point_list subset;
    subset.reserve(size);
    const ga::detail::point_table table = convert_to_table(archive);
    for (const ga::slot i : ga::detail::select_front(table, table, size, false)) {
        subset.push_back(archive[i]);
    }
    return subset;
}

ga::front_result<int> make_front_result(const ga::point_list& points) {
    ga::front_result<int> result{};
    result.front.reserve(points.size());
    for (const std::vector<double>& point : points) {
        result.front.push_back({static_cast<int>(result.front.size()), point});
    }
    return result;
}

}  // namespace

TEST_CASE("the Pareto archive equals a pairwise filter") {
    const std::size_t objective_count = GENERATE(1U, 2U, 3U, 7U);
    const ga::point_list points = draw_converging_points(objective_count, 1500);
    numbered_archive archive{objective_count, 10'000};
    archive.offer_range(points, 0, points.size());
    CHECK(archive.list_points(points) == filter_non_dominated(points));
}

TEST_CASE("a full Pareto archive has no point that an offered one dominates, also when resumed") {
    const std::size_t objective_count = GENERATE(2U, 3U, 5U);
    const ga::point_list points = draw_converging_points(objective_count, 1500);
    const ga::point_list expected = filter_non_dominated(points);
    REQUIRE(expected.size() > 100);
    numbered_archive archive{objective_count, 60};
    archive.offer_range(points, 0, 1000);
    ga::archive output;
    archive.contents.serialize(output, objective_count);
    ga::archive input{output.written()};
    numbered_archive resumed{objective_count, 60};
    resumed.contents.serialize(input, objective_count);
    archive.offer_range(points, 1000, points.size());
    resumed.offer_range(points, 1000, points.size());

    const ga::point_list members = archive.list_points(points);
    CHECK((members.size() >= 30 && members.size() <= 60));
    CHECK(std::ranges::includes(expected, members));
    CHECK(resumed.list_points(points) == members);
}

TEST_CASE("an update of the Pareto index is sublinear, also for sorted points") {
    const std::size_t objective_count = GENERATE(2U, 3U);
    const auto count_mean_visits = [&](std::size_t size) {
        ga::point_list points = draw_sphere_points(objective_count, size);
        std::ranges::sort(points);
        ga::detail::pareto_index index;
        index.reset(objective_count);
        for (const std::vector<double>& point : points) {
            if (index.remove_dominated(point)) {
                index.insert(point);
            }
        }
        REQUIRE(index.size() == size);
        return static_cast<double>(index.get_visit_count()) / static_cast<double>(size);
    };
    CHECK(count_mean_visits(8000) < 4 * count_mean_visits(500));
}

TEST_CASE("a front is evenly spread, whatever the density and the units of its archive") {
    const std::size_t objective_count = GENERATE(2U, 3U);
    const ga::point_list uniform = draw_sphere_points(objective_count, 1000);
    ga::point_list archive = draw_sphere_points(objective_count, 6000);
    std::erase_if(archive, [i = 0](auto& point) mutable { return point[0] < 0.8 && ++i % 4 > 0; });
    std::ranges::sort(archive);
    const ga::point_list subset = select_subset(archive, 28);
    CHECK(std::set(subset.begin(), subset.end()).size() == 28);
    const ga::point_list lattice = ga::make_reference_directions(objective_count, 28);
    CHECK(ga::igd(subset, uniform) < ga::igd(project_on_sphere(lattice), uniform));

    const auto rescale = [](ga::point_list points) {
        for (std::vector<double>& point : points) {
            point[1] *= 0x1p40;
        }
        return points;
    };
    CHECK(select_subset(rescale(archive), 28) == rescale(subset));
    CHECK(select_subset(archive, 1).size() == 1);
}

TEST_CASE("select_compromise finds the knee, or follows weights, in any units") {
    auto result = make_front_result({{0, 9e6}, {1, 3e6}, {4, 2.5e6}, {7, 1e6}, {10, 0}});
    CHECK(ga::select_compromise(result).genome == 1);
    CHECK(ga::select_compromise(result, {1, 0}).genome == 0);
    CHECK(ga::select_compromise(result, {2, 3}).genome == 2);
    CHECK(ga::select_compromise(result, std::array{1, 5}).genome == 3);
    for (auto& point : result.front) {
        point.objectives[1] *= -1;
    }
    result.directions = {ga::goal::minimize, ga::goal::maximize};
    CHECK(ga::select_compromise(result, {1, 5}).genome == 3);

    const auto concave = make_front_result({{0, 1}, {0.5, 0.87}, {0.7, 0.7}, {1, 0}});
    CHECK(ga::select_compromise(concave).genome == 2);
    CHECK(ga::select_compromise(make_front_result({{0, infinity}})).genome == 0);
    CHECK_REFUSED("the number of weights is 3, but must be 2",
                  ga::select_compromise(result, {1, 1, 1}));
    CHECK_REFUSED("a weight is -1", ga::select_compromise(result, {1, -1}));
    CHECK_REFUSED("the largest weight is 0", ga::select_compromise(result, {0, 0}));
    CHECK_REFUSED("points of the front is 0", ga::select_compromise(make_front_result({})));
}
