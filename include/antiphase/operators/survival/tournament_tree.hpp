#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// A tournament tree over the indices of a population. The root has the highest key, and among
/// equal keys the earliest insertion. An update takes O(log N).
class tournament_tree {
public:
    void reserve(std::size_t leaf_count) {
        leaf_count_ = leaf_count;
        tree_.ensure_capacity(2 * leaf_count);
        for (std::size_t i = 0; i < leaf_count; ++i) {
            tree_[leaf_count + i] = {0, next_sequence_++, i};
        }
    }

    /// Replaces every key, and preserves the insertion order.
    template <std::invocable<std::size_t> GetKey>
    void rebuild(GetKey get_key) {
        for (std::size_t i = 0; i < leaf_count_; ++i) {
            tree_[leaf_count_ + i].key = get_key(i);
        }
        for (std::size_t node = leaf_count_ - 1; node > 0; --node) {
            tree_[node] = select_max(tree_[2 * node], tree_[2 * node + 1]);
        }
    }

    /// Removes the maximum, and returns its index.
    std::size_t pop_max() {
        const std::size_t index = tree_[1].index;
        update_path({INT64_MIN, UINT64_MAX, index});
        return index;
    }

    void insert_key(std::size_t index, std::int64_t key) {
        update_path({key, next_sequence_++, index});
    }

    void serialize(serializer auto& archive) { archive(tree_, next_sequence_); }

private:
    struct entry {
        std::int64_t key;
        std::uint64_t sequence;
        std::size_t index;
    };

    /// Branchless, because the comparison is unpredictable.
    static entry select_max(entry a, entry b) {
        const auto get_priority = [](entry value) {
            return __int128_t{value.key} << 64 | ~value.sequence;
        };
        const std::uint64_t b_mask = -static_cast<std::uint64_t>(get_priority(a) < get_priority(b));
        return {a.key ^ ((a.key ^ b.key) & static_cast<std::int64_t>(b_mask)),
                a.sequence ^ ((a.sequence ^ b.sequence) & b_mask),
                a.index ^ ((a.index ^ b.index) & b_mask)};
    }

    void update_path(entry current) {
        ANTIPHASE_ASSERT(current.index < leaf_count_);
        entry* const tree = tree_.data();
        std::size_t node = leaf_count_ + current.index;
        for (tree[node] = current; node > 1; node /= 2) {
            tree[node / 2] = current = select_max(current, tree[node ^ 1]);
        }
    }

    std::size_t leaf_count_ = 0;
    std::uint64_t next_sequence_ = 0;
    buffer<entry> tree_;
};

}  // namespace antiphase::detail
