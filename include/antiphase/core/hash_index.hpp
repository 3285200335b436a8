#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// An open-addressing table that assigns consecutive numbers to well-mixed 64-bit hashes.
class hash_index {
public:
    static constexpr std::size_t absent = SIZE_MAX;

    std::size_t size() const { return size_; }
    std::size_t find(std::uint64_t hash) const { return cells_[find_cell(hash)].number - 1; }

    /// Returns the hash's number, which is `size() - 1` if it is new.
    ANTIPHASE_NOINLINE std::size_t add(std::uint64_t hash) {
        if (2 * size_ >= cells_.size()) {
            grow();
        }
        cell& target = cells_[find_cell(hash)];
        if (target.number == 0) {
            target = {hash, ++size_};
        }
        return target.number - 1;
    }

    void clear() {
        std::fill(cells_.begin(), cells_.end(), cell{});
        size_ = 0;
    }

    void serialize(serializer auto& archive) { archive(cells_, size_); }

private:
    struct cell {
        std::uint64_t hash;
        std::size_t number;  // from 1, so that a zeroed cell is empty
    };

    std::size_t find_cell(std::uint64_t hash) const {
        const std::size_t mask = cells_.size() - 1;
        std::size_t index = hash & mask;
        while (cells_[index].number != 0 && cells_[index].hash != hash) {
            index = (index + 1) & mask;
        }
        return index;
    }

    ANTIPHASE_COLD void grow() {
        for (const cell& old : std::exchange(cells_, buffer<cell>{2 * cells_.size()})) {
            if (old.number != 0) {
                cells_[find_cell(old.hash)] = old;
            }
        }
    }

    buffer<cell> cells_{4};
    std::size_t size_ = 0;
};

}  // namespace antiphase::detail
