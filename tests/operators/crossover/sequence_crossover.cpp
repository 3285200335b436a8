#include "support/variation.hpp"

#include <numeric>

namespace {

/// Crosses all zeros with all ones, and calls `visit` with the first child, which is the mask of
/// exchanged genes.
template <ga::callable Visitor>
void for_each_exchange_mask(std::size_t length, auto crossover, double rate, std::size_t pairs,
                            Visitor visit) {
    bool complementary = true;
    for_each_offspring_pair(ga::bits{length}, crossover, rate, ga::bit_string{length},
                            all_ones(length), pairs, [&](ga::bit_view a, ga::bit_view b) {
                                complementary &= ga::hamming_distance(a, b) == length &&
                                                 a.count() + b.count() == length;
                                visit(a);
                            });
    CHECK(complementary);
}

std::vector<std::size_t> find_cuts(ga::bit_view exchanged) {
    std::vector<std::size_t> cuts;
    for (std::size_t i = 0; i < exchanged.size(); ++i) {
        if (exchanged[i] != (cuts.size() % 2 == 1)) {
            cuts.push_back(i);
        }
    }
    return cuts;
}

}  // namespace

TEST_CASE("one-point crossover draws its cut point uniformly") {
    const std::size_t length = GENERATE(2U, 3U, 63U, 64U, 65U, 128U, 200U, 512U, 600U);
    std::vector<double> counts(length);
    for_each_exchange_mask(length, ga::one_point{}, 1, 50 * length, [&](ga::bit_view exchanged) {
        const auto cuts = find_cuts(exchanged);
        ++counts[cuts.size() == 1 ? cuts[0] : 0];
    });
    CHECK(counts[0] == 0);
    CHECK(*std::min_element(counts.begin() + 1, counts.end()) > 0);
    CHECK(compute_uniform_z({counts.begin() + 1, counts.end()}) < critical_z);
}

TEST_CASE("two-point crossover draws distinct cut points uniformly") {
    const std::size_t length = GENERATE(3U, 7U, 64U, 65U, 600U);
    const std::size_t bin_width = length > 100 ? 20 : 1;
    const auto get_bin = [&](std::size_t from, std::size_t to) {
        return from / bin_width * length + to / bin_width;
    };
    std::vector<double> counts(length * length);
    std::vector<double> probabilities(length * length);
    for (std::size_t from = 1; from < length; ++from) {
        for (std::size_t to = from + 1; to < length; ++to) {
            ++probabilities[get_bin(from, to)];
        }
    }
    bool two_cuts = true;
    for_each_exchange_mask(length, ga::two_point{}, 1, 60'000, [&](ga::bit_view exchanged) {
        const auto cuts = find_cuts(exchanged);
        two_cuts &= cuts.size() == 2;
        ++counts[get_bin(cuts.at(0), cuts.at(1))];
    });
    CHECK(two_cuts);
    CHECK(compute_chi_square_z(counts, probabilities) < critical_z);
}

TEST_CASE("uniform crossover exchanges a binomial number of genes, uniformly over loci") {
    const std::size_t length = GENERATE(1U, 64U, 130U, 600U, 16'390U);
    const double p_swap = GENERATE(0.002, 0.3, 0.5, 0.9);
    std::vector<double> counts(length + 1);
    std::vector<double> loci(length);
    for_each_exchange_mask(length, ga::uniform{p_swap}, 1, 400 + 400'000 / length,
                           [&](ga::bit_view exchanged) {
                               ++counts[exchanged.count()];
                               for (std::size_t i = 0; i < length; ++i) {
                                   loci[i] += exchanged[i] ? 1 : 0;
                               }
                           });
    CHECK(compute_chi_square_z(counts, binomial(length, p_swap)) < critical_z);
    CHECK(compute_uniform_z(loci) < critical_z);
}

TEST_CASE("the crossover rate is the probability that a pair is crossed") {
    const double rate = GENERATE(0.0, 0.2, 1.0);
    const auto check_crossover = [&](auto crossover) {
        std::vector<double> crossed(2);
        for_each_exchange_mask(100, crossover, rate, 20'000, [&](ga::bit_view exchanged) {
            ++crossed[exchanged.count() > 0 ? 1 : 0];
        });
        CHECK(compute_chi_square_z(crossed, {1 - rate, rate}) < critical_z);
    };
    check_crossover(ga::one_point{});
    check_crossover(ga::two_point{});
    check_crossover(ga::uniform{});
}

