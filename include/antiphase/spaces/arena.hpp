#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace antiphase {

/// Stores fixed-length genomes as the rows of one contiguous, row-major matrix.
template <plain_data T>
class arena {
public:
    using gene = T;

    /// Allocates zero-initialised rows.
    /// @param row_count The number of genomes.
    /// @param length The number of genes per genome, at least 1.
    /// @throws invalid_setting if the matrix would exceed 1 TiB.
    ANTIPHASE_COLD arena(std::size_t row_count, std::size_t length)
        : size_{row_count}, length_{length}, values_(compute_element_count(row_count, length)) {}

    /// Returns the number of genomes.
    std::size_t size() const { return size_; }

    /// Returns the number of genes per genome.
    std::size_t length() const { return length_; }

    /// Returns a view of one genome.
    /// @param index Less than `size()`.
    std::span<T> operator[](std::size_t index) { return rows(index, 1); }
    std::span<const T> operator[](std::size_t index) const { return rows(index, 1); }

    /// Returns consecutive genomes as one span.
    /// @param first The index of the first genome.
    /// @param row_count At most `size() - first`.
    std::span<T> rows(std::size_t first, std::size_t row_count) {
        ANTIPHASE_ASSERT(first <= size_ && row_count <= size_ - first);
        return {values_.data() + first * length_, row_count * length_};
    }
    std::span<const T> rows(std::size_t first, std::size_t row_count) const {
        ANTIPHASE_ASSERT(first <= size_ && row_count <= size_ - first);
        return {values_.data() + first * length_, row_count * length_};
    }

    /// Overwrites one genome.
    /// @param index Less than `size()`.
    /// @param genome Has `length()` genes.
    void assign(std::size_t index, std::span<const T> genome) {
        ANTIPHASE_ASSERT(genome.size() == length_);
        std::copy_n(genome.data(), length_, (*this)[index].data());
    }

    void serialize(serializer auto& archive) { archive.fixed(values_); }

private:
    static std::size_t compute_element_count(std::size_t row_count, std::size_t length) {
        ANTIPHASE_ASSERT(length > 0);
        if (row_count > detail::max_population_bytes / sizeof(T) / length) {
            detail::throw_error("population is about {} genomes of {} bytes, but must fit in 1 TiB",
                                row_count, length * sizeof(T));
        }
        return row_count * length;
    }

    std::size_t size_;
    std::size_t length_;
    detail::buffer<T> values_;
};

}  // namespace antiphase
