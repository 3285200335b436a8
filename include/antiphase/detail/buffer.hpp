#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace antiphase {

/// A trivially copyable type whose alignment is at most that of a cache line.
template <class T>
concept plain_data = std::is_trivially_copyable_v<T> && alignof(T) <= 64;

namespace detail {

/// A zero-initialised allocation, aligned to a cache line.
class aligned_bytes {
public:
    aligned_bytes() = default;
    ANTIPHASE_COLD explicit aligned_bytes(std::size_t size)
        : data_{size > 0 ? std::memset(::operator new(size, alignment), 0, size) : nullptr},
          size_{size} {}
    /// Copies `other` and pads it with zeros to `size` bytes.
    ANTIPHASE_COLD aligned_bytes(const aligned_bytes& other, std::size_t size)
        : aligned_bytes{size} {
        ANTIPHASE_ASSERT(size >= other.size_);
        if (other.size_ > 0) {
            std::memcpy(data_, other.data_, other.size_);
        }
    }
    aligned_bytes(const aligned_bytes& other) : aligned_bytes{other, other.size_} {}
    aligned_bytes(aligned_bytes&& other) noexcept
        : data_{std::exchange(other.data_, nullptr)}, size_{std::exchange(other.size_, 0)} {}
    aligned_bytes& operator=(aligned_bytes other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~aligned_bytes() {
        if (data_ != nullptr) {
            ::operator delete(data_, alignment);
        }
    }

    void* data() const { return data_; }
    std::size_t size() const { return size_; }

private:
    static constexpr std::align_val_t alignment{64};

    void* data_ = nullptr;
    std::size_t size_ = 0;
};

/// A zero-initialised array that is aligned for vector loads and is resized only explicitly.
/// `std::vector` would add about 30 ms of compile time per element type.
template <plain_data T>
class buffer {
public:
    buffer() = default;
    explicit buffer(std::size_t size) : bytes_{size * sizeof(T)} {}

    /// Ensures that there are at least `size` elements. A reallocation discards the contents.
    void ensure_capacity(std::size_t size) {
        if (this->size() < size) [[unlikely]] {
            bytes_ = aligned_bytes{size * sizeof(T)};
        }
    }

    /// As `ensure_capacity`, but preserves the contents and grows geometrically.
    void grow_to(std::size_t size) {
        if (this->size() < size) [[unlikely]] {
            bytes_ = aligned_bytes{bytes_, std::max(size * sizeof(T), 2 * bytes_.size())};
        }
    }

    std::size_t size() const { return bytes_.size() / sizeof(T); }
    T* data() { return static_cast<T*>(bytes_.data()); }
    const T* data() const { return static_cast<const T*>(bytes_.data()); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size(); }
    const T* end() const { return data() + size(); }
    ANTIPHASE_INLINE T& operator[](std::size_t i) {
        ANTIPHASE_ASSERT(i < size());
        return data()[i];
    }
    ANTIPHASE_INLINE const T& operator[](std::size_t i) const {
        ANTIPHASE_ASSERT(i < size());
        return data()[i];
    }

private:
    aligned_bytes bytes_;
};

}  // namespace detail
}  // namespace antiphase
