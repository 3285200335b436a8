#pragma once

#include <antiphase/algorithms/p3/linkage_tree.hpp>
#include <antiphase/core/hash_index.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// The levels of P3: populations of increasingly good bit strings, each with its linkage tree. No
/// string occurs twice.
class pyramid {
public:
    static constexpr std::size_t max_levels = 64;

    explicit pyramid(std::size_t length) : length_{length} {}

    std::size_t get_height() const { return height_; }

    ANTIPHASE_COLD void add_genome(std::size_t level_index, bit_view genome) {
        const std::size_t known_count = hashes_.size();
        if (hashes_.add(compute_hash(genome)) < known_count) {
            return;
        }
        level_index = std::min({level_index, height_, max_levels - 1});
        height_ = std::max(height_, level_index + 1);
        level& target = levels_[level_index];
        const std::span<const std::uint64_t> words = genome.words();
        target.rows.grow_to((target.member_count + 1) * words.size());
        std::copy(words.begin(), words.end(),
                  target.rows.data() + target.member_count++ * words.size());
    }

    /// Rebuilds the tree when the level has grown by a sixteenth, which amortizes its cost.
    const linkage_tree& get_tree(std::size_t level_index, rng& random) {
        level& target = levels_[level_index];
        if (target.member_count > target.tree_member_count + target.tree_member_count / 16) {
            learner_.learn(target.tree, target.rows.data(), target.member_count, length_, random);
            target.tree_member_count = target.member_count;
        }
        return target.tree;
    }

    /// Copies these loci from a random member of a level that differs in them, if there is one.
    ANTIPHASE_NOINLINE bool copy_from_donor(std::size_t level_index,
                                            std::span<const std::uint32_t> loci, bit_span genome,
                                            rng& random) const {
        const level& target = levels_[level_index];
        std::size_t member = random.below(target.member_count);
        for (std::size_t attempt = 0; attempt < std::min<std::size_t>(target.member_count, 256);
             ++attempt) {
            const bit_view donor{target.rows.data() + member * get_word_count(length_), length_};
            bool has_changed = false;
            for (const std::uint32_t locus : loci) {
                has_changed |= donor[locus] != genome[locus];
                genome.set(locus, donor[locus]);
            }
            if (has_changed) {
                return true;
            }
            member = member + 1 < target.member_count ? member + 1 : 0;
        }
        return false;
    }

    void serialize(serializer auto& archive) {
        archive(hashes_, height_);
        for (level& stored_level : levels_) {
            archive(stored_level.rows, stored_level.member_count, stored_level.tree_member_count,
                    stored_level.tree);
        }
    }

private:
    struct level {
        buffer<std::uint64_t> rows;
        std::size_t member_count = 0;
        std::size_t tree_member_count = 0;
        linkage_tree tree;
    };

    std::size_t length_;
    level levels_[max_levels];
    std::size_t height_ = 0;
    hash_index hashes_;
    linkage_learner learner_;
};

}  // namespace antiphase::detail
