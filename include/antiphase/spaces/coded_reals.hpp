#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/spaces/bits.hpp>
#include <antiphase/spaces/box.hpp>
#include <antiphase/spaces/gray_code.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace antiphase {

/// The maximum distance between adjacent grid points of a coded variable.
struct precision {
    double step;
};

/// The number of bits per variable: one width for all variables, a list, or a `precision`.
class bit_widths {
public:
    /// @param width The width of every variable.
    /// @throws invalid_setting unless it is an integer from 1 to 64.
    template <number T>
    bit_widths(T width) : is_uniform_{true} {
        assign_widths(&width, 1);
    }

    /// @param widths One width per variable.
    /// @throws invalid_setting unless each is an integer from 1 to 64.
    bit_widths(std::initializer_list<count> widths) {
        assign_widths(widths.begin(), widths.size());
    }
    template <std::integral T>
    bit_widths(const std::vector<T>& widths) {
        assign_widths(widths.data(), widths.size());
    }

    /// @param resolution Each variable gets the minimum width whose grid step is at most this.
    /// @throws invalid_setting unless its `step` is finite and positive.
    bit_widths(precision resolution)
        : step_{detail::check_positive("precision", resolution.step)} {}

    /// Returns the width of one variable.
    /// @param domain The bounds of all variables.
    /// @param variable_index Less than `domain.size()`.
    /// @throws invalid_setting if the list has the wrong length, or the precision needs over 64
    /// bits.
    std::size_t get_width(const reals& domain, std::size_t variable_index) const {
        ANTIPHASE_ASSERT(variable_index < domain.size());
        if (step_ > 0) {
            return find_min_width(domain.highs()[variable_index] - domain.lows()[variable_index]);
        }
        if (!is_uniform_ && widths_.size() != domain.size()) {
            detail::throw_error(
                "there are {} bit widths, but there must be one for each of {} variables",
                widths_.size(), domain.size());
        }
        return widths_[is_uniform_ ? 0 : variable_index];
    }

private:
    template <std::convertible_to<count> T>
    void assign_widths(const T* widths, std::size_t width_count) {
        widths_.ensure_capacity(width_count);
        for (std::size_t i = 0; i < width_count; ++i) {
            widths_[i] = count{widths[i]}.checked("bits per variable", 1, 64);
        }
    }

    std::size_t find_min_width(double range) const {
        for (std::size_t width = 1; width <= 64; ++width) {
            if (range / static_cast<double>(detail::get_low_bit_mask(width)) <= step_) {
                return width;
            }
        }
        detail::throw_error("precision is {}, but must be at least {} to fit 64 bits", step_,
                            range * 0x1p-64);
    }

    detail::buffer<std::size_t> widths_;
    bool is_uniform_ = false;
    double step_ = 0;
};

/// The code of each bit field: plain binary or reflected Gray code.
enum class coding { binary, gray };

/// Real variables encoded as fields of one bit string, so that bit operators apply.
/// A field of w bits, least significant first, that contains the grid index k decodes to
/// low + (high - low) k / (2^w - 1). It models `coded_space`.
template <coding Coding>
class coded_reals {
public:
    using genotype = bits;
    using store = reals::store;
    using value = reals::value;

    /// @param domain The bounds of the variables.
    /// @param widths The number of bits per variable.
    /// @throws invalid_setting if `widths` does not suit `domain`; see `bit_widths::get_width`.
    ANTIPHASE_COLD coded_reals(reals domain, const bit_widths& widths)
        : domain_{std::move(domain)} {
        std::size_t first = 0;
        for (std::size_t i = 0; i < domain_.size(); ++i) {
            fields_[i] = {first, widths.get_width(domain_, i), domain_.lows()[i],
                          domain_.highs()[i]};
            first += fields_[i].width;
        }
        genes_ = bits{first};
    }

    /// Returns the genotype space.
    const bits& genes() const { return genes_; }

    /// Returns the bounds of the variables.
    const reals& domain() const { return domain_; }

    /// Returns the number of bits of one variable.
    /// @param variable_index Less than `domain().size()`.
    std::size_t width(std::size_t variable_index) const {
        ANTIPHASE_ASSERT(variable_index < fields_.size());
        return fields_[variable_index].width;
    }

    std::size_t genome_bytes() const { return domain_.genome_bytes(); }
    store make_store(std::size_t genome_count) const { return domain_.make_store(genome_count); }
    static value own(std::span<const double> genome) { return reals::own(genome); }

    /// Converts a genome that has another element type.
    /// @param genome A range of numbers.
    /// @throws invalid_setting if the conversion would change an element.
    static value own(const detail::mistyped_genome<double> auto& genome) {
        return reals::own(genome);
    }

    /// Decodes one genome.
    /// @param genome The bit string.
    /// @throws invalid_setting if its length differs from `genes().size()`.
    value decode(bit_view genome) const {
        genes_.check(genome);
        value decoded(fields_.size());
        decode_rows(genome.words().data(), 1, decoded.data());
        return decoded;
    }

