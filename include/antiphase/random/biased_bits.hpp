#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/dispatch.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/random/sparse_trials.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase {

/// Generates words of independent Bernoulli(p) bits, for any p in [0, 1].
///
/// For p > 0.5 it generates the rate 1 - p and complements the result. The leading binary digits of
/// the rate are produced 64 bits at a time: OR with a uniform word maps a rate r to (1 + r) / 2 and
/// AND maps it to r / 2, so each uniform word contributes one digit. `sparse_trials` supplies the
/// residual rate exactly.
class biased_bits {
public:
    /// The number of words in a `chunk`, which fits on the stack and in the L1 cache.
    static constexpr std::size_t chunk_words = 256;
    using chunk = std::uint64_t[chunk_words];

    /// Selects the number of digits that minimises the estimated cost per word.
    /// @param p The probability of a 1, in [0, 1].
    ANTIPHASE_NOINLINE explicit biased_bits(double p)
        : p_{p}, complement_{p > 0.5 ? UINT64_MAX : 0} {
        ANTIPHASE_ASSERT(p >= 0 && p <= 1);
        const double rate = p > 0.5 ? 1 - p : p;
        double min_cost = 1e9;
        double best_residual_rate = rate;
        for (unsigned digit_count = 0; digit_count <= max_digit_count && digit_count + 1 < min_cost;
             ++digit_count) {
            const double scale = 1U << digit_count;
            const auto digits = static_cast<unsigned>(rate * scale);
            const double dense_rate = digits / scale;
            const double residual_rate = (rate - dense_rate) / (1 - dense_rate);
            const double cost = (digit_count > 0 ? digit_count + 1 : 0) +
                                detail::rounded(residual_rate * success_cost);
            if (cost < min_cost) {
                min_cost = cost;
                best_residual_rate = residual_rate;
                digit_count_ = digit_count;
                digits_ = digits;
            }
        }
        residual_trials_ = sparse_trials{best_residual_rate};
    }

    /// Returns p.
    double probability() const { return p_; }

    /// Generates words of biased bits.
    /// @param output Receives them. Words after the first `word_count` may also be overwritten.
    /// @param word_count At most `chunk_words`.
    /// @param random The random number generator.
    ANTIPHASE_NOINLINE void fill(chunk& output, std::size_t word_count, rng& random) const {
        ANTIPHASE_ASSERT(word_count <= chunk_words);
        generate_dense_bits(output, word_count, random());
        if (residual_trials_.can_succeed()) {
            const std::uint64_t complement = complement_;
            for_each_residual_bit(word_count, random,
                                  [&output, complement](std::size_t word, std::uint64_t bit) {
                                      output[word] = (output[word] | bit) ^ (bit & complement);
                                  });
        }
    }

    /// Flips each bit independently with probability p.
    /// @param words The bits to flip.
    /// @param random The random number generator.
    ANTIPHASE_NOINLINE void flip(std::span<std::uint64_t> words, rng& random) const {
        if (digit_count_ == 0 && complement_ == 0) {
            for_each_residual_bit(
                words.size(), random,
                [words](std::size_t word, std::uint64_t bit) { words[word] ^= bit; });
            return;
        }
        alignas(64) chunk mask;
        for (std::size_t first = 0; first < words.size(); first += chunk_words) {
            const std::size_t word_count = std::min(chunk_words, words.size() - first);
            fill(mask, word_count, random);
            apply_xor_mask(mask, words.data() + first, word_count);
        }
    }

private:
    static constexpr unsigned max_digit_count = 12;
    // The cost of setting every bit by sparse trials, relative to the cost of one digit. It is a
    // constant, not a measurement, because the digit count determines the random stream.
    static constexpr double success_cost = 500;

    void generate_dense_bits(std::uint64_t* output, std::size_t word_count,
                             std::uint64_t seed) const {
        namespace splitmix = detail::splitmix;
        const unsigned digit_count = digit_count_;
        const unsigned digits = digits_;
        const std::uint64_t complement = complement_;
        detail::dispatch([=]<detail::lane_set L>(L) ANTIPHASE_INLINE {
            typename L::words base_counters;
            L::fill_word_indices(base_counters);
            base_counters = base_counters * splitmix::step + seed;
            for (std::size_t i = 0; i < word_count; i += L::width) {
                typename L::words bits{};
                if (digit_count > 0) {  // the least significant digit is always 1
                    bits = base_counters;
                    splitmix::scramble(bits);
                }
                typename L::words counters = base_counters;
                for (unsigned digit_index = 1; digit_index < digit_count; ++digit_index) {
                    typename L::words uniform_bits = counters += chunk_words * splitmix::step;
                    splitmix::scramble(uniform_bits);
                    bits = (digits >> digit_index & 1) != 0 ? bits | uniform_bits
                                                            : bits & uniform_bits;
                }
                detail::store(output + i, bits ^ complement);
                base_counters += L::width * splitmix::step;
            }
        });
    }

    template <std::invocable<std::size_t, std::uint64_t> Callback>
    ANTIPHASE_INLINE void for_each_residual_bit(std::size_t word_count, rng& random,
                                                Callback callback) const {
        rng local_random = random.split();
        residual_trials_.for_each_success(word_count * 64, local_random, [=](std::size_t i) {
            callback(i / 64, std::uint64_t{1} << (i % 64));
        });
    }

    static void apply_xor_mask(const std::uint64_t* mask, std::uint64_t* words,
                               std::size_t word_count) {
        const std::size_t vectorized_count = word_count - word_count % detail::max_lanes;
        detail::dispatch([=]<detail::lane_set L>(L) ANTIPHASE_INLINE {
            for (std::size_t i = 0; i < vectorized_count; i += L::width) {
                typename L::words flips;
                typename L::words bits;
                detail::load(flips, mask + i);
                detail::load(bits, words + i);
                detail::store(words + i, bits ^ flips);
            }
        });
        for (std::size_t i = 0; i < word_count % detail::max_lanes; ++i) {
            words[vectorized_count + i] ^= mask[vectorized_count + i];
        }
    }

    double p_;
    std::uint64_t complement_;
    unsigned digit_count_ = 0;
    unsigned digits_ = 0;
    sparse_trials residual_trials_{0};
};

}  // namespace antiphase
