#pragma once

#include <antiphase/detail/errors.hpp>
#include <antiphase/detail/floating.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

// Validation of settings. All settings use these functions, so their errors have one format.
namespace antiphase {

/// An integral or floating-point type.
template <class T>
concept number = std::integral<T> || std::floating_point<T>;

/// A count of any integer type, or an integer-valued floating-point number such as 1e6. A negative
/// or fractional value is retained, so that `checked` can report it with the name of the setting.
class count {
public:
    /// @param value the count, which is not validated until `checked` is called
    template <number T>
    constexpr count(T value) : original_{static_cast<double>(value)} {
        if constexpr (std::integral<T>) {
            value_ = static_cast<std::uint64_t>(+value);
            is_valid_ = original_ >= 0;
        } else if (detail::is_finite(original_) && original_ >= 0 && original_ < 0x1p64) {
            value_ = static_cast<std::uint64_t>(original_);
            is_valid_ = static_cast<double>(value_) == original_;
        }
    }

    /// Returns the count.
    /// @param setting the name to use in the error message
    /// @param min_value, max_value the inclusive bounds
    /// @throws invalid_setting if the count is not an integer in [min_value, max_value]
    ANTIPHASE_COLD std::uint64_t checked(const char* setting, std::uint64_t min_value,
                                         std::uint64_t max_value = UINT64_MAX) const {
        if (!is_valid_ || value_ < min_value || value_ > max_value) {
            detail::throw_error(min_value == max_value ? "{} is {}, but must be {}"
                                : max_value == UINT64_MAX
                                    ? "{} is {}, but must be a whole number of at least {}"
                                    : "{} is {}, but must be a whole number from {} to {}",
                                setting, original_, min_value, max_value);
        }
        return value_;
    }

private:
    double original_;
    std::uint64_t value_ = 0;
    bool is_valid_ = false;
};

namespace detail {

inline constexpr std::size_t max_population = 1'000'000'000;
inline constexpr std::size_t max_genes = 4'000'000'000;
inline constexpr std::size_t max_population_bytes = std::size_t{1} << 40;

// Each function returns `value` if it is valid, and otherwise throws `invalid_setting`.

inline double check_range(const char* setting, double value, double min_value, double max_value) {
    if (is_nan(value) || value < min_value || value > max_value) {
        throw_error("{} is {}, but must be in [{}, {}]", setting, value, min_value, max_value);
    }
    return value;
}

inline double check_probability(const char* setting, double value) {
    return check_range(setting, value, 0, 1);
}

inline double check_finite(const char* setting, double value) {
    if (!is_finite(value)) {
        throw_error("{} is {}, but must be a finite number", setting, value);
    }
    return value;
}

inline double check_positive(const char* setting, double value) {
    if (!is_finite(value) || value <= 0) {
        throw_error("{} is {}, but must be a finite number above 0", setting, value);
    }
    return value;
}

inline double check_non_negative(const char* setting, double value) {
    if (!is_finite(value) || value < 0) {
        throw_error("{} is {}, but must be a finite number of at least 0", setting, value);
    }
    return value;
}

}  // namespace detail
}  // namespace antiphase
