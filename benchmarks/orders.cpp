// orders [EVALUATIONS [SEEDS [NAME]]]: the median result of the default on orders and subsets,
// beside annealing with each neighbourhood. Each seed has its own random instance. The job shops
// are read from ANTIPHASE_DATA. NAME selects the rows that contain it.
#include "../examples/job_shop.hpp"

#include <antiphase/antiphase.hpp>
#include <antiphase/runtime/any_operator.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

using genome_view = std::span<const std::uint32_t>;
using cost_function = std::function<double(genome_view)>;
using cost_factory = std::function<cost_function(std::size_t size, ga::rng& random)>;
using matrix = std::vector<std::vector<int>>;

matrix draw_matrix(std::size_t row_count, std::size_t column_count, ga::rng& random) {
    matrix values(row_count, std::vector<int>(column_count));
    for (std::vector<int>& row : values) {
        std::ranges::generate(row, [&] { return 1 + random.below(99); });
    }
    return values;
}

matrix draw_distances(std::size_t size, ga::rng& random) {
    const matrix points = draw_matrix(size, 2, random);
    matrix distances(size);
    for (std::size_t i = 0; i < size; ++i) {
        for (const std::vector<int>& point : points) {
            distances[i].push_back(static_cast<int>(
                10 * std::hypot(points[i][0] - point[0], points[i][1] - point[1])));
        }
    }
    return distances;
}

cost_function make_tour_length(matrix costs) {
    return [distances = std::move(costs)](genome_view tour) {
        int length = 0;
        for (std::size_t i = 0, previous = tour.size() - 1; i < tour.size(); previous = i++) {
            length += distances[tour[previous]][tour[i]];
        }
        return length;
    };
}

cost_function make_tsp(std::size_t size, ga::rng& random) {
    return make_tour_length(draw_distances(size, random));
}

cost_function make_asymmetric_tsp(std::size_t size, ga::rng& random) {
    return make_tour_length(draw_matrix(size, size, random));
}

/// A vehicle returns to the depot, which is the last point, when the next demand does not fit.
cost_function make_vehicle_routing(std::size_t size, ga::rng& random) {
    constexpr int capacity = 500;
    return [distances = draw_distances(size + 1, random),
            demands = draw_matrix(1, size, random)[0]](genome_view tour) {
        int length = 0;
        int load = 0;
        std::size_t previous = tour.size();
        for (const std::uint32_t customer : tour) {
            if (load + demands[customer] > capacity) {
                length += distances[std::exchange(previous, tour.size())].back();
                load = 0;
            }
            load += demands[customer];
            length += distances[std::exchange(previous, customer)][customer];
        }
        return length + distances[previous].back();
    };
}

cost_function make_flow_shop(std::size_t size, ga::rng& random) {
    constexpr std::size_t machine_count = 15;
    return [durations = draw_matrix(size, machine_count, random)](genome_view jobs) {
        std::array<int, machine_count> ends{};
        for (const std::uint32_t job : jobs) {
            int time = 0;
            for (std::size_t machine = 0; machine < machine_count; ++machine) {
                ends[machine] = time = std::max(time, ends[machine]) + durations[job][machine];
            }
        }
        return ends.back();
    };
}

/// The columns are duration, weight and due date, the last as a fraction of about 60% of the
/// makespan.
cost_function make_weighted_tardiness(std::size_t size, ga::rng& random) {
    return [table = draw_matrix(size, 3, random)](genome_view jobs) {
        int time = 0;
        int cost = 0;
        for (const std::uint32_t job : jobs) {
            time += table[job][0];
            cost += table[job][1] *
                    std::max(0, time - table[job][2] * static_cast<int>(jobs.size()) * 3 / 10);
        }
        return cost;
    };
}

cost_function make_quadratic_assignment(std::size_t size, ga::rng& random) {
    return [distances = draw_distances(size, random),
            flows = draw_matrix(size, size, random)](genome_view locations) {
        constexpr int min_flow = 70;  // so that 30% of the pairs have a flow
        int cost = 0;
        for (std::size_t i = 0; i < locations.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                cost += std::max(0, flows[i][j] - min_flow) * distances[locations[i]][locations[j]];
            }
        }
        return cost;
    };
}

cost_function make_p_median(std::size_t size, ga::rng& random) {
    return [distances = draw_distances(size, random)](genome_view sites) {
        std::vector<int> nearest = distances[sites[0]];
        for (const std::uint32_t site : sites) {
            std::ranges::transform(nearest, distances[site], nearest.begin(), std::ranges::min);
        }
        return std::accumulate(nearest.begin(), nearest.end(), 0);
    };
}

