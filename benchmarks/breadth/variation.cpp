// Each crossover and mutation alone, on a block of random genomes of the size that the engine uses.
#include "engine_timing.hpp"

#include <antiphase/runtime/catalogues.hpp>

#include <numeric>

namespace {

template <ga::genotype_space Space>
class variation_table {
public:
    variation_table(const std::string& kind, std::function<Space(std::size_t)> make_space)
        : rows_{kind + ", ns a child; genes", gene_counts}, make_space_{std::move(make_space)} {
        time_crossover("copy", ga::no_crossover{});
        time_mutation("random genome", ga::redraw{});
    }

    void time_crossover(const std::string& name, ga::any_crossover<Space> operation) {
        rows_.add_row(name, [&](std::size_t gene_count) {
            block data{make_space_(gene_count)};
            operation.reserve(data.space);
            return measure_ns_per_unit([&] {
                operation.cross(
                    data.space,
                    {data.parents, data.parent_indices, ga::genome_range{data.children}}, 1,
                    data.random);
                return data.parent_indices.size();
            });
        });
    }

    void time_crossovers(std::initializer_list<const char*> names) {
        for (const char* const name : names) {
            time_crossover(name, ga::crossovers<Space>().parse(name));
        }
    }

    void time_mutation(const std::string& name, ga::any_mutation<Space> operation) {
        rows_.add_row(name, [&](std::size_t gene_count) {
            block data{make_space_(gene_count)};
            operation.reserve(data.space);
            return measure_ns_per_unit([&] {
                operation.mutate(data.space, ga::genome_range{data.parents}, data.random);
                return data.parent_indices.size();
            });
        });
    }

    void time_mutations(std::initializer_list<const char*> names,
                        std::initializer_list<double> rates) {
        for (const char* const name : names) {
            for (const double rate : rates) {
                time_mutation(fmt::format("{} at {}", name, rate),
                              ga::mutations<Space>(rate).parse(name));
            }
        }
    }

private:
    struct block {
        explicit block(Space initial_space) : space{std::move(initial_space)} {
            space.randomize(ga::genome_range{parents}, random);
            std::ranges::iota(parent_indices, ga::slot{0});
        }

        Space space;
        std::vector<ga::slot> parent_indices = std::vector<ga::slot>(
            2 * std::clamp<std::size_t>(8192 / space.genome_bytes(), 1, ga::max_pairs_per_block));
        Space::store parents = space.make_store(parent_indices.size());
        Space::store children = space.make_store(parent_indices.size());
        ga::rng random{1};
    };

    table rows_;
    std::function<Space(std::size_t)> make_space_;
};

}  // namespace

void time_variation() {
    variation_table<ga::bits> bits{"bits", [](std::size_t n) { return ga::bits{n}; }};
    bits.time_crossovers({"one-point", "two-point", "uniform", "uniform:0.1"});
    bits.time_mutations({"bit-flip"}, {1e-6, 0.001, 0.01, 0.05, 0.3, 0.5, 0.95, 1});
    bits.time_mutation("heavy-tailed", ga::heavy_tailed{});
    bits.time_mutation("one gene", ga::one_gene{});
    bits.time_mutation("a lambda that flips a bit", [](ga::bit_span genome, ga::rng& random) {
        genome.flip(random.below(genome.size()));
    });

    variation_table<ga::reals> reals{"reals", [](std::size_t n) { return ga::reals{n, -1, 1}; }};
    reals.time_crossovers({"one-point", "two-point", "uniform", "arithmetic", "blend", "sbx"});
    reals.time_mutations({"gaussian", "polynomial", "reset"}, {1e-6, 0.01, 1});
    reals.time_mutation("a lambda that draws a gene",
                        [](std::span<double> genome, ga::rng& random) {
                            genome[random.below(genome.size())] = random.unit();
                        });

    variation_table<ga::integers> integers{"integers",
                                           [](std::size_t n) { return ga::integers{n, 0, 99}; }};
    integers.time_crossovers({"two-point", "uniform"});
    integers.time_mutations({"reset", "creep"}, {0.01, 1});

    variation_table<ga::permutations> permutations{
        "permutations", [](std::size_t n) { return ga::permutations{n}; }};
    permutations.time_crossovers({"order", "partially-mapped", "cycle", "position", "edge"});
    permutations.time_mutations({"swap", "insertion", "inversion", "scramble"}, {1});
    permutations.time_mutation("a lambda that swaps two items",
                               [](std::span<std::uint32_t> genome, ga::rng& random) {
                                   std::swap(genome[0], genome[random.below(genome.size())]);
                               });

    static constexpr auto draw_digit = [](ga::rng& random) { return random.below(10); };
    using lists = ga::variable_length<std::remove_const_t<decltype(draw_digit)>>;
    variation_table<lists> variable_lists{"lists",
                                          [](std::size_t n) { return lists{draw_digit, n, n}; }};
    variable_lists.time_crossovers({"cut-and-splice", "similar-length"});
    variable_lists.time_mutations({"reset"}, {0.01, 1});
    variable_lists.time_mutation("gene insertion, then deletion",
                                 ga::in_turn{ga::gene_insertion{1}, ga::gene_deletion{1}});
    variable_lists.time_mutation("gene duplication, then deletion",
                                 ga::in_turn{ga::gene_duplication{1}, ga::gene_deletion{1}});
}
