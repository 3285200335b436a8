#pragma once

#include <antiphase/detail/compiler.hpp>

#include <concepts>
#include <cstdint>

// Two counter-based generators. Creating a stream requires no state initialisation.
namespace antiphase {

/// A generator that returns 64 random bits per call.
template <class T>
concept bit_source = requires(T& source) {
    { source() } -> std::same_as<std::uint64_t>;
};

/// Wang Yi's wyrand, the scalar generator. It needs half the instructions of SplitMix64.
class wyrand {
public:
    /// @param state The initial counter; any value is valid.
    constexpr explicit wyrand(std::uint64_t state) : state_{state} {}

    /// Returns the next 64 random bits.
    ANTIPHASE_INLINE constexpr std::uint64_t operator()() {
        state_ += 0xa0761d6478bd642f;
        const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xe7037ed1a0b428db);
        return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    }

private:
    std::uint64_t state_;
};

/// SplitMix64 (Steele, Lea and Flood, 2014), for hashing keys and for SIMD generation: it is
/// bijective and needs no 128-bit product. Output n is `scramble(seed + n * step)`, so the sequence
/// is independent of the vector width.
namespace detail::splitmix {

/// The counter increment, "gamma" in the paper: 2^64 divided by the golden ratio.
inline constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

/// Applies the finaliser, "mix64" in the paper, to a word or to each lane of a vector.
template <std::copyable Words>
ANTIPHASE_INLINE constexpr void scramble(Words& x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    x ^= x >> 31;
}

/// Returns the first output of the stream whose seed is `key`.
constexpr std::uint64_t hash(std::uint64_t key) {
    key += step;
    scramble(key);
    return key;
}

}  // namespace detail::splitmix
}  // namespace antiphase
