#pragma once

#include <antiphase/detail/tuples.hpp>
#include <antiphase/operators/mutation/neighbours.hpp>
#include <antiphase/operators/part_operators.hpp>
#include <antiphase/spaces/composite.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

namespace antiphase {

namespace detail {

/// Returns the number of genes of a space. Without a fixed length, it is the mean of the lengths
/// of a few random genomes, or an estimate from their memory if they have no length.
template <genotype_space Space>
std::size_t estimate_gene_count(const Space& space) {
    if constexpr (has_fixed_size<Space>) {
        return space.size();
    } else if constexpr (composite_space<Space>) {
        return std::apply([](const auto&... part) { return (estimate_gene_count(part) + ...); },
                          space.get_parts());
    } else if constexpr (requires(view_t<Space> genome) { genome.size(); }) {
        constexpr std::size_t sample_count = 8;
        auto samples = space.make_store(sample_count);
        rng random{0};
        space.randomize(genome_range{samples}, random);
        std::size_t length_sum = 0;
        for (std::size_t i = 0; i < sample_count; ++i) {
            length_sum += static_cast<std::size_t>(std::as_const(samples)[i].size());
        }
        return length_sum / sample_count + 1;
    } else {
        return std::max<std::size_t>(1, space.genome_bytes() / sizeof(double));
    }
}

/// A mutation of `Part` whose changes are known without a comparison of genomes.
template <class Policy, class Part>
concept reports_changes = has_fixed_size<Part> && !has_settle<Part> &&
                          (local_mutation<Policy, Part> ||
                           (std::same_as<Policy, one_gene> && predictable_mutation<Policy, Part>));

/// Mutates one part of each genome, chosen in proportion to its number of genes.
template <composite_space Space, std::copy_constructible... Policies>
class part_neighbour : public part_policies<Policies...> {
    static constexpr std::size_t part_count = sizeof...(Policies);
    static constexpr bool is_local = []<std::size_t... I>(std::index_sequence<I...>) {
        return (reports_changes<Policies, part_t<I, Space>> && ...);
    }(std::index_sequence_for<Policies...>{});

public:
    part_neighbour(const Space& space, std::tuple<Policies...> policies)
        : part_policies<Policies...>{std::move(policies)} {
        for_each_index<part_count>([&](auto k) {
            offsets_[k + 1] = offsets_[k] + estimate_gene_count(std::get<k>(space.get_parts()));
        });
    }

    /// @param on_change If given, receives the changed genes, as for a `local_mutation`.
    template <std::invocable<std::size_t, std::size_t>... OnChange>
        requires(sizeof...(OnChange) == 0 || is_local)
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random,
                OnChange... on_change) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            const std::size_t gene = random.below(offsets_[part_count]);
            for_each_index<part_count>([&](auto k) {
                if (gene >= offsets_[k] && gene < offsets_[k + 1]) {
                    mutate_part(std::get<k>(this->policies_), std::get<k>(space.get_parts()),
                                get_part_range<k>(block.subrange(i, 1)), random, offsets_[k],
                                on_change...);
                }
            });
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("mutation", "one part");
        part_policies<Policies...>::serialize(archive);
    }

private:
    template <genotype_space Part>
    static void mutate_part(auto& policy, const Part& part,
                            genome_range<typename Part::store> genome, rng& random,
                            std::size_t /*offset*/) {
        policy.mutate(part, genome, random);
    }

    template <std::copy_constructible Policy, genotype_space Part>
    static void mutate_part(Policy& policy, const Part& part,
                            genome_range<typename Part::store> genome, rng& random,
                            std::size_t offset, const auto& on_change) {
        if constexpr (local_mutation<Policy, Part>) {
            policy.mutate(part, genome, random, [&](std::size_t first, std::size_t count) {
                on_change(offset + first, count);
            });
        } else {
            const auto move = policy.draw_move(part, random);
            policy.apply_move(part, genome[0], move, random);
            on_change(offset + move.index, 1);
        }
    }

    std::size_t offsets_[part_count + 1] = {};  // of each part's first gene, and the gene count
};

}  // namespace detail

/// Returns the neighbourhood of a composite: that of one of its parts.
/// @param space the genotype space
template <composite_space Space>
auto default_neighbour(const Space& space) {
    return detail::part_neighbour{space, detail::map_indices<Space::part_count>([&](auto k) {
                                      return detail::as_mutation_policy<part_t<k, Space>>(
                                          default_neighbour(std::get<k>(space.get_parts())));
                                  })};
}

}  // namespace antiphase
