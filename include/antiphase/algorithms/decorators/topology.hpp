#pragma once

#include <antiphase/core/settings.hpp>

#include <concepts>
#include <cstddef>

namespace antiphase {

/// A predicate of `(source, target, island_count)`: whether migrants go from source to target.
template <class T>
concept topology = std::predicate<const T&, std::size_t, std::size_t, std::size_t>;

/// Each island sends to the next, and the last to the first.
struct ring {
    bool operator()(std::size_t source, std::size_t target, std::size_t island_count) const {
        return target == (source + 1) % island_count;
    }
};

/// Each island sends to all others.
struct fully_connected {
    bool operator()(std::size_t /*source*/, std::size_t /*target*/,
                    std::size_t /*island_count*/) const {
        return true;
    }
};

/// A directed edge of a topology, as indices of islands.
struct route {
    count from;
    count to;
};

}  // namespace antiphase
