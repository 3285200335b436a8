#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace antiphase {

/// The signed value of each constraint of one evaluation, in the order of declaration. A value
/// above 0 is a violation. Up to `inline_capacity` values need no allocation.
class constraint_values {
public:
    static constexpr std::size_t inline_capacity = 8;
    /// With more constraints than this, only their summed violation is kept.
    static constexpr std::size_t max_size = 256;

    /// Returns the number of values, or 0 if there were more than `max_size`.
    std::size_t size() const { return count_ <= max_size ? count_ : 0; }

    /// @param index less than `size()`
    double operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(index < size());
        return index < inline_capacity ? head_[index] : tail_[index - inline_capacity];
    }

    void push_back(double value) {
        if (count_ < inline_capacity) {
            head_[count_] = value;
        } else if (count_ < max_size) {
            tail_.reserve(count_ < 64 ? 64 : max_size);
            tail_.push_back(value);
        }
        ++count_;
    }

    void serialize(serializer auto& archive) {
        archive(count_);
        for (std::size_t i = 0; i < std::min(count_, inline_capacity); ++i) {
            archive(head_[i]);
        }
        if (count_ > inline_capacity) {
            archive(tail_);
            archive.require(inline_capacity + tail_.size() == std::min(count_, max_size),
                            "an outcome has another number of constraints than it declares");
        } else {
            tail_.clear();
        }
    }

private:
    std::size_t count_ = 0;
    std::array<double, inline_capacity> head_{};
    std::vector<double> tail_;
};

}  // namespace antiphase
