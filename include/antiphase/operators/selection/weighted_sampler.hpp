#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/floating.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// Converts weights in [0, `max_weight`] to fixed point, so that `size` of them sum to about 2^62
/// at most.
class weight_quantizer {
public:
    weight_quantizer(std::size_t size, double max_weight)
        : prescale_{max_weight < 1e-150 ? 0x1p600 : 1},
          scale_{divide_exactly(0x1p62 / static_cast<double>(size), max_weight * prescale_)} {}

    std::uint64_t operator()(double weight) const {
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>(rounded(weight * prescale_) * scale_));
    }

private:
    double prescale_;  // a single scale factor would overflow for weights near 1e-300
    double scale_;
};

/// Samples indices in proportion to weights. The weights are converted to fixed point, so that sums
/// are exact and samples are platform-independent.
class weighted_sampler {
public:
    void reserve(std::size_t size) {
        cumulative_weights_.ensure_capacity(size);
        guide_.ensure_capacity(2 * size + 2);
    }

    /// Calls `get_weight(i)` for i in [0, size), in ascending order. Each weight must be in [0,
    /// max_weight], and their sum must not be much less than `max_weight`.
    template <std::invocable<std::size_t> GetWeight>
    void build(std::size_t size, double max_weight, GetWeight get_weight) {
        ANTIPHASE_ASSERT(size > 0 && max_weight > 0);
        reserve(size);
        size_ = size;
        const weight_quantizer quantize{size, max_weight};
        std::uint64_t* const cumulative = cumulative_weights_.data();
        std::uint64_t total = 0;
        for (std::size_t i = 0; i < size; ++i) {
            total += quantize(get_weight(i));
            cumulative[i] = total;
        }
    }

    /// Draws independent samples in expected O(1) each, with a guide table (Chen and Asau, 1974).
    ANTIPHASE_NOINLINE void sample_independent(std::span<slot> selected, rng& random) {
        const std::uint64_t* const cumulative = cumulative_weights_.data();
        const std::uint64_t total = cumulative_weights_[size_ - 1];
        const int shift = build_guide();
        const slot* const guide = guide_.data();
        rng local_random = random.split();
        for (slot& index : selected) {
            const std::uint64_t sample = local_random.below(total);
            std::size_t i = guide[sample >> shift];
            // Two branchless steps make the loop rare, and therefore predictable.
            i += cumulative[i] <= sample ? 1U : 0U;
            i += cumulative[i] <= sample ? 1U : 0U;
            while (cumulative[i] <= sample) [[unlikely]] {
                ++i;
            }
            index = static_cast<slot>(i);
        }
    }

    /// Stochastic universal sampling: equally spaced pointers from one random offset, then
    /// shuffled.
    void sample_universal(std::span<slot> selected, rng& random) const {
        const std::uint64_t total = cumulative_weights_[size_ - 1];
        const std::uint64_t n = selected.size();
        if (n == 0) {
            return;
        }
        // Pointer k is at (start + k total) / n, kept as a quotient and a remainder.
        const std::uint64_t start = random.below(total);
        std::uint64_t sample = start / n;
        std::uint64_t remainder = start % n;
        std::size_t i = 0;
        for (slot& index : selected) {
            while (cumulative_weights_[i] <= sample) {
                ++i;
            }
            index = static_cast<slot>(i);
            remainder += total % n;
            const bool carry = remainder >= n;
            sample += total / n + (carry ? 1 : 0);
            remainder -= carry ? n : 0;
        }
        random.split().shuffle(selected);
    }

private:
    /// Sets `guide_[sample >> shift]` to the lowest index whose interval can contain `sample`.
    /// Returns `shift`.
    int build_guide() {
        const std::size_t size = size_;
        const std::uint64_t* const cumulative = cumulative_weights_.data();
        const auto shift =
            static_cast<int>(std::bit_width(cumulative_weights_[size_ - 1] / (2 * size)));
        const std::span<slot> guide{guide_.data(), (cumulative[size - 1] >> shift) + 2};
        std::fill(guide.begin(), guide.end(), 0);
        for (std::size_t i = 0; i < size; ++i) {
            guide[(cumulative[i] >> shift) + 1] = static_cast<slot>(i + 1);
        }
        slot running_max = 0;
        for (slot& entry : guide) {
            entry = running_max = std::max(running_max, entry);
        }
        return shift;
    }

    std::size_t size_ = 0;
    buffer<std::uint64_t> cumulative_weights_;
    buffer<slot> guide_;
};

}  // namespace antiphase::detail
