#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/spaces/custom.hpp>
#include <antiphase/spaces/exact_conversion.hpp>
#include <antiphase/spaces/object_store.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace antiphase {

/// Which genes are removed from a genome that exceeds the maximum length: the last ones, or a
/// uniformly random subset.
enum class overflow { cut_right, cut_random };

/// The space of variable-length lists of genes. Lengths are unbounded from 1 upwards unless
/// `at_least` or `at_most` limits them. It models `genotype_space`.
template <generator MakeGene>
class variable_length {
public:
    using gene = generated_t<MakeGene>;
    using value = std::vector<gene>;
    using store = object_store<value>;

    /// @param make_gene Returns a random gene: `Gene(rng&)`.
    /// @param min_initial_length, max_initial_length Initial lengths are uniform on this range.
    /// @throws invalid_setting unless 1 <= `min_initial_length` <= `max_initial_length` <= 4e9.
    variable_length(MakeGene make_gene, count min_initial_length, count max_initial_length)
        : make_gene_{std::move(make_gene)},
          min_initial_length_{
              min_initial_length.checked("minimum initial length", 1, detail::max_genes)},
          max_initial_length_{max_initial_length.checked("maximum initial length",
                                                         min_initial_length_, detail::max_genes)} {}

    /// Returns a copy with a minimum length. Random genes are appended to a shorter genome.
    /// @param length The minimum length.
    /// @throws invalid_setting unless it is from 1 to the minimum initial length.
    [[nodiscard]] variable_length at_least(count length) const {
        variable_length result = *this;
        result.min_length_ = length.checked("at_least length", 1, min_initial_length_);
        return result;
    }

    /// Returns a copy with a maximum length. A longer genome is truncated, and counted in the
    /// result's `overflows`.
    /// @param length The maximum length.
    /// @param policy Which genes to remove.
    /// @throws invalid_setting unless `length` is from the maximum initial length to 4e9.
    [[nodiscard]] variable_length at_most(count length,
                                          overflow policy = overflow::cut_right) const {
        variable_length result = *this;
        result.max_length_ =
            length.checked("at_most length", max_initial_length_, detail::max_genes);
        result.overflow_policy_ = policy;
        return result;
    }

    /// Returns the minimum length.
    std::size_t least() const { return min_length_; }

    /// Returns a random gene.
    /// @param random The random number generator.
    gene draw(rng& random) const { return make_gene_(random); }

    std::size_t genome_bytes() const { return max_initial_length_ * sizeof(gene); }
    static value own(const value& genome) { return genome; }

    /// Converts a genome that has another numeric element type.
    /// @param genome A range of numbers.
    /// @throws invalid_setting if the conversion would change an element.
    static value own(const detail::mistyped_genome<gene> auto& genome) {
        return detail::convert_genes<gene>(genome);
    }

    static void conform(value& /*genome*/) {}

    /// Creates a store of empty genomes. If the maximum length is at most 4 KiB of genes, each
    /// reserves capacity for the longest possible offspring, so that variation does not allocate.
    /// @param genome_count The number of genomes.
    store make_store(std::size_t genome_count) const {
        store genomes{genome_count};
        for (std::size_t i = 0; i < genome_count; ++i) {
            genomes.assign(i, value{});
            genomes[i].reserve(max_length_ <= 4096 / sizeof(gene) ? 2 * max_length_ : 0);
        }
        return genomes;
    }

    /// Samples genomes with uniform initial lengths.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    void randomize(genome_range<store> genomes, rng& random) const {
        for (value& genome : genomes) {
            genome.clear();
            extend(
                genome,
                min_initial_length_ + random.below(max_initial_length_ - min_initial_length_ + 1),
                random);
        }
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting if its length is outside the limits.
    void check(const value& genome) const {
        count{genome.size()}.checked("the length of a given genome", min_length_, max_length_);
    }

    /// Extends or truncates genomes to the length limits. Returns the number that were truncated.
    /// @param genomes The output of an operator.
    /// @param random The random number generator.
    std::size_t settle(genome_range<store> genomes, rng& random) const {
        std::size_t overflow_count = 0;
        for (value& genome : genomes) {
            extend(genome, min_length_, random);
            if (genome.size() > max_length_) {
                ++overflow_count;
                truncate(genome, random);
            }
        }
        return overflow_count;
    }

    /// Returns the fraction of the longer genome's indices at which two genomes differ.
    /// @param a, b Genomes of this space.
    static double distance(const value& a, const value& b)
        requires std::equality_comparable<gene>
    {
        std::size_t match_count = 0;
        for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
            match_count += a[i] == b[i] ? 1U : 0U;
        }
        return 1 -
               static_cast<double>(match_count) / static_cast<double>(std::max(a.size(), b.size()));
    }

    void serialize(serializer auto& archive) {
        archive.setting("bytes in a gene", std::is_trivially_copyable_v<gene> ? sizeof(gene) : 0);
        archive.setting("shortest starting length", min_initial_length_);
        archive.setting("longest starting length", max_initial_length_);
        archive.setting("least length", min_length_);
        archive.setting("length cap", max_length_);
        archive.setting("overflow",
                        overflow_policy_ == overflow::cut_right ? "cut right" : "cut at random");
    }

private:
    void extend(value& genome, std::size_t length, rng& random) const {
        while (genome.size() < length) {
            genome.push_back(draw(random));
        }
    }

    /// `overflow::cut_random` uses selection sampling (Knuth's Algorithm S), which preserves order.
    void truncate(value& genome, rng& random) const {
        for (std::size_t i = 0, kept_count = 0;
             overflow_policy_ == overflow::cut_random && kept_count < max_length_; ++i) {
            if (random.below(genome.size() - i) < max_length_ - kept_count) {
                std::iter_swap(genome.begin() + static_cast<std::ptrdiff_t>(kept_count++),
                               genome.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
        genome.erase(genome.begin() + static_cast<std::ptrdiff_t>(max_length_), genome.end());
    }

    MakeGene make_gene_;
    std::size_t min_initial_length_;
    std::size_t max_initial_length_;
    std::size_t min_length_ = 1;
    std::size_t max_length_ = SIZE_MAX;
    overflow overflow_policy_ = overflow::cut_right;
};

/// A genotype space of lists that has a minimum length and can sample a gene.
template <class Space>
concept variable_length_space = genotype_space<Space> && requires(const Space& space, rng& random) {
    space.least();
    { space.draw(random) } -> std::same_as<typename Space::gene>;
};

}  // namespace antiphase