cost_function make_quadratic_selection(std::size_t size, ga::rng& random) {
    return [costs = draw_matrix(size, size, random)](genome_view items) {
        int cost = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            for (const std::uint32_t other : items.first(i)) {
                cost += costs[items[i]][other];
            }
        }
        return cost;
    };
}

struct table_printer {
    std::uint64_t evaluations;
    std::size_t seed_count;
    std::string filter;

    template <ga::genotype_space Space>
    void print_row(const std::string& name, const Space& space, std::size_t size,
                   const cost_factory& make_cost) const {
        if (!name.contains(filter)) {
            return;
        }
        const auto print_median = [&](const auto& recipe) {
            std::vector<double> results;
            for (std::size_t seed = 1; seed <= seed_count; ++seed) {
                ga::rng random{seed};
                results.push_back(ga::minimize(recipe, make_cost(size, random),
                                               {.seed = seed, .evaluations = evaluations})
                                      .fitness);
            }
            std::ranges::sort(results);
            fmt::print(" {:10}", results[seed_count / 2]);
        };
        fmt::print("{:30}", name);
        print_median(ga::default_recipe(space));
        if constexpr (std::same_as<Space, ga::permutations>) {
            for (const auto& mutation : std::initializer_list<ga::any_mutation<Space>>{
                     ga::inversion{1}, ga::insertion{1}, ga::swap_mutation{1}}) {
                print_median(ga::simulated_annealing(space).mutation(mutation));
            }
        } else if constexpr (ga::subset_space<Space>) {
            print_median(ga::simulated_annealing(space));
        }
        fmt::print("\n");
        std::fflush(stdout);
    }

    void print_order_row(const std::string& name, std::size_t size,
                         const cost_factory& make_cost) const {
        print_row(fmt::format("{}, {}", name, size), ga::permutations{size}, size, make_cost);
    }

    /// In a permutation, the items of a job are consecutive numbers.
    void print_job_shop_rows(const std::string& directory, const std::string& name) const {
        std::ifstream file{directory + "/jobshop/" + name};
        const job_shop shop = read_job_shop(file);
        const auto make_cost = [&](std::size_t items_per_job, ga::rng& /*random*/) {
            return [&, divisor = static_cast<std::uint32_t>(items_per_job)](genome_view items) {
                std::vector<std::uint32_t> jobs(items.size());
                std::ranges::transform(items, jobs.begin(),
                                       [&](std::uint32_t item) { return item / divisor; });
                return static_cast<double>(shop.compute_makespan(jobs));
            };
        };
        print_row(name + ", permutation", ga::permutations{shop.jobs.size() * shop.machine_count},
                  shop.machine_count, make_cost);
        print_row(name + ", multiset",
                  ga::multiset_permutations{std::vector(shop.jobs.size(), shop.machine_count)}, 1,
                  make_cost);
    }
};

}  // namespace

int main(int argc, char** argv) {
    const table_printer table{argc > 1 ? std::stoull(argv[1]) : 200'000,
                              ga::count{argc > 2 ? std::stoi(argv[2]) : 5}.checked("SEEDS", 1),
                              argc > 3 ? argv[3] : ""};
    fmt::print("{:30} {:>10} {:>10} {:>10} {:>10}\n", "orders", "default", "inversion", "insertion",
               "swap");
    if (const char* const directory = std::getenv("ANTIPHASE_DATA")) {
        for (const char* const name : {"ft10", "la21", "ta01"}) {
            table.print_job_shop_rows(directory, name);
        }
    } else {
        fmt::print(
            stderr,
            "Set ANTIPHASE_DATA to a directory with jobshop/ft10, la21 and ta01 for those rows.\n");
    }
    table.print_order_row("TSP", 100, make_tsp);
    table.print_order_row("TSP", 300, make_tsp);
    table.print_order_row("asymmetric TSP", 70, make_asymmetric_tsp);
    table.print_order_row("vehicle routing", 80, make_vehicle_routing);
    table.print_order_row("flow shop", 40, make_flow_shop);
    table.print_order_row("weighted tardiness", 100, make_weighted_tardiness);
    table.print_order_row("quadratic assignment", 30, make_quadratic_assignment);
    fmt::print("{:30} {:>10} {:>10}\n", "subsets", "default", "annealing");
    table.print_row("p-median, 12 of 150", ga::subsets{150, 12}, 150, make_p_median);
    table.print_row("quadratic selection, 25 of 400", ga::subsets{400, 25}, 400,
                    make_quadratic_selection);
}
