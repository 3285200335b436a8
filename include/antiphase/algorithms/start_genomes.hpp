#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/engine/external_genome.hpp>
#include <antiphase/engine/optimizer.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace antiphase {

/// The genomes that the user gave for the initial population, in their stored form.
template <genotype_space Genes>
class start_genomes {
public:
    start_genomes() = default;

    /// @param genomes in the form that the fitness function receives
    /// @throws invalid_setting if one of them is not in the space
    template <search_space Space, std::ranges::input_range Genomes>
    start_genomes(const Space& space, const Genomes& genomes) {
        for (const auto& genome : genomes) {
            genomes_.push_back(detail::encode_genome(space, genome));
        }
    }

    const auto& get_genomes() const { return genomes_; }
    std::size_t size() const { return genomes_.size(); }

    /// Returns these genomes, or none after a restart.
    start_genomes select_for(const restart_options& options) const {
        return options.uses_start_genomes ? *this : start_genomes{};
    }

    /// @throws invalid_setting if there are more than `population_size`
    void check_fits(std::size_t population_size) const {
        if (size() > population_size) {
            detail::throw_error(
                "start_from has {} genomes, but must have at most the population, {}", size(),
                population_size);
        }
    }

    /// Writes the start genomes to the front of `genomes` and random ones to the rest, and repairs
    /// them. In a repeated step they have been issued already, so all are random.
    ANTIPHASE_COLD void fill(const Genes& genes, genome_range<typename Genes::store> genomes,
                             rng random, bool is_repeated) const {
        genes.randomize(genomes, random);
        for (std::size_t i = 0; !is_repeated && i < std::min(size(), genomes.size()); ++i) {
            genomes.store().assign(genomes.first() + i, genomes_[i]);
        }
        detail::repair(genes, genomes, random);
    }

    /// They distinguish experiments, but a resumed run need not be given them again.
    void serialize(serializer auto& archive) const {
        for (std::size_t i = 0; archive.settings_only() && i < size(); ++i) {
            if constexpr (detail::hashable<typename Genes::value>) {
                archive.setting("start genome", detail::compute_hash(genomes_[i]));
            } else if constexpr (std::is_trivially_copyable_v<typename Genes::value>) {
                archive.setting("start genome",
                                detail::hash_bytes(&genomes_[i], sizeof genomes_[i]));
            } else {
                archive.setting("start genome", i);
            }
        }
    }

private:
    std::vector<typename Genes::value> genomes_;
};

namespace detail {

/// Returns `population_size` after the growth that `options` asks for.
inline std::size_t scale_population(std::size_t population_size, const restart_options& options) {
    const double size = rounded(options.population_factor * static_cast<double>(population_size));
    return std::min(static_cast<std::size_t>(std::llround(size)), max_population);
}

}  // namespace detail
}  // namespace antiphase
