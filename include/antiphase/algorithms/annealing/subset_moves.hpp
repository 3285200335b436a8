#pragma once

#include <antiphase/algorithms/annealing/loss_model.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/subsets.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// The neighbourhoods of a subset. Its features are its members.
template <subset_space Genes>
class subset_moves {
    enum move_kind : std::uint32_t {
        exchange,
        nearby_exchange,  // for items whose numbers have a meaning, such as times or wavelengths
        addition,         // this and the next only with a range of sizes
        removal,
        kind_count
    };

public:
    static constexpr const char* method = "adaptive annealing on subsets";
    static constexpr std::size_t model_count = 1;

    struct move {
        std::uint32_t arm;
        std::uint32_t removed_item;
        std::uint32_t added_item;
    };

    explicit subset_moves(const Genes& genes) : space_{genes} {}

    std::size_t get_arm_count() const {
        return space_.get_min_size() == space_.get_max_size() ? addition : kind_count;
    }
    std::size_t get_gene_count() const { return space_.get_max_size(); }
    std::uint64_t get_neighbour_count() const { return get_sweep_length() * get_gene_count(); }
    std::uint64_t get_sweep_length() const { return space_.get_item_count(); }
    std::uint64_t get_feature_count(std::size_t /*model*/) const { return space_.get_item_count(); }
    static std::size_t get_model_index(const move& /*step*/) { return 0; }

    static double get_prior_weight(std::size_t arm) {
        return arm == nearby_exchange ? nearby_prior : 1;
    }

    bool is_valid(const move& step) const {
        return step.arm < get_arm_count() && step.removed_item != step.added_item &&
               (step.added_item == no_item || step.added_item < space_.get_item_count());
    }

    /// A move that the size limits forbid is replaced by an exchange, or else by its opposite.
    move draw_move(std::uint32_t arm, std::span<const std::uint32_t> parent, rng& random) const {
        const std::size_t absent_count = space_.get_item_count() - parent.size();
        const bool can_add = parent.size() < space_.get_max_size();
        const bool can_remove = parent.size() > space_.get_min_size();
        const bool removes =
            !parent.empty() && (arm != addition || !can_add) && (absent_count > 0 || can_remove);
        const bool adds = absent_count > 0 && (arm != removal || !can_remove);
        move step{arm, no_item, no_item};
        const std::size_t index = removes ? random.below(parent.size()) : 0;
        if (removes) {
            step.removed_item = parent[index];
        }
        if (adds) {
            std::size_t low = 0;
            std::size_t end = absent_count;
            if (arm == nearby_exchange && removes) {
                // The radius is log-uniform, and counts absent items.
                const std::size_t radius = 1UZ << random.below(std::bit_width(absent_count));
                const std::size_t rank = parent[index] - index;
                low = rank - std::min(rank, radius);
                end = std::min(end, rank + radius);
            }
            step.added_item = find_absent_item(parent, low + random.below(end - low));
        }
        return step;
    }

    static void apply_move(const move& step, edit_t<Genes> genome) {
        replace_item(genome, step.removed_item, step.added_item);
    }

    /// Applies a move that was drawn for an ancestor of `genome`. Returns false, and changes
    /// nothing, if it no longer applies.
    bool reapply_move(const move& step, edit_t<Genes> genome) const {
        const bool removes = step.removed_item != no_item;
        const bool adds = step.added_item != no_item;
        if ((removes && !std::ranges::binary_search(genome, step.removed_item)) ||
            (adds && std::ranges::binary_search(genome, step.added_item)) ||
            (!adds && genome.size() == space_.get_min_size()) ||
            (!removes && genome.size() == space_.get_max_size())) {
            return false;
        }
        apply_move(step, genome);
        return true;
    }

    static feature_changes get_features(const move& step) {
        feature_changes features;
        if (step.removed_item != no_item) {
            features.add(step.removed_item, -1);
        }
        if (step.added_item != no_item) {
            features.add(step.added_item, 1);
        }
        return features;
    }

private:
    /// In most problems the numbers of the items mean nothing.
    static constexpr double nearby_prior = 0.2;

    basic_subsets<typename Genes::store> space_;
};

}  // namespace antiphase::detail
