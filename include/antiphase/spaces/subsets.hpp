#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/spaces/arena.hpp>
#include <antiphase/spaces/exact_conversion.hpp>
#include <antiphase/spaces/object_store.hpp>
#include <antiphase/spaces/sorted_items.hpp>
#include <antiphase/spaces/space.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase {
namespace detail {

/// What the spaces of subsets of one size and of a range of sizes have in common.
template <genome_store Store>
class basic_subsets {
public:
    using store = Store;
    using value = std::vector<std::uint32_t>;

    /// A tag that disables crossovers that would duplicate items.
    using genes_are_unique = void;

    std::size_t get_item_count() const { return item_count_; }
    std::size_t get_min_size() const { return min_size_; }
    std::size_t get_max_size() const { return max_size_; }

    std::size_t genome_bytes() const { return max_size_ * sizeof(std::uint32_t); }

    /// Vectors of up to 4 KiB reserve their maximum size, so that variation does not allocate.
    store make_store(std::size_t genome_count) const {
        if constexpr (requires(const store& genomes) { genomes.holds(0); }) {
            store genomes{genome_count};
            for (std::size_t i = 0; i < genome_count; ++i) {
                genomes.assign(i, value{});
                genomes[i].reserve(genome_bytes() <= max_reserved_bytes ? max_size_ : 0);
            }
            return genomes;
        } else {
            return {genome_count, max_size_};
        }
    }

    /// Returns the items in ascending order.
    /// @param genome A range of numbers, in any order.
    /// @throws invalid_setting if a conversion would change an element.
    template <std::destructible Genome>
        requires mistyped_genome<Genome, std::uint32_t> ||
                 std::same_as<std::ranges::range_value_t<Genome>, std::uint32_t>
    static value own(const Genome& genome) {
        value items;
        if constexpr (mistyped_genome<Genome, std::uint32_t>) {
            items = convert_genes<std::uint32_t>(genome);
        } else {
            items.assign(std::ranges::begin(genome), std::ranges::end(genome));
        }
        std::sort(items.begin(), items.end());
        return items;
    }

    /// Samples a size uniformly, and then a subset of that size uniformly.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        for (auto&& genome : genomes) {
            resize_items(genome, min_size_ + random.below(max_size_ - min_size_ + 1));
            if (item_count_ <= max_items_per_scanned_member * genome.size()) {
                sample_by_scan(genome, random);
                continue;
            }
            for (auto end = genome.begin(); end != genome.end();) {
                std::generate(end, genome.end(), [&] {
                    return static_cast<std::uint32_t>(random.below(item_count_));
                });
                std::sort(genome.begin(), genome.end());
                end = std::unique(genome.begin(), genome.end());
            }
        }
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome, in ascending order.
    /// @throws invalid_setting unless its size is allowed, and its items are distinct and in range.
    void check(std::span<const std::uint32_t> genome) const {
        check_sorted("a given genome", genome);
    }

    /// Sorts and validates the output of a user-defined operator.
    /// @param genome The operator's output.
    /// @throws invalid_setting unless its size is allowed, and its items are distinct and in range.
    void conform(typename genome_range<store>::reference genome) const {
        std::sort(genome.begin(), genome.end());
        check_sorted("an operator's child", genome);
    }

    /// Returns the fraction of the larger subset's items that the other lacks.
    /// @param a, b Genomes of this space.
    static double distance(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
        const std::size_t size = std::max(a.size(), b.size());
        return static_cast<double>(size - count_common_items(a, b)) /
               static_cast<double>(std::max<std::size_t>(1, size));
    }

    void serialize(serializer auto& archive) {
        archive.setting("subset items", item_count_);
        archive.setting("minimum subset size", min_size_);
        archive.setting("maximum subset size", max_size_);
    }

protected:
    explicit basic_subsets(count item_count)
        : item_count_{item_count.checked("items", 1, INT32_MAX)} {}

    std::size_t min_size_ = 0;
    std::size_t max_size_ = 0;

private:
    static constexpr std::size_t max_reserved_bytes = 4096;  // as in `variable_length`
    /// A scan costs one draw per item. Drawing and sorting costs about this many per member.
    static constexpr std::size_t max_items_per_scanned_member = 8;

    /// Selection sampling (Knuth's Algorithm S).
    void sample_by_scan(std::span<std::uint32_t> genome, rng& random) const {
        for (std::size_t item = 0, size = 0; size < genome.size(); ++item) {
            if (random.below(item_count_ - item) < genome.size() - size) {
                genome[size++] = static_cast<std::uint32_t>(item);
            }
        }
    }

    void check_sorted(const char* subject, std::span<const std::uint32_t> genome) const {
        if (genome.size() < min_size_ || genome.size() > max_size_) {
            throw_error(min_size_ == max_size_ ? "{} has {} items, but must have {}"
                                               : "{} has {} items, but must have from {} to {}",
                        subject, genome.size(), min_size_, max_size_);
        }
        for (std::size_t i = 0; i < genome.size(); ++i) {
            if (genome[i] >= item_count_) {
                throw_error("{} has the item {}, but items must be from 0 to {}", subject,
                            genome[i], item_count_ - 1);
            }
            if (i > 0 && genome[i] <= genome[i - 1]) {
                throw_error(genome[i] == genome[i - 1]
                                ? "{} has the item {} twice, but items must be distinct"
                                : "{} has the item {} after a larger one",
                            subject, genome[i]);
            }
        }
    }

    std::size_t item_count_;
};

}  // namespace detail

/// The space of subsets of one size of the items 0 to n - 1. A genome lists its items in ascending
/// order. It models `genotype_space`.
class subsets : public detail::basic_subsets<arena<std::uint32_t>> {
public:
    /// @param item_count The number of items to choose from.
    /// @param size The number of items in every subset.
    /// @throws invalid_setting unless they are integers with 1 <= `size` <= `item_count` < 2^31.
    subsets(count item_count, count size) : basic_subsets{item_count} {
        min_size_ = max_size_ = size.checked("subset size", 1, get_item_count());
    }

    /// Returns the number of items in a genome.
    std::size_t size() const { return get_max_size(); }
};

/// As `subsets`, with a range of sizes. A genome is a `std::vector`.
class variable_subsets : public detail::basic_subsets<object_store<std::vector<std::uint32_t>>> {
public:
    /// @param item_count The number of items to choose from.
    /// @param min_size, max_size The inclusive limits of a subset's size. `min_size` may be 0.
    /// @throws invalid_setting unless they are integers with `min_size` <= `max_size` and
    /// 1 <= `max_size` <= `item_count` < 2^31.
    variable_subsets(count item_count, count min_size, count max_size) : basic_subsets{item_count} {
        min_size_ = min_size.checked("minimum subset size", 0, get_item_count());
        max_size_ = max_size.checked("maximum subset size", std::max<std::size_t>(1, min_size_),
                                     get_item_count());
    }
};

/// `subsets` or `variable_subsets`, or a space derived from one.
template <class Space>
concept subset_space =
    genotype_space<Space> && std::derived_from<Space, detail::basic_subsets<typename Space::store>>;

}  // namespace antiphase
