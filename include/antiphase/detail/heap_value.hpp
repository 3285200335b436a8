#pragma once

#include <antiphase/detail/compiler.hpp>

#include <concepts>
#include <utility>

namespace antiphase::detail {

/// A `T` on the heap, with the copy semantics of a value. For a type with many members, it avoids
/// compiling a move constructor, and has one copy of the others. It is empty after a move.
template <std::copy_constructible T>
class heap_value {
public:
    explicit heap_value(T* owned_value) : value_{owned_value} {}

    heap_value(const heap_value& other) : value_{clone(*other)} {}
    heap_value(heap_value&& other) noexcept : value_{std::exchange(other.value_, nullptr)} {}
    heap_value& operator=(heap_value other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~heap_value() { destroy(value_); }

    T& operator*() { return *value_; }
    const T& operator*() const { return *value_; }
    T* operator->() { return value_; }
    const T* operator->() const { return value_; }

private:
    ANTIPHASE_COLD static T* clone(const T& value) { return new T(value); }
    ANTIPHASE_COLD static void destroy(T* value) { delete value; }

    T* value_;
};

}  // namespace antiphase::detail
