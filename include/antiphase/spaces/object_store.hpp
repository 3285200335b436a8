#pragma once

#include <antiphase/detail/assert.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace antiphase {

/// Stores genomes that are objects. Assignment reuses the memory of the previous genome at that
/// index, and `T` needs no default constructor.
template <std::copyable T>
class object_store {
public:
    /// @param size The number of elements, all initially empty.
    explicit object_store(std::size_t size) : objects_(size) {}

    /// Returns the number of elements, including empty ones.
    std::size_t size() const { return objects_.size(); }

    /// Returns whether an element has been assigned.
    /// @param index Less than `size()`.
    bool holds(std::size_t index) const {
        ANTIPHASE_ASSERT(index < size());
        return objects_[index].has_value();
    }

    /// Returns one genome.
    /// @param index The index of an element that has been assigned.
    T& operator[](std::size_t index) {
        ANTIPHASE_ASSERT(holds(index));
        return *objects_[index];
    }
    const T& operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(holds(index));
        return *objects_[index];
    }

    /// Overwrites one element.
    /// @param index Less than `size()`.
    /// @param genome The new genome.
    void assign(std::size_t index, const T& genome) {
        ANTIPHASE_ASSERT(index < size());
        objects_[index] = genome;
    }
    void assign(std::size_t index, T&& genome) {
        ANTIPHASE_ASSERT(index < size());
        objects_[index] = std::move(genome);
    }

private:
    std::vector<std::optional<T>> objects_;
};

}  // namespace antiphase
