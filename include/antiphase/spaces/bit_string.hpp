#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/bit_view.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace antiphase {

/// An owning bit string. It has the interface of `bit_view`, and converts to one implicitly.
class bit_string : public detail::packed_bits<detail::buffer<std::uint64_t>> {
public:
    /// Constructs an empty string.
    bit_string() : packed_bits{{}, 0} {}

    /// Constructs a string of zeros.
    /// @param size The number of bits.
    /// @throws invalid_setting unless `size` is an integer from 0 to 4e9.
    explicit bit_string(antiphase::count size)
        : packed_bits{{}, size.checked("bits", 0, detail::max_genes)} {
        words_.ensure_capacity(detail::get_word_count(size_));
    }

    /// Copies a view.
    /// @param bits The bits to copy.
    explicit bit_string(bit_view bits) : bit_string{bits.size()} {
        std::copy(bits.words().begin(), bits.words().end(), words_.begin());
    }

    /// Parses a string.
    /// @param text The characters 0 and 1, bit 0 first.
    /// @throws invalid_setting if `text` contains any other character.
    explicit bit_string(std::string_view text) : bit_string{text.size()} {
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] != '0' && text[i] != '1') {
                detail::throw_error("character {} of a bit string is '{}', but must be 0 or 1", i,
                                    text[i]);
            }
            set(i, text[i] == '1');
        }
    }

    operator bit_view() const { return {words_.data(), size_}; }

    /// Returns a mutable view.
    bit_span span() { return {words_.data(), size_}; }

    /// Inverts one bit.
    /// @param index Less than `size()`.
    void flip(std::size_t index) { span().flip(index); }

    /// Assigns one bit.
    /// @param index Less than `size()`.
    /// @param value The new value.
    void set(std::size_t index, bool value = true) { span().set(index, value); }
};

/// Formats a bit string as the characters 0 and 1, bit 0 first.
/// @param bits The string to format.
ANTIPHASE_COLD inline std::string to_string(bit_view bits) {
    std::string text;
    for (const bool bit : bits) {
        text += bit ? '1' : '0';
    }
    return text;
}

/// One of the three bit string types.
template <class T>
concept bit_sequence =
    std::same_as<T, bit_view> || std::same_as<T, bit_span> || std::same_as<T, bit_string>;

}  // namespace antiphase

// Full specialisations, which take precedence over the range formatter of <fmt/ranges.h>.
template <>
struct fmt::formatter<antiphase::bit_view> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::bit_view> : antiphase::detail::text_formatter {};
template <>
struct fmt::formatter<antiphase::bit_span> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::bit_span> : antiphase::detail::text_formatter {};
template <>
struct fmt::formatter<antiphase::bit_string> : antiphase::detail::text_formatter {};
template <>
struct std::formatter<antiphase::bit_string> : antiphase::detail::text_formatter {};
