#pragma once

#include <antiphase/algorithms/baselines.hpp>
#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/algorithms/decorators/restarts.hpp>
#include <antiphase/algorithms/decorators/reuse.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// The restart policy of the default for genomes that have no algorithm of their own: an elitist GA
/// that starts small, which is best while evaluations are few, and grows whenever it stagnates.
template <genotype_space Genes>
struct growing_ga : independent_attempts {
    // Small mutations are effective on these. Lists and users' types depend more on crossover.
    static constexpr bool has_fixed_length = requires(const Genes& space) { space.size(); };

    Genes genes;
    start_genomes<Genes> start;

    auto make_optimizer(std::uint64_t attempt) const {
        const std::size_t size = get_population_size(attempt);
        // A warm start fills the first population, so that its neighbours are evaluated first.
        auto genomes = start.get_genomes();
        while (attempt == 0 && !genomes.empty() && genomes.size() < size) {
            genomes.push_back(start.get_genomes()[genomes.size() % start.size()]);
        }
        const auto description =
            simple_ga(genes)
                .named("elitist GA with restarts")
                .population(size)
                .crossover_rate(has_fixed_length ? 0.3 : 0.8)
                .selection(random_pairing{})
                .mutation(default_neighbour(genes))
                .survival(with_fixed_generations{mu_plus_lambda{std::max<std::size_t>(size, 4)}})
                .start_from(genomes);
        const restart_options options{.uses_start_genomes = attempt == 0};
        // Genomes that can be hashed have a cache, which saves more evaluations than this.
        if constexpr (!hashable<view_t<Genes>> && comparable<view_t<Genes>>) {
            return reuse_unchanged(description).make_optimizer(options);
        } else {
            return description.make_optimizer(options);
        }
    }

    /// Enough generations of 100 candidates to evaluate most neighbours of the best genome.
    std::uint64_t get_max_stagnation() const {
        if constexpr (permutation_space<Genes>) {
            return 30 + genes.size() * genes.size() / 50;
        } else if constexpr (has_fixed_length) {
            return 50 + 3 * genes.size();
        } else {
            return 100;
        }
    }

    std::size_t get_population_size(std::uint64_t attempt) const {
        const std::size_t size = has_fixed_length ? 1U << std::min<std::uint64_t>(2 * attempt, 8)
                                                  : 64U << std::min<std::uint64_t>(attempt, 4);
        return std::max(start.size(), size);
    }

    void serialize(serializer auto& archive) { archive.setting("restarts", "growing"); }
};

}  // namespace antiphase::detail
