#pragma once

#include <antiphase/spaces/permutations.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace antiphase {

/// The space of sequences in which item i occurs `counts[i]` times. It models `genotype_space`.
class multiset_permutations {
public:
    using store = permutations::store;
    using value = permutations::value;

    /// A tag that disables crossovers that would change the counts.
    using genes_are_unique = void;

    /// @param counts For each item, the number of its occurrences, which may be 0.
    /// @throws invalid_setting unless they are integers whose sum is from 1 to 2^31 - 1.
    template <std::ranges::forward_range Counts>
        requires number<std::ranges::range_value_t<Counts>>
    explicit multiset_permutations(const Counts& counts)
        : offsets_{
              count{std::ranges::distance(counts)}.checked("the number of counts", 1, INT32_MAX) +
              1} {
        std::size_t item = 0;
        for (const count occurrences : counts) {
            const std::uint64_t end =
                offsets_[item] +
                occurrences.checked(detail::format_text("counts[{}]", item).c_str(), 0, INT32_MAX);
            offsets_[++item] =
                static_cast<std::uint32_t>(count{end}.checked("the sum of counts", 0, INT32_MAX));
        }
        count{size()}.checked("the sum of counts", 1, INT32_MAX);
    }

    template <number Count>
    explicit multiset_permutations(std::initializer_list<Count> counts)
        : multiset_permutations{std::span{counts}} {}

    /// Returns the length of a genome, which is the sum of the counts.
    std::size_t size() const { return offsets_[get_item_count()]; }

    /// Returns the number of counts.
    std::size_t get_item_count() const { return offsets_.size() - 1; }

    /// Returns how often an item occurs in every genome.
    /// @param item Less than `get_item_count()`.
    std::size_t get_occurrence_count(std::size_t item) const {
        return offsets_[item + 1] - offsets_[item];
    }

    std::size_t genome_bytes() const { return size() * sizeof(std::uint32_t); }
    store make_store(std::size_t genome_count) const { return {genome_count, size()}; }

    static value own(std::span<const std::uint32_t> genome) { return permutations::own(genome); }

    /// Converts a genome that has another element type.
    /// @param genome A range of numbers.
    /// @throws invalid_setting if the conversion would change an element.
    static value own(const detail::mistyped_genome<std::uint32_t> auto& genome) {
        return permutations::own(genome);
    }

    /// Samples the distinct sequences uniformly.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        for (const std::span<std::uint32_t> genome : genomes) {
            for (std::uint32_t item = 0; item < get_item_count(); ++item) {
                std::fill_n(genome.data() + offsets_[item], get_occurrence_count(item), item);
            }
            random.shuffle(genome);
        }
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting unless each item occurs as often as its count.
    void check(value genome) const {
        if (genome.size() != size()) {
            detail::throw_error("a given genome has {} items, but must have {}", genome.size(),
                                size());
        }
        check_in_place("a given genome", genome);
    }

    /// Validates the output of a user-defined operator.
    /// @param genome The operator's output.
    /// @throws invalid_setting unless each item occurs as often as its count.
    void conform(std::span<std::uint32_t> genome) const {
        check_in_place("an operator's child", genome);
    }

    /// Returns the fraction of indices at which two genomes differ.
    /// @param a, b Genomes of this space.
    static double distance(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
        return permutations::distance(a, b);
    }

    void serialize(serializer auto& archive) {
        archive.setting("multiset items", get_item_count());
        archive.setting("multiset counts", std::span<const std::uint32_t>{offsets_});
    }

private:
    /// Each occurrence of an item sets the high bit of the next element in the item's range of
    /// `offsets_`, so the check allocates nothing.
    void check_in_place(const char* subject, std::span<std::uint32_t> genome) const {
        constexpr std::uint32_t visited_bit = 1U << 31;
        for (const std::uint32_t item : genome) {
            if (item >= get_item_count()) {
                detail::throw_error("{} has the item {}, but items must be from 0 to {}", subject,
                                    item, get_item_count() - 1);
            }
        }
        for (const std::uint32_t& element : genome) {
            const std::size_t item = element & ~visited_bit;
            std::uint32_t* const end = genome.data() + offsets_[item + 1];
            std::uint32_t* const unvisited =
                std::lower_bound(genome.data() + offsets_[item], end, visited_bit,
                                 [](std::uint32_t a, std::uint32_t b) { return a >= b; });
            if (unvisited == end) {
                detail::throw_error("{} has the item {} more often than its count, {}", subject,
                                    item, get_occurrence_count(item));
            }
            *unvisited |= visited_bit;
        }
        for (std::uint32_t& item : genome) {
            item &= ~visited_bit;
        }
    }

    detail::buffer<std::uint32_t> offsets_;  // the prefix sums of the counts, from 0
};

/// `multiset_permutations`, or a space derived from it.
template <class Space>
concept multiset_space = std::derived_from<Space, multiset_permutations>;

/// A space whose genomes are the orders of fixed items, which may repeat.
template <class Space>
concept order_space = permutation_space<Space> || multiset_space<Space>;

namespace detail {

/// Returns an exclusive upper bound on the items of a genome.
template <order_space Space>
std::size_t get_item_count(const Space& space) {
    if constexpr (multiset_space<Space>) {
        return space.get_item_count();
    } else {
        return space.size();
    }
}

}  // namespace detail
}  // namespace antiphase
