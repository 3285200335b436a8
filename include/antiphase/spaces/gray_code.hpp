#pragma once

#include <cstdint>

namespace antiphase {

/// Returns the reflected binary Gray code, in which consecutive integers differ in one bit.
/// @param number The integer to encode.
constexpr std::uint64_t to_gray(std::uint64_t number) { return number ^ (number >> 1); }

/// Inverts `to_gray`: bit i of the result is the XOR of bits i to 63 of `code`.
/// @param code The Gray code to decode.
constexpr std::uint64_t from_gray(std::uint64_t code) {
    code ^= code >> 1;
    code ^= code >> 2;
    code ^= code >> 4;
    code ^= code >> 8;
    code ^= code >> 16;
    return code ^ (code >> 32);
}

}  // namespace antiphase
