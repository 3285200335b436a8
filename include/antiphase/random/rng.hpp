#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/random/generators.hpp>
#include <antiphase/random/ziggurat.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace antiphase {
namespace detail {

/// Multiplies the 0.64 fixed-point `fraction` by `bound`. Returns the integer part, in [0,
/// `bound`), and stores the fractional part in `fraction` for the next call.
ANTIPHASE_INLINE constexpr std::uint64_t extract_digit(std::uint64_t& fraction,
                                                       std::uint64_t bound) {
    const __uint128_t product = __uint128_t{fraction} * bound;
    fraction = static_cast<std::uint64_t>(product);
    return static_cast<std::uint64_t>(product >> 64);
}

}  // namespace detail

/// A probability converted to an integer threshold, for branch-free Bernoulli trials in a loop.
class odds {
public:
    /// @param p The probability, in [0, 1].
    explicit odds(double p) : threshold_{static_cast<std::uint64_t>(p * 0x1p63)} {
        ANTIPHASE_ASSERT(p >= 0 && p <= 1);
    }

    /// Returns all ones with probability p, and otherwise 0.
    /// @param random_bits 64 uniform random bits.
    ANTIPHASE_INLINE std::uint64_t mask(std::uint64_t random_bits) const {
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>((random_bits >> 1) - threshold_) >> 63);
    }

private:
    std::uint64_t threshold_;
};

/// Random distributions whose results, unlike those of <random>, are identical with every compiler
/// and standard library. All of them terminate for any output of `Source`. It is also a
/// `std::uniform_random_bit_generator`.
template <bit_source Source>
class basic_rng {
public:
    using result_type = std::uint64_t;

    /// @param source The underlying generator.
    constexpr explicit basic_rng(Source source) : source_{std::move(source)} {}

    /// @param seed Any value. It is hashed, so consecutive seeds give uncorrelated streams.
    constexpr explicit basic_rng(std::uint64_t seed)
        requires std::same_as<Source, wyrand>
        : source_{detail::splitmix::hash(seed)} {}

    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT64_MAX; }

    /// Returns 64 random bits.
    ANTIPHASE_INLINE constexpr result_type operator()() { return source_(); }

    /// Returns a uniform integer in [0, `bound`). Each probability is exact to within 2^-64.
    /// @param bound At least 1.
    template <std::integral T>
    ANTIPHASE_INLINE T below(T bound) {
        ANTIPHASE_ASSERT(bound > 0);
        std::uint64_t fraction = source_();
        return static_cast<T>(detail::extract_digit(fraction, static_cast<std::uint64_t>(bound)));
    }

    /// Returns two independent uniform indices in [0, `bound`), from one 64-bit draw.
    /// @param bound From 1 to 2^32 - 1.
    ANTIPHASE_INLINE std::pair<std::size_t, std::size_t> two_below(std::size_t bound) {
        ANTIPHASE_ASSERT(bound > 0 && bound <= UINT32_MAX);
        std::uint64_t fraction = source_();
        const std::size_t first = detail::extract_digit(fraction, bound);
        return {first, detail::extract_digit(fraction, bound)};
    }

    /// Returns a uniform ordered pair of distinct indices in [0, `bound`), or (0, 0) if `bound`
    /// is 1.
    /// @param bound From 1 to 2^32 - 1.
    ANTIPHASE_INLINE std::pair<std::size_t, std::size_t> two_distinct_below(std::size_t bound) {
        ANTIPHASE_ASSERT(bound > 0 && bound <= UINT32_MAX);
        std::uint64_t fraction = source_();
        const std::size_t first = detail::extract_digit(fraction, bound);
        const std::size_t second = detail::extract_digit(fraction, bound - 1);
        return {first, second == first ? bound - 1 : second};
    }

    /// Returns a uniform double in [0, 1).
    ANTIPHASE_INLINE double unit() { return detail::to_unit_interval(source_()); }

    /// Returns a uniform double in [`low`, `high`].
    /// @param low, high Finite bounds, with `low <= high`.
    double between(double low, double high) {
        ANTIPHASE_ASSERT(low <= high);
        const double x = low + detail::rounded(unit() * (high - low));
        return x < high ? x : high;
    }

    /// Returns the outcome of a Bernoulli trial.
    /// @param p The probability of true. The result is always false for 0 and always true for 1.
    ANTIPHASE_INLINE bool chance(double p) { return unit() < p; }

    /// Returns an exponential variate with mean 1.
    ANTIPHASE_INLINE double exponential() { return detail::sample_exponential(source_); }

    /// Returns a standard normal variate, by the transform of Box and Muller (1958).
    double normal() {
        const double radius = std::sqrt(2 * exponential());
        const double angle = detail::rounded(detail::rounded(unit() - 0.5) * std::numbers::pi);
        return detail::rounded(radius * detail::portable::sin(angle));
    }

    /// Permutes a range uniformly, by the Fisher-Yates shuffle.
    /// @param items The range to permute in place.
    template <std::ranges::random_access_range Range>
    void shuffle(Range&& items) {
        const auto first = std::ranges::begin(items);
        for (auto size = std::ranges::ssize(items); size > 1; --size) {
            std::ranges::iter_swap(first + (size - 1), first + below(size));
        }
    }

    /// Returns a new stream, whose state a loop can keep in a register. Advances this stream by one
    /// draw.
    ANTIPHASE_INLINE basic_rng<wyrand> split() { return basic_rng<wyrand>{wyrand{source_()}}; }

    /// Returns a substream without advancing this stream, so a task with a fixed key gets the same
    /// numbers in any execution order and on any thread.
    /// @param key Identifies the substream.
    constexpr basic_rng keyed(std::uint64_t key) const
        requires std::same_as<Source, wyrand>
    {
        wyrand copy = source_;
        return basic_rng{copy() ^ key};
    }

private:
    Source source_;
};

using rng = basic_rng<wyrand>;

}  // namespace antiphase