    /// Decodes a block of genomes.
    /// @param genomes The bit strings.
    /// @param decoded Receives the values in its first `genomes.size()` rows.
    void decode(genome_range<const bit_store> genomes, store& decoded) const {
        ANTIPHASE_ASSERT(genomes.size() <= decoded.size());
        decode_rows(genomes.flat().data(), genomes.size(), decoded[0].data());
    }

    /// Returns the bit string of the nearest grid point.
    /// @param genome One value per variable.
    /// @throws invalid_setting if `genome` is not in `domain()`.
    bit_string encode(std::span<const double> genome) const {
        domain_.check(genome);
        bit_string encoded{genes_.size()};
        for (std::size_t i = 0; i < fields_.size(); ++i) {
            const std::uint64_t grid_index = fields_[i].find_nearest_index(genome[i]);
            const std::uint64_t code = Coding == coding::gray ? to_gray(grid_index) : grid_index;
            for (std::size_t bit = 0; bit < fields_[i].width; ++bit) {
                encoded.set(fields_[i].first + bit, (code >> bit & 1) != 0);
            }
        }
        return encoded;
    }

    void serialize(serializer auto& archive) {
        archive.setting("coding", Coding == coding::gray ? "Gray" : "binary");
        archive.part(domain_);
        for (const field& variable_field : fields_) {
            archive.setting("bits per variable", variable_field.width);
        }
    }

private:
    struct field {
        std::size_t first;
        std::size_t width;
        double low;
        double high;
        double step;

        field(std::size_t first_bit, std::size_t bit_count, double low_bound, double high_bound)
            : first{first_bit},
              width{bit_count},
              low{low_bound},
              high{high_bound},
              step{(high_bound - low_bound) / get_max_index()} {
            // Rounds `step` up until the last grid index reaches `high`, where clamping is exact.
            while (decode_index(get_max_index()) < high) {
                step = std::nextafter(step, 1e308);
            }
        }

        double get_max_index() const {
            return static_cast<double>(detail::get_low_bit_mask(width));
        }
        double decode_index(double grid_index) const {
            return std::min(low + detail::rounded(grid_index * step), high);
        }

        /// Returns the grid index whose decoded value is nearest to `x`.
        std::uint64_t find_nearest_index(double x) const {
            const auto compute_error = [&](std::uint64_t index) {
                return std::abs(decode_index(static_cast<double>(index)) - x);
            };
            // Rounding makes the estimate miss when `step` is near the spacing of doubles or below
            // it.
            std::uint64_t best_index = estimate_index(x);
            const std::uint64_t upper_index = find_lower_bound(x);
            for (const std::uint64_t index :
                 {upper_index, upper_index - (upper_index > 0 ? 1 : 0)}) {
                best_index = compute_error(index) < compute_error(best_index) ? index : best_index;
            }
            return best_index;
        }

        /// Returns the first grid index that decodes to at least `x`, by binary search.
        std::uint64_t find_lower_bound(double x) const {
            std::uint64_t begin = 0;
            for (std::uint64_t last = detail::get_low_bit_mask(width); begin < last;) {
                const std::uint64_t middle = begin + (last - begin) / 2;
                if (decode_index(static_cast<double>(middle)) < x) {
                    begin = middle + 1;
                } else {
                    last = middle;
                }
            }
            return begin;
        }

        std::uint64_t estimate_index(double x) const {
            const double grid_index = x == low ? 0 : std::round((x - low) / step);
            return x == high || grid_index >= get_max_index()
                       ? detail::get_low_bit_mask(width)
                       : static_cast<std::uint64_t>(grid_index);
        }
    };

    // The outer loop is over variables, so that each field's constants stay in registers.
    ANTIPHASE_NOINLINE void decode_rows(const std::uint64_t* words, std::size_t row_count,
                                        double* output) const {
        const std::size_t length = genes_.size();
        const std::size_t stride = detail::get_word_count(length);
        const std::size_t variable_count = fields_.size();
        for (std::size_t i = 0; i < variable_count; ++i) {
            const field variable_field = fields_[i];
            const auto read_grid_index = [&](std::size_t row) {
                const std::uint64_t code = bit_view{words + row * stride, length}.field(
                    variable_field.first, variable_field.width);
                return Coding == coding::gray ? from_gray(code) : code;
            };
            for (std::size_t row = 0; row < row_count; ++row) {
                output[row * variable_count + i] =
                    variable_field.decode_index(static_cast<double>(read_grid_index(row)));
            }
        }
    }

    reals domain_;
    detail::buffer<field> fields_{domain_.size()};
    bits genes_{1};
};

/// Creates a space of real variables in plain binary code.
/// @param domain The bounds of the variables.
/// @param widths The number of bits per variable.
/// @throws invalid_setting if `widths` does not suit `domain`.
inline coded_reals<coding::binary> binary_coded(reals domain, const bit_widths& widths) {
    return {std::move(domain), widths};
}

/// Creates a space of real variables in Gray code, in which adjacent grid points differ in one bit.
/// @param domain The bounds of the variables.
/// @param widths The number of bits per variable.
/// @throws invalid_setting if `widths` does not suit `domain`.
inline coded_reals<coding::gray> gray_coded(reals domain, const bit_widths& widths) {
    return {std::move(domain), widths};
}

}  // namespace antiphase
