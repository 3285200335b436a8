#include "support/sequences.hpp"
#include "support/variation.hpp"

#include <antiphase/runtime/catalogues.hpp>

namespace {

using cut_pair = std::pair<std::size_t, std::size_t>;

std::size_t find_index(std::uint32_t item, const item_sequence& order) {
    return static_cast<std::size_t>(std::find(order.begin(), order.end(), item) - order.begin());
}

bool is_in_segment(std::size_t index, cut_pair cuts) {
    return index >= cuts.first && index < cuts.second;
}

item_sequence build_reference_order_child(const item_sequence& parent, const item_sequence& mate,
                                          cut_pair cuts) {
    item_sequence child = parent;
    std::size_t next = cuts.second;
    for (std::size_t k = 0; k < parent.size(); ++k) {
        const std::uint32_t item = mate[(cuts.second + k) % parent.size()];
        if (!is_in_segment(find_index(item, parent), cuts)) {
            child[next++ % parent.size()] = item;
        }
    }
    return child;
}

item_sequence build_reference_mapped_child(const item_sequence& parent, const item_sequence& mate,
                                           cut_pair cuts) {
    item_sequence child = parent;
    for (std::size_t i = 0; i < parent.size(); ++i) {
        if (!is_in_segment(i, cuts)) {
            child[i] = mate[i];
            while (is_in_segment(find_index(child[i], parent), cuts)) {
                child[i] = mate[find_index(child[i], parent)];
            }
        }
    }
    return child;
}

item_sequence build_reference_position_child(const item_sequence& parent, const item_sequence& mate,
                                             const std::uint32_t* from_mate) {
    item_sequence child = parent;
    std::size_t next = 0;
    for (const std::uint32_t item : mate) {
        if (from_mate[find_index(item, parent)] == 1) {
            while (from_mate[next] == 0) {
                ++next;
            }
            child[next++] = item;
        }
    }
    return child;
}

item_sequence build_reference_cycle_child(const item_sequence& parent, const item_sequence& mate,
                                          int /*pair_state*/) {
    item_sequence child = parent;
    std::vector<bool> visited(parent.size());
    for (std::size_t start = 0, cycles = 0; start < parent.size(); ++start) {
        if (!visited[start] && parent[start] != mate[start]) {
            for (std::size_t i = start; !visited[i]; i = find_index(mate[i], parent)) {
                visited[i] = true;
                child[i] = cycles % 2 == 0 ? parent[i] : mate[i];
            }
            ++cycles;
        }
    }
    return child;
}

std::vector<cut_pair> enumerate_segments(std::size_t item_count) {
    std::vector<cut_pair> segments;
    for (std::size_t to = 1; to <= item_count; ++to) {
        for (std::size_t from = 0; from < to; ++from) {
            segments.emplace_back(from, to);
        }
    }
    return segments;
}

/// All 2^item_count masks of position-based crossover.
struct all_position_masks : std::vector<const std::uint32_t*> {
    explicit all_position_masks(std::size_t item_count) : flags(item_count << item_count) {
        for (std::size_t k = 0; k < flags.size(); ++k) {
            flags[k] = (k / item_count >> k % item_count) & 1;
            if (k % item_count == 0) {
                push_back(&flags[k]);
            }
        }
    }
    item_sequence flags;
};

/// Counts the children that differ from the reference, over all parents and `pair_states`.
std::size_t count_mismatches(auto crossover, auto build_reference, std::size_t item_count,
                             const auto& pair_states) {
    crossover.reserve(ga::permutations{item_count});
    const std::vector<item_sequence> permutations = enumerate_permutations(item_count);
    item_sequence child(item_count);
    std::size_t mismatch_count = 0;
    for (const item_sequence& parent : permutations) {
        for (const item_sequence& mate : permutations) {
            for (const auto& pair_state : pair_states) {
                crossover.build_child(parent, mate, child, pair_state);
                mismatch_count += child != build_reference(parent, mate, pair_state) ? 1U : 0U;
            }
        }
    }
    return mismatch_count;
}

/// The chi-square score of sampled child pairs against the reference, for equiprobable
/// `pair_states`.
double compute_pair_z(const ga::any_crossover<ga::permutations>& crossover, auto build_reference,
                      const auto& pair_states) {
    const item_sequence a{3, 0, 4, 1, 5, 2};
    const item_sequence b{0, 1, 2, 5, 4, 3};
    const auto concatenate = [](const auto& first, const auto& second) {
        item_sequence both(first.begin(), first.end());
        both.insert(both.end(), second.begin(), second.end());
        return both;
    };
    sequence_histogram expected{
        {concatenate(a, b), 0.25 * static_cast<double>(pair_states.size())}};
    for (const auto& pair_state : pair_states) {
        expected[concatenate(build_reference(a, b, pair_state),
                             build_reference(b, a, pair_state))] += 0.75;
    }
    sequence_histogram observed;
    for_each_offspring_pair(ga::permutations{6}, crossover, 0.75, a, b, 10'000,
                            [&](auto x, auto y) { ++observed[concatenate(x, y)]; });
    return compute_histogram_z(observed, expected);
}

/// Adds to `tours` the probability of each completion of `tour` under edge recombination.
void enumerate_tours(const item_sequence& parent, const item_sequence& mate, item_sequence tour,
                     double probability, sequence_histogram& tours) {
    const std::size_t n = parent.size();
    if (tour.size() == n) {
        tours[tour] += probability;
        return;
    }
    const auto count_parents_with_edge = [&](std::uint32_t a, std::uint32_t b) {
        const auto has_edge = [&](const item_sequence& tour_parent) {
            const std::size_t gap =
                (n + find_index(a, tour_parent) - find_index(b, tour_parent)) % n;
            return gap == 1 || gap == n - 1 ? 1 : 0;
        };
        return has_edge(parent) + has_edge(mate);
    };
    item_sequence unvisited = parent;
    std::erase_if(unvisited,
                  [&](std::uint32_t item) { return find_index(item, tour) < tour.size(); });
    std::map<std::ptrdiff_t, item_sequence> by_cost;
    for (const std::uint32_t item : unvisited) {
        const auto edges = std::count_if(
            unvisited.begin(), unvisited.end(),
            [&](std::uint32_t other) { return count_parents_with_edge(item, other) > 0; });
        const int parents = count_parents_with_edge(tour.back(), item);
        by_cost[parents == 2 ? -1 : parents == 1 ? edges : 99].push_back(item);
    }
    const item_sequence& best = by_cost.begin()->second;
    tour.push_back(0);
    for (const std::uint32_t item : best) {
        tour.back() = item;
        enumerate_tours(parent, mate, tour, probability / static_cast<double>(best.size()), tours);
    }
}

}  // namespace

