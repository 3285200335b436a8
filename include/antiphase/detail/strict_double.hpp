#pragma once

#include <antiphase/detail/floating.hpp>

#include <cmath>
#include <type_traits>

namespace antiphase::detail {

/// A double whose every operation is rounded as IEEE 754 specifies and in the order written, also
/// under -ffast-math and contraction. A formula needs one such operand in each subexpression.
class strict_double {
public:
    strict_double() = default;

    template <class T>
        requires std::is_arithmetic_v<T>
    ANTIPHASE_INLINE strict_double(T value) : value_{rounded(static_cast<double>(value))} {}

    ANTIPHASE_INLINE operator double() const { return value_; }

    ANTIPHASE_INLINE strict_double& operator+=(strict_double b) {
        return *this = value_ + b.value_;
    }
    ANTIPHASE_INLINE strict_double& operator-=(strict_double b) {
        return *this = value_ - b.value_;
    }
    ANTIPHASE_INLINE strict_double& operator*=(strict_double b) {
        return *this = value_ * b.value_;
    }

    ANTIPHASE_INLINE strict_double& operator/=(strict_double b) {
        // Volatile, so that no two divisions by one value become multiplications by its reciprocal.
        const volatile double divisor = b.value_;
        return *this = value_ / divisor;
    }

private:
    double value_ = 0;
};

template <class A, class B>
concept strict_operands = (std::is_same_v<A, strict_double> || std::is_same_v<B, strict_double>) &&
                          std::is_convertible_v<A, double> && std::is_convertible_v<B, double>;

template <class A, class B>
    requires strict_operands<A, B>
ANTIPHASE_INLINE inline strict_double operator+(A a, B b) {
    return strict_double{a} += b;
}

template <class A, class B>
    requires strict_operands<A, B>
ANTIPHASE_INLINE inline strict_double operator-(A a, B b) {
    return strict_double{a} -= b;
}

template <class A, class B>
    requires strict_operands<A, B>
ANTIPHASE_INLINE inline strict_double operator*(A a, B b) {
    return strict_double{a} *= b;
}

template <class A, class B>
    requires strict_operands<A, B>
ANTIPHASE_INLINE inline strict_double operator/(A a, B b) {
    return strict_double{a} /= b;
}

ANTIPHASE_INLINE inline strict_double sqrt(strict_double x) { return std::sqrt(double{x}); }

ANTIPHASE_INLINE inline strict_double abs(strict_double x) { return std::abs(double{x}); }

ANTIPHASE_INLINE inline strict_double fmin(strict_double a, strict_double b) {
    return b < a ? b : a;
}

ANTIPHASE_INLINE inline strict_double fmax(strict_double a, strict_double b) {
    return a < b ? b : a;
}

ANTIPHASE_INLINE inline strict_double clamp(strict_double x, strict_double low,
                                            strict_double high) {
    return fmin(fmax(x, low), high);
}

ANTIPHASE_INLINE inline strict_double square(strict_double x) { return x * x; }

}  // namespace antiphase::detail
