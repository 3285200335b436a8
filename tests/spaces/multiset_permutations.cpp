#include "../../examples/job_shop.hpp"
#include "support/item_lists.hpp"
#include "support/variation.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace item_lists {
namespace {

const std::vector item_counts{2, 0, 3, 1};
const list first_parent{0, 2, 2, 3, 0, 2};
const list second_parent{2, 3, 0, 2, 2, 0};

/// Compares a crossover with `cross(parent, mate, mask)` for a uniform mask of `bit_count` bits.
template <ga::crossover_policy<ga::multiset_permutations> Crossover>
double compute_crossover_z(Crossover crossover, int bit_count,
                           list (*cross)(list, list, unsigned)) {
    histogram children;  // both children, concatenated
    for (unsigned mask = 0; mask < 1U << bit_count; ++mask) {
        list pair = cross(first_parent, second_parent, mask);
        pair.append_range(cross(second_parent, first_parent, mask));
        ++children.weights[pair];
    }
    for_each_offspring_pair(ga::multiset_permutations{item_counts}, crossover, 1, first_parent,
                            second_parent, 3000, [&](view first, view second) {
                                list pair(first.begin(), first.end());
                                pair.append_range(second);
                                children.add_sample(pair);
                            });
    return children.compute_z();
}

job_shop parse_job_shop(const std::string& text) {
    std::istringstream input{text};
    return read_job_shop(input);
}

}  // namespace

static_assert(!ga::crossover_policy<ga::order_crossover, ga::multiset_permutations>);
static_assert(!ga::crossover_policy<ga::uniform, ga::multiset_permutations>);
static_assert(ga::crossover_policy<ga::precedence_crossover, ga::permutations>);

TEST_CASE("multiset permutations reject bad counts and genomes") {
    CHECK_REFUSED("counts[1] is -2", ga::multiset_permutations{3, -2});
    CHECK_REFUSED("counts[0] is 1.5", ga::multiset_permutations{1.5});
    CHECK_REFUSED("the number of counts is 0", ga::multiset_permutations{std::vector<int>{}});
    CHECK_REFUSED("the sum of counts is 0", ga::multiset_permutations{0, 0});
    CHECK_REFUSED("the sum of counts is 2147483648", ga::multiset_permutations{INT32_MAX, 1});
    const ga::multiset_permutations space{item_counts};
    CHECK(conform_genome(space, first_parent) == first_parent);
    CHECK_REFUSED("the item 0 more often than its count, 2",
                  conform_genome(space, {0, 2, 0, 3, 0, 2}));
    CHECK_REFUSED("the item 1 more often than its count, 0", space.check({0, 2, 2, 1, 0, 2}));
    CHECK_REFUSED("the item 4, but items must be from 0 to 3", space.check({0, 2, 2, 4, 0, 2}));
    CHECK_REFUSED("has 2 items, but must have 6", space.check({0, 2}));
    CHECK(space.distance(first_parent, list{0, 2, 2, 2, 0, 3}) == Approx(1.0 / 3));
    CHECK(!ga::detail::are_spaces_equal(space, ga::multiset_permutations{2, 0, 2, 2}));
}

TEST_CASE("random multiset permutations are uniform") {
    histogram genomes;
    list genome{0, 0, 2, 2, 2, 3};
    do {
        genomes.weights[genome] = 1;
    } while (std::ranges::next_permutation(genome).found);
    genomes.add_random_genomes(ga::multiset_permutations{item_counts}, 4000);
    CHECK(genomes.compute_z() < critical_z);
}

TEST_CASE("the crossovers of multisets have the distributions of their definitions") {
    const auto take_leftmost = [](list parent, list mate, unsigned mask) {
        list child;
        for (; !parent.empty(); mask >>= 1) {
            child.push_back((mask & 1) != 0 ? mate.front() : parent.front());
            parent.erase(std::ranges::find(parent, child.back()));
            mate.erase(std::ranges::find(mate, child.back()));
        }
        return child;
    };
    CHECK(compute_crossover_z(ga::precedence_crossover{}, 6, take_leftmost) < critical_z);

    const auto keep_items = [](list parent, list mate, unsigned mask) {
        const auto is_kept = [&](std::uint32_t item) { return (mask >> item & 1) != 0; };
        std::erase_if(mate, is_kept);
        for (std::size_t next = 0; std::uint32_t& item : parent) {
            item = is_kept(item) ? item : mate[next++];
        }
        return parent;
    };
    CHECK(compute_crossover_z(ga::job_order_crossover{}, 4, keep_items) < critical_z);
}

TEST_CASE("insertion on a multiset moves a uniform element to a uniform other index") {
    histogram children;
    for (int from = 0; from < 6; ++from) {
        for (int to = 0; to < 6; ++to) {
            list child = first_parent;
            child.erase(child.begin() + from);
            child.insert(child.begin() + to, first_parent.begin()[from]);
            children.weights[child] += from != to ? 1 : 0;
        }
    }
    for_each_mutant(ga::multiset_permutations{item_counts}, ga::insertion{1}, first_parent, 2000,
                    [&](view child) { children.add_sample(child); });
    CHECK(children.compute_z() < critical_z);
}

TEST_CASE("the job-shop reader decodes a schedule, and names the cause of an error") {
    const job_shop shop =
        parse_job_shop("\xEF\xBB\xBF# two jobs\r\n2 2\r\n\r\n0 3\t1 2\r\n1 4 0 1 # last");
    CHECK(shop.compute_makespan(list{0, 1, 0, 1}) == 6);
    CHECK(shop.compute_makespan(list{0, 0, 1, 1}) == 10);
    for (const auto& [text, message] : {std::pair{"", "found no header"},
                                        {"2 2 2", "line 1: expected 2 positive integers"},
                                        {"1 2\n0 3 1", "line 2: expected 2 pairs"},
                                        {"1 2\n1 3 2 1", "line 2: machine is 2"},
                                        {"1 1\n0 -3", "found \"-3\""},
                                        {"1 1\n0 3.5", "found \"3.5\""},
                                        {"2 1\n0 3", "ends after 1 of 2 jobs"},
                                        {"1 1\n0 3\n0 3", "line 3: found more jobs"}}) {
        CAPTURE(text);
        CHECK(get_exception_message<std::runtime_error>([&] {
                  return parse_job_shop(text);
              }).contains(message));
    }
}

TEST_CASE("the default for multisets resumes exactly, and keeps 32 workers supplied") {
    const function count_changeovers = [](view items) {
        double cost = 0;
        for (std::size_t i = 1; i < items.size(); ++i) {
            cost += (items[i - 1] * 7 + items[i] * 3) % 10;
        }
        return ga::constrained{cost};
    };
    check_default_resumes(ga::multiset_permutations{5, 0, 9, 1, 7, 7, 4, 6}, count_changeovers, 32);
}

TEST_CASE("the default for multisets finds the optimum of the job shop ft06") {
    NEEDS_DATA();
    std::ifstream file{get_data_directory() + "jobshop/ft06"};
    const job_shop shop = read_job_shop(file);
    const function compute_makespan = [&](view jobs) {
        return ga::constrained{static_cast<double>(shop.compute_makespan(jobs))};
    };
    const auto result = run_default(ga::multiset_permutations{std::vector(6, 6)}, compute_makespan,
                                    {.seed = 1, .evaluations = 200'000, .target = 55});
    CHECK(result.fitness == 55);
}

}  // namespace item_lists
