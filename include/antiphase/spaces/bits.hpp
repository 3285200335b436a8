#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/spaces/arena.hpp>
#include <antiphase/spaces/bit_string.hpp>
#include <antiphase/spaces/space.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase {

/// Stores fixed-length bit strings, each padded to a multiple of 64 bits.
class bit_store {
public:
    /// Allocates strings of zeros.
    /// @param row_count The number of genomes.
    /// @param length The number of bits per genome, at least 1.
    /// @throws invalid_setting if the store would exceed 1 TiB.
    bit_store(std::size_t row_count, std::size_t length)
        : words_{row_count, detail::get_word_count(length)}, length_{length} {}

    /// Returns the number of genomes.
    std::size_t size() const { return words_.size(); }

    /// Returns the number of bits per genome.
    std::size_t length() const { return length_; }

    /// Returns the number of words per genome.
    std::size_t get_words_per_row() const { return words_.length(); }

    /// Returns a view of one genome.
    /// @param index Less than `size()`.
    bit_span operator[](std::size_t index) { return {words_[index].data(), length_}; }
    bit_view operator[](std::size_t index) const { return {words_[index].data(), length_}; }

    /// Returns the words of consecutive genomes as one span.
    /// @param first The index of the first genome.
    /// @param row_count At most `size() - first`.
    std::span<std::uint64_t> rows(std::size_t first, std::size_t row_count) {
        return words_.rows(first, row_count);
    }
    std::span<const std::uint64_t> rows(std::size_t first, std::size_t row_count) const {
        return words_.rows(first, row_count);
    }

    /// Overwrites one genome.
    /// @param index Less than `size()`.
    /// @param genome Has `length()` bits.
    void assign(std::size_t index, bit_view genome) {
        ANTIPHASE_ASSERT(genome.size() == length_);
        words_.assign(index, genome.words());
    }

private:
    arena<std::uint64_t> words_;
    std::size_t length_;
};

/// The space of fixed-length bit strings. It models `genotype_space`.
class bits {
public:
    using store = bit_store;
    using value = bit_string;

    /// @param length The number of bits.
    /// @throws invalid_setting unless `length` is an integer from 1 to 4e9.
    explicit bits(count length) : length_{length.checked("bits", 1, detail::max_genes)} {}

    /// Returns the number of bits per genome.
    std::size_t size() const { return length_; }
    std::size_t genome_bytes() const { return 8 * detail::get_word_count(length_); }
    store make_store(std::size_t genome_count) const { return {genome_count, length_}; }
    static value own(bit_view genome) { return value{genome}; }

    /// Samples genomes uniformly.
    /// @param genomes The genomes to overwrite.
    /// @param random The random number generator.
    ANTIPHASE_COLD void randomize(genome_range<store> genomes, rng& random) const {
        rng local_random = random.split();
        for (std::uint64_t& word : genomes.flat()) {
            word = local_random();
        }
        clear_padding(genomes);
    }

    /// Validates a user-supplied genome.
    /// @param genome The genome.
    /// @throws invalid_setting if its length differs from `size()`.
    void check(bit_view genome) const {
        if (genome.size() != length_) {
            detail::throw_error("a given genome has {} bits, but must have {}", genome.size(),
                                length_);
        }
    }

    /// Clears the padding bits, which a user-defined operator may have set.
    /// @param genome The operator's output.
    void conform(bit_span genome) const {
        genome.words().back() &= detail::get_low_bit_mask(length_);
    }

    /// Returns the Hamming distance divided by the length.
    /// @param a, b Genomes of this space.
    double distance(bit_view a, bit_view b) const {
        return static_cast<double>(hamming_distance(a, b)) / static_cast<double>(length_);
    }

    /// Clears the padding bits after a kernel has processed a block as one array of words.
    /// @param genomes The block.
    void clear_padding(genome_range<store> genomes) const {
        const std::uint64_t last_word_mask = detail::get_low_bit_mask(length_);
        const std::size_t stride = detail::get_word_count(length_);
        const std::span<std::uint64_t> words = genomes.flat();
        for (std::size_t i = stride - 1; last_word_mask != UINT64_MAX && i < words.size();
             i += stride) {
            words[i] &= last_word_mask;
        }
    }

    void serialize(serializer auto& archive) { archive.setting("bits", length_); }

private:
    std::size_t length_;
};

}  // namespace antiphase
