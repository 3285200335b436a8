#include "support/sequences.hpp"
#include "support/variation.hpp"

#include <antiphase/runtime/catalogues.hpp>

namespace {

/// Returns the possible results of mutating the identity at two distinct positions.
std::vector<item_sequence> enumerate_reference_outcomes(std::string_view name,
                                                        std::size_t item_count, std::uint32_t from,
                                                        std::uint32_t to) {
    item_sequence order = make_identity_permutation(item_count);
    const auto first = order.begin() + std::min(from, to);
    const auto end = order.begin() + std::max(from, to) + 1;
    if (name == "swap") {
        std::swap(order[from], order[to]);
    } else if (name == "insertion") {
        order.erase(order.begin() + from);
        order.insert(order.begin() + to, from);
    } else if (name == "inversion") {
        std::reverse(first, end);
    }
    std::vector<item_sequence> outcomes{order};
    while (name == "scramble" && std::next_permutation(first, end)) {
        outcomes.push_back(order);
    }
    return outcomes;
}

}  // namespace

TEST_CASE("a permutation mutates with the given probability, at two uniform positions") {
    const char* const name = GENERATE("swap", "insertion", "inversion", "scramble");
    const std::uint32_t item_count = GENERATE(1U, 2U, 3U, 5U);
    const double rate = GENERATE(0.0, 0.3, 1.0);
    INFO(name << " on " << item_count << " at " << rate);
    sequence_histogram expected{
        {make_identity_permutation(item_count), item_count == 1 ? 1 : 1 - rate}};
    for (std::uint32_t from = 0; from < item_count; ++from) {
        for (std::uint32_t step = 1; step < item_count; ++step) {
            const auto outcomes =
                enumerate_reference_outcomes(name, item_count, from, (from + step) % item_count);
            for (const item_sequence& outcome : outcomes) {
                expected[outcome] +=
                    rate / (item_count * (item_count - 1)) / static_cast<double>(outcomes.size());
            }
        }
    }
    sequence_histogram observed;
    for_each_mutant(ga::permutations{item_count}, ga::mutations<ga::permutations>(rate).parse(name),
                    make_identity_permutation(item_count), 2000 * item_count,
                    [&](auto order) { ++observed[item_sequence(order.begin(), order.end())]; });
    CHECK(compute_histogram_z(observed, expected) < critical_z);
}

TEST_CASE("permutation mutations reject invalid rates") {
    CHECK_REFUSED("swap rate is 1.5", ga::swap_mutation{1.5});
    CHECK_REFUSED("inversion rate is -0.1", ga::inversion{-0.1});
    CHECK_REFUSED("scramble rate is nan", ga::scramble{not_a_number});
}
