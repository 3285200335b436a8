#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/spaces/arena.hpp>
#include <antiphase/spaces/exact_conversion.hpp>
#include <antiphase/spaces/space.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase {

/// The space of permutations of the items 0 to n - 1. It models `genotype_space`.
class permutations {
public:
    using store = arena<std::uint32_t>;
    using value = std::vector<std::uint32_t>;

    /// A tag that disables crossovers that would duplicate items.
    using genes_are_unique = void;

    /// @param item_count The number of items.
    /// @throws invalid_setting unless it is an integer from 1 to 2^31 - 1.
    explicit permutations(count item_count) : size_{item_count.checked("items", 1, INT32_MAX)} {}

    /// Returns the number of items.
    std::size_t size() const { return size_; }
    std::size_t genome_bytes() const { return size_ * sizeof(std::uint32_t); }
    store make_store(std::size_t genome_count) const { return {genome_count, size_}; }

    static value own(std::span<const std::uint32_t> genome) {
        return {genome.begin(), genome.end()};
    }

    /// Converts a genome that has another element type.
    /// @param genome A range of numbers.
    /// @throws invalid_setting if the conversion would change an element.
    static value own(const detail::mistyped_genome<std::uint32_t> auto& genome) {
        return detail::convert_genes<std::uint32_t>(genome);
    }

    /// Samples permutations uniformly.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    static void randomize(genome_range<store> genomes, rng& random) {
        for (const std::span<std::uint32_t> genome : genomes) {
            for (std::uint32_t i = 0; i < genome.size(); ++i) {
                genome[i] = i;
            }
            random.shuffle(genome);
        }
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting unless it is a permutation of `size()` items.
    void check(std::span<const std::uint32_t> genome) const {
        if (genome.size() != size_) {
            detail::throw_error("a given genome has {} items, but must have {}", genome.size(),
                                size_);
        }
        detail::buffer<std::uint32_t> scratch{size_};
        std::ranges::copy(genome, scratch.begin());
        check_in_place("a given genome", scratch);
    }

    /// Validates the output of a user-defined operator.
    /// @param genome The operator's output.
    /// @throws invalid_setting unless it is a permutation.
    static void conform(std::span<std::uint32_t> genome) {
        check_in_place("an operator's child", genome);
    }

    /// Returns the fraction of indices at which two permutations differ.
    /// @param a, b Permutations of equal length.
    static double distance(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
        ANTIPHASE_ASSERT(a.size() == b.size());
        std::size_t mismatch_count = 0;
        for (std::size_t i = 0; i < a.size(); ++i) {
            mismatch_count += a[i] != b[i] ? 1U : 0U;
        }
        return static_cast<double>(mismatch_count) / static_cast<double>(a.size());
    }

    void serialize(serializer auto& archive) { archive.setting("items", size_); }

private:
    /// Throws unless `genome` is a permutation. The high bit of `genome[item]` records that `item`
    /// was visited, so the check allocates nothing.
    static void check_in_place(const char* subject, std::span<std::uint32_t> genome) {
        constexpr std::uint32_t visited_bit = 1U << 31;
        for (const std::uint32_t item : genome) {
            if (item >= genome.size()) {
                detail::throw_error("{} has the item {}, but items must be from 0 to {}", subject,
                                    item, genome.size() - 1);
            }
        }
        for (const std::uint32_t& element : genome) {
            const std::uint32_t item = element & ~visited_bit;
            if ((genome[item] & visited_bit) != 0) {
                detail::throw_error("{} has the item {} twice, but each item must occur once",
                                    subject, item);
            }
            genome[item] |= visited_bit;
        }
        for (std::uint32_t& item : genome) {
            item &= ~visited_bit;
        }
    }

    std::size_t size_;
};

/// `permutations`, or a space derived from it.
template <class Space>
concept permutation_space = std::derived_from<Space, permutations>;

}  // namespace antiphase
