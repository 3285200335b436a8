#include "support/variation.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <cmath>

namespace {

/// Crosses all zeros with all ones, far from the bounds, and calls `visit` with the two children's
/// genes at each locus.
template <std::invocable<double, double> Visitor>
void for_each_gene_pair(std::size_t length, const ga::any_crossover<ga::reals>& crossover,
                        Visitor visit) {
    for_each_offspring_pair(ga::reals{length, -1e9, 1e9}, crossover, 1, std::vector(length, 0.0),
                            std::vector(length, 1.0), 60'000 / length, [&](auto a, auto b) {
                                for (std::size_t i = 0; i < length; ++i) {
                                    visit(a[i], b[i]);
                                }
                            });
}

std::size_t get_bin(double fraction, std::size_t bin_count) {
    return std::min(bin_count - 1,
                    static_cast<std::size_t>(fraction * static_cast<double>(bin_count)));
}

}  // namespace

TEST_CASE(
    "arithmetic crossover draws one uniform weight per pair, and its children are symmetric") {
    const std::size_t length = GENERATE(1U, 3U, 1100U);
    std::vector<double> counts(20);
    bool symmetric = true;
    for_each_offspring_pair(ga::reals{length, 0, 1}, ga::arithmetic{}, 1, std::vector(length, 0.0),
                            std::vector(length, 1.0), 400 + 20'000 / length, [&](auto a, auto b) {
                                ++counts[get_bin(a[0], 20)];
                                for (std::size_t i = 0; i < length; ++i) {
                                    symmetric &= a[i] == a[0] && b[i] == 1 - a[0];
                                }
                            });
    CHECK(symmetric);
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("blend crossover draws both children independently from the widened interval") {
    const std::size_t length = GENERATE(1U, 5U, 100U, 1100U);
    const double alpha = GENERATE(0.0, 0.5, 3.0);
    std::vector<double> counts(12 * 12);
    bool inside = true;
    for_each_gene_pair(length, ga::blend{alpha}, [&](double a, double b) {
        inside &= std::min(a, b) >= -alpha && std::max(a, b) <= 1 + alpha;
        const auto get_interval_bin = [&](double x) {
            return get_bin((x + alpha) / (1 + 2 * alpha), 12);
        };
        ++counts[12 * get_interval_bin(a) + get_interval_bin(b)];
    });
    CHECK(inside);
    CHECK(compute_uniform_z(counts) < critical_z);
}

TEST_CASE("SBX copies half of the genes, and spreads the rest with Deb and Agrawal's density") {
    const std::size_t length = GENERATE(1U, 5U, 100U, 1100U);
    const double eta = GENERATE(0.0, 2.0, 15.0);
    constexpr std::size_t bin_count = 50;
    std::vector<double> counts(2 * bin_count + 1);
    std::vector<double> probabilities(2 * bin_count, 1);
    probabilities.push_back(2 * bin_count);
    bool centred = true;
    for_each_gene_pair(length, ga::sbx{eta}, [&](double a, double b) {
        const double beta = std::abs(b - a);
        centred &= std::abs(a + b - 1) <= 1e-15 * (1 + beta);
        const double quantile =
            beta <= 1 ? std::pow(beta, eta + 1) / 2 : 1 - std::pow(beta, -eta - 1) / 2;
        ++counts[a == 0 ? 2 * bin_count : get_bin(quantile, bin_count) + (a > b ? bin_count : 0)];
    });
    CHECK(centred);
    CHECK(compute_chi_square_z(counts, probabilities) < critical_z);
}

TEST_CASE("the vectorised power function has a relative error below 1e-5") {
    using vector_types = ga::detail::lanes<2>;
    ga::rng random{5};
    double max_error = 0;
    for (int i = 0; i < 20'000; ++i) {
        const auto base = static_cast<float>(std::exp2(random.between(-24, 0)));
        const auto exponent = static_cast<float>(random.between(-1, 1));
        vector_types::floats power = vector_types::floats{} + base;
        ga::detail::compute_scaled_log2<vector_types>(power, vector_types::floats{} + exponent);
        ga::detail::compute_exp2<vector_types>(power);
        max_error =
            std::max(max_error, std::abs(power[3] / std::pow(double{base}, double{exponent}) - 1));
    }
    CHECK(max_error < 1e-5);
}

