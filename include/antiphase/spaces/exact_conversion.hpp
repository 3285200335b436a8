#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/text_formatter.hpp>

#include <concepts>
#include <iterator>
#include <limits>
#include <type_traits>
#include <vector>

// Numeric conversions of user-supplied genomes that throw instead of narrowing.
namespace antiphase::detail {

/// Returns whether `Target` represents `value` exactly. Every floating-point type represents NaN.
template <number Target, number Source>
bool is_representable(Source value) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "must hold any 64-bit integer");
    using limits = std::numeric_limits<Target>;
    if (is_nan(static_cast<double>(value))) {
        return std::floating_point<Target>;
    }
    const auto wide_value = static_cast<long double>(value);
    const bool is_in_range =
        std::floating_point<Target> || (wide_value >= static_cast<long double>(limits::lowest()) &&
                                        wide_value <= static_cast<long double>(limits::max()));
    return is_in_range && static_cast<long double>(static_cast<Target>(value)) == wide_value;
}

/// Converts `value` to `Target`.
/// @param subject Identifies the value in the error message.
/// @throws invalid_setting if the conversion would change the value.
template <number Target, number Source>
Target convert_exactly(Source value, const char* subject) {
    using limits = std::numeric_limits<Target>;
    if (!is_representable<Target>(value)) {
        if constexpr (std::integral<Target>) {
            throw_error("{} is {}, but must be an integer from {} to {}", subject, +value,
                        +limits::min(), +limits::max());
        } else {
            throw_error("{} is {}, but must be exactly representable with a {}-bit significand",
                        subject, +value, limits::digits);
        }
    }
    return static_cast<Target>(value);
}

/// An argument that `std::vector<Gene>` would silently misread: a range of another numeric type,
/// which it would narrow, or a scalar, which it would take as its size.
template <class Genome, class Gene>
concept mistyped_genome =
    number<Gene> &&
    (number<Genome> ||
     (std::ranges::input_range<const Genome> && number<std::ranges::range_value_t<const Genome>> &&
      !std::same_as<std::ranges::range_value_t<const Genome>, Gene>));

/// Converts each element of `genome` to `Gene`.
/// @throws invalid_setting if the conversion would change an element.
template <number Gene, mistyped_genome<Gene> Genome>
std::vector<Gene> convert_genes(const Genome& genome) {
    static_assert(!number<Genome>,
                  "start_from takes a range of genomes; write start_from({genome}) for one genome");
    std::vector<Gene> genes;
    if constexpr (!number<Genome>) {
        for (const std::ranges::range_value_t<const Genome> element : genome) {
            genes.push_back(convert_exactly<Gene>(
                element, format_text("gene {} of a given genome", genes.size()).c_str()));
        }
    }
    return genes;
}

}  // namespace antiphase::detail