TEST_CASE("point crossovers give valid children for genomes of 1 and 2 genes") {
    for_each_exchange_mask(1, ga::one_point{}, 1, 10,
                           [](ga::bit_view exchanged) { CHECK(exchanged.count() == 0); });
    for_each_exchange_mask(1, ga::two_point{}, 1, 10,
                           [](ga::bit_view exchanged) { CHECK(exchanged.count() == 0); });
    for_each_exchange_mask(2, ga::two_point{}, 1, 10,
                           [](ga::bit_view exchanged) { CHECK(exchanged.count() == 1); });
}

TEST_CASE("the kernels for bits and for values exchange the same genes") {
    const std::size_t length = GENERATE(1U, 2U, 3U, 64U, 65U, 449U, 513U, 1100U, 40'000U);
    ga::rng random{length};
    ga::bit_string bits[2]{ga::bit_string{length}, ga::bit_string{length}};
    std::vector<double> values[2];
    for (std::size_t i = 0; i < 2 * length; ++i) {
        values[i % 2].push_back(random.below(2));
        bits[i % 2].set(i / 2, values[i % 2].back() == 1);
    }
    const auto check_crossover = [&](auto crossover) {
        std::vector<double> from_bits;
        std::vector<double> from_values;
        const auto make_appender = [](std::vector<double>& genes) {
            return [&genes](auto a, auto b) {
                genes.insert(genes.end(), a.begin(), a.end());
                genes.insert(genes.end(), b.begin(), b.end());
            };
        };
        for_each_offspring_pair(ga::bits{length}, crossover, 0.7, bits[0], bits[1], 20,
                                make_appender(from_bits));
        for_each_offspring_pair(ga::reals{length, 0, 1}, crossover, 0.7, values[0], values[1], 20,
                                make_appender(from_values));
        CHECK((from_bits == from_values));
    };
    check_crossover(ga::one_point{});
    check_crossover(ga::two_point{});
    check_crossover(ga::uniform{0.3});
}

TEST_CASE("point crossover on long rows exchanges exactly the genes between the cut points") {
    constexpr std::uint32_t length = ga::detail::min_interleaved_row_bytes / sizeof(int) + 3;
    const auto [from, to] = GENERATE_COPY(table<std::uint32_t, std::uint32_t>(
        {{0, 0}, {1, 2}, {1, length}, {length - 1, length}, {70'001, 37}}));
    CAPTURE(from, to);
    ga::arena<int> parents{3, length};
    std::ranges::iota(parents.rows(0, 3), 1);
    ga::arena<int> children{4, length};
    std::vector<ga::slot> parent_indices{1, 1, 2, 0};
    const ga::detail::segment segments[] = {{from, to}, {from, to}};
    ga::detail::exchange_segments(
        ga::matings<ga::arena<int>>{parents, parent_indices, ga::genome_range{children}}, segments);
    std::size_t mismatch_count = 0;
    for (std::size_t i = 0; i < children.size(); ++i) {
        for (std::size_t gene = 0; gene < length; ++gene) {
            const bool is_exchanged = (gene < from) != (gene < to);
            const int expected = parents[parent_indices[is_exchanged ? i ^ 1 : i]][gene];
            mismatch_count += children[i][gene] != expected ? 1U : 0U;
        }
    }
    CHECK(mismatch_count == 0);
}