TEST_CASE("the blending kernel matches a scalar reference") {
    const std::size_t length = GENERATE(1U, 2U, 3U, 7U, 8U, 9U, 100U, 1024U, 1025U, 2500U);
    constexpr std::size_t children = 24;
    ga::rng random{length};
    std::vector<ga::interval> bounds;
    while (bounds.size() < length) {
        const double low = random.between(-3, 0);
        bounds.emplace_back(low, random.between(0, 3));
    }
    const ga::reals space{bounds};
    auto parents = space.make_store(5);
    space.randomize(ga::genome_range{parents}, random);
    std::vector<ga::slot> parent_indices(children);
    std::generate(parent_indices.begin(), parent_indices.end(), [&] { return random.below(5U); });

    // With these weights every product is exact, so contraction cannot change the reference.
    const auto get_weight = [](std::size_t pair, std::size_t gene) {
        return std::array{-1.0F, 0.0F, 0.25F, 0.5F, 2.0F}[(3 * pair + gene) % 5];
    };
    auto offspring = space.make_store(children);
    const ga::matings<ga::reals::store> block{parents, parent_indices, ga::genome_range{offspring}};
    ga::detail::blend_pairs<true>(
        space, block, 1, random, [&](float* weights, const ga::detail::pair_chunk& chunk) {
            for (std::size_t k = 0; k < chunk.pairs * chunk.size; ++k) {
                weights[k] =
                    get_weight(chunk.first_pair + k / chunk.size, chunk.first + k % chunk.size);
            }
        });
    bool equal = true;
    for (std::size_t child = 0; child < children; ++child) {
        for (std::size_t i = 0; i < length; ++i) {
            const double parent = block.parent(child)[i];
            const double blended =
                parent + get_weight(child / 2, i) * (block.parent(child ^ 1)[i] - parent);
            equal &= offspring[child][i] == std::clamp(blended, bounds[i].low, bounds[i].high);
        }
    }
    CHECK(equal);
}

TEST_CASE("a real-valued crossover crosses each pair with the given probability") {
    const char* const name = GENERATE("arithmetic", "blend", "sbx");
    const double rate = GENERATE(0.0, 0.3, 1.0);
    const std::vector<double> a(60, 0.1);
    const std::vector<double> b(60, 0.7);
    std::vector<double> crossed(2);
    for_each_offspring_pair(
        ga::reals{60, 0, 1}, ga::crossovers<ga::reals>().parse(name), rate, a, b, 3000,
        [&](auto x, auto y) {
            ++crossed[std::ranges::equal(x, a) && std::ranges::equal(y, b) ? 0 : 1];
        });
    CHECK(compute_chi_square_z(crossed, {1 - rate, rate}) < critical_z);
}

TEST_CASE("real-valued crossovers keep genomes of 1, 2 and 3 genes within their bounds") {
    const char* const name = GENERATE("one-point", "two-point", "uniform", "arithmetic",
                                      "blend:1000", "sbx:0", "sbx:10000");
    const std::size_t length = GENERATE(1U, 2U, 3U);
    const auto bounds = GENERATE(ga::interval{0.1, 0.7}, ga::interval{0.3, 0.3},
                                 ga::interval{-1e300, 1e300}, ga::interval{0, 5e-324});
    const bool equal_parents = GENERATE(false, true);
    INFO(name << " on " << length << " genes up to " << bounds.high);
    bool valid = true;
    for_each_offspring_pair(
        ga::reals{length, bounds.low, bounds.high}, ga::crossovers<ga::reals>().parse(name), 1,
        std::vector(length, bounds.high),
        std::vector(length, equal_parents ? bounds.high : bounds.low), 100, [&](auto a, auto b) {
            for (const double gene : {a.front(), a.back(), b.front(), b[length / 2]}) {
                valid &= gene >= (equal_parents ? bounds.high : bounds.low) && gene <= bounds.high;
            }
        });
    CHECK(valid);
}

TEST_CASE("real-valued crossovers reject invalid settings") {
    CHECK_REFUSED("blend alpha is -0.1", ga::blend{-0.1});
    CHECK_REFUSED("sbx eta is -1", ga::sbx{-1});
    CHECK_REFUSED("sbx eta is nan", ga::sbx{not_a_number});
}

TEST_CASE("shared bounds give the same genes as separately stored bounds") {
    constexpr std::size_t length = 2500;
    std::vector<ga::interval> bounds(length, {-1, 2});
    const ga::reals shared{bounds};
    bounds.back() = {5, 6};
    const ga::reals separate{bounds};
    CHECK(shared.get_bounds_index(7) == 0);
    CHECK(separate.get_bounds_index(7) == 7);
    CHECK(ga::reals{{0.0, 1}, {-0.0, 1}}.get_bounds_index(1) == 1);

    const auto vary = [](const ga::reals& space) {
        ga::rng random{1};
        auto parents = space.make_store(2);
        auto children = space.make_store(2);
        std::vector<ga::slot> parent_indices{0, 1};
        space.randomize(ga::genome_range{parents}, random);
        ga::blend{}.cross(space, {parents, parent_indices, ga::genome_range{children}}, 1, random);
        ga::gaussian{1, 0.5}.mutate(space, ga::genome_range{children}, random);
        CHECK_NOTHROW(space.check(children[0]));
        return std::vector(children[0].begin(), children[0].end() - 1);
    };
    CHECK(vary(shared) == vary(separate));
}
