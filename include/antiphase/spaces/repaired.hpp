#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/spaces/in_place.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace antiphase {

/// A space that applies a user-defined repair function to every genome, including the initial ones,
/// before evaluation. The repair is Lamarckian: offspring inherit its changes.
template <search_space Space, std::copy_constructible F>
class repaired_space : public Space {
public:
    /// @param space The underlying space.
    /// @param function The repair function; see `repaired`.
    repaired_space(const Space& space, F function) : Space{space}, repair_{std::move(function)} {}

    /// Applies the repair of the underlying space, if any, and then this one.
    /// @param genomes The genomes to repair in place.
    /// @param random The random number generator.
    /// @throws invalid_setting if the function produces NaN or an invalid permutation.
    void repair(genome_range<typename Space::store> genomes, rng& random) const {
        detail::repair(static_cast<const Space&>(*this), genomes, random);
        for (std::size_t i = 0; i < genomes.size(); ++i) {
            repair_(genomes[i], random);
            this->conform(genomes[i]);
        }
        detail::settle(*this, genomes, random);
    }

    void serialize(serializer auto& archive) {
        archive.setting("genomes", "repaired");
        archive.part(static_cast<Space&>(*this));
    }

    // These builder methods would drop the repair function, so call them before `repaired`.
    void at_least() = delete;
    void at_most() = delete;

private:
    F repair_;
};

/// For a coded space, the repair function receives the genes, as operators do.
template <search_space Space, std::copy_constructible F>
    requires coded_space<Space>
class repaired_space<Space, F> : public Space {
public:
    using genotype = repaired_space<typename Space::genotype, F>;

    repaired_space(const Space& space, F function)
        : Space{space}, genes_{space.genes(), std::move(function)} {}

    /// Returns the genotype space, with the repair function.
    const genotype& genes() const { return genes_; }

    void serialize(serializer auto& archive) {
        archive.setting("genomes", "repaired");
        archive.part(static_cast<Space&>(*this));
    }

    // These builder methods would drop the repair function, so call them before `repaired`.
    void real() = delete;
    void log_real() = delete;
    void integer() = delete;
    void log_integer() = delete;
    void step() = delete;
    void active_if() = delete;
    void choice() = delete;
    void boolean() = delete;

private:
    genotype genes_;
};

/// Adds a repair function to a space.
/// @param space The underlying space.
/// @param repair Called as `void(genome, rng&)`, like an in-place mutation, before each evaluation.
template <search_space Space, std::copy_constructible F>
auto repaired(const Space& space, F repair) {
    constexpr bool is_valid_repair = detail::edits_in_place<F, genotype_t<Space>> &&
                                     std::invocable<const F&, edit_t<Space>, rng&>;
    static_assert(is_valid_repair,
                  "a repair must be callable as (genome, antiphase::rng&), changing the genome in "
                  "place and returning nothing");
    if constexpr (is_valid_repair) {
        return repaired_space<Space, F>{space, std::move(repair)};
    } else {
        return space;
    }
}

}  // namespace antiphase
