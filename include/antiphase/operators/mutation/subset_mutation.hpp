#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/random/sparse_trials.hpp>
#include <antiphase/spaces/subsets.hpp>

#include <cstddef>
#include <cstdint>

namespace antiphase {

/// Exchanges a member of a subset for an absent item, adds an absent item, or removes a member. The
/// move is uniform among those that the size limits allow, and so are its items.
class subset_mutation {
public:
    /// @param rate the probability that a genome is mutated
    /// @throws invalid_setting if `rate` is not in [0, 1]
    explicit subset_mutation(double rate = 0.3)
        : sampler_{detail::check_probability("subset mutation rate", rate)} {}

    template <subset_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        sampler_.for_each_success(block.size(), random,
                                  [&](std::size_t i) { apply_move(space, block[i], random); });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("subset mutation rate", sampler_.probability());
    }

private:
    template <subset_space Space>
    static void apply_move(const Space& space, edit_t<Space> genome, rng& random) {
        const std::size_t absent_count = space.get_item_count() - genome.size();
        const unsigned can_add = genome.size() < space.get_max_size() ? 1 : 0;
        const unsigned can_remove = genome.size() > space.get_min_size() ? 1 : 0;
        const unsigned can_exchange = !genome.empty() && absent_count > 0 ? 1 : 0;
        if (can_add + can_remove + can_exchange == 0) {
            return;
        }
        // The choices are in the order addition, exchange, removal.
        const unsigned choice = random.below(can_add + can_exchange + can_remove);
        const std::uint32_t added_item =
            choice < can_add + can_exchange
                ? detail::find_absent_item(genome, random.below(absent_count))
                : detail::no_item;
        const std::uint32_t removed_item =
            choice >= can_add ? genome[random.below(genome.size())] : detail::no_item;
        detail::replace_item(genome, removed_item, added_item);
    }

    sparse_trials sampler_;
};

/// Subset mutation at its default rate.
auto default_mutation(const subset_space auto& /*space*/) { return subset_mutation{}; }

/// Subset mutation of every genome.
template <subset_space Space>
auto default_neighbour(const Space& /*space*/) {
    return subset_mutation{1};
}

}  // namespace antiphase
