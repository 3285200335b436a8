#pragma once

#include <antiphase/core/population_changes.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/floating.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>

namespace antiphase::detail {

/// Points with the same number of coordinates, stored by row.
class point_table {
public:
    explicit point_table(std::size_t width = 0) : width_{width} {}

    std::size_t size() const { return size_; }
    std::size_t get_width() const { return width_; }

    ANTIPHASE_INLINE std::span<const double> operator[](std::size_t row) const {
        return {values_.data() + row * width_, width_};
    }
    ANTIPHASE_INLINE std::span<double> operator[](std::size_t row) {
        return {values_.data() + row * width_, width_};
    }

    /// Removes all rows, and keeps the memory.
    void reset(std::size_t width) {
        width_ = width;
        size_ = 0;
    }

    void reserve(std::size_t row_count) { values_.grow_to(row_count * width_); }

    /// New rows have unspecified values.
    void resize(std::size_t row_count) {
        reserve(row_count);
        size_ = row_count;
    }

    /// @param point not a row of this table
    void append(std::span<const double> point) {
        resize(size_ + 1);
        std::copy_n(point.data(), width_, (*this)[size_ - 1].data());
    }

    void serialize(serializer auto& archive) {
        archive(width_, size_);
        archive.expect(width_);
        archive.expect(size_);
        archive.expect(width_ * size_);
        reserve(size_);
        for (double& value : std::span{values_.data(), width_ * size_}) {
            archive(value);
            archive.require(!is_nan(value), "a coordinate of a point is NaN");
        }
    }

private:
    std::size_t width_;
    std::size_t size_ = 0;
    buffer<double> values_;
};

/// Makes a function on tables a template, so that only programs that call it compile it.
template <class T>
concept point_rows = std::same_as<T, point_table>;

/// Returns the squared Euclidean distance, with the same bits under any compiler options.
ANTIPHASE_INLINE inline double compute_squared_distance(std::span<const double> a,
                                                        std::span<const double> b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        const double difference = rounded(a.data()[k] - b.data()[k]);
        sum = rounded(sum + rounded(difference * difference));
    }
    return sum;
}

/// As `compute_squared_distance`, over only the coordinates in which `a` is less than `b`.
ANTIPHASE_INLINE inline double compute_squared_gain(std::span<const double> a,
                                                    std::span<const double> b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        const double gain = rounded(rounded(std::max(a.data()[k], b.data()[k])) - a.data()[k]);
        sum = rounded(sum + rounded(gain * gain));
    }
    return sum;
}

/// Returns the sum of the coordinates, added in order.
inline double compute_sum(std::span<const double> point) {
    double sum = 0;
    for (const double value : point) {
        sum = rounded(sum + value);
    }
    return sum;
}

/// Returns whether `a <= b` in every coordinate.
ANTIPHASE_INLINE inline bool dominates_weakly(std::span<const double> a,
                                              std::span<const double> b) {
    bool result = true;
    for (std::size_t k = 0; k < a.size(); ++k) {
        result &= a.data()[k] <= b.data()[k];
    }
    return result;
}

}  // namespace antiphase::detail
