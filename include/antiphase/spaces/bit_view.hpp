#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/dispatch.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>

namespace antiphase {
namespace detail {

/// Returns the number of 64-bit words that hold `bit_count` bits.
constexpr std::size_t get_word_count(std::size_t bit_count) { return (bit_count + 63) / 64; }

/// Returns a mask of the lowest `bit_count` bits. The count is taken modulo 64, with 0 meaning 64.
constexpr std::uint64_t get_low_bit_mask(std::size_t bit_count) {
    return UINT64_MAX >> ((64 - bit_count) % 64);
}

#ifdef __AVX512VPOPCNTDQ__
/// Requires `word_count` to be a multiple of 8. It uses inline assembly because <immintrin.h> would
/// double the compile time of a small program.
ANTIPHASE_INLINE inline std::size_t sum_popcounts_avx512(const std::uint64_t* words,
                                                         std::size_t word_count) {
    lanes<8>::words sums{};
    for (std::size_t i = 0; i < word_count; i += 8) {
        lanes<8>::words popcounts;
        load(popcounts, words + i);
        asm("vpopcntq %0, %0" : "+v"(popcounts));
        sums += popcounts;
    }
    lanes<4>::words halves[2];
    load(halves, &sums);
    const lanes<4>::words half_sums = halves[0] + halves[1];
    lanes<2>::words quarters[2];
    load(quarters, &half_sums);
    const lanes<2>::words quarter_sums = quarters[0] + quarters[1];
    return quarter_sums[0] + quarter_sums[1];
}
#endif

ANTIPHASE_INLINE inline std::size_t sum_popcounts(const std::uint64_t* words,
                                                  std::size_t word_count) {
    const auto popcount_at = [words](std::size_t i) ANTIPHASE_INLINE {
        return static_cast<std::size_t>(__builtin_popcountll(words[i]));
    };
    if (word_count == 1) {
        return popcount_at(0);
    }
    std::size_t sum = 0;
    std::size_t i = 0;
#ifdef __AVX512VPOPCNTDQ__
    i = word_count - word_count % 8;
    sum = sum_popcounts_avx512(words, i);
#else
    for (; i + 4 <= word_count; i += 4) {
        sum += popcount_at(i) + popcount_at(i + 1) + popcount_at(i + 2) + popcount_at(i + 3);
    }
#endif
    for (; i < word_count; ++i) {
        sum += popcount_at(i);
        asm("" : "+r"(sum));  // prevents vectorising or unrolling the remainder loop
    }
    return sum;
}

#if defined(__x86_64__) && !defined(__POPCNT__)
__attribute__((target("popcnt"))) inline std::size_t count_ones_with_popcnt(
    const std::uint64_t* words, std::size_t word_count) {
    return sum_popcounts(words, word_count);
}
#endif

/// Returns the population count of `word_count` words, with POPCNT if the CPU supports it.
inline std::size_t count_ones(const std::uint64_t* words, std::size_t word_count) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    if (__builtin_cpu_supports("popcnt")) [[likely]] {
        return count_ones_with_popcnt(words, word_count);
    }
#endif
    return sum_popcounts(words, word_count);
}

/// A read-only forward iterator over packed bits.
class bit_iterator {
public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = bool;
    using difference_type = std::ptrdiff_t;
    using reference = bool;
    using pointer = void;

    bit_iterator() = default;
    bit_iterator(const std::uint64_t* words, std::size_t index) : words_{words}, index_{index} {}

    bool operator*() const { return (words_[index_ / 64] >> (index_ % 64) & 1) != 0; }
    bit_iterator& operator++() { return ++index_, *this; }
    bit_iterator operator++(int) { return {words_, index_++}; }
    bool operator==(const bit_iterator&) const = default;

private:
    const std::uint64_t* words_ = nullptr;
    std::size_t index_ = 0;
};

/// The read-only interface of bit views and bit strings. `Words` is a pointer or a container.
template <std::copyable Words>
class packed_bits {
public:
    /// Returns the number of bits.
    std::size_t size() const { return size_; }

