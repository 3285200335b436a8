#pragma once

#include <cstddef>

namespace antiphase {

/// Consecutive indices of a batch: `first` to `first + size - 1`.
struct batch_part {
    std::size_t first;
    std::size_t size;

    std::size_t get_end() const { return first + size; }

    void remove_prefix(std::size_t count) {
        first += count;
        size -= count;
    }
};

}  // namespace antiphase
