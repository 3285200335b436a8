#pragma once

#include <antiphase/algorithms/annealing/loss_model.hpp>
#include <antiphase/operators/mutation/gene_mutation.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/box.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// The neighbourhoods of a string, whose genes are indices into an unordered alphabet. Its features
/// are the letter at each index.
class letter_moves {
    enum move_kind : std::uint32_t {
        substitution,
        exchange,  // keeps the number of occurrences of each letter
        kind_count
    };

public:
    static constexpr const char* method = "adaptive annealing on strings";
    static constexpr std::size_t model_count = 1;

    struct move {
        std::uint32_t arm;
        std::uint32_t index;
        std::uint32_t other_index;  // equal to `index` in a substitution
        std::uint32_t old_letter;   // at `index`
        std::uint32_t new_letter;
    };

    explicit letter_moves(const integers& genes)
        : length_{genes.size()}, letter_count_{static_cast<std::size_t>(genes.highs()[0]) + 1} {}

    static std::size_t get_arm_count() { return kind_count; }
    std::size_t get_gene_count() const { return length_; }
    std::uint64_t get_neighbour_count() const { return length_ * letter_count_; }
    std::uint64_t get_sweep_length() const { return get_neighbour_count(); }
    std::uint64_t get_feature_count(std::size_t /*model*/) const { return length_ * letter_count_; }
    static std::size_t get_model_index(const move& /*step*/) { return 0; }
    static double get_prior_weight(std::size_t arm) { return arm == exchange ? exchange_prior : 1; }

    bool is_valid(const move& step) const {
        return step.arm < kind_count && std::max(step.index, step.other_index) < length_ &&
               std::max(step.old_letter, step.new_letter) < letter_count_;
    }

    /// An exchange of equal letters is replaced by a substitution.
    move draw_move(std::uint32_t arm, std::span<const int> parent, rng& random) const {
        const auto index = static_cast<std::uint32_t>(random.below(length_));
        const auto other =
            static_cast<std::uint32_t>(arm == exchange ? random.below(length_) : index);
        const auto old_letter = static_cast<std::uint32_t>(parent[index]);
        if (parent[other] != parent[index]) {
            return {arm, index, other, old_letter, static_cast<std::uint32_t>(parent[other])};
        }
        const std::int64_t new_letter =
            draw_other_value(old_letter, 0, static_cast<std::int64_t>(letter_count_) - 1, random);
        return {arm, index, index, old_letter, static_cast<std::uint32_t>(new_letter)};
    }

    static void apply_move(const move& step, std::span<int> genome) {
        genome[step.other_index] = static_cast<int>(step.old_letter);
        genome[step.index] = static_cast<int>(step.new_letter);
    }

    /// Applies a move that was drawn for an ancestor of `genome`. Returns false, and changes
    /// nothing, if it no longer applies.
    static bool reapply_move(const move& step, std::span<int> genome) {
        if (std::cmp_not_equal(genome[step.index], step.old_letter) ||
            (step.other_index != step.index &&
             std::cmp_not_equal(genome[step.other_index], step.new_letter))) {
            return false;
        }
        apply_move(step, genome);
        return true;
    }

    feature_changes get_features(const move& step) const {
        feature_changes features;
        const auto add_substitution = [&](std::uint64_t index, std::uint32_t from,
                                          std::uint32_t to) {
            features.add(index * letter_count_ + from, -1);
            features.add(index * letter_count_ + to, 1);
        };
        add_substitution(step.index, step.old_letter, step.new_letter);
        if (step.other_index != step.index) {
            add_substitution(step.other_index, step.new_letter, step.old_letter);
        }
        return features;
    }

private:
    /// In most problems the numbers of occurrences are free.
    static constexpr double exchange_prior = 0.2;

    std::size_t length_;
    std::size_t letter_count_;
};

}  // namespace antiphase::detail