TEST_CASE(
    "permutation crossovers match their references for all parents and cuts of up to 5 items") {
    const std::size_t item_count = GENERATE(1U, 2U, 3U, 4U, 5U);
    CHECK(count_mismatches(ga::order_crossover{}, build_reference_order_child, item_count,
                           enumerate_segments(item_count)) == 0);
    CHECK(count_mismatches(ga::partially_mapped_crossover{}, build_reference_mapped_child,
                           item_count, enumerate_segments(item_count)) == 0);
    CHECK(count_mismatches(ga::position_crossover{}, build_reference_position_child, item_count,
                           all_position_masks{item_count}) == 0);
    CHECK(count_mismatches(ga::cycle_crossover{}, build_reference_cycle_child, item_count,
                           std::array{0}) == 0);
}

TEST_CASE("permutation crossovers draw cuts uniformly, and both children share them") {
    CHECK(compute_pair_z(ga::order_crossover{}, build_reference_order_child,
                         enumerate_segments(6)) < critical_z);
    CHECK(compute_pair_z(ga::partially_mapped_crossover{}, build_reference_mapped_child,
                         enumerate_segments(6)) < critical_z);
    CHECK(compute_pair_z(ga::position_crossover{}, build_reference_position_child,
                         all_position_masks{6}) < critical_z);
    CHECK(compute_pair_z(ga::cycle_crossover{}, build_reference_cycle_child, std::array{0}) <
          critical_z);
}

TEST_CASE("edge recombination matches its reference for all parents of up to 5 items") {
    const std::size_t item_count = GENERATE(1U, 2U, 3U, 4U, 5U);
    ga::edge_recombination crossover;
    crossover.reserve(ga::permutations{item_count});
    ga::rng random{item_count};
    item_sequence child(item_count);
    std::size_t mismatch_count = 0;
    const std::vector<item_sequence> permutations = enumerate_permutations(item_count);
    for (const item_sequence& parent : permutations) {
        for (const item_sequence& mate : permutations) {
            sequence_histogram possible;
            enumerate_tours(parent, mate, {parent[0]}, 1, possible);
            crossover.build_child(parent, mate, child, random);
            mismatch_count += 1 - possible.count(child);
        }
    }
    CHECK(mismatch_count == 0);
}

TEST_CASE("edge recombination breaks ties and restarts uniformly") {
    const std::uint64_t seed = GENERATE(range(0U, 8U));
    ga::rng random{seed};
    item_sequence a = make_identity_permutation(12);
    item_sequence b = a;
    random.shuffle(a);
    random.shuffle(b);
    sequence_histogram expected;
    enumerate_tours(a, b, {a[0]}, 1, expected);
    sequence_histogram observed;
    for_each_offspring_pair(ga::permutations{12}, ga::edge_recombination{}, 1, a, b, 3000,
                            [&](auto x, auto) { ++observed[item_sequence(x.begin(), x.end())]; });
    CHECK(compute_histogram_z(observed, expected) < critical_z);
}

TEST_CASE("crossing a permutation with its reverse gives valid permutations") {
    const std::string name = GENERATE("order", "partially-mapped", "cycle", "position", "edge");
    const std::size_t item_count = GENERATE(1U, 2U, 3U, 8U, 130U);
    INFO(name << " on " << item_count);
    const item_sequence forward = make_identity_permutation(item_count);
    const item_sequence backward(forward.rbegin(), forward.rend());
    bool valid = true;
    std::size_t novel_count = 0;
    for_each_offspring_pair(ga::permutations{item_count},
                            ga::crossovers<ga::permutations>().parse(name), 1, forward, backward,
                            50, [&](auto a, auto b) {
                                for (const auto child : {a, b}) {
                                    item_sequence order(child.begin(), child.end());
                                    novel_count += order != forward && order != backward ? 1U : 0U;
                                    std::sort(order.begin(), order.end());
                                    valid &= order == forward;
                                }
                            });
    CHECK(valid);
    CHECK((novel_count > 0 || item_count < 8));
}
