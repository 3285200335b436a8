#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/spaces/subsets.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase {

/// Both children get the items that their parents share. The other items are divided between them
/// uniformly at random, so that each child has the size of its parent.
struct subset_crossover {
    template <subset_space Space>
    static void cross(const Space& /*space*/, const matings<typename Space::store>& block,
                      double rate, rng& random) {
        detail::for_each_crossed_pair(block, rate, random, [&](std::size_t i) {
            auto&& first_child = block.children[i];
            auto&& second_child = block.children[i + 1];
            detail::resize_items(first_child, block.parent(i).size());
            detail::resize_items(second_child, block.parent(i + 1).size());
            divide_items(block.parent(i), block.parent(i + 1), first_child.data(),
                         second_child.data(), random.split());
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("crossover", "subset"); }

private:
    /// Merges the parents, and assigns each unshared item by selection sampling.
    static void divide_items(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b,
                             std::uint32_t* first_output, std::uint32_t* second_output,
                             rng random) {
        const std::size_t common_count = detail::count_common_items(a, b);
        std::size_t first_quota = a.size() - common_count;
        std::size_t unshared_count = first_quota + b.size() - common_count;
        for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
            const std::uint32_t x = i < a.size() ? a[i] : detail::no_item;
            const std::uint32_t y = j < b.size() ? b[j] : detail::no_item;
            i += x <= y ? 1U : 0U;
            j += y <= x ? 1U : 0U;
            if (x == y) {
                *first_output++ = *second_output++ = x;
                continue;
            }
            // Branchless, because the choice is unpredictable.
            const std::size_t is_first = random.below(unshared_count--) < first_quota ? 1 : 0;
            *(is_first != 0 ? first_output : second_output) = std::min(x, y);
            first_quota -= is_first;
            first_output += is_first;
            second_output += 1 - is_first;
        }
    }
};

/// Subset crossover.
auto default_crossover(const subset_space auto& /*space*/) { return subset_crossover{}; }

}  // namespace antiphase