    /// Returns one bit.
    /// @param index Less than `size()`.
    bool operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(index < size_);
        return *bit_iterator{data(), index};
    }
    bit_iterator begin() const { return {data(), 0}; }
    bit_iterator end() const { return {data(), size_}; }

    /// Returns the packed words: bit i is bit i % 64 of word i / 64. Padding bits are 0.
    auto words() const { return std::span{data(), get_word_count(size_)}; }

    /// Returns the number of ones.
    std::size_t count() const { return count_ones(data(), get_word_count(size_)); }

    /// Returns consecutive bits as an unsigned integer.
    /// @param first The index of the least significant bit.
    /// @param width The number of bits, from 1 to 64 and at most `size() - first`.
    std::uint64_t field(std::size_t first, std::size_t width) const {
        ANTIPHASE_ASSERT(width >= 1 && width <= 64);
        ANTIPHASE_ASSERT(first < size_ && width <= size_ - first);
        const std::uint64_t low = data()[first / 64] >> (first % 64);
        const std::uint64_t high = data()[(first + width - 1) / 64] << (-first % 64);
        return (low | high) & get_low_bit_mask(width);
    }

protected:
    packed_bits(Words words, std::size_t size) : words_{std::move(words)}, size_{size} {}

    auto* data() const {
        if constexpr (std::is_pointer_v<Words>) {
            return words_;
        } else {
            return words_.data();
        }
    }

    Words words_;
    std::size_t size_;
};

}  // namespace detail

/// A non-owning, read-only view of a bit string. Pass it by value.
class bit_view : public detail::packed_bits<const std::uint64_t*> {
public:
    bit_view() : packed_bits{nullptr, 0} {}

    /// Constructs a view of packed bits.
    /// @param words The packed words, whose padding bits must be 0.
    /// @param size The number of bits.
    bit_view(const std::uint64_t* words, std::size_t size) : packed_bits{words, size} {}
};

/// A non-owning, mutable view of a bit string, as user-defined operators receive it.
class bit_span : public detail::packed_bits<std::uint64_t*> {
public:
    /// Constructs a view of packed bits.
    /// @param words The packed words, whose padding bits must be 0.
    /// @param size The number of bits.
    bit_span(std::uint64_t* words, std::size_t size) : packed_bits{words, size} {}

    operator bit_view() const { return {words_, size_}; }

    /// Inverts one bit.
    /// @param index Less than `size()`.
    void flip(std::size_t index) const {
        ANTIPHASE_ASSERT(index < size_);
        words_[index / 64] ^= std::uint64_t{1} << (index % 64);
    }

    /// Assigns one bit.
    /// @param index Less than `size()`.
    /// @param value The new value.
    void set(std::size_t index, bool value = true) const {
        ANTIPHASE_ASSERT(index < size_);
        words_[index / 64] ^= static_cast<std::uint64_t>((*this)[index] != value) << (index % 64);
    }
};

/// Returns whether two strings have the same length and the same bits.
inline bool operator==(bit_view a, bit_view b) {
    return a.size() == b.size() &&
           std::equal(a.words().begin(), a.words().end(), b.words().begin());
}

/// Returns the number of indices at which two strings differ.
/// @param a, b Strings of equal length.
inline std::size_t hamming_distance(bit_view a, bit_view b) {
    ANTIPHASE_ASSERT(a.size() == b.size());
    std::size_t sum = 0;
    std::uint64_t xor_words[64];
    for (std::size_t first = 0; first < a.words().size(); first += std::size(xor_words)) {
        const std::size_t word_count = std::min(std::size(xor_words), a.words().size() - first);
        for (std::size_t i = 0; i < word_count; ++i) {
            xor_words[i] = a.words()[first + i] ^ b.words()[first + i];
        }
        sum += detail::count_ones(xor_words, word_count);
    }
    return sum;
}

}  // namespace antiphase
